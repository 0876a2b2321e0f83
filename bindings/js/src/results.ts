// What queries answer. `../wasm/src/results.rs` writes the fields in the order in which they are read here.

import type { SceneObject } from './object.ts';
import type { Reply } from './reply.ts';
import type { Store } from './store.ts';
import type { Bounds, Vec2, Vec3 } from './types.ts';

/** Where a ray crosses a surface, in world space. */
export interface Hit {
  object: SceneObject;
  /** From the ray's origin, which for a cursor is on the near plane. */
  distance: number;
  point: Vec3;
  /** The unit geometric normal of the front, whichever side was hit. */
  normal: Vec3;
  side: 'front' | 'back';
  /** Null for a shape or a cap, as are the next two. */
  face: number | null;
  /** The corners of the triangle. */
  vertices: Vec3 | null;
  /** Their weights in the point. */
  barycentric: Vec3 | null;
  group: number | null;
  /** On a cap, the number of its plane: the scene's come first, and then the object's own. */
  section: number | null;
}

export function readHit(reply: Reply, store: Store): Hit {
  return {
    object: store.object(reply.number()),
    distance: reply.number(),
    point: reply.vec3(),
    normal: reply.vec3(),
    side: reply.flag() ? 'back' : 'front',
    face: reply.numberOrNull(),
    vertices: reply.vec3OrNull(),
    barycentric: reply.vec3OrNull(),
    group: reply.numberOrNull(),
    section: reply.numberOrNull(),
  };
}

/** The first hit of each of many rays. */
export interface HitColumns {
  /** Null for a miss. */
  objects: (SceneObject | null)[];
  /** Infinite for a miss. */
  distances: Float64Array;
  /** 0xffffffff where there is no face. */
  faces: Uint32Array;
  /** Three numbers each, which are NaN for a miss. So are the normals. */
  points: Float64Array;
  normals: Float64Array;
}

export function readHitColumns(reply: Reply, store: Store): HitColumns {
  const handles = reply.integers();
  return {
    objects: Array.from(
      { length: handles.length / 2 },
      (_, row) => store.object(handles[2 * row] ?? 0) ?? null,
    ),
    distances: reply.floats(),
    faces: reply.integers(),
    points: reply.floats(),
    normals: reply.floats(),
  };
}

/** What to snap to, in the order in which kinds win. */
export type SnapKind =
  | 'vertex'
  | 'corner'
  | 'intersection'
  | 'center'
  | 'midpoint'
  | 'faceCenter'
  | 'apparentIntersection'
  | 'perpendicular'
  | 'edge'
  | 'face';

export const SNAP_KINDS: readonly SnapKind[] = [
  'vertex',
  'corner',
  'intersection',
  'center',
  'midpoint',
  'faceCenter',
  'apparentIntersection',
  'perpendicular',
  'edge',
  'face',
];

/** What a snap or a click found. A field is null where it does not apply to the kind. */
export interface Snapped {
  object: SceneObject;
  kind: SnapKind | 'marker';
  /** In world space. */
  point: Vec3;
  /** Where that point appears. */
  position: Vec2;
  /** How far that is from the cursor. */
  pixels: number;
  /** From the near plane. */
  distance: number;
  /** On a cap or the outline of a cut, the number of its plane. `edge` then has the outline's own numbers. */
  section: number | null;
  vertex: number | null;
  /** Two vertices: the ends of the edge or, with feature edges, of its straight run. */
  edge: Vec2 | null;
  face: number | null;
  /** Of the face, or of a centre's circle. */
  normal: Vec3 | null;
  /** Of a centre's circle. */
  radius: number | null;
  /** The second object of an intersection, and its edge. */
  other: SceneObject | null;
  otherEdge: Vec2 | null;
  /** Of the face. */
  group: number | null;
}

export function readSnapped(reply: Reply, store: Store): Snapped {
  return {
    object: store.object(reply.number()),
    kind: SNAP_KINDS[reply.number()] ?? 'marker',
    point: reply.vec3(),
    position: reply.vec2(),
    pixels: reply.number(),
    distance: reply.number(),
    section: reply.numberOrNull(),
    vertex: reply.numberOrNull(),
    edge: reply.vec2OrNull(),
    face: reply.numberOrNull(),
    normal: reply.vec3OrNull(),
    radius: reply.numberOrNull(),
    other: reply.flag() ? store.object(reply.number()) : null,
    otherEdge: reply.vec2OrNull(),
    group: reply.numberOrNull(),
  };
}

/** A straight run, an arc or another chain of edges that a snap is on, in world space. */
export interface Curve {
  object: SceneObject;
  /** Three numbers each. */
  points: Float64Array;
  edges: Uint32Array;
  length: number;
  /** If it is a circle or an arc. */
  circle: { center: Vec3; normal: Vec3; radius: number } | null;
}

export function readCurve(reply: Reply, store: Store): Curve {
  return {
    object: store.object(reply.number()),
    points: reply.floats(),
    edges: reply.integers(),
    length: reply.number(),
    circle: reply.flag() ? { center: reply.vec3(), normal: reply.vec3(), radius: reply.number() } : null,
  };
}

/** Where one plane cuts one object, or one of its separate parts, in world space. */
export interface CrossSection {
  object: SceneObject;
  section: number;
  group: number | null;
  /** Nine numbers for each triangle. It is empty unless the object is a solid. */
  cap: Float64Array;
  /** Line strips, with three numbers for each point. */
  outline: Float64Array[];
}

export function readCrossSection(reply: Reply, store: Store): CrossSection {
  return {
    object: store.object(reply.number()),
    section: reply.number(),
    group: reply.numberOrNull(),
    cap: reply.floats(),
    outline: reply.list(() => reply.floats()),
  };
}

/** The faces that make one surface, and its dimensions in world space. A field is null where the kind has none. */
export interface Surface {
  kind: 'plane' | 'cylinder' | 'cone' | 'sphere' | 'torus' | 'free';
  faces: Uint32Array;
  area: number;
  centroid: Vec3;
  normal: Vec3 | null;
  center: Vec3 | null;
  axis: Vec3 | null;
  apex: Vec3 | null;
  radius: number | null;
  majorRadius: number | null;
  /** In radians. */
  halfAngle: number | null;
  /** Along the axis. */
  length: number | null;
  /** A hole is, and a shaft is not. */
  isConcave: boolean | null;
  /** Its borders, with three numbers for each point. */
  outline: Float64Array[];
}

export function readSurface(reply: Reply): Surface {
  return {
    kind: reply.choice<Surface['kind']>(['plane', 'cylinder', 'cone', 'sphere', 'torus', 'free']),
    faces: reply.integers(),
    area: reply.number(),
    centroid: reply.vec3(),
    normal: reply.vec3OrNull(),
    center: reply.vec3OrNull(),
    axis: reply.vec3OrNull(),
    apex: reply.vec3OrNull(),
    radius: reply.numberOrNull(),
    majorRadius: reply.numberOrNull(),
    halfAngle: reply.numberOrNull(),
    length: reply.numberOrNull(),
    isConcave: reply.flag() ? reply.flag() : null,
    outline: reply.list(() => reply.floats()),
  };
}

/** A nearest point, or a first contact, in world space. The fields say what it is on, as those of a `Hit` do. */
export interface ProximityHit {
  object: SceneObject;
  distance: number;
  point: Vec3;
  normal: Vec3 | null;
  face: number | null;
  vertices: Vec3 | null;
  barycentric: Vec3 | null;
  /** On lines, the two vertices of the segment. */
  edge: Vec2 | null;
  /** On points or a marker. */
  vertex: number | null;
  group: number | null;
  section: number | null;
}

export function readProximityHit(reply: Reply, store: Store): ProximityHit {
  return {
    object: store.object(reply.number()),
    distance: reply.number(),
    point: reply.vec3(),
    normal: reply.vec3OrNull(),
    face: reply.numberOrNull(),
    vertices: reply.vec3OrNull(),
    barycentric: reply.vec3OrNull(),
    edge: reply.vec2OrNull(),
    vertex: reply.numberOrNull(),
    group: reply.numberOrNull(),
    section: reply.numberOrNull(),
  };
}

/** The gap between two objects, and its two ends. */
export interface Separation {
  distance: number;
  from: ProximityHit;
  to: ProximityHit;
}

export function readSeparation(reply: Reply, store: Store): Separation {
  return {
    distance: reply.number(),
    from: readProximityHit(reply, store),
    to: readProximityHit(reply, store),
  };
}

export function readBounds(reply: Reply): Bounds | null {
  return reply.flag() ? { min: reply.vec3(), max: reply.vec3() } : null;
}
