import { Scene, Selection, View, type ErrorCode } from 'pick3d';
import { expect, test } from 'vitest';

import { down, expectError, fromAbove, moved, triangle } from './scenes.ts';

const [scene, other, view] = [new Scene(), new Scene(), fromAbove()];
const object = scene.add({ geometry: triangle() });
const stranger = other.add({ geometry: triangle() });
const { positions } = triangle();
const camera = { eye: [0, 0, 1], target: [0, 0, 0], fov: 1, near: 0.1, width: 8, height: 8 };
const baked = scene.bake();
/** What a program without types might pass. */
const wrong = (value: unknown) => value as never;

test.for<[() => unknown, ErrorCode, RegExp]>([
  [() => scene.addGeometry(wrong(undefined)), 'invalid', /geometry must be an object/],
  [() => scene.addGeometry(wrong({ type: 'cube' })), 'invalid', /type must be one of .* not cube/],
  [() => scene.addGeometry(wrong({})), 'invalid', /positions must be an array/],
  [() => scene.addGeometry({ positions: wrong([[0, 0, 0]]) }), 'invalid', /positions must be a flat array/],
  [() => scene.addGeometry({ positions: [0, 0, 0, 1] }), 'invalid', /3 numbers for each vertex/],
  [() => scene.addGeometry({ positions, indices: [0, 1] }), 'invalid', /number of indices/],
  [() => scene.addGeometry({ positions, indices: [0, 1, 3] }), 'vertex_out_of_range', /3/],
  [() => scene.addGeometry({ positions, indices: [0, 1, -1] }), 'invalid', /item 2 of the indices/],
  [() => scene.addGeometry({ positions, indices: [0, 1, 1.5] }), 'invalid', /item 2 of the indices/],
  [() => scene.addGeometry({ positions, indices: [0, 1, 2], faceSizes: [4] }), 'invalid', /faceSizes/],
  [() => scene.addGeometry({ positions, indices: [0, 1], faceSizes: [2] }), 'too_few_corners', /2/],
  [() => scene.addGeometry({ positions, groups: [1, 2] }), 'invalid', /groups/],
  [() => scene.add({ geometry: stranger.geometry }), 'unknown_geometry', /another scene/],
  [() => scene.add({ geometry: triangle(), parent: stranger }), 'unknown_object', /parent/],
  [() => scene.add({ geometry: triangle(), transform: moved(NaN, 0, 0) }), 'not_finite', /transform/],
  [() => object.set({ transform: [1, 0, 0] }), 'invalid', /transform must be an array of 16/],
  [() => object.set({ parent: object }), 'invalid', /parent/],
  [() => object.set({ transform: moved(9, 0, 0), geometry: null, lineWidth: -1 }), 'invalid', /width/],
  [() => object.set({ hidden: true, sections: [[0, 0, 0, 0]] }), 'invalid', /normal/],
  [() => object.geometry!.setVertices(positions, { first: 1 }), 'invalid', /vert/],
  [() => object.geometry!.setRig({ joints: [0, 0, 0, 0] }), 'invalid', /weights/],
  [() => scene.setTransforms([object], []), 'invalid', /as many as the objects/],
  [() => scene.remove(wrong(null)), 'unknown_object', /not an object of this scene/],
  [() => View.lookAt({ ...camera, width: 0 }), 'invalid', /viewport/],
  [() => View.lookAt({ ...camera, fov: undefined }), 'invalid', /either `fov` or/],
  [() => scene.pick(view, [NaN, 500]), 'not_finite', /cursor/],
  [() => scene.pick(view, wrong({ x: 1, y: 1 })), 'invalid', /cursor must be an array of 2/],
  [() => scene.pick(wrong({}), [1, 1]), 'invalid', /`View`/],
  [() => scene.pick(view, [1, 1], { cull: wrong('front') }), 'invalid', /`cull`.*not front/],
  [() => scene.cast(down(), wrong([object])), 'invalid', /options must not be an array/],
  [() => scene.cast({ origin: [0, 0, 0], direction: [0, 0, 0] }), 'invalid', /direction/],
  [() => scene.castMany([0, 0, 0, NaN, 0, 0], [0, 0, 1, 0, 0, 1]), 'invalid_row', /1/],
  [() => scene.snap(view, [1, 1], { radius: -1 }), 'invalid', /radius/],
  [() => scene.snap(view, [1, 1], { kinds: [] }), 'invalid', /`kinds`/],
  [() => scene.select(view, wrong({ polygon: [] })), 'invalid', /region must have/],
  [() => scene.select(view, { lasso: [0, 0, 1, NaN, 2, 2] }), 'not_finite', /lasso/],
  [() => scene.surface({ object, face: 9 }), 'invalid', /face/],
  [() => new Selection(scene, 'face', [object]), 'invalid', /object and its elements/],
  [() => scene.cast(down(), { filter: () => (scene.remove(object), true) }), 'invalid', /cannot be changed/],
  [() => scene.cast(down(), { accept: () => (scene.dispose(), true) }), 'invalid', /cannot be changed/],
  [() => Scene.fromBaked(new Uint8Array(500)), 'not_baked', /baked/],
  [() => Scene.fromBaked(baked.subarray(0, -1)), 'truncated', /bytes/],
  [() => Scene.fromBaked(baked.with(baked.length - 1, 0x55)), 'damaged', /damaged/],
])('bad input is refused, and changes nothing: %#', ([action, code, message]) => {
  expectError(action, code, message);
  expect(scene.objects).toHaveLength(1);
  expect(scene.cast(down())?.object).toBe(object);
});

test('a query throws what its callback threw, however often', () => {
  const error = new RangeError('mine');
  const filter = () => {
    throw error;
  };
  for (let round = 0; round < 5000; round++) expect(() => scene.cast(down(), { filter })).toThrow(error);
  expect(scene.cast(down())?.object).toBe(object);
});

test('a disposed scene says so', () => {
  const disposed = new Scene();
  const { geometry } = disposed.add({ geometry: triangle() });
  disposed.dispose();
  disposed.dispose();
  geometry!.dispose();
  expectError(() => disposed.cast(down()), 'disposed', /disposed/);
  expectError(() => geometry!.faceCount, 'disposed', /disposed/);
});

test('too much for the memory is an error', () => {
  // The pages of this array are never touched.
  expectError(() => Scene.fromBaked(new Uint8Array(2 ** 31)), 'out_of_memory', /memory/);
  expect(scene.cast(down())?.object).toBe(object);
});
