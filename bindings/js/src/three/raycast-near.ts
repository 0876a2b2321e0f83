// What `raycast` does for lines and points, with pick3d finding those that are near the ray.

import {
  type Intersection,
  type Line,
  Matrix4,
  type Points,
  Ray,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three';

import { castNear, faceHits } from '../cast-faces.ts';
import { kindOf, type Source, sourceOf } from './geometry.ts';

/** Up to this many vertices, three.js's own loop is as quick. */
const FEW = 64;
/** The share by which pick3d's search is widened. three.js finds a squared distance by subtracting squares. */
const MARGIN = 1e-6;

const [inverse, ray, sphere] = [new Matrix4(), new Ray(), new Sphere()];
const [from, to, onRay, onSegment] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/** Returns false, having added nothing, for an object that is left to three.js's own method. */
export function raycastNear(
  object: Line | Points,
  raycaster: Raycaster,
  intersects: Intersection[],
): boolean {
  const { geometry, matrixWorld } = object;
  const { index, attributes, boundingSphere } = geometry;
  const kind = kindOf(object)!;
  const source = ((index ?? attributes.position)?.count ?? 0) > FEW && sourceOf(geometry, kind);
  const { threshold } = kind === 'points' ? raycaster.params.Points : raycaster.params.Line;
  const reach = threshold / matrixWorld.getMaxScaleOnAxis();
  if (!source || !(reach >= 0 && reach < Infinity)) return false;
  if (boundingSphere) {
    sphere.copy(boundingSphere).applyMatrix4(matrixWorld).radius += threshold;
    if (!raycaster.ray.intersectsSphere(sphere)) return true;
  }
  ray.copy(raycaster.ray).applyMatrix4(inverse.copy(matrixWorld).invert());

  const position = attributes.position!;
  const vertexAt = (place: number) => (index ? index.getX(place) : place);
  for (const place of placesNear(source, !!index, reach)) {
    from.fromBufferAttribute(position, vertexAt(place));
    let fields;
    if (kind === 'points') {
      const squared = ray.distanceSqToPoint(from);
      if (!(squared < reach * reach)) continue;
      ray.closestPointToPoint(from, onRay).applyMatrix4(matrixWorld);
      fields = { distanceToRay: Math.sqrt(squared), point: onRay.clone(), index: vertexAt(place) };
    } else {
      const isLast = place === source.end - 1;
      if (isLast ? kind !== 'loop' : kind === 'segments' && (place - source.start) % 2 === 1) continue;
      to.fromBufferAttribute(position, vertexAt(isLast ? source.start : place + 1));
      if (!(ray.distanceSqToSegment(from, to, onRay, onSegment) <= reach * reach)) continue;
      onRay.applyMatrix4(matrixWorld);
      fields = { point: onSegment.clone().applyMatrix4(matrixWorld), index: place };
    }
    const distance = raycaster.ray.origin.distanceTo(onRay);
    if (distance < raycaster.near || distance > raycaster.far) continue;
    intersects.push({ distance, ...fields, face: null, faceIndex: null, barycoord: null, object });
  }
  return true;
}

/** In order, the places in the geometry's list of vertices at which a point or segment near the local ray may start. */
function placesNear(source: Source, isIndexed: boolean, reach: number): number[] {
  const { origin: o, direction: d } = ray;
  const { store } = source.localScene();
  const radius = reach + MARGIN * (reach + source.box().reachFrom(o));
  const count = castNear(store, o.x, o.y, o.z, d.x, d.y, d.z, radius);
  const vertices = new Set(count > 0 ? faceHits().subarray(0, 2 * count) : []);
  const places = isIndexed ? placesOf(vertices, usesOf(source)) : vertices;
  return Array.from(places, (place) => source.start + place).toSorted((a, b) => a - b);
}

function placesOf(vertices: Set<number>, { last, previous, selfJoined }: Uses): Set<number> {
  const places = new Set(selfJoined);
  for (const vertex of vertices) {
    for (let place = last[vertex]!; place >= 0; place = previous[place]!) places.add(place);
  }
  return places;
}

/** Each vertex's places in an index, as a linked list. */
interface Uses {
  last: Int32Array;
  previous: Int32Array;
  /** Where a segment joins a vertex to itself. pick3d has no such edge. */
  selfJoined: number[];
}

const cache = new WeakMap<Source, Uses>();

function usesOf(source: Source): Uses {
  const cached = cache.get(source);
  if (cached) return cached;
  const corners = source.corners();
  const last = new Int32Array(source.vertexCount).fill(-1);
  const uses: Uses = { last, previous: new Int32Array(corners.length), selfJoined: [] };
  corners.forEach((vertex, place) => {
    uses.previous[place] = last[vertex]!;
    last[vertex] = place;
    const starts = source.kind === 'segments' ? place % 2 === 0 : source.kind !== 'points';
    if (starts && vertex === corners[(place + 1) % corners.length]) uses.selfJoined.push(place);
  });
  cache.set(source, uses);
  return uses;
}
