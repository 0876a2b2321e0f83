// What `raycast` does for meshes, skinned meshes, instances and batches. Each function returns false, having added
// nothing, for an object that only three.js's own method can answer for.

import {
  type BatchedMesh,
  type Box3,
  InstancedMesh,
  type Intersection,
  Matrix4,
  Mesh,
  Ray,
  SkinnedMesh,
  Sphere,
} from 'three';

import { isDeformed } from './deformation.ts';
import type { AnyRaycaster, MeshRay } from './face-intersection.ts';
import { addFaces, hasWholeGroups } from './faces.ts';
import { type Source, sourceOf } from './geometry.ts';
import { isAffine } from './local-box.ts';
import { posedStore } from './posed.ts';

/** three.js passes over whatever lies outside these, even when they are out of date. */
interface Bounded {
  boundingSphere: Sphere | null;
  boundingBox: Box3 | null;
}

/** What a BatchedMesh has no public way to list. */
interface BatchTables {
  _instanceInfo: { visible: boolean; active: boolean; geometryIndex: number }[];
  _geometryInfo: (Bounded & { start: number; count: number })[];
}

const IDENTITY = new Matrix4();
const [inverse, instanceMatrix, instanceWorld] = [new Matrix4(), new Matrix4(), new Matrix4()];
const [localRay, parentRay, sphere] = [new Ray(), new Ray(), new Sphere()];

export function raycastMesh(mesh: Mesh, raycaster: AnyRaycaster, intersects: Intersection[]): boolean {
  const { geometry, matrixWorld } = mesh;
  const source = sourceOf(geometry, 'triangles');
  if (!source || !readsVerticesAs(mesh, Mesh.prototype)) return false;
  const isAnimated = !!mesh.morphTargetInfluences;
  if (isAnimated && isDeformed(mesh)) return raycastPosed(mesh, source, geometry, raycaster, intersects);
  // Until the index has given a box, three.js's sphere will do.
  if ((source.hasBox() || !geometry.boundingSphere) && source.box().isMissedBy(raycaster.ray, matrixWorld))
    return true;
  if (!enter(matrixWorld, geometry, raycaster.ray)) return true;
  if (!hasWholeGroups(mesh, source)) return false;
  const { store } = source.localScene();
  addFaces({ mesh, source, store, matrixWorld, raycaster, localRay, isAnimated }, intersects);
  return true;
}

export function raycastSkinned(
  mesh: SkinnedMesh,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const source = sourceOf(mesh.geometry, 'triangles');
  if (!source || !readsVerticesAs(mesh, SkinnedMesh.prototype)) return false;
  return raycastPosed(mesh, source, mesh, raycaster, intersects);
}

export function raycastInstances(
  mesh: InstancedMesh,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const source = sourceOf(mesh.geometry, 'triangles');
  if (!source || !hasWholeGroups(mesh, source)) return false;
  if (!enterParent(mesh, raycaster.ray)) return true;
  const box = source.box();
  const matrices = mesh.instanceMatrix.array;
  const mayScan = isAffine(mesh.matrixWorld) && mesh.getMatrixAt === InstancedMesh.prototype.getMatrixAt;
  for (let instanceId = 0; instanceId < mesh.count; instanceId++) {
    if (mayScan && (instanceId = box.nextNear(parentRay, matrices, instanceId, mesh.count)) >= mesh.count)
      break;
    mesh.getMatrixAt(instanceId, instanceMatrix);
    const ray = enterInstance(mesh, source, mesh.geometry, raycaster);
    if (ray) for (const hit of addFaces(ray, [])) intersects.push(Object.assign(hit, { instanceId }));
  }
  return true;
}

export function raycastBatch(
  mesh: BatchedMesh,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const { _instanceInfo: instances, _geometryInfo: ranges } = mesh as unknown as BatchTables;
  if (Array.isArray(mesh.material)) return false;
  if (!enterParent(mesh, raycaster.ray)) return true;
  for (let batchId = 0; batchId < instances.length; batchId++) {
    const { visible, active, geometryIndex } = instances[batchId]!;
    if (!visible || !active) continue;
    const range = ranges[geometryIndex]!;
    const source = sourceOf(mesh.geometry, 'triangles', range.start, range.count);
    mesh.getMatrixAt(batchId, instanceMatrix);
    const ray = source && enterInstance(mesh, source, range, raycaster);
    if (ray) for (const hit of addFaces(ray, [])) intersects.push(Object.assign(hit, { batchId }));
  }
  return true;
}

function raycastPosed(
  mesh: Mesh,
  source: Source,
  bounded: Bounded,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const { matrixWorld } = mesh;
  if (!enter(matrixWorld, bounded, raycaster.ray)) return true;
  const store = hasWholeGroups(mesh, source) && posedStore(mesh, source);
  if (store)
    addFaces({ mesh, source, store, matrixWorld, raycaster, localRay, isAnimated: true }, intersects);
  return !!store;
}

/** A subclass may move its vertices, or test them, in a way of its own. */
function readsVerticesAs(mesh: Mesh, stock: Mesh): boolean {
  type Hooks = Partial<SkinnedMesh> & { _computeIntersections?: unknown };
  const ours = mesh as Hooks;
  const theirs = stock as Hooks;
  return (
    ours.getVertexAttribute === theirs.getVertexAttribute &&
    ours.getVertexPosition === theirs.getVertexPosition &&
    ours._computeIntersections === theirs._computeIntersections &&
    ours.applyBoneTransform === theirs.applyBoneTransform
  );
}

function meets(ray: Ray, bounds: Sphere | null, matrixWorld: Matrix4): boolean {
  return !bounds || ray.intersectsSphere(sphere.copy(bounds).applyMatrix4(matrixWorld));
}

/** Sets `localRay`, and says whether it meets the bounds. */
function enter(matrixWorld: Matrix4, { boundingSphere, boundingBox }: Bounded, ray: Ray): boolean {
  if (matrixWorld.equals(IDENTITY)) {
    if (boundingSphere && !ray.intersectsSphere(boundingSphere)) return false;
    localRay.copy(ray).direction.normalize();
  } else {
    if (!meets(ray, boundingSphere, matrixWorld)) return false;
    localRay.copy(ray).applyMatrix4(inverse.copy(matrixWorld).invert());
  }
  return !boundingBox || localRay.intersectsBox(boundingBox);
}

/** Sets `parentRay`, and says whether it meets the sphere round all the instances. */
function enterParent({ boundingSphere, matrixWorld }: InstancedMesh | BatchedMesh, ray: Ray): boolean {
  if (!meets(ray, boundingSphere, matrixWorld)) return false;
  parentRay.copy(ray).applyMatrix4(inverse.copy(matrixWorld).invert());
  return true;
}

/** The ray at the instance in `instanceMatrix`, unless it is a miss. */
function enterInstance(
  mesh: Mesh,
  source: Source,
  bounded: Bounded,
  raycaster: AnyRaycaster,
): MeshRay | undefined {
  if (isAffine(mesh.matrixWorld) && source.box().isMissedBy(parentRay, instanceMatrix)) return undefined;
  const matrixWorld = instanceWorld.multiplyMatrices(mesh.matrixWorld, instanceMatrix);
  if (!enter(matrixWorld, bounded, raycaster.ray)) return undefined;
  const { store } = source.localScene();
  return { mesh, source, store, matrixWorld, raycaster, localRay, isAnimated: false };
}
