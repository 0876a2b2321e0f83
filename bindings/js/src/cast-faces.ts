// The rays of `pick3d/three`, which allocate nothing and check nothing.

import { memoryBuffer, wasm } from './module.ts';
import type { Store } from './store.ts';

let hits = new Float64Array();

/**
 * Casts a ray, and returns how many hits `faceHits` now has. A ray that is not valid has none.
 * `side` is three.js's: 0 for front faces, 1 for back faces and 2 for both. `endFace` is at most 0xffffffff.
 */
export function castFaces(
  { address }: Store,
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
  near: number,
  far: number,
  side: number,
  firstFace: number,
  endFace: number,
  firstOnly: boolean,
): number {
  return viewHits(
    wasm().cast_faces(address, x, y, z, dx, dy, dz, near, far, side, firstFace, endFace, +firstOnly),
  );
}

/**
 * Returns how many segments or points of the scene's one object are within the radius of a ray. `faceHits` then has the
 * two vertices of each segment, or each point twice.
 */
export function castNear(
  { address }: Store,
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
  radius: number,
): number {
  return viewHits(wasm().cast_near(address, x, y, z, dx, dy, dz, radius));
}

function viewHits(count: number): number {
  // The buffer moves only for more hits than ever before, and a view of memory that has grown is empty.
  if (2 * count > hits.length) hits = new Float64Array(memoryBuffer(), wasm().face_hits() >>> 0, 2 * count);
  return count;
}

/** The face and the distance of each hit of the last ray, from near to far. It lasts until the next call to pick3d. */
export function faceHits(): Float64Array {
  return hits;
}
