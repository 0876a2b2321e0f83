// Asks pick3d for the faces that a ray hits, within three.js's groups, sides, near and far.

import type { Intersection, Material, Mesh, Side } from 'three';

import { castFaces, faceHits } from '../cast-faces.ts';
import { faceIntersection, type MeshRay } from './face-intersection.ts';
import type { Source } from './geometry.ts';
import { isAffine } from './local-box.ts';

/** `near` and `far` are widened by this share in local space, and applied exactly in world space. */
const RANGE_MARGIN = 1e-9;
const NO_END = 0xffffffff;

/** A group that starts inside a triangle joins the vertices into other triangles than pick3d has. */
export function hasWholeGroups({ material, geometry }: Mesh, { start }: Source): boolean {
  return (
    !Array.isArray(material) || geometry.groups.every((group) => Math.max(0, group.start - start) % 3 === 0)
  );
}

/** With `firstHitOnly`, it may still add a hit for each group. */
export function addFaces(ray: MeshRay, intersects: Intersection[]): Intersection[] {
  const { material } = ray.mesh;
  if (Array.isArray(material)) addGroups(ray, material, intersects);
  else if (material) addRange(ray, material.side, 0, NO_END, intersects);
  return intersects;
}

/** Casts once for each run of groups that follow on from each other and show the same side. */
function addGroups(ray: MeshRay, materials: Material[], intersects: Intersection[]): void {
  const { groups } = ray.mesh.geometry;
  const { start, end } = ray.source;
  const faceAt = (corner: number) => Math.max(0, Math.ceil((Math.min(corner, end) - start) / 3));
  const endOf = (group: number) => groups[group]!.start + groups[group]!.count;
  const sideOf = (group: number) => materials[groups[group]!.materialIndex!]?.side;
  const isFollowed = (group: number) =>
    groups[group + 1]?.start === endOf(group) && sideOf(group + 1) === sideOf(group);

  for (let first = 0, last = 0; first < groups.length; first = ++last) {
    while (isFollowed(last)) last++;
    const [side, firstFace, endFace] = [sideOf(first), faceAt(groups[first]!.start), faceAt(endOf(last))];
    if (side === undefined || firstFace >= endFace) continue;
    const before = intersects.length;
    addRange(ray, side, firstFace, endFace, intersects);
    for (const { face, faceIndex } of intersects.slice(before)) {
      let group = first;
      while (endOf(group) <= 3 * faceIndex! + (start % 3)) group++;
      face!.materialIndex = groups[group]!.materialIndex!;
    }
  }
}

function addRange(
  ray: MeshRay,
  side: Side,
  firstFace: number,
  endFace: number,
  intersects: Intersection[],
  firstOnly = ray.raycaster.firstHitOnly === true,
): void {
  const { raycaster, matrixWorld, store } = ray;
  const { origin: o, direction: d } = ray.localRay;
  let near = 0;
  let far = Infinity;
  if ((raycaster.near > 0 || raycaster.far < Infinity) && isAffine(matrixWorld)) {
    const e = matrixWorld.elements;
    const x = e[0] * d.x + e[4] * d.y + e[8] * d.z;
    const y = e[1] * d.x + e[5] * d.y + e[9] * d.z;
    const z = e[2] * d.x + e[6] * d.y + e[10] * d.z;
    const scale = Math.sqrt(x * x + y * y + z * z);
    const margin = RANGE_MARGIN * (raycaster.ray.origin.manhattanLength() / scale + o.manhattanLength());
    near = (raycaster.near / scale) * (1 - RANGE_MARGIN) - margin;
    far = (raycaster.far / scale) * (1 + RANGE_MARGIN) + margin;
  }
  const count = castFaces(
    store,
    o.x,
    o.y,
    o.z,
    d.x,
    d.y,
    d.z,
    near,
    far,
    side,
    firstFace,
    endFace,
    firstOnly,
  );
  if (count === 0) return;

  const hits = faceHits();
  const first = intersects.length;
  for (let hit = 0; hit < count; hit++) {
    const intersection = faceIntersection(ray, hits[2 * hit]! | 0, hits[2 * hit + 1]!, side);
    if (intersection) intersects.push(intersection);
  }
  if (firstOnly && intersects.length === first) {
    // The first face was in the margin, and another may be in range.
    addRange(ray, side, firstFace, endFace, intersects, false);
  } else if (count > 1) {
    // three.js lists a mesh's hits by face, which decides between those at one distance.
    for (const hit of intersects.splice(first).toSorted((a, b) => a.faceIndex! - b.faceIndex!))
      intersects.push(hit);
  }
}
