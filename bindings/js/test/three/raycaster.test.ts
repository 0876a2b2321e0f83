import { deepStrictEqual } from 'node:assert';

import { acceleratedRaycast, Raycaster } from 'pick3d/three';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { describe, expect, test, vi } from 'vitest';

import { aim, edit, type Kind, KINDS, Random, randomScene } from './random-scene.ts';

type Cast = (stock: THREE.Raycaster, scene: THREE.Object3D) => THREE.Intersection[];

const EVERY_KIND = Object.keys(KINDS) as Kind[];

function like(stock: THREE.Raycaster, firstHitOnly = false): Raycaster {
  return Object.assign(new Raycaster(), stock, { firstHitOnly });
}

function withMethodOn(
  holders: { raycast: unknown }[],
  cast: () => THREE.Intersection[],
): THREE.Intersection[] {
  const own = holders.map((holder) => Object.hasOwn(holder, 'raycast') && holder.raycast);
  for (const holder of holders) holder.raycast = acceleratedRaycast;
  try {
    return cast();
  } finally {
    holders.forEach((holder, at) => (own[at] ? (holder.raycast = own[at]) : delete holder.raycast));
  }
}

const WAYS = {
  Raycaster: (stock, scene) => like(stock).intersectObjects(scene.children),
  'acceleratedRaycast on the classes': (stock, scene) =>
    withMethodOn([THREE.Mesh.prototype, THREE.Line.prototype, THREE.Points.prototype], () =>
      stock.intersectObject(scene),
    ),
  'acceleratedRaycast on each object': (stock, scene) =>
    withMethodOn(scene.getObjectsByProperty('isObject3D', true), () => stock.intersectObject(scene)),
} satisfies Record<string, Cast>;

/** Every field, to the bit, with an id in place of the object. */
function expectSame(actual: THREE.Intersection[], expected: THREE.Intersection[]): void {
  const [ours, theirs] = [actual, expected].map((hits) =>
    hits.map((hit) => ({ ...hit, object: hit.object.id })),
  );
  deepStrictEqual(ours, theirs);
}

/** Returns how many hits there were. */
function compare(
  kinds: Kind[],
  seeds: number,
  cast: Cast,
  expected = (hits: THREE.Intersection[]) => hits,
): number {
  let count = 0;
  for (let seed = 0; seed < seeds; seed++) {
    const random = new Random(seed);
    const scene = randomScene(random, kinds, 2 + Math.min(kinds.length, 8));
    const stock = new THREE.Raycaster();
    for (let ray = 0; ray < 40; ray++) {
      if (ray % 10 === 9) edit(random, scene);
      aim(random, stock);
      const hits = expected(stock.intersectObject(scene));
      expectSame(cast(stock, scene), hits);
      count += hits.length;
    }
  }
  return count;
}

describe('the same hits as three.js, on random scenes that are edited', () => {
  test.each(EVERY_KIND)('%s', (kind) => {
    expect(compare([kind], 25, WAYS.Raycaster)).toBeGreaterThan(20);
  });

  test.each(Object.entries(WAYS))('all kinds together, with %s', (_, cast) => {
    expect(compare(EVERY_KIND, 20, cast)).toBeGreaterThan(1000);
  });

  test('firstHitOnly leaves the nearest hit on each object or instance', () => {
    const kinds = EVERY_KIND.filter((kind) => kind !== 'tagged' && kind !== 'lod');
    const nearest = (hits: THREE.Intersection[]) => {
      const keys = hits.map((hit) => `${hit.object.id} ${hit.instanceId} ${hit.batchId}`);
      return hits.filter((_, at) => keys.indexOf(keys[at]!) === at);
    };
    expect(
      compare(kinds, 30, (stock, scene) => like(stock, true).intersectObject(scene), nearest),
    ).toBeGreaterThan(500);
  });
});

const down = (x = 0.1, y = 0.23) => new Raycaster(new THREE.Vector3(x, y, 5), new THREE.Vector3(0, 0, -1));
const stockHits = (raycaster: Raycaster, object: THREE.Object3D) =>
  THREE.Raycaster.prototype.intersectObject.call(raycaster, object);
const box = () =>
  new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }));

test.each(['mesh', 'morphed', 'skinned', 'instanced', 'batched', 'line', 'points'] as const)(
  'a ray at a %s reads few of its vertices',
  (kind) => {
    const random = new Random(2);
    const scene = randomScene(random, [kind], 12);
    const reads = vi.spyOn(THREE.Vector3.prototype, 'fromBufferAttribute');
    const stock = new THREE.Raycaster();
    const [theirs, ours] = [() => stock, () => like(stock, true)].map((raycaster) => {
      const rays = new Random(3);
      reads.mockClear();
      for (let ray = 0; ray < 10; ray++) {
        aim(rays, stock);
        raycaster().intersectObject(scene);
      }
      return reads.mock.calls.length;
    });
    reads.mockRestore();
    expect(ours).toBeLessThan(theirs! / 2);
  },
);

test('the geometry is left as it was, without even bounds', () => {
  const random = new Random(1);
  const scene = randomScene(random, ['mesh', 'morphed', 'instanced'], 1).add(box());
  const mesh = scene.children[1] as THREE.Mesh;
  const { index, attributes } = mesh.geometry;
  const [before, keys] = [JSON.stringify(mesh.toJSON()), Object.keys(mesh)];
  expect(down().intersectObject(mesh)).toHaveLength(2);
  expect([JSON.stringify(mesh.toJSON()), Object.keys(mesh)]).toEqual([before, keys]);
  expect(mesh.geometry).toMatchObject({ index, attributes, boundingSphere: null, boundingBox: null });
});

test('near and far include their ends', () => {
  const mesh = box();
  const distances = (near: number, far: number, firstHitOnly: boolean) =>
    Object.assign(down(), { near, far, firstHitOnly })
      .intersectObject(mesh)
      .map((hit) => hit.distance);
  expect(distances(4, 6, false)).toEqual([4, 6]);
  expect(distances(4, 4, true)).toEqual([4]);
  expect(distances(4 + 1e-13, 6, true)).toEqual([6]);
  expect(distances(4 + 1e-13, 6 - 1e-13, false)).toEqual([]);
  expect(distances(6, 4, false)).toEqual([]);
});

test('a ray on a shared edge hits each sheet once, where three.js hits it twice', () => {
  expect([down(0, 0).intersectObject(box()).length, stockHits(down(0, 0), box()).length]).toEqual([2, 4]);
});

test('a ray on an edge between two groups hits whichever of them faces it', () => {
  const sides = [THREE.FrontSide, THREE.BackSide].map((side) => new THREE.MeshBasicMaterial({ side }));
  for (const shown of [0, 1]) {
    const geometry = new THREE.PlaneGeometry();
    geometry.addGroup(0, 3, shown);
    geometry.addGroup(3, 3, 1 - shown);
    expect(down(0, 0).intersectObject(new THREE.Mesh(geometry, sides))).toMatchObject([{ faceIndex: shown }]);
  }
});

test('an edit counts once needsUpdate is set', () => {
  const mesh = box();
  const position = mesh.geometry.attributes.position!;
  expect(down(10.1).intersectObject(mesh)).toEqual([]);
  for (let vertex = 0; vertex < position.count; vertex++) position.setX(vertex, position.getX(vertex) + 10);
  expect(down(10.1).intersectObject(mesh)).toEqual([]);
  position.needsUpdate = true;
  expect(down(10.1).intersectObject(mesh)).toHaveLength(2);
});

test('hits are added to the given array, and sorted with what is there', () => {
  const hits = [{ distance: 5 }] as THREE.Intersection[];
  const parent = box().add(box());
  expect(down().intersectObject(parent, false, hits)).toBe(hits);
  expect(hits.map((hit) => hit.distance)).toEqual([4, 5, 6]);
});

test('a Line2, which extends Mesh, keeps its own method', () => {
  const geometry = new LineGeometry().setPositions([-1, 0.2, 0, 1, 0.2, 0]);
  const line = new Line2(geometry, new LineMaterial({ worldUnits: true, linewidth: 0.2 }));
  const expected = stockHits(down(), line);
  expect(expected).toHaveLength(1);
  for (const cast of Object.values(WAYS)) expectSame(cast(down(), new THREE.Group().add(line)), expected);
});

test('lines and points that coincide, repeat or have no length are each hit', () => {
  const random = new Random(1);
  const corners = random.numbers(3 * 5);
  const indices = Array.from({ length: 100 }, () => random.below(5));
  const indexed = new THREE.BufferGeometry().setIndex(indices);
  indexed.setAttribute('position', new THREE.Float32BufferAttribute(corners, 3));
  const lone = indexed.clone().setIndex(indices.map((_, at) => indices[at >> 1]!));
  const group = new THREE.Group();
  for (const geometry of [indexed, indexed.toNonIndexed(), lone, lone.toNonIndexed()]) {
    group.add(new THREE.LineSegments(geometry), new THREE.LineLoop(geometry), new THREE.Points(geometry));
  }
  for (let corner = 0; corner < 5; corner++) {
    const raycaster = down(corners[3 * corner], corners[3 * corner + 1]);
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = 0.1;
    const expected = stockHits(raycaster, group);
    expect(expected.length).toBeGreaterThan(100);
    expectSame(raycaster.intersectObject(group), expected);
  }
});

test('a projective matrix, such as a flat shadow has, is followed', () => {
  const mesh = box();
  mesh.matrixWorld.elements[11] = 0.01;
  const raycaster = Object.assign(down(), { near: 1, far: 5 });
  expect(raycaster.intersectObject(mesh)).toHaveLength(1);
  expectSame(raycaster.intersectObject(mesh), stockHits(raycaster, mesh));
});

test('geometries that share their attributes keep their own indices', () => {
  const [whole, part] = [box(), box()];
  part.geometry.attributes = whole.geometry.attributes;
  part.geometry.setIndex(Array.from(whole.geometry.index!.array.subarray(24, 30)));
  expect([whole, part, whole, part].map((mesh) => down().intersectObject(mesh).length)).toEqual([2, 1, 2, 1]);
});

test('bad geometry and bad rays throw nothing, and harm nothing else', () => {
  const [holed, empty, bare] = [box(), new THREE.Mesh(), box()];
  holed.geometry.attributes.position!.setXYZ(0, NaN, Infinity, 0);
  Object.assign(bare, { material: undefined });
  expect(
    down()
      .intersectObjects([holed, empty, bare])
      .map((hit) => hit.distance),
  ).toEqual([4, 6]);
  expect(down(NaN).intersectObject(holed)).toEqual([]);
  expect(new Raycaster(new THREE.Vector3(), new THREE.Vector3()).intersectObject(holed)).toEqual([]);

  const overrun = box();
  overrun.geometry.index!.setX(0, 1000);
  expectSame(down().intersectObject(overrun), stockHits(down(), overrun));
});
