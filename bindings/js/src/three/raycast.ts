// Puts pick3d in the place of three.js's own `raycast` methods, and of no others.

import {
  BatchedMesh,
  InstancedMesh,
  type Intersection,
  Line,
  LOD,
  Mesh,
  type Object3D,
  Points,
  SkinnedMesh,
  Raycaster as StockRaycaster,
  Vector3,
} from 'three';

import type { AnyRaycaster } from './face-intersection.ts';
import { raycastBatch, raycastInstances, raycastMesh, raycastSkinned } from './raycast-mesh.ts';
import { raycastNear } from './raycast-near.ts';

/** One that returns `false` keeps the ray from the object's children. */
type Method = (raycaster: StockRaycaster, intersects: Intersection[]) => unknown;

// Taken now, since the user may put `acceleratedRaycast` in their place.
const MESH: Method = Mesh.prototype.raycast;
const SKINNED: Method = SkinnedMesh.prototype.raycast;
const INSTANCED: Method = InstancedMesh.prototype.raycast;
const BATCHED: Method = BatchedMesh.prototype.raycast;
const LINE: Method = Line.prototype.raycast;
const POINTS: Method = Points.prototype.raycast;
const LEVELS: Method = LOD.prototype.raycast;

const position = new Vector3();

/**
 * `THREE.Raycaster`, with the same hits, found through an index of each geometry. The first ray that comes near a
 * geometry builds its index, in O(n log n), and later rays cost O(log n). Set `needsUpdate` after editing an attribute.
 *
 * ```js
 * const raycaster = new Raycaster();
 * raycaster.setFromCamera(pointer, camera);
 * const [nearest] = raycaster.intersectObjects(scene.children);
 * ```
 */
export class Raycaster extends StockRaycaster {
  /** Gives only the nearest hit on each mesh, instance, line or cloud, which is quicker. */
  firstHitOnly = false;

  override intersectObject<T extends Object3D>(
    object: Object3D,
    recursive = true,
    intersects: Intersection<T>[] = [],
  ): Intersection<T>[] {
    visit(object, this, intersects, recursive);
    return sorted(intersects);
  }

  override intersectObjects<T extends Object3D>(
    objects: Object3D[],
    recursive = true,
    intersects: Intersection<T>[] = [],
  ): Intersection<T>[] {
    for (let at = 0, { length } = objects; at < length; at++)
      visit(objects[at]!, this, intersects, recursive);
    return sorted(intersects);
  }
}

/**
 * A `raycast` method that gives any raycaster the speed of {@link Raycaster}, for one object or for a whole class. It
 * honours the raycaster's `firstHitOnly`.
 *
 * ```js
 * THREE.Mesh.prototype.raycast = acceleratedRaycast;
 * ```
 */
export function acceleratedRaycast(
  this: Object3D,
  raycaster: StockRaycaster,
  intersects: Intersection[],
): void | false {
  // oxlint-disable-next-line no-this-in-exported-function
  return accelerate(this, raycaster, intersects);
}

let delegating: Object3D | undefined;

function accelerate(object: Object3D, raycaster: AnyRaycaster, intersects: Intersection[]): void | false {
  const inherited: Method = Object.getPrototypeOf(object).raycast;
  const isOwn = inherited !== acceleratedRaycast && object.raycast === acceleratedRaycast;
  if (inherited === MESH) return run(MESH, object, raycaster, intersects);
  if (!isOwn || delegating === object) return run(stockMethodOf(object), object, raycaster, intersects);
  // It was set on an object whose class has another method, which may come back here through `super`.
  const outer = delegating;
  try {
    delegating = object;
    return run(inherited, object, raycaster, intersects);
  } finally {
    delegating = outer;
  }
}

function stockMethodOf(object: Object3D): Method | undefined {
  if ((object as Mesh).isMesh) {
    if ((object as InstancedMesh).isInstancedMesh) return INSTANCED;
    if ((object as BatchedMesh).isBatchedMesh) return BATCHED;
    return (object as SkinnedMesh).isSkinnedMesh ? SKINNED : MESH;
  }
  if ((object as Line).isLine) return LINE;
  if ((object as Points).isPoints) return POINTS;
  return (object as LOD).isLOD ? LEVELS : undefined;
}

function visit(object: Object3D, raycaster: Raycaster, intersects: Intersection[], recursive: boolean): void {
  if (object.layers.test(raycaster.layers) && run(object.raycast, object, raycaster, intersects) === false)
    return;
  if (recursive !== true) return;
  const { children } = object;
  for (let at = 0, { length } = children; at < length; at++)
    visit(children[at]!, raycaster, intersects, true);
}

/** Does what the method would do on the object. */
function run(
  method: Method | undefined,
  object: Object3D,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): void | false {
  const first = intersects.length;
  let isAnswered;
  if (method === MESH) isAnswered = raycastMesh(object as Mesh, raycaster, intersects);
  else if (method === SKINNED) isAnswered = raycastSkinned(object as SkinnedMesh, raycaster, intersects);
  else if (method === INSTANCED)
    isAnswered = raycastInstances(object as InstancedMesh, raycaster, intersects);
  else if (method === BATCHED) isAnswered = raycastBatch(object as BatchedMesh, raycaster, intersects);
  else if (method === LINE || method === POINTS)
    isAnswered = raycastNear(object as Line, raycaster, intersects);
  else if (method === LEVELS) return raycastLevel(object as LOD, raycaster, intersects);
  else return method?.call(object, raycaster, intersects) === false ? false : undefined;

  if (!isAnswered) method.call(object, raycaster, intersects);
  if (intersects.length > first + 1 && raycaster.firstHitOnly === true) keepNearest(intersects, first);
}

function raycastLevel(lod: LOD, raycaster: AnyRaycaster, intersects: Intersection[]): void {
  const distance = raycaster.ray.origin.distanceTo(position.setFromMatrixPosition(lod.matrixWorld));
  const level = lod.getObjectForDistance(distance);
  if (level) run(level.raycast, level, raycaster, intersects);
}

/** Of one object's hits, which start at `first`, leaves the nearest on each instance. */
function keepNearest(intersects: Intersection[], first: number): void {
  let kept = first;
  for (let at = first + 1; at < intersects.length; at++) {
    const [nearest, hit] = [intersects[kept]!, intersects[at]!];
    if (hit.instanceId !== nearest.instanceId || hit.batchId !== nearest.batchId) intersects[++kept] = hit;
    else if (hit.distance < nearest.distance) intersects[kept] = hit;
  }
  intersects.length = kept + 1;
}

function sorted<T extends Intersection>(intersects: T[]): T[] {
  if (intersects.length > 1) intersects.sort(byDistance);
  return intersects;
}

function byDistance(a: Intersection, b: Intersection): number {
  return a.distance - b.distance;
}
