// The model that the page opens with, in millimetres. Each part is a closed solid, so a section caps it.

import * as THREE from 'three';
import { mergeVertices, toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';

type Loop = THREE.Vector2[];

const TURN = 2 * Math.PI;
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at));
const polar = (radius: number, angle: number, x = 0, y = 0) =>
  new THREE.Vector2(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
const circle = (radius: number, x = 0, y = 0, sides = 48) =>
  times(sides, (at) => polar(radius, (TURN * at) / sides, x, y));
const boltCircle = (count: number, pitchRadius: number, radius: number) =>
  circle(pitchRadius, 0, 0, count).map(({ x, y }) => circle(radius, x, y));

/** A belt round circles, which are given anticlockwise as x, y and radius. */
function belt(...circles: [number, number, number][]): Loop {
  const normals = circles.map(([x, y, radius], at) => {
    const [nextX, nextY, nextRadius] = circles[(at + 1) % circles.length]!;
    return (
      Math.atan2(nextY - y, nextX - x) - Math.acos((radius - nextRadius) / Math.hypot(nextX - x, nextY - y))
    );
  });
  return circles.flatMap(([x, y, radius], at) => {
    const from = normals.at(at - 1)!;
    const sweep = THREE.MathUtils.euclideanModulo(normals[at]! - from, TURN);
    return times(17, (step) => polar(radius, from + (sweep * step) / 16, x, y));
  });
}

/** The outline of a gear of module 3. */
function teeth(count: number): Loop {
  const flank = [
    [-3.75, 3],
    [-1.5, 2.7],
    [0, 2.25],
    [1.5, 1.65],
    [3, 0.95],
  ] as const;
  const tooth = [...flank.map(([height, side]) => [height, -side] as const), ...flank.toReversed()];
  const radius = 1.5 * count;
  return times(count, (at) =>
    tooth.map(([height, side]) => polar(radius + height, (TURN * at) / count + side / radius)),
  ).flat();
}

/** A plate across the z axis, with its edges rounded or, in one step, chamfered. */
function plate(outline: Loop, holes: Loop[], thickness: number, fillet: number, steps = 1) {
  const shape = new THREE.Shape(outline);
  for (const hole of holes) shape.holes.push(new THREE.Path(hole));
  const depth = thickness - 2 * fillet;
  const bevel = { bevelSize: fillet, bevelThickness: fillet, bevelOffset: -fillet, bevelSegments: steps };
  return solid(new THREE.ExtrudeGeometry(shape, { depth, ...bevel }).translate(0, 0, -depth / 2));
}

/** A pulley for a V-belt, turned about the z axis. */
function pulley() {
  const radii = [8, 34, 34, 25, 25, 34, 34, 22, 20, 14, 14, 8, 8];
  const heights = [-9, -9, -6, -2, 2, 6, 9, 9, 3, 3, 14, 14, -9];
  const profile = radii.map((radius, at) => new THREE.Vector2(radius, heights[at]));
  return solid(new THREE.LatheGeometry(profile, 48).rotateX(TURN / 4));
}

/** Welds the seams that three.js's generators leave. */
function solid(geometry: THREE.BufferGeometry) {
  geometry.deleteAttribute('uv').deleteAttribute('normal');
  return toCreasedNormals(mergeVertices(geometry, 1e-3), 0.45);
}

const paint = (color: number, metalness: number) =>
  new THREE.MeshStandardMaterial({ color, metalness, roughness: 0.38 });

export function gearbox(): THREE.Group {
  const [slate, blue, red] = [paint(0x566273, 0.3), paint(0x2569c4, 0.2), paint(0xd6452f, 0.2)];
  const [brass, steel] = [paint(0xe2aa48, 0.8), paint(0xc3c9d2, 0.9)];
  const model = new THREE.Group();
  const add = (
    name: string,
    geometry: THREE.BufferGeometry,
    material: THREE.Material,
    y: number,
    z = 0,
    x = 0,
  ) => {
    const part = new THREE.Mesh(geometry, material);
    part.name = name;
    part.position.set(x, y, z);
    model.add(part);
  };
  const [low, high] = [70, 139];

  const outline = belt([58, 88, 18], [-58, 88, 18], [-58, -88, 18], [58, -88, 18]);
  const holes = [58, -58].flatMap((x) => [circle(7, x, 88), circle(7, x, -88)]);
  const slot = belt([26, 0, 16], [-26, 0, 16]);
  add('Base', plate(outline, [...holes, slot], 12, 0, 0).rotateX(-TURN / 4), slate, -6);

  const bores = [circle(10, -30, 26), circle(10, 30, 26), circle(26, 0, low), circle(18, 0, high)];
  const frame = plate(belt([0, high, 28], [-54, 8, 8], [54, 8, 8]), bores, 16, 2, 5);
  add('Front frame', frame, blue, 0, 42);
  add('Rear frame', frame, blue, 0, -42);

  const addShaft = (name: string, y: number, overhang: number, inner: number, outer: number) => {
    add(`${name} shaft`, plate(circle(inner), [circle(inner / 2)], 140, 1), steel, y, overhang);
    const [middle, gap] = [(outer + inner) / 2, (outer - inner) / 4];
    const ball = solid(new THREE.SphereGeometry(gap, 24, 16));
    for (const z of [42, -42]) {
      add(`${name} bearing, outer ring`, plate(circle(outer), [circle(middle + gap)], 12, 0.5), steel, y, z);
      add(`${name} bearing, inner ring`, plate(circle(middle - gap), [circle(inner)], 12, 0.5), steel, y, z);
      for (const at of circle(middle, 0, y, 12)) add(`${name} bearing, ball`, ball, brass, at.y, z, at.x);
    }
  };
  addShaft('Output', low, 16, 12, 26);
  addShaft('Input', high, -16, 8, 18);

  add('Gear', plate(teeth(32), [circle(12), ...boltCircle(6, 29, 9)], 24, 0.6), brass, low);
  add('Pinion', plate(teeth(14), [circle(8)], 30, 0.6), steel, high);
  add('Coupling', plate(circle(32), [circle(12), ...boltCircle(6, 23, 4)], 10, 0.8), red, low, 78);
  add('Pulley', pulley(), red, high, -74);
  return model;
}
