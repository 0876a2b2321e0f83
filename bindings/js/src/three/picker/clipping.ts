// three.js's clipping planes, as pick3d's sections.

import type { Plane } from 'three';

import type { Numbers } from '../../index.ts';
import type { Watcher } from './watcher.ts';

/** A material, or a ClippingGroup. */
export interface Clipper {
  clippingPlanes: readonly Plane[] | null;
  clipIntersection: boolean;
}

export interface Section {
  equation: Numbers;
  /** Undefined where two pieces of one object meet, which is no cut. */
  plane: Plane | undefined;
}

export function watchClipper(watcher: Watcher, { clippingPlanes, clipIntersection }: Clipper): void {
  watcher.see(clippingPlanes?.length);
  if (!clippingPlanes) return;
  watcher.see(clipIntersection);
  for (const plane of clippingPlanes) {
    watcher.see(plane).see(plane.normal.x).see(plane.normal.y).see(plane.normal.z).see(plane.constant);
  }
}

export function equationOf({ normal, constant }: Plane): number[] {
  return [normal.x, normal.y, normal.z, constant];
}

/**
 * The convex pieces of space that are kept, which do not overlap. There are several only with `clipIntersection`, where a
 * point is kept by any one plane: each piece is then what one plane keeps, and the planes before it do not.
 */
export function piecesOf(clippers: Clipper[]): Section[][] {
  const planesOf = (clipIntersection: boolean) =>
    clippers
      .flatMap((clipper) =>
        clipper.clipIntersection === clipIntersection ? (clipper.clippingPlanes ?? []) : [],
      )
      .map((plane) => ({ equation: equationOf(plane), plane }));
  const [all, any] = [planesOf(false), planesOf(true)];
  const seams = any.map(({ equation }) => ({
    equation: equation.map((number) => -number),
    plane: undefined,
  }));
  return any.length === 0 ? [all] : any.map((section, at) => [...all, section, ...seams.slice(0, at)]);
}
