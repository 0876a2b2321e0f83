// The Picker on small scenes whose answers are known.

import { Picker } from 'pick3d/three';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { ClippingGroup } from 'three/webgpu';
import { describe, expect, test } from 'vitest';

import { canvas, eventAt } from './picker-reference.ts';

/** Looks down the z axis, with 40 pixels to the unit. */
function pickerOf(...objects: THREE.Object3D[]): Picker {
  const camera = new THREE.OrthographicCamera(-4, 4, 2.5, -2.5, 1, 20).translateZ(10);
  return new Picker(new THREE.Scene().add(...objects), camera, canvas);
}

const at = (x: number, y: number) => eventAt(160 + 40 * x, 100 - 40 * y);
const near = (...numbers: number[]) => numbers.map((number) => expect.closeTo(number, 5));
const basic = (parameters: THREE.MeshBasicMaterialParameters = {}) => new THREE.MeshBasicMaterial(parameters);
const wall = (z: number, material = basic()) =>
  new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material).translateZ(z);
const planeOf = (x: number, y: number, z: number, constant: number) =>
  new THREE.Plane(new THREE.Vector3(x, y, z), constant);
const EVERYWHERE = { rectangle: [at(-4, -2.5), at(4, 2.5)] } as const;

/** 4 by 3 by 1, with a hole of radius 0.5 at (1, 0). */
function plate(material: THREE.Material | THREE.Material[] = basic()): THREE.Mesh {
  const outline = new THREE.Shape().moveTo(-2, -1.5).lineTo(2, -1.5).lineTo(2, 1.5).lineTo(-2, 1.5);
  const rim = Array.from({ length: 32 }, (_, step) =>
    new THREE.Vector2(1.5, 0).rotateAround({ x: 1, y: 0 }, (step * Math.PI) / 16),
  );
  outline.holes.push(new THREE.Path(rim));
  return new THREE.Mesh(new THREE.ExtrudeGeometry(outline, { depth: 1, bevelEnabled: false }), material);
}

describe('measuring', () => {
  test('snaps to corners and to the centre of a hole, whose curve is a circle', () => {
    const picker = pickerOf(plate());
    expect(picker.snap(at(1.9, 1.45), { kinds: ['corner'] })!.point.toArray()).toEqual(near(2, 1.5, 1));
    const center = picker.snap(at(1.52, 0.02), { kinds: ['center'] })!;
    expect([...center.point, center.radius, Math.abs(center.worldNormal!.z)]).toEqual(near(1, 0, 1, 0.5, 1));
    const [curve] = picker.curves(at(1.52, 0.02), { kinds: ['center'] });
    expect([...curve!.circle!.center, curve!.circle!.radius]).toEqual(near(1, 0, 1, 0.5));
    const perpendicularFrom = new THREE.Vector3(0.3, 0, 1);
    const foot = picker.snapAll(at(0.2, 1.5), { kinds: ['perpendicular', 'edge'], perpendicularFrom });
    expect([foot[0]!.kind, ...foot[0]!.point]).toEqual(['perpendicular', ...near(0.3, 1.5, 1)]);
  });

  test.each([THREE.FrontSide, THREE.BackSide])(
    'finds the same bore from side %i, and none once it is gone',
    (side) => {
      const part = plate(basic({ side })).rotateY(0.5);
      const picker = pickerOf(part);
      const hits = Array.from({ length: 40 }, (_, step) => picker.pickAll(at(0.4 + step / 30, 0.03))).flat();
      const hit = hits.find((it) => picker.surface(it)?.kind === 'cylinder')!;
      const bore = picker.surface(hit)!;
      expect([bore.object, bore.isConcave, bore.faces.length]).toEqual([part, true, 64]);
      expect([bore.radius, bore.length]).toEqual(near(0.5, 1));
      expect(bore.faces).toContain(hit.faceIndex);
      part.removeFromParent();
      expect(picker.surface(hit)).toBeNull();
    },
  );

  test('an intersection names both instances', () => {
    const bars = new THREE.InstancedMesh(new THREE.BoxGeometry(3, 0.5, 0.5), basic(), 2);
    bars.setMatrixAt(1, new THREE.Matrix4().makeRotationZ(Math.PI / 2));
    const snap = pickerOf(bars).snap(at(0.27, 0.27), { kinds: ['intersection'] })!;
    expect([snap.instanceId, snap.other!.instanceId].toSorted()).toEqual([0, 1]);
  });
});

describe('sections', () => {
  test.each(['picker', 'material', 'group'])(
    'a plane of the %s cuts, has a cap, and is followed as it moves',
    (owner) => {
      const plane = planeOf(0, 0, -1, 0.5);
      const part = plate(basic({ clippingPlanes: owner === 'material' ? [plane] : null }));
      const group = Object.assign(new ClippingGroup(), { clippingPlanes: owner === 'group' ? [plane] : [] });
      const picker = pickerOf(group.add(part));
      if (owner === 'picker') picker.clippingPlanes = [plane];
      expect(picker.pick(at(-1, 0))).toBeNull();
      picker.caps = true;
      plane.constant = 0.25;
      const cap = picker.pick(at(-1, 0))!;
      expect([cap.object, cap.faceIndex, ...cap.point]).toEqual([part, undefined, ...near(-1, 0, 0.25)]);
      expect(cap.section).toBe(plane);
      expect(picker.surface(cap)!.area).toBeCloseTo(12 - Math.PI / 4, 1);
      const corner = picker.snap(at(1.9, 1.45), { kinds: ['corner'] })!;
      expect([corner.vertex, ...corner.point]).toEqual([undefined, ...near(2, 1.5, 0.25)]);
      const [cut, ...others] = picker.crossSections();
      expect([cut!.section, cut!.outline.length, others]).toEqual([plane, 2, []]);
      expect(cut!.cap.filter((_, place) => place % 3 === 2).every((z) => z === 0.25)).toBe(true);
      expect(picker.crossSections({ filter: () => false })).toEqual([]);
    },
  );

  test('clipIntersection takes out a notch, and caps it', () => {
    const clippingPlanes = [planeOf(-1, 0, 0, 0), planeOf(0, 0, -1, 0.5)];
    const picker = pickerOf(plate(basic({ clippingPlanes, clipIntersection: true })));
    picker.caps = true;
    expect([picker.pick(at(-1, 1))!.point.z, picker.pick(at(1, 1))!.point.z]).toEqual(near(1, 0.5));
    expect(picker.pick(at(1, 1))!.section).toBe(clippingPlanes[1]);
    expect(picker.select({ rectangle: [at(-3, -2), at(0.1, 2)], mode: 'enclose' })).toEqual([]);
    expect(picker.select({ ...EVERYWHERE, mode: 'enclose', visibleOnly: true })).toHaveLength(1);
  });
});

describe('groups', () => {
  test("are the geometry's by default", () => {
    const picker = pickerOf(new THREE.Mesh(new THREE.BoxGeometry(), basic()));
    expect(picker.pick(at(0.1, 0.2))!.group).toBe(4);
    expect([...picker.select({ circle: at(0, 0), radius: 5, target: 'group' })[0]!.indices]).toEqual([4, 5]);
  });

  test.each(['attribute', 'array'])('come from an %s, can be hidden, and have caps of their own', (from) => {
    const boxes = [7, 900].map((id, place) =>
      new THREE.BoxGeometry()
        .translate(place, 0, 0)
        .setAttribute('id', new THREE.Float32BufferAttribute(Array(24).fill(id), 1)),
    );
    const merged = new THREE.Mesh(mergeGeometries(boxes), basic());
    const picker = pickerOf(merged);
    const groups =
      from === 'attribute' ? 'id' : Array.from({ length: 24 }, (_, face) => (face < 12 ? 7 : 900));
    picker.configure(picker.scene, { groups, separateParts: true });
    expect([picker.pick(at(0, 0.1))!.group, picker.click(at(1, 0.1))!.group]).toEqual([7, 900]);
    picker.clippingPlanes = [planeOf(0, 0, -1, 0)];
    picker.caps = true;
    expect(picker.crossSections().map(({ group }) => group)).toEqual([7, 900]);
    expect(picker.surface(picker.pick(at(1, 0.1))!)!.centroid.toArray()).toEqual(near(1, 0, 0));
    picker.configure(merged, { hiddenGroups: new Set([7]) });
    expect(picker.pick(at(0, 0.1))).toBeNull();
    expect([...picker.select({ ...EVERYWHERE, target: 'group' })[0]!.indices]).toEqual([900]);
  });

  test('materials that differ give each face, vertex and edge once', () => {
    const geometry = new THREE.PlaneGeometry(2, 2);
    geometry.addGroup(0, Infinity, 0);
    geometry.addGroup(3, 3, 1);
    const picker = pickerOf(new THREE.Mesh(geometry, [basic(), basic({ side: THREE.DoubleSide })]));
    const indices = (target: 'face' | 'vertex' | 'edge') =>
      picker.select({ ...EVERYWHERE, target }).map((it) => [...it.indices]);
    expect([indices('face'), indices('vertex')]).toEqual([[[0, 1]], [[0, 1, 2, 3]]]);
    expect(indices('edge')[0]).toHaveLength(10);
  });
});

describe('objects', () => {
  test('lines and points are clicked within their width, and selected by their vertices', () => {
    const points = [-1, 0, 1, 2].map((x) => new THREE.Vector3(x, 1, 1));
    const geometry = new THREE.BufferGeometry().setFromPoints(points);
    geometry.setDrawRange(1, 3);
    const line = new THREE.Line(geometry);
    const cloud = new THREE.Points(
      geometry,
      new THREE.PointsMaterial({ size: 10, sizeAttenuation: false }),
    ).translateY(-1);
    const wide = new Line2(
      new LineGeometry().setFromPoints(points),
      new LineMaterial({ linewidth: 12 }),
    ).translateY(-1.5);
    const picker = pickerOf(line, cloud, wide, wall(0));
    expect(picker.click(at(1.5, 1.1))).toMatchObject({ kind: 'edge', edge: [2, 3] });
    expect(picker.click(at(0.1, 0))).toMatchObject({ kind: 'vertex', vertex: 1 });
    expect([picker.click(at(0.5, -0.6))!.object, picker.click(at(0.5, -0.7))!.kind]).toEqual([wide, 'face']);
    expect(picker.clickAll(at(0.5, -0.6))).toHaveLength(2);
    const [edges] = picker.select({ brush: [at(1.4, 1), at(1.6, 1)], radius: 3, target: 'edge' });
    expect([edges!.object, ...edges!.indices]).toEqual([line, 2, 3]);
    const start = wide.geometry.attributes.instanceStart!;
    start.setXYZ(0, -3, 0, 1).needsUpdate = true;
    expect(picker.snap(at(-3, -1.5))!.object).toBe(wide);
  });

  test.each([true, false])(
    'a sprite is where Raycaster has it, with sizeAttenuation %s',
    (sizeAttenuation) => {
      const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ rotation: 0.6, sizeAttenuation })).rotateY(
        2,
      );
      sprite.scale.set(2, 1, 1).multiplyScalar(sizeAttenuation ? 1 : 0.2);
      sprite.center.set(0.3, 0.4);
      const picker = pickerOf(sprite);
      picker.camera = new THREE.PerspectiveCamera(40, 1.6);
      const raycaster = new THREE.Raycaster();
      for (const x of [-3, 4]) {
        picker.camera.position.set(x, 2, 4);
        picker.camera.lookAt(0, 0, 0);
        const found = Array.from({ length: 60 }, (_, step) => {
          const hit = picker.pick([100 + 2 * step, 93]);
          raycaster.setFromCamera(new THREE.Vector2((2 * step - 60) / 160, 0.07), picker.camera);
          const [stock] = raycaster.intersectObject(sprite);
          expect(hit ? [...hit.point, ...hit.uv!] : []).toEqual(
            stock ? near(...stock.point, ...stock.uv!) : [],
          );
          return !!hit;
        });
        expect(new Set(found).size).toBe(2);
      }
    },
  );

  test('each instance has its own morph weights', () => {
    const single = wall(0);
    single.geometry.morphAttributes.position = [single.geometry.attributes.position!.clone()];
    single.geometry.morphAttributes.position[0]!.array.forEach(
      (_, place, array) => place % 3 === 2 && (array[place] = 2),
    );
    const instances = new THREE.InstancedMesh(single.geometry, basic(), 2);
    const picker = pickerOf(instances);
    for (const weights of [
      [0.25, 0.5],
      [1, 0],
    ]) {
      for (const [id, weight] of weights.entries()) {
        single.morphTargetInfluences = [weight];
        instances.setMorphAt(id, single);
      }
      instances.morphTexture!.needsUpdate = true;
      const hits = picker.pickAll(at(0.3, 0.1));
      expect(hits.map(({ point }) => point.z)).toEqual(
        near(...hits.map((hit) => 2 * weights[hit.instanceId!]!)),
      );
      expect(hits).toHaveLength(2);
    }
  });

  test('settings are inherited, and undefined restores a default', () => {
    const [front, back] = [wall(1), wall(0)];
    const group = new THREE.Group().add(front);
    const picker = pickerOf(group, back);
    const picked = (options = {}) => picker.pick(at(0.3, 0.1), options)?.object;
    picker.configure(group, { selectable: false });
    expect([picked(), picked({ xRay: true })]).toEqual([undefined, back]);
    picker.configure(front, { ignored: true });
    expect(picked()).toBe(back);
    picker.configure(front, { ignored: undefined, selectable: true });
    expect([picked(), picked({ within: back }), picked({ filter: (it: unknown) => it !== front })]).toEqual([
      front,
      back,
      back,
    ]);
    picker.configure(back, { onTop: true });
    expect(picked()).toBe(back);
  });

  test('every query can be kept to the instances of one mesh', () => {
    const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), basic(), 1);
    const picker = pickerOf(instances, wall(1));
    picker.clippingPlanes = [planeOf(-1, 0, 0, 0.4)];
    const options = { within: instances };
    const found = [
      picker.pick(at(0.3, 0.1), options),
      picker.snap(at(0.3, 0.1), options),
      ...picker.select({ ...EVERYWHERE, ...options }),
      ...picker.crossSections(options),
    ];
    expect(found.map((it) => it?.instanceId)).toEqual([0, 0, 0, 0]);
  });

  test('glass hides nothing, and an overlay comes first', () => {
    const [glass, back] = [wall(1, basic({ transparent: true, opacity: 0.5 })), wall(0)];
    const picker = pickerOf(glass, back);
    const visible = () => picker.select({ ...EVERYWHERE, visibleOnly: true }).map(({ object }) => object);
    expect(visible()).toEqual([glass, back]);
    glass.material.opacity = 1;
    expect(visible()).toEqual([glass]);
    Object.assign(back.material, { depthTest: false, transparent: true });
    expect(picker.pick(at(0.3, 0.1))!.object).toBe(back);
  });

  test('a texture is followed as it loads, changes and scrolls', () => {
    const map = new THREE.DataTexture(null, 2, 1);
    const picker = pickerOf(wall(0, basic({ map, alphaTest: 0.5 })));
    const solid = () => [-0.5, 0.5].map((x) => !!picker.pick(at(x, 0.1)));
    expect(solid()).toEqual([true, true]);
    map.image.data = Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0);
    map.needsUpdate = true;
    expect(solid()).toEqual([true, false]);
    Object.assign(map, { wrapS: THREE.RepeatWrapping }).offset.x = 0.5;
    expect(solid()).toEqual([false, true]);
  });

  test('an object whose matrix is not finite is absent until it is', () => {
    const [lost, instances] = [wall(1), new THREE.InstancedMesh(new THREE.PlaneGeometry(), basic(), 2)];
    const picker = pickerOf(lost, instances);
    instances.instanceMatrix.array.fill(0, 16);
    for (const x of [0, NaN, 0]) {
      lost.position.x = instances.position.x = x;
      expect(picker.pickAll(at(0.3, 0.1))).toHaveLength(x === 0 ? 2 : 0);
    }
  });
});

describe('the screen', () => {
  test('an ArrayCamera answers through the camera under the pointer, with its layers', () => {
    const [first, second] = [wall(0), wall(1)];
    second.layers.set(1);
    const picker = pickerOf(first, second);
    const cameras = [0, 1].map((place) => {
      const camera = new THREE.PerspectiveCamera(40, 1.6).translateZ(6);
      camera.layers.set(place);
      return Object.assign(camera, { viewport: new THREE.Vector4(400 * place, 250 * place, 400, 250) });
    });
    picker.camera = new THREE.ArrayCamera(cameras);
    picker.camera.layers.enableAll();
    expect([...picker.pick(eventAt(80, 150))!.point, ...picker.pick(eventAt(240, 50))!.point]).toEqual(
      near(0, 0, 0, 0, 0, 1),
    );
    expect(picker.pick(eventAt(80, 50))).toBeNull();
    expect(picker.select({ lasso: [230, 40, 250, 40, 240, 60] }).map(({ object }) => object)).toEqual([
      second,
    ]);
  });

  test('with autoUpdate off, objects wait for update and the camera does not', () => {
    const moving = wall(0);
    const picker = pickerOf(moving);
    picker.autoUpdate = false;
    picker.update();
    moving.position.z = 1;
    picker.camera.position.z = 12;
    expect(picker.pick(at(0, 0.1))!.distance).toBeCloseTo(12);
    picker.update();
    expect(picker.pick(at(0, 0.1))!.distance).toBeCloseTo(11);
  });
});

test('bad input names its cause each time, and leaves the picker usable', () => {
  const [mesh, other] = [wall(0), wall(-1)];
  const picker = pickerOf(other, mesh);
  const pick = () => picker.pickAll(at(0.3, 0.1)).map(({ point }) => point.z);
  expect(() => new Picker(mesh, mesh as never, canvas)).toThrow('the camera must be a Camera');
  expect(() => picker.pick(undefined as never)).toThrow('a pointer must be an event');
  expect(() => picker.select({} as never)).toThrow('must have a `lasso`');
  expect(() => picker.snap(at(0, 0), { radius: NaN })).toThrow(/radius/);
  pick();
  other.position.z = -2;
  mesh.position.z = 1;
  picker.configure(mesh, { groups: [1] });
  for (let again = 0; again < 2; again++) expect(pick).toThrow('`groups` must have a number for each face');
  picker.configure(mesh, { groups: undefined });
  picker.clippingPlanes = [planeOf(NaN, 0, 0, 0)];
  for (let again = 0; again < 2; again++) expect(pick).toThrow(/plane/);
  picker.clippingPlanes = [];
  expect(pick()).toEqual(near(1, -2));
  picker.dispose();
  expect(pick).toThrow('disposed');
});
