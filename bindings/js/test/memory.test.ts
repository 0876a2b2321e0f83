import { setTimeout } from 'node:timers/promises';
import { Scene } from 'pick3d';
import { expect, test } from 'vitest';

import { memoryBuffer } from '../src/module.ts';
import { board, down, expectError, fromAbove, triangle } from './scenes.ts';

const MEGABYTE = 2 ** 20;

function heapBytes(): number {
  gc!();
  return process.memoryUsage().heapUsed;
}

test('memory is flat over 100,000 cycles that never yield and never dispose', () => {
  const scene = new Scene();
  const cycles = (count: number) => {
    let found = 0;
    for (let cycle = 0; cycle < count; cycle++) {
      const [object, view] = [scene.add({ geometry: triangle() }), fromAbove()];
      if (scene.pick(view, [400, 300])?.object === object) found++;
      if (cycle % 10 === 0) scene.select(view, { circle: [400, 300], radius: 9 }, { target: 'edge' }).grown();
      scene.remove(object);
    }
    expect(found).toBe(count);
  };
  cycles(2000);
  const [module, heap] = [memoryBuffer().byteLength, heapBytes()];
  cycles(100_000);
  expect(memoryBuffer().byteLength).toBe(module);
  expect(heapBytes() - heap).toBeLessThan(2 * MEGABYTE);
});

const data = board(40);
const kept = new Scene();

test.for<[string, () => unknown]>([
  ['scenes', () => new Scene().add({ geometry: data })],
  ['geometries', () => kept.remove(kept.add({ geometry: kept.addGeometry(data) }))],
])('the garbage collector frees forgotten %s', async ([, forget]) => {
  const rounds = async (count: number) => {
    for (let round = 0; round < count; round++) {
      for (let each = 0; each < 10; each++) forget();
      gc!();
      await setTimeout(1);
    }
  };
  await rounds(3);
  const before = memoryBuffer().byteLength;
  // To keep them all would take about 30 MB.
  await rounds(30);
  expect(memoryBuffer().byteLength - before).toBeLessThan(4 * MEGABYTE);
});

test('what is still reachable outlives the garbage collector', async () => {
  const object = new Scene().add({ geometry: triangle(), name: 'kept' });
  kept.add({ geometry: kept.addGeometry(triangle()) });
  gc!();
  await setTimeout(10);
  expect([object.name, kept.castAny(down())]).toEqual(['kept', true]);
});

test('disposed geometry goes with its last object', () => {
  const scene = new Scene();
  const geometry = scene.addGeometry(triangle());
  const [first, second] = [scene.add({ geometry }), scene.add({ proxy: geometry })];
  geometry.dispose();
  scene.remove(first);
  expect(scene.cast(down())?.object).toBe(second);
  second.set({ proxy: null });
  expectError(() => scene.add({ geometry }), 'unknown_geometry', /geometry/);
});
