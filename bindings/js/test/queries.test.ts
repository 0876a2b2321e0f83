import { Scene, View, type Vec3 } from 'pick3d';
import { MathUtils, PerspectiveCamera, Ray, Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';

import { board, can, down, fromAbove, moved, near, triangle, viewOfBoard } from './scenes.ts';

test('every face of a board is picked, and snaps and regions are right', () => {
  const [scene, view] = [new Scene(), viewOfBoard(100)];
  scene.add({ geometry: board(100) });
  for (let face = 0; face < 10_000; face++) {
    expect(scene.pick(view, [10 * (face % 100) + 5, 10 * Math.floor(face / 100) + 5])?.face).toBe(face);
  }
  expect(scene.pick(view, [1001, 500])).toBeNull();
  const vertices = { radius: 3, kinds: ['vertex'] } as const;
  expect(scene.snap(view, [251, 698], vertices)?.vertex).toBe(101 * 70 + 25);
  expect(scene.snap(view, [255, 695], vertices)).toBeNull();

  const count = (region: Parameters<Scene['select']>[1], mode?: 'enclose') =>
    scene.select(view, region, { target: 'face', visibleOnly: true, mode }).size;
  const corners = [105, 205, 595, 205, 595, 495, 105, 495];
  const [first, opposite] = [corners.slice(0, 2), corners.slice(4, 6)];
  expect(count({ rectangle: [first, opposite] })).toBe(50 * 30);
  expect(count({ lasso: corners }, 'enclose')).toBe(48 * 28);
  expect(count({ lasso: [first, corners.slice(2, 4), opposite, corners.slice(6)] })).toBe(50 * 30);
  expect(count({ circle: [500, 500], radius: 3 })).toBe(4);
  expect(count({ brush: new Float32Array([15, 15, 95, 15]), radius: 2 })).toBe(9);
});

test('rays and nearest points agree with a search of every triangle', () => {
  MathUtils.seededRandom(1);
  const random = () => 2 * MathUtils.seededRandom() - 1;
  const point = (): Vec3 => [random(), random(), random()];
  const positions = Float32Array.from({ length: 9 * 300 }, random);
  const corner = (vertex: number) =>
    new Vector3().fromArray(positions, 3 * vertex).setZ(positions[3 * vertex + 2]! + 0.5);
  const faces = Array.from(
    { length: 300 },
    (_, at) => new Triangle(corner(3 * at), corner(3 * at + 1), corner(3 * at + 2)),
  );
  const scene = new Scene();
  scene.add({ geometry: { positions }, transform: moved(0, 0, 0.5) });

  const rays = Array.from({ length: 100 }, () => ({ origin: point(), direction: point() }));
  const many = scene.castMany(
    rays.flatMap((ray) => ray.origin),
    rays.flatMap((ray) => ray.direction),
  );
  rays.forEach((given, row) => {
    const [ray, on] = [
      new Ray(new Vector3(...given.origin), new Vector3(...given.direction).normalize()),
      new Vector3(),
    ];
    const hits = faces
      .map(({ a, b, c }, face) => ({
        face,
        distance: ray.intersectTriangle(a, b, c, false, on)?.distanceTo(ray.origin),
      }))
      .filter((hit) => hit.distance !== undefined)
      .toSorted((a, b) => a.distance! - b.distance!);
    expect(scene.castAll(given).map((hit) => hit.face)).toEqual(hits.map((hit) => hit.face));
    expect(scene.cast(given)?.distance ?? -1).toBeCloseTo(hits[0]?.distance ?? -1, 9);
    expect(scene.castAny(given)).toBe(hits.length > 0);
    expect([many.faces[row], many.objects[row]?.id]).toEqual(
      hits[0] ? [hits[0].face, 0] : [0xffffffff, undefined],
    );
    expect(many.distances[row]).toBe(scene.cast(given)?.distance ?? Infinity);

    const gaps = faces.map((face) => face.closestPointToPoint(ray.origin, on).distanceTo(ray.origin));
    expect(scene.nearest(given.origin)?.distance).toBeCloseTo(Math.min(...gaps), 9);
  });
});

test('a hit has every field', () => {
  const scene = new Scene();
  const object = scene.add({ geometry: { ...triangle(), groups: [7] } });
  const hit = scene.pick(fromAbove(), [400, 300]);
  expect(hit?.object).toBe(object);
  expect(hit).toEqual({
    object,
    distance: 5,
    point: near([0, 0, 0]),
    normal: [0, 0, 1],
    side: 'front',
    face: 0,
    vertices: [0, 1, 2],
    barycentric: near([0.25, 0.25, 0.5]),
    group: 7,
    section: null,
  });
  expect(scene.cast({ origin: [0, 0, -1], direction: [0, 0, 1] })?.side).toBe('back');
  expect(scene.cast({ ...down(), length: 4.9 })).toBeNull();
});

test("a view from an engine's matrices projects as the engine does", () => {
  const camera = new PerspectiveCamera(50, 2, 0.1, 100);
  camera.position.set(1, 2, 6);
  camera.updateMatrixWorld();
  const [matrix, projection] = [camera.matrixWorldInverse.elements, camera.projectionMatrix.elements];
  const view = View.fromMatrices({ view: matrix, projection, width: 1600, height: 800, scaleFactor: 2 });
  const { x, y } = new Vector3(2, 1, -1).project(camera);
  const shown = view.project([2, 1, -1])!;
  expect([...shown.position, shown.depth]).toEqual(near([400 * (1 + x), 200 * (1 - y), 7]));
  expect(view.unproject(shown.position, shown.depth)).toEqual(near([2, 1, -1]));
  expect(view.ray([400, 200])).toEqual({
    origin: near([1, 2, 5.9]),
    direction: near([0, 0, -1]),
    length: expect.closeTo(99.9),
  });
  expect(view.project([1, 2, 7])).toBeNull();
});

describe('options', () => {
  const scene = new Scene();
  const geometry = scene.addGeometry(triangle());
  const top = scene.add({ geometry, transform: moved(0, 0, 1), layers: 1, name: 'top' });
  const bottom = scene.add({ geometry, layers: 1 << 31 });

  test.for([
    { layers: 1 << 31 },
    { within: bottom },
    { only: new Set([bottom]) },
    { except: [top] },
    { filter: (object: typeof top) => object.name !== 'top' },
    { accept: (hit: { point: Vec3 }) => hit.point[2] < 0.5 },
  ])('leave an object out: %#', (options) => {
    expect(scene.cast(down(), options)?.object).toBe(bottom);
    expect(scene.pickAll(fromAbove(), [400, 300], options).map((hit) => hit.object.id)).toEqual([bottom.id]);
  });

  test('cull back faces, and take bounds for surfaces', () => {
    expect(scene.cast({ origin: [0, 0, -1], direction: [0, 0, 1] }, { cull: 'back' })).toBeNull();
    expect(scene.cast(down(0.9, 0.9))).toBeNull();
    expect(scene.cast(down(0.9, 0.9), { accuracy: 'boundingBox' })?.object).toBe(top);
  });

  test('see what is hidden only when asked to', () => {
    const [view, region] = [fromAbove(), { circle: [400, 300], radius: 10 }];
    expect(scene.select(view, region).size).toBe(2);
    expect(scene.select(view, region, { visibleOnly: true }).objects.map((object) => object.id)).toEqual([
      top.id,
    ]);
    const owners = (xRay: boolean) => scene.snapAll(view, [400, 200], { kinds: ['vertex'], xRay }).length;
    expect(owners(true)).toBe(2);
  });
});

test('clicks take markers, lines and points by their sizes and priorities', () => {
  const [scene, view] = [new Scene(), fromAbove()];
  const wall = scene.add({ geometry: triangle() });
  const pin = scene.add({ geometry: { type: 'marker', radius: 5 }, transform: moved(0, 0, 1) });
  const label = scene.add({ geometry: { type: 'marker', size: [40, 10], offset: [0, -200] } });
  const wire = scene.add({ geometry: { type: 'lines', positions: [2, -1, 0, 2, 1, 0] }, lineWidth: 30 });
  const dots = scene.add({ geometry: { type: 'points', positions: [-3, 0, 0, -2, 0, 0] }, clickSize: 30 });
  const clicked = (x: number, y: number, options = {}) => scene.click(view, [x, y], options)?.object;

  expect(scene.clickAll(view, [402, 300]).map((it) => [it.object.id, it.kind])).toEqual([
    [pin.id, 'marker'],
    [wall.id, 'face'],
  ]);
  expect(clicked(418, 100, { radius: 0 })).toBe(label);
  expect(scene.click(view, [614, 300])).toMatchObject({ object: wire, kind: 'edge', edge: [0, 1] });
  expect(scene.click(view, [214, 300])).toMatchObject({ object: dots, kind: 'vertex', vertex: 1 });
  expect(clicked(400, 404)).toBeUndefined();
  expect(clicked(400, 404, { nearMisses: true })).toBe(wall);
  expect(clicked(407, 300)).toBe(wall);
  expect(clicked(407, 300, { preferSmall: 44 })).toBe(pin);
  pin.set({ priority: 1 });
  expect(clicked(407, 300)).toBe(pin);
});

describe('on a can', () => {
  const [scene, view] = [new Scene(), fromAbove()];
  const object = scene.add({ geometry: can() });

  test('a snap finds the centre of the rim, and its circle', () => {
    const options = { kinds: ['center'] } as const;
    expect(scene.snap(view, [498, 300], options)).toMatchObject({
      kind: 'center',
      point: near([0, 0, 1]),
      position: near([400, 300]),
      radius: expect.closeTo(1),
    });
    const [rim] = scene.curves(view, [498, 300], options);
    expect([rim?.edges.length, rim?.circle?.center]).toEqual([48, near([0, 0, 1])]);
    expect(scene.snap(view, [420, 310], { kinds: ['faceCenter'], radius: 50 })).toMatchObject({ group: 2 });
  });

  test('surfaces are recovered', () => {
    const wall = scene.surface(scene.cast({ origin: [5, 0.1, 0.2], direction: [-1, 0, 0] })!);
    expect(wall).toMatchObject({
      kind: 'cylinder',
      radius: expect.closeTo(1),
      length: expect.closeTo(2),
      isConcave: false,
    });
    expect([wall?.faces.length, wall?.outline.length]).toEqual([96, 2]);
    expect(scene.surface({ object, face: 3 })).toMatchObject({ kind: 'plane', normal: near([0, 0, 1]) });
  });

  test('nearness is measured', () => {
    const ball = scene.add({ geometry: { type: 'sphere', center: [0, 0, 4], radius: 1 } });
    expect([scene.contains([0, 0, 0.5]), scene.contains([0, 0, 2])]).toEqual([true, false]);
    expect(scene.signedDistance([0, 0.1, 0.75])).toMatchObject({ distance: expect.closeTo(-0.25), group: 2 });
    expect(scene.nearest([0, 0, 1.5], { maxDistance: 0.4 })).toBeNull();
    expect(scene.distance(object, ball)).toMatchObject({
      distance: expect.closeTo(2),
      to: { point: near([0, 0, 3]) },
    });
    expect(scene.sweep({ origin: [0, 0, -5], direction: [0, 0, 1] }, 0.5)?.distance).toBeCloseTo(3.5);
    expect(scene.surface(scene.cast({ origin: [0, 0, 9], direction: [0, 0, -1] })!)?.kind).toBe('sphere');
    scene.remove(ball);
  });

  test('a section is capped and outlined', () => {
    scene.setSections([{ point: [0, 0, 0.5], normal: [0, 0, -1] }]);
    expect(scene.cast(down(0.1))).toMatchObject({ side: 'back', distance: 6 });
    scene.setSections([[0, 0, -1, 0.5]], { caps: true });
    const hit = scene.cast(down(0.1))!;
    expect(hit).toMatchObject({ section: 0, face: null, distance: 4.5 });
    expect(scene.surface(hit)?.area).toBeCloseTo(24 * Math.sin(Math.PI / 24));
    const [cut] = scene.crossSections();
    expect([cut?.object.id, cut?.outline.length, cut!.cap.length >= 9 * 46]).toEqual([object.id, 1, true]);
    scene.setSections([]);
  });
});

test('crossing lines snap to their intersection, and a perpendicular to its foot', () => {
  const [scene, view] = [new Scene(), fromAbove()];
  const across = scene.add({ geometry: { type: 'lines', positions: [-1, 0, 0, 2, 0, 0] } });
  const upright = scene.add({ geometry: { type: 'lines', positions: [0, 2, 0, 0, -1, 0], indices: [1, 0] } });
  const crossing = scene.snap(view, [402, 302], { kinds: ['intersection'] });
  expect(crossing).toMatchObject({ kind: 'intersection', edge: [0, 1], otherEdge: [0, 1] });
  expect(new Set([crossing?.object.id, crossing?.other?.id])).toEqual(new Set([across.id, upright.id]));
  const foot = scene.snap(view, [502, 301], { kinds: ['perpendicular'], perpendicularFrom: [1, 1, 0] });
  expect(foot).toMatchObject({ kind: 'perpendicular', point: near([1, 0, 0]) });
  expect(scene.snap(view, [452, 301], { kinds: ['edge', 'midpoint'] })?.kind).toBe('midpoint');
});

test('volumes and neighbours find the points of a cloud', () => {
  const scene = new Scene();
  const cloud = scene.add({ geometry: { type: 'points', positions: [0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0] } });
  const inside = (volume: Parameters<Scene['selectVolume']>[0]) => [
    ...scene.selectVolume(volume, { target: 'vertex' }).elements(cloud),
  ];
  const rod = { start: [0.2, 0, 0], end: [1.2, 0, 0], radius: 0.5 };
  expect(inside({ type: 'cylinder', ...rod })).toEqual([1]);
  expect(inside({ type: 'capsule', ...rod })).toEqual([0, 1]);
  expect(inside({ type: 'box', min: [1.5, -1, -1], max: [9, 1, 1] })).toEqual([2, 3]);
  expect(scene.nearestPoints([2.1, 0, 0], 2).map((hit) => hit.vertex)).toEqual([2, 3]);
  expect(scene.nearestPoints([0, 0, 0], Infinity, { maxDistance: 2.5 })).toHaveLength(3);
});
