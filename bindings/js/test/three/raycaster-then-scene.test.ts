// In a file of its own, since the scene's functions are added only once.

import { Scene } from 'pick3d';
import { Raycaster } from 'pick3d/three';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';

import { wasm } from '../../src/module.ts';
import { sourceOf } from '../../src/three/geometry.ts';

const [origin, direction] = [new THREE.Vector3(0.1, 0.23, 5), new THREE.Vector3(0, 0, -1)];
const ahead = () => new Raycaster(origin, direction);

test('a first start that fails can be tried again', () => {
  vi.spyOn(WebAssembly, 'Module').mockImplementationOnce(function () {
    throw new RangeError('no memory');
  });
  expect(wasm).toThrow('no memory');
  expect(ahead().intersectObject(new THREE.Mesh(new THREE.SphereGeometry()))).toHaveLength(1);
});

test("the indexes that a Raycaster built are kept when the scene's functions are added", () => {
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 400, 200));
  const [expected] = new THREE.Raycaster(origin, direction).intersectObject(ball);
  const cast = () =>
    ahead()
      .intersectObject(ball)
      .map((hit) => hit.faceIndex);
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

test("a Raycaster may build an index within a scene's filter", () => {
  const [scene, ball] = [new Scene(), new THREE.Mesh(new THREE.SphereGeometry())];
  const object = scene.add({ geometry: { type: 'mesh', positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0] } });
  const filter = () => ahead().intersectObject(ball).length === 1;
  const ray = { origin: origin.toArray(), direction: direction.toArray() };
  expect(scene.cast(ray, { filter })?.object).toBe(object);
});
