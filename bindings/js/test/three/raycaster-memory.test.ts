import { setTimeout as sleep } from 'node:timers/promises';

import { Raycaster } from 'pick3d/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';

import { memoryBuffer } from '../../src/module.ts';

const raycaster = new Raycaster(new THREE.Vector3(0.1, 0.23, 5), new THREE.Vector3(0, 0, -1));
const material = new THREE.MeshBasicMaterial();

function hit(geometry: THREE.BufferGeometry): THREE.BufferGeometry {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.morphTargetInfluences?.fill(0.5);
  if (raycaster.intersectObject(mesh).length !== 1) throw new Error('the ray should hit once');
  return geometry;
}

/** How much the module's memory grows over many rounds, once the first few have sized it. */
async function growth(rounds: number, round: () => unknown): Promise<number> {
  for (let warming = 0; warming < 3; warming++) await round();
  const before = memoryBuffer().byteLength;
  for (let done = 0; done < rounds; done++) await round();
  return memoryBuffer().byteLength - before;
}

const SLACK = 2 ** 20;
const large = new THREE.PlaneGeometry(1, 1, 100, 100);

test('dispose frees an index and its posed copies at once', async () => {
  const morphed = large.clone();
  morphed.morphAttributes.position = [large.attributes.position!];
  const kept: unknown[] = [];
  expect(
    await growth(30, () => {
      const geometry = hit(morphed.clone());
      kept.push(geometry);
      geometry.dispose();
    }),
  ).toBeLessThan(SLACK);
});

test('an index goes with its geometry', async () => {
  expect(
    await growth(20, async () => {
      hit(large.clone());
      for (let turn = 0; turn < 2; turn++) {
        await sleep(2);
        globalThis.gc!();
      }
    }),
  ).toBeLessThan(SLACK);
});

test('a moving draw range leaves no indexes behind', async () => {
  const geometry = large.clone();
  let start = 0;
  const move = () => {
    geometry.setDrawRange((start += 3), Infinity);
    hit(geometry);
  };
  expect(await growth(15, () => [move(), move(), move()])).toBeLessThan(SLACK);
});

test('memory is flat over 100,000 geometries that one task makes and drops, and the others still work', async () => {
  const kept = hit(large.clone());
  const { index, attributes } = new THREE.PlaneGeometry();
  const make = () =>
    new THREE.BufferGeometry().setIndex(index).setAttribute('position', attributes.position!);
  expect(
    await growth(100, () => {
      for (let made = 0; made < 1000; made++) hit(make());
    }),
  ).toBeLessThan(SLACK);
  hit(kept);
});
