// What `raycast` does for meshes, skinned meshes, instances and batches, with pick3d finding the faces.

import {
  type BatchedMesh,
  type Box3,
  DoubleSide,
  type InstancedMesh,
  type Intersection,
  type Material,
  Matrix4,
  Mesh,
  Ray,
  type Raycaster,
  type Side,
  SkinnedMesh,
  Sphere,
  Vector3,
} from 'three';

import { castFaces, faceHits } from '../cast-faces.ts';
import type { Scene } from '../index.ts';
import { isDeformed } from './deformation.ts';
import { faceIntersection, type Placement } from './face-intersection.ts';
import { type Source, sourceOf } from './geometry.ts';
import { isAffine } from './local-box.ts';
import { posedScene } from './posed.ts';

export type AnyRaycaster = Raycaster & { firstHitOnly?: boolean };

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

/** `near` and `far` are widened by this share in local space, and applied exactly in world space. */
const RANGE_MARGIN = 1e-9;
const NO_END = 0xffffffff;

const [inverse, instanceMatrix, instanceWorld] = [new Matrix4(), new Matrix4(), new Matrix4()];
const [localRay, parentRay, sphere, vector] = [new Ray(), new Ray(), new Sphere(), new Vector3()];

// Each of these returns false, having added nothing, for an object that only three.js's own method can answer for.

export function raycastMesh(mesh: Mesh, raycaster: AnyRaycaster, intersects: Intersection[]): boolean {
  const { geometry, matrixWorld } = mesh;
  const source = sourceOf(geometry, 'triangles');
  if (!source || !readsVerticesAs(mesh, Mesh.prototype)) return false;
  if (mesh.morphTargetInfluences && isDeformed(mesh))
    return raycastPosed(mesh, source, geometry, raycaster, intersects);
  if (source.box.isMissedBy(raycaster.ray, matrixWorld)) return true;
  const placement = place(mesh, matrixWorld, geometry, raycaster, !!mesh.morphTargetInfluences);
  return !placement || addFaces(placement, source, source.localScene().scene, raycaster, intersects);
}

export function raycastSkinned(
  mesh: SkinnedMesh,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const source = sourceOf(mesh.geometry, 'triangles');
  return (
    !!source &&
    readsVerticesAs(mesh, SkinnedMesh.prototype) &&
    raycastPosed(mesh, source, mesh, raycaster, intersects)
  );
}

export function raycastInstances(
  mesh: InstancedMesh,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const { geometry } = mesh;
  const source = sourceOf(geometry, 'triangles');
  if (!source || !hasWholeGroups(mesh, source)) return false;
  if (!enterParent(mesh, raycaster)) return true;
  for (let instanceId = 0; instanceId < mesh.count; instanceId++) {
    mesh.getMatrixAt(instanceId, instanceMatrix);
    addInstance(mesh, source, geometry, 'instanceId', instanceId, raycaster, intersects);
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
  if (!enterParent(mesh, raycaster)) return true;
  for (let batchId = 0; batchId < instances.length; batchId++) {
    const { visible, active, geometryIndex } = instances[batchId]!;
    if (!visible || !active) continue;
    const range = ranges[geometryIndex]!;
    const source = sourceOf(mesh.geometry, 'triangles', range.start, range.count);
    if (!source) continue;
    mesh.getMatrixAt(batchId, instanceMatrix);
    addInstance(mesh, source, range, 'batchId', batchId, raycaster, intersects);
  }
  return true;
}

/** A subclass may move its vertices, or test them, in a way of its own. */
function readsVerticesAs(mesh: Mesh, stock: Mesh): boolean {
  type Hooks = Mesh & { _computeIntersections?: unknown };
  return (
    mesh.getVertexAttribute === stock.getVertexAttribute &&
    mesh.getVertexPosition === stock.getVertexPosition &&
    (mesh as Hooks)._computeIntersections === (stock as Hooks)._computeIntersections &&
    (mesh as SkinnedMesh).applyBoneTransform === (stock as SkinnedMesh).applyBoneTransform
  );
}

function raycastPosed(
  mesh: Mesh,
  source: Source,
  bounded: Bounded,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const placement = place(mesh, mesh.matrixWorld, bounded, raycaster, true);
  if (!placement) return true;
  const scene = posedScene(mesh, source);
  return !!scene && addFaces(placement, source, scene, raycaster, intersects);
}

/** Sets `parentRay`, unless the ray misses the sphere round all the instances. */
function enterParent(mesh: InstancedMesh | BatchedMesh, { ray }: AnyRaycaster): boolean {
  const { boundingSphere, matrixWorld } = mesh;
  if (boundingSphere && !ray.intersectsSphere(sphere.copy(boundingSphere).applyMatrix4(matrixWorld)))
    return false;
  parentRay.copy(ray).applyMatrix4(inverse.copy(matrixWorld).invert());
  return true;
}

/** For the instance at `instanceMatrix`, after `enterParent`. */
function addInstance(
  mesh: Mesh,
  source: Source,
  bounded: Bounded,
  key: 'instanceId' | 'batchId',
  id: number,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): void {
  if (isAffine(mesh.matrixWorld) && source.box.isMissedBy(parentRay, instanceMatrix)) return;
  const placement = place(
    mesh,
    instanceWorld.multiplyMatrices(mesh.matrixWorld, instanceMatrix),
    bounded,
    raycaster,
    false,
  );
  const first = intersects.length;
  if (placement) addFaces(placement, source, source.localScene().scene, raycaster, intersects);
  for (let hit = first; hit < intersects.length; hit++) intersects[hit]![key] = id;
}

/** Takes the ray into the mesh's space, unless it misses the bounds that three.js has. */
function place(
  mesh: Mesh,
  matrixWorld: Matrix4,
  bounded: Bounded,
  { ray }: AnyRaycaster,
  isAnimated: boolean,
): Placement | undefined {
  const { boundingSphere, boundingBox } = bounded;
  if (boundingSphere && !ray.intersectsSphere(sphere.copy(boundingSphere).applyMatrix4(matrixWorld)))
    return undefined;
  localRay.copy(ray).applyMatrix4(inverse.copy(matrixWorld).invert());
  if (boundingBox && !localRay.intersectsBox(boundingBox)) return undefined;
  return { mesh, matrixWorld, ray: localRay, isAnimated };
}

/** A group that starts inside a triangle joins the vertices into other triangles than the index has. */
function hasWholeGroups({ material, geometry }: Mesh, { start }: Source): boolean {
  return (
    !Array.isArray(material) || geometry.groups.every((group) => Math.max(0, group.start - start) % 3 === 0)
  );
}

function addFaces(
  placement: Placement,
  source: Source,
  scene: Scene,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): boolean {
  const { material } = placement.mesh;
  if (!Array.isArray(material)) {
    if (material) addRange(placement, source, scene, material.side, 0, NO_END, raycaster, intersects);
    return true;
  }
  if (!hasWholeGroups(placement.mesh, source)) return false;
  addGroups(placement, source, scene, material, raycaster, intersects);
  return true;
}

/** Casts once for each run of groups that follow on from each other and show the same side. */
function addGroups(
  placement: Placement,
  source: Source,
  scene: Scene,
  materials: Material[],
  raycaster: AnyRaycaster,
  intersects: Intersection[],
): void {
  const { groups } = placement.mesh.geometry;
  const faceAt = (corner: number) =>
    Math.max(0, Math.ceil((Math.min(corner, source.end) - source.start) / 3));
  const startOf = (group: number) => Math.max(groups[group]!.start, source.start);
  const endOf = (group: number) => groups[group]!.start + groups[group]!.count;
  const sideOf = (group: number) => materials[groups[group]!.materialIndex!]?.side;
  for (let first = 0, last = 0; first < groups.length; first = ++last) {
    const side = sideOf(first);
    if (side === undefined || endOf(first) <= startOf(first)) continue;
    while (
      last + 1 < groups.length &&
      groups[last + 1]!.start === endOf(last) &&
      groups[last + 1]!.count >= 0 &&
      sideOf(last + 1) === side
    )
      last++;
    const before = intersects.length;
    addRange(
      placement,
      source,
      scene,
      side,
      faceAt(startOf(first)),
      faceAt(endOf(last)),
      raycaster,
      intersects,
    );
    for (const { face, faceIndex } of intersects.slice(before)) {
      let group = first;
      while (endOf(group) <= 3 * faceIndex! + (source.start % 3)) group++;
      face!.materialIndex = groups[group]!.materialIndex!;
    }
  }
}

function addRange(
  placement: Placement,
  source: Source,
  scene: Scene,
  side: Side,
  firstFace: number,
  endFace: number,
  raycaster: AnyRaycaster,
  intersects: Intersection[],
  firstOnly = raycaster.firstHitOnly === true,
): void {
  const { origin: o, direction: d } = placement.ray;
  let near = 0;
  let far = Infinity;
  if ((raycaster.near > 0 || raycaster.far < Infinity) && isAffine(placement.matrixWorld)) {
    const e = placement.matrixWorld.elements;
    vector.set(
      e[0] * d.x + e[4] * d.y + e[8] * d.z,
      e[1] * d.x + e[5] * d.y + e[9] * d.z,
      e[2] * d.x + e[6] * d.y + e[10] * d.z,
    );
    const scale = vector.length();
    const margin = RANGE_MARGIN * (raycaster.ray.origin.manhattanLength() / scale + o.manhattanLength());
    near = Math.max(0, (raycaster.near / scale) * (1 - RANGE_MARGIN) - margin);
    far = (raycaster.far / scale) * (1 + RANGE_MARGIN) + margin;
  }
  const count = castFaces(
    scene,
    o.x,
    o.y,
    o.z,
    d.x,
    d.y,
    d.z,
    near,
    far,
    side ?? DoubleSide,
    firstFace,
    endFace,
    firstOnly,
  );
  if (count === 0) return;

  const hits = faceHits();
  const first = intersects.length;
  for (let hit = 0; hit < count; hit++) {
    const intersection = faceIntersection(
      placement,
      raycaster,
      source.start + 3 * (hits[2 * hit]! | 0),
      hits[2 * hit + 1]!,
      side,
    );
    if (intersection) intersects.push(intersection);
  }
  if (firstOnly && intersects.length === first) {
    // The first face was within the margin, but out of range, and another may be in it.
    addRange(placement, source, scene, side, firstFace, endFace, raycaster, intersects, false);
  } else if (count > 1) {
    // three.js lists a mesh's hits by face, which decides between those at one distance.
    for (const hit of intersects.splice(first).toSorted((a, b) => a.faceIndex! - b.faceIndex!))
      intersects.push(hit);
  }
}
