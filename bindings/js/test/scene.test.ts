import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Scene } from 'pick3d';
import { expect, test } from 'vitest';

import { can, down, expectError, fromAbove, moved, triangle } from './scenes.ts';

test('children follow their parent, and go with it', () => {
  const scene = new Scene();
  const parent = scene.add({ transform: moved(0, 0, 1), name: 'Küche', tag: 2 ** 40, userData: 'mine' });
  const child = scene.add({ geometry: triangle(), parent, transform: moved(0, 0, 1) });
  expect([parent.name, parent.tag, parent.userData]).toEqual(['Küche', 2 ** 40, 'mine']);
  expect(child.parent).toBe(parent);
  expect(parent.children[0]).toBe(child);
  expect([...child.worldTransform()]).toEqual(moved(0, 0, 2));
  expect(scene.bounds()).toEqual({ min: [-1, -1, 2], max: [1, 1, 2] });

  scene.setTransforms([parent, child], [...moved(0, 0, -1), ...moved(0, 0, -2)]);
  expect(scene.cast(down())?.distance).toBe(8);
  parent.set({ hidden: true });
  expect([parent.hidden, scene.cast(down())]).toEqual([true, null]);
  child.set({ parent: null });
  expect(scene.cast(down())?.distance).toBe(7);

  child.set({ parent });
  scene.remove(parent);
  expect(scene.objects).toEqual([]);
  scene.add();
  scene.add();
  expectError(() => child.set({ hidden: true }), 'unknown_object', /object/);
});

test('flags, proxies, groups and sections of an object apply', () => {
  const scene = new Scene();
  const [behind, object] = [
    scene.add({ geometry: triangle(), transform: moved(0, 0, -3) }),
    scene.add({ geometry: can() }),
  ];
  const picked = () => scene.pick(fromAbove(), [410, 305]);
  const after = (options: Parameters<typeof object.set>[0]) => (object.set(options), picked());
  expect(after({ selectable: false })).toBeNull();
  expect(after({ occluding: false })?.object).toBe(behind);
  expect(after({ selectable: true, occluding: true, hiddenGroups: [2] })?.group).toBe(1);
  expect(scene.cast(down(0.1, 0.05), { cull: 'back' })?.object).toBe(behind);
  object.set({ doubleSided: true });
  expect(scene.cast(down(0.1, 0.05), { cull: 'back' })?.object).toBe(object);
  expect(after({ isolatedGroups: [2] })?.group).toBe(2);
  expect(after({ sections: [[0, 0, -1, 0]] })?.object).toBe(behind);
  expect(after({ sections: [], proxy: { type: 'box', min: [-2, -2, -2], max: [2, 2, 2] } })?.distance).toBe(
    3,
  );
  behind.set({ onTop: true });
  expect(picked()?.object).toBe(behind);
});

test('vertices are read from an interleaved array, and replaced', () => {
  const scene = new Scene();
  const interleaved = new Float32Array([9, 9, -1, -1, 0, 9, 9, 1, -1, 0, 9, 9, 0, 1, 0]);
  const geometry = scene.addGeometry({
    positions: interleaved.subarray(2),
    stride: 5,
    indices: new Uint16Array([0, 1, 2]),
  });
  scene.add({ geometry });
  expect([geometry.vertexCount, geometry.edgeCount, geometry.faceCount]).toEqual([3, 3, 1]);
  expect([geometry.edge(0), geometry.edge(3), geometry.position(1)]).toEqual([[0, 1], null, [1, -1, 0]]);
  expect([...geometry.edges([2, 0])]).toEqual([1, 2, 0, 1]);
  expectError(() => geometry.edges([3]), 'invalid', /edges/);
  geometry.setVertices([0, 1, 2], { first: 2 });
  expect(scene.cast(down())?.distance).toBeCloseTo(4);
});

test('a pose morphs and then skins', () => {
  const scene = new Scene();
  const geometry = scene.addGeometry(triangle());
  const lift = [0, 0, 1, 0, 0, 1, 0, 0, 1];
  geometry.setRig({ joints: [1, 1, 1], weights: [1, 1, 1], jointsPerVertex: 1, morphTargets: [lift] });
  const object = scene.add({
    geometry,
    pose: { joints: [...moved(9, 9, 9), ...moved(0, 0, 2)], morphWeights: [0.5] },
  });
  expect(scene.cast(down())?.distance).toBe(2.5);
  expectError(() => object.set({ geometry: triangle() }), 'invalid', /pose/);
  object.set({ geometry: triangle(), pose: null });
  expect(scene.cast(down())?.distance).toBe(5);
});

test('a ray passes through a cut-out', () => {
  const scene = new Scene();
  const { geometry } = scene.add({ geometry: triangle() });
  const hits = () => [-0.3, 0.3].map((x) => scene.castAny(down(x, -0.5)));
  const [uvs, mask] = [[0, 0, 1, 0, 0.5, 1], { width: 2, height: 1, alpha: new Uint8Array([0, 255]) }];
  geometry!.setCutout({ uvs, masks: [mask] });
  expect(hits()).toEqual([false, true]);
  geometry!.setCutout({
    uvs,
    masks: [{ ...mask, transform: [1, 0, 0, 1, 1, 0], wrap: ['mirror', 'clamp'] }],
  });
  expect(hits()).toEqual([true, false]);
  geometry!.setCutout(null);
  expect(hits()).toEqual([true, true]);
});

test('a scene that a worker baked opens, and lends its index to another', async () => {
  const module = JSON.stringify(new URL('../dist/index.js', import.meta.url));
  const program = `
    const { parentPort, workerData } = require('node:worker_threads');
    import(${module}).then(({ Scene }) => {
      const scene = new Scene();
      const geometry = scene.addGeometry(workerData);
      scene.remove(scene.add());
      scene.add({ geometry, name: 'can', parent: scene.add({ geometry, hidden: false }) });
      const baked = scene.bake();
      parentPort.postMessage(baked, [baked.buffer]);
    });`;
  const [baked] = await once(new Worker(program, { eval: true, workerData: can() }), 'message');

  const opened = Scene.fromBaked(baked);
  const [parent, child] = opened.objects;
  expect([parent?.name, child?.name]).toEqual(['', 'can']);
  expect(child?.geometry).toBe(parent?.geometry);

  const scene = new Scene();
  scene.add({ geometry: scene.addGeometry(child!.geometry!) });
  opened.dispose();
  expect(scene.cast(down(0.1, 0.05))).toMatchObject({ distance: 4, group: 2 });
});

test.for([1, 2, 3])('a file that the Rust library baked in format %i opens', (version) => {
  const path = `../../../crates/pick3d/tests/baked/version-${version}.baked`;
  const scene = Scene.fromBaked(readFileSync(new URL(path, import.meta.url)));
  const mesh = scene.objects.find(({ geometry, proxy }) => !proxy && geometry?.faceCount)!;
  const { point } = scene.nearest([0.3, 0.4, 50], { only: [mesh] })!;
  expect(Scene.fromBaked(scene.bake()).nearest(point)?.distance).toBeCloseTo(0, 9);
});

test('bounds are exact as built and after vertices move', () => {
  const scene = new Scene();
  const positions = new Float32Array(can(200).positions).map((value, at) => 3.3 * value + (at % 3));
  const object = scene.add({ geometry: { ...can(200), positions } });
  const expectExact = () => {
    const axes = [0, 1, 2].map((axis) => positions.filter((value, at) => at % 3 === axis && !isNaN(value)));
    const [min, max] = [Math.min, Math.max].map((extreme) => axes.map((values) => extreme(...values)));
    expect(object.bounds()).toEqual({ min, max });
  };
  expectExact();
  for (const x of [3.9, 0.5, NaN]) {
    positions.set([x, x, x]);
    object.geometry!.setVertices(positions.subarray(0, 3));
    expectExact();
  }
});
