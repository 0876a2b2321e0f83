// The Picker against brute force, on seeded scenes that are edited between the rounds.

import { type Picked, Picker } from 'pick3d/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';

import {
  BOUNDS,
  canvas,
  type Drawn,
  drawnTriangles,
  eventAt,
  isKept,
  randomCamera,
  rayAt,
  seenAt,
  toScreen,
  uvAt,
} from './picker-reference.ts';
import { edit, Random, randomScene } from './random-scene.ts';

const MESHES = ['mesh', 'morphed', 'skinned', 'instanced', 'batched', 'lod'] as const;

function plane(random: Random): THREE.Plane {
  return new THREE.Plane(random.point(1).normalize(), random.between(0, 2));
}

function texture(random: Random): THREE.DataTexture {
  const size = random.oneOf([2, 4]);
  const made = new THREE.DataTexture(
    Uint8Array.from(random.numbers(4 * size * size), (it) => (it < -0.4 ? 20 : 250)),
    size,
    size,
  );
  made.needsUpdate = true;
  return made;
}

function restyle(random: Random, material: THREE.MeshBasicMaterial, withHoles: boolean): void {
  material.visible = random.chance(0.9);
  material.side = random.oneOf([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]);
  material.clippingPlanes = random.chance(0.3) ? [plane(random), plane(random)] : null;
  material.clipIntersection = random.chance(0.4);
  if (!withHoles) return;
  material.alphaTest = random.oneOf([0, 0.5]);
  material.map = random.chance(0.5) ? texture(random) : null;
  material.alphaMap = random.chance(0.3) ? texture(random) : null;
  const wrapS = random.oneOf([THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping]);
  const [rotation, flipY] = [random.between(0, 3), random.chance(0.5)];
  for (const each of [material.map, material.alphaMap]) Object.assign(each ?? {}, { wrapS, rotation, flipY });
}

/** Adds, removes, hides and restyles, and tidies what a GPU would not draw as `Raycaster` meets it. */
function shuffle(random: Random, picker: Picker, withHoles: boolean): void {
  const scene = picker.scene as THREE.Scene;
  edit(random, scene);
  if (random.chance(0.7)) random.oneOf(scene.children).removeFromParent();
  random.oneOf([scene, ...scene.children]).add(...randomScene(random, [...MESHES], 1).children);
  picker.clippingPlanes = random.chance(0.3) ? [plane(random)] : [];
  picker.camera = randomCamera(random);
  scene.traverse((object) => {
    if (object !== scene && random.chance(0.3)) object.visible = random.chance(0.8);
    if (!(object instanceof THREE.Mesh)) return;
    for (const material of [object.material].flat()) {
      if (random.chance(0.5)) restyle(random, material, withHoles);
      else if (material.clippingPlanes) material.clippingPlanes[0].constant += 0.1;
    }
    for (const range of [object.geometry.drawRange, ...object.geometry.groups]) {
      range.start -= range.start % 3;
      range.count -= range.count % 3 || 0;
    }
    // Overlapping groups would draw one face twice.
    object.geometry.groups.reduce((end: number, group: { start: number; count: number }) => {
      group.start = Math.max(group.start, end);
      return group.start + group.count;
    }, 0);
    if (object instanceof THREE.SkinnedMesh) {
      object.normalizeSkinWeights();
      object.geometry.attributes.skinWeight.needsUpdate = true;
    }
    if (object instanceof THREE.InstancedMesh) object.instanceMatrix.needsUpdate = true;
    if (object instanceof THREE.BatchedMesh) object.setVisibleAt(3, random.chance(0.5));
  });
}

function* rounds(seeds: number, objects: number, withHoles: boolean) {
  for (let seed = 0; seed < seeds; seed++) {
    const random = new Random(seed);
    const picker = new Picker(randomScene(random, [...MESHES], objects), randomCamera(random), canvas);
    for (let round = 0; round < 4; round++) {
      shuffle(random, picker, withHoles);
      picker.update();
      const all = drawnTriangles(picker.scene, picker.camera);
      const seen = (position: THREE.Vector2) => seenAt(position, all, picker.camera, picker.clippingPlanes);
      yield { random, picker, all, seen, where: `seed ${seed}, round ${round}` };
    }
    picker.dispose();
  }
}

function nameOf({ object, instanceId, batchId }: Picked, element: unknown = ''): string {
  return `${object.id} ${instanceId} ${batchId} ${String(element)}`;
}

function spot(random: Random): THREE.Vector2 {
  return new THREE.Vector2(random.between(0.2, 0.8) * BOUNDS.width, random.between(0.1, 0.9) * BOUNDS.height);
}

test('pick and pickAll give what is drawn under the pointer', () => {
  let hits = 0;
  for (const { random, picker, seen, where } of rounds(25, 8, true)) {
    for (let ray = 0; ray < 15; ray++) {
      const position = spot(random);
      const event = eventAt(position.x, position.y);
      const [actual, expected] = [picker.pickAll(event), seen(position)];
      const names = (list: (Picked & { faceIndex?: number })[]) =>
        list.map((hit) => nameOf(hit, hit.faceIndex));
      expect(names(actual).toSorted(), where).toEqual(names(expected).toSorted());
      expect(picker.pick(position)?.distance ?? 0, where).toBeCloseTo(actual[0]?.distance ?? 0, 9);
      for (const [place, hit] of actual.entries()) {
        const same = expected[names(expected).indexOf(nameOf(hit, hit.faceIndex))]!;
        const { a, b, c, materialIndex } = hit.face!;
        expect([hit.side, a, b, c, materialIndex], where).toEqual([
          same.side,
          ...same.vertices,
          same.materialIndex,
        ]);
        const errors = [
          hit.distance - expected[place]!.distance,
          hit.point.distanceTo(same.point),
          hit.worldNormal.distanceTo(same.triangle.getNormal(new THREE.Vector3())),
          hit.uv?.distanceTo(uvAt(same.point, same)!) ?? Number(!!uvAt(same.point, same)),
        ];
        expect(Math.max(...errors.map(Math.abs)), where).toBeLessThan(1e-3);
        hits++;
      }
    }
  }
  expect(hits).toBeGreaterThan(1000);
});

test('a hit has the fields that Raycaster gives it', () => {
  const random = new Random(3);
  const camera = new THREE.PerspectiveCamera(30, 1.6).translateZ(6);
  const raycaster = new THREE.Raycaster();
  let hits = 0;
  for (const side of [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]) {
    const mesh = new THREE.Mesh(new THREE.TorusKnotGeometry(), new THREE.MeshBasicMaterial({ side })).rotateX(
      1,
    );
    mesh.scale.set(-1.2, 0.7, 1);
    const picker = new Picker(mesh, camera, canvas);
    for (let ray = 0; ray < 40; ray++) {
      const { x, y } = spot(random);
      const hit = picker.pick([x, y]);
      raycaster.setFromCamera(
        new THREE.Vector2((2 * x) / BOUNDS.width - 1, 1 - (2 * y) / BOUNDS.height),
        camera,
      );
      const [stock] = raycaster.intersectObject(mesh);
      const numbers = (it?: Partial<THREE.Intersection> | null) =>
        it
          ? [it.distance!, it.faceIndex!, ...it.point!, ...it.barycoord!, ...it.uv!, ...it.face!.normal]
          : [];
      expect(numbers(hit)).toEqual(numbers(stock).map((number) => expect.closeTo(number, 5)));
      if (hit) hits++;
    }
  }
  expect(hits).toBeGreaterThan(30);
});

function isInside({ x, y }: THREE.Vector2, polygon: THREE.Vector2[]): boolean {
  const crossings = polygon.filter((a, at) => {
    const b = polygon[(at + 1) % polygon.length]!;
    return a.y > y !== b.y > y && x < a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x);
  });
  return crossings.length % 2 === 1;
}

function star(random: Random): THREE.Vector2[] {
  const center = new THREE.Vector2(BOUNDS.width / 2, BOUNDS.height / 2);
  return Array.from({ length: 9 }, (_, at) =>
    new THREE.Vector2(random.between(30, 95), 0).add(center).rotateAround(center, (2 * Math.PI * at) / 9),
  );
}

/** Each corner of each face that the planes keep. */
function corners(all: Drawn[], { camera, clippingPlanes }: Picker) {
  return all.flatMap((drawn) => {
    const { a, b, c } = drawn.triangle;
    return (drawn.isMirrored ? [c, b, a] : [a, b, c])
      .map((point, at) => ({ drawn, point, vertex: drawn.vertices[at]!, position: toScreen(point, camera) }))
      .filter(({ point }) => isKept(point, drawn.material, camera, clippingPlanes));
  });
}

test('a lasso that sees through takes the vertices of drawn faces that are in it', () => {
  let count = 0;
  for (const { random, picker, all, where } of rounds(15, 8, false)) {
    const lasso = star(random);
    const expected = corners(all, picker).filter(({ position }) => isInside(position, lasso));
    const selected = picker.select({ lasso: lasso.map(({ x, y }) => eventAt(x, y)), target: 'vertex' });
    const actual = selected.flatMap((it) => Array.from(it.indices, (vertex) => nameOf(it, vertex)));
    const names = new Set(expected.map(({ drawn, vertex }) => nameOf(drawn, vertex)));
    expect(actual.toSorted(), where).toEqual([...names].toSorted());
    count += names.size;
  }
  expect(count).toBeGreaterThan(3000);
});

test('a visible-only lasso takes the faces that show in it, and few that a grid of rays misses', () => {
  let [sampled, extra] = [0, 0];
  for (const { random, picker, all, seen, where } of rounds(6, 5, false)) {
    const center = all.length > 0 ? toScreen(random.oneOf(all).triangle.a, picker.camera) : spot(random);
    center.clamp(new THREE.Vector2(12, 12), new THREE.Vector2(BOUNDS.width - 12, BOUNDS.height - 12));
    const lasso = star(random).map((point) => point.sub({ x: 160, y: 100 }).divideScalar(8).add(center));
    const selected = picker.select({ lasso, target: 'face', visibleOnly: true });
    const actual = new Set(selected.flatMap((it) => Array.from(it.indices, (face) => nameOf(it, face))));
    const expected = new Set<string>();
    for (let sample = 0; sample < 1500; sample++) {
      const position = new THREE.Vector2(...random.numbers(2, -12, 12)).add(center);
      const [first, second] = isInside(position, lasso) ? seen(position) : [];
      if (first && !(second && second.distance - first.distance < 1e-9))
        expected.add(nameOf(first, first.faceIndex));
    }
    expect(
      [...expected].filter((name) => !actual.has(name)),
      where,
    ).toEqual([]);
    const drawn = new Set(all.map((it) => nameOf(it, it.faceIndex)));
    expect(
      [...actual].filter((name) => !drawn.has(name)),
      where,
    ).toEqual([]);
    sampled += expected.size;
    extra += actual.size - expected.size;
  }
  expect(sampled).toBeGreaterThan(60);
  expect(extra).toBeLessThan(0.25 * sampled);
});

test('snap takes the nearest vertex that shows', () => {
  let snaps = 0;
  for (const { random, picker, all, seen, where } of rounds(15, 5, false)) {
    const { camera } = picker;
    const facing = all.filter(({ triangle, material }) => {
      const isFront = triangle.isFrontFacing(rayAt(toScreen(triangle.a, camera), camera).direction);
      return material.side !== (isFront ? THREE.BackSide : THREE.FrontSide);
    });
    const candidates = corners(facing, picker);
    for (let round = 0; round < 5; round++) {
      const cursor = spot(random);
      const nearest = candidates
        .filter(({ position }) => position.distanceTo(cursor) <= 15)
        .toSorted((p, q) => p.position.distanceTo(cursor) - q.position.distanceTo(cursor))
        .find(({ point, position }) => {
          const [first] = seen(position);
          return !first || first.distance > point.distanceTo(rayAt(position, camera).origin) - 1e-5;
        });
      const snap = picker.snap(cursor, { radius: 15, kinds: ['vertex'] });
      expect(snap && nameOf(snap, snap.vertex), where).toBe(
        nearest ? nameOf(nearest.drawn, nearest.vertex) : null,
      );
      if (!snap) continue;
      expect(
        snap.point.distanceTo(nearest!.point) + snap.position.distanceTo(nearest!.position),
      ).toBeLessThan(1e-3);
      snaps++;
    }
  }
  expect(snaps).toBeGreaterThan(60);
});
