// In a file of its own, since the module is completed only once.

import { Scene } from 'pick3d';
import { Raycaster } from 'pick3d/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';

import { wasm } from '../../src/module.ts';
import { sourceOf } from '../../src/three/geometry.ts';

test("the indexes that a Raycaster built outlast the module's completion", () => {
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 400, 200));
  const [origin, direction] = [new THREE.Vector3(0.1, 0.23, 5), new THREE.Vector3(0, 0, -1)];
  const [expected] = new THREE.Raycaster(origin, direction).intersectObject(ball);
  const cast = () => new Raycaster(origin, direction).intersectObject(ball).map((hit) => hit.faceIndex);
  expect(cast()).toEqual([expected!.faceIndex]);

  const before = wasm();
  const scene = new Scene();
  expect(wasm()).not.toBe(before);
  scene.add({ geometry: scene.addGeometry(sourceOf(ball.geometry, 'triangles')!.geometry()) });
  scene.prepare();
  expect(scene.cast({ origin: origin.toArray(), direction: direction.toArray() })?.face).toBe(
    expected!.faceIndex,
  );
  expect(cast()).toEqual([expected!.faceIndex]);
});
