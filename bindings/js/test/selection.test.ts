import { Scene, Selection } from 'pick3d';
import { expect, test } from 'vitest';

import { board, expectError } from './scenes.ts';

const scene = new Scene();
const object = scene.add({
  geometry: { ...board(60), groups: Array.from({ length: 3600 }, (_, face) => face % 2) },
});
const faces = (...numbers: number[]) => new Selection(scene, 'face', [[object, numbers]]);
const listed = (selection: Selection) => [...selection.elements(object)];

test('selections combine, and stay as they were', () => {
  const [left, right] = [faces(2, 1, 2), faces(2, 3)];
  const operations = ['replace', 'add', 'subtract', 'intersect', 'toggle'] as const;
  expect(operations.map((it) => listed(left.combine(right, it)).join())).toEqual([
    '2,3',
    '1,2,3',
    '1',
    '2',
    '1,3',
  ]);
  expect([...left]).toEqual([[object, new Uint32Array([1, 2])]]);
  expect([0, 1, 2, 3].map((face) => left.has(object, face))).toEqual([false, true, true, false]);
  expect([left.inverted().size, Selection.all(scene, 'vertex').size]).toEqual([3598, 61 * 61]);
  expectError(() => left.combine(left.converted('edge'), 'add'), 'invalid', /target/);
});

test('selections spread and convert', () => {
  const one = faces(61 * 5);
  expect(one.grown().size).toBeGreaterThanOrEqual(5);
  expect(listed(one.grown().shrunk())).toEqual([305]);
  expect(
    [one.connected(), one.flooded(0.1), one.similar({ normal: 0 }), one.similar({ area: 0 })].map(
      (it) => it.size,
    ),
  ).toEqual([3600, 3600, 3600, 3600]);
  expect(one.similar('group').size).toBe(1800);
  expect(listed(one.converted('group'))).toEqual([1]);
  expect([
    one.converted('vertex').converted('face').size,
    one.converted('vertex').converted('face', 'enclose').size,
  ]).toEqual([9, 1]);
});

test('loops, outlines and paths follow the quads', () => {
  const outline = faces(305).outline();
  expect([outline.target, outline.size, listed(outline.innerRegion())]).toEqual(['edge', 4, [305]]);
  const edge = new Selection(scene, 'edge', [[object, outline.elements(object).slice(0, 1)]]);
  expect([edge.edgeLoops().size, edge.edgeRings().size, edge.faceLoops().size]).toEqual([60, 61, 60]);
  expect(new Selection(scene, 'edge', [[object, [0]]]).boundaryLoops().size).toBe(240);
  expect(listed(Selection.shortestPath(scene, object, 'vertex', [0, 3]))).toEqual([0, 1, 2, 3]);
});

test('the stored form is that of the Rust library', () => {
  const stored =
    '{"format":1,"target":"face","objects":[{"index":0,"generation":0,"bits":[[0,[7,1]],[100,[2]]]}]}';
  expect(JSON.stringify(faces(0, 1, 2, 32, 3201))).toBe(stored);
  expect(listed(Selection.fromJSON(scene, JSON.parse(stored)))).toEqual([0, 1, 2, 32, 3201]);
  expect(listed(Selection.fromJSON(scene, faces(31, 63).toJSON()))).toEqual([31, 63]);
  expect(Selection.fromJSON(scene, new Selection(scene, 'object', [object]).toJSON()).has(object)).toBe(true);
  expectError(
    () => Selection.fromJSON(scene, { ...JSON.parse(stored), format: 3 }),
    'newer_format',
    /format 3/,
  );
});

test('a removed object is never taken for the one that has its id', () => {
  const gone = scene.add({ geometry: board(1) });
  const before = new Selection(scene, 'object', [gone, object]);
  scene.remove(gone);
  const next = scene.add({ geometry: board(1) });
  expect(next.id).toBe(gone.id);
  expect(before.has(next)).toBe(false);
  expect(before.combine(before, 'add').objects.map((it) => it.id)).toEqual([object.id]);
  expect(Selection.fromJSON(scene, before.toJSON()).size).toBe(1);
  scene.remove(next);
});
