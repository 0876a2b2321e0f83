// pick3d's answers in three.js's terms. A field that does not apply is undefined.

import { type Camera, type Face, Matrix4, type Mesh, type Plane, Triangle, Vector2, Vector3 } from 'three';

import type { CrossSection, Curve, Hit, SceneObject, Snapped, Surface, Vec3 } from '../../index.ts';
import { firstFaceOf } from './groups.ts';
import type { Part } from './parts.ts';
import type { Picked, Placement } from './placement.ts';
import { distanceFrom } from './screen.ts';

/** What hits and snaps have in common. */
export interface PickedPoint extends Picked {
  /** In the world. */
  point: Vector3;
  /** From the camera, as `Raycaster` measures it. */
  distance: number;
  faceIndex?: number;
  /** The unit normal of the face's front, of a cap or of a centre's circle. */
  worldNormal?: Vector3;
  group?: number;
  /** The clipping plane, on a cap or the outline of a cut. */
  section?: Plane;
}

/** A surface under the pointer. On a face, it has the fields of an `Intersection`. */
export interface PickerHit extends PickedPoint {
  worldNormal: Vector3;
  side: 'front' | 'back';
  face?: Face;
  barycoord?: Vector3;
  uv?: Vector2;
}

/** What a snap or a click found. */
export interface PickerSnap extends PickedPoint {
  kind: Exclude<Snapped['kind'], 'marker'>;
  /** Where the point appears, in CSS pixels from the top left of the canvas. */
  position: Vector2;
  /** How far that is from the pointer. */
  pixels: number;
  /** Its place in the position attribute. */
  vertex?: number;
  /** Two vertices: the ends of the edge or, with feature edges, of its straight run. */
  edge?: [number, number];
  /** Of a centre's circle. */
  radius?: number;
  /** The second object of an intersection. */
  other?: Picked;
}

/** A straight run, an arc or another chain of edges, in the world. */
export interface PickerCurve extends Picked {
  points: Vector3[];
  length: number;
  /** If it is a circle or an arc. */
  circle?: { center: Vector3; normal: Vector3; radius: number };
}

/** The faces that make one surface, and its dimensions in the world. */
export interface PickerSurface extends Picked {
  kind: Surface['kind'];
  /** The `faceIndex` of each. */
  faces: Uint32Array;
  area: number;
  centroid: Vector3;
  normal?: Vector3;
  center?: Vector3;
  axis?: Vector3;
  apex?: Vector3;
  radius?: number;
  majorRadius?: number;
  /** In radians. */
  halfAngle?: number;
  /** Along the axis. */
  length?: number;
  /** A hole is, and a shaft is not. */
  isConcave?: boolean;
  /** Its borders. */
  outline: Vector3[][];
}

/** Where one plane cuts one object, or one of its separate parts, in the world. */
export interface PickerCrossSection extends Picked {
  section: Plane;
  group?: number;
  /** Triangles, for a position attribute. It is empty unless the object is a solid. */
  cap: Float32Array;
  /** Line strips. */
  outline: Vector3[][];
}

export function placementOf(object: SceneObject): Placement {
  return object.userData as Placement;
}

export function partOf(object: SceneObject): Part {
  const { parts, objects } = placementOf(object);
  return parts[objects.indexOf(object)]!;
}

/** The planes that cut an object, in pick3d's order. `global` are those that cut all. */
export function planesOf(object: SceneObject, global: readonly Plane[]): (Plane | undefined)[] {
  return [...global, ...partOf(object).sections.map(({ plane }) => plane)];
}

function vector(numbers: Vec3 | null): Vector3 | undefined {
  return numbers ? new Vector3(numbers[0], numbers[1], numbers[2]) : undefined;
}

function vectors(numbers: Float64Array): Vector3[] {
  return Array.from({ length: numbers.length / 3 }, (_, at) => new Vector3().fromArray(numbers, 3 * at));
}

function labelled({ object, group, section }: Hit | Snapped | CrossSection, global: readonly Plane[]) {
  return {
    ...placementOf(object).picked,
    group: group === null ? undefined : partOf(object).variant.labels[group]?.group,
    section: section === null ? undefined : planesOf(object, global)[section],
  };
}

function pickedPoint(found: Hit | Snapped, camera: Camera, global: readonly Plane[]): PickedPoint {
  const { source, isFlipped } = partOf(found.object).variant.recipe;
  const [point, normal] = [vector(found.point)!, vector(found.normal)];
  return {
    ...labelled(found, global),
    point,
    distance: distanceFrom(camera, point),
    faceIndex: found.face === null ? undefined : firstFaceOf(source) + found.face,
    worldNormal: isFlipped && found.face !== null ? normal?.negate() : normal,
  };
}

const transposed = /* @__PURE__ */ new Matrix4();

export function toHit(hit: Hit, camera: Camera, global: readonly Plane[]): PickerHit {
  const result = { ...pickedPoint(hit, camera, global), side: hit.side } as PickerHit;
  if (!hit.vertices || !hit.barycentric) return result;
  const { variant, materialIndices } = partOf(hit.object);
  const { source, isFlipped } = variant.recipe;
  const unflipped = ([first, second, third]: Vec3): Vec3 =>
    isFlipped ? [first, third, second] : [first, second, third];
  const [a, b, c] = unflipped(hit.vertices).map((vertex) => source.firstVertex + vertex) as Vec3;
  const normal = result.worldNormal
    .clone()
    .transformDirection(transposed.fromArray(hit.object.worldTransform()).transpose());
  const { uv } = (result.object as Mesh).geometry.attributes;
  if (isFlipped) result.side = hit.side === 'back' ? 'front' : 'back';
  result.face = {
    a,
    b,
    c,
    normal,
    materialIndex: materialIndices[variant.labels[hit.group ?? 0]?.run ?? 0]!,
  };
  result.barycoord = vector(unflipped(hit.barycentric))!;
  if (uv) result.uv = Triangle.getInterpolatedAttribute(uv, a, b, c, result.barycoord, new Vector2());
  return result;
}

export function toSnap(snapped: Snapped, camera: Camera, global: readonly Plane[]): PickerSnap {
  const { firstVertex } = partOf(snapped.object).variant.recipe.source;
  // The outline of a cut has numbers of its own.
  const { vertex, edge } = snapped.section === null ? snapped : { vertex: null, edge: null };
  return {
    ...pickedPoint(snapped, camera, global),
    kind: snapped.kind as PickerSnap['kind'],
    position: new Vector2().fromArray(snapped.position),
    pixels: snapped.pixels,
    vertex: vertex === null ? undefined : firstVertex + vertex,
    edge: edge ? [firstVertex + edge[0], firstVertex + edge[1]] : undefined,
    radius: snapped.radius ?? undefined,
    other: snapped.other ? { ...placementOf(snapped.other).picked } : undefined,
  };
}

export function toCurve({ object, points, length, circle }: Curve): PickerCurve {
  return {
    ...placementOf(object).picked,
    points: vectors(points),
    length,
    circle: circle
      ? { center: vector(circle.center)!, normal: vector(circle.normal)!, radius: circle.radius }
      : undefined,
  };
}

export function toSurface(surface: Surface, object: SceneObject): PickerSurface {
  const { source, isFlipped } = partOf(object).variant.recipe;
  const isTurned = isFlipped && surface.faces.length > 0;
  const firstFace = firstFaceOf(source);
  return {
    ...placementOf(object).picked,
    kind: surface.kind,
    faces: surface.faces.map((face) => firstFace + face),
    area: surface.area,
    centroid: vector(surface.centroid)!,
    normal: vector(surface.normal)?.multiplyScalar(isTurned ? -1 : 1),
    center: vector(surface.center),
    axis: vector(surface.axis),
    apex: vector(surface.apex),
    radius: surface.radius ?? undefined,
    majorRadius: surface.majorRadius ?? undefined,
    halfAngle: surface.halfAngle ?? undefined,
    length: surface.length ?? undefined,
    isConcave: surface.isConcave === null ? undefined : surface.isConcave !== isTurned,
    outline: surface.outline.map(vectors),
  };
}

/** None where two pieces of one object meet. */
export function toCrossSections(cut: CrossSection, global: readonly Plane[]): PickerCrossSection[] {
  const { section, ...rest } = labelled(cut, global);
  return section
    ? [{ ...rest, section, cap: new Float32Array(cut.cap), outline: cut.outline.map(vectors) }]
    : [];
}
