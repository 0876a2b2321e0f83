// The result for a face that pick3d has found. It is worked out with three.js's own functions, so that its numbers,
// and with them the order of coincident objects, are the ones that three.js gives.

import {
  BackSide,
  type Intersection,
  type Matrix4,
  type Mesh,
  type Ray,
  type Raycaster,
  type Side,
  Triangle,
  Vector2,
  Vector3,
} from 'three';

import type { Store } from '../store.ts';
import type { Attribute } from './attributes.ts';
import type { Source } from './geometry.ts';

export type AnyRaycaster = Raycaster & { firstHitOnly?: boolean };

/** A ray at a mesh, or at one instance of it. */
export interface MeshRay {
  mesh: Mesh;
  source: Source;
  /** Holds the source's geometry, as the mesh poses it. */
  store: Store;
  matrixWorld: Matrix4;
  raycaster: AnyRaycaster;
  localRay: Ray;
  /** Whether attributes must be read through the mesh's morph targets and skin. */
  isAnimated: boolean;
}

const [vertexA, vertexB, vertexC, vector3] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const vector2 = new Vector2();

/** For a triangle of the source, about `along` down the local ray. Undefined if it is too near or too far. */
export function faceIntersection(
  ray: MeshRay,
  triangle: number,
  along: number,
  side: Side,
): Intersection | undefined {
  const { mesh, raycaster, localRay } = ray;
  const corner = ray.source.start + 3 * triangle;
  const { index, attributes } = mesh.geometry;
  const a = index ? index.getX(corner) : corner;
  const b = index ? index.getX(corner + 1) : corner + 1;
  const c = index ? index.getX(corner + 2) : corner + 2;
  read3(ray, 'position', attributes.position!, a, vertexA);
  read3(ray, 'position', attributes.position!, b, vertexB);
  read3(ray, 'position', attributes.position!, c, vertexC);

  const point = new Vector3();
  const crossing =
    side === BackSide
      ? localRay.intersectTriangle(vertexC, vertexB, vertexA, false, point)
      : localRay.intersectTriangle(vertexA, vertexB, vertexC, false, point);
  // pick3d's test is exact, and rounding may put the ray just outside the triangle.
  if (!crossing) localRay.at(along, point);
  const barycoord = new Vector3();
  Triangle.getBarycoord(point, vertexA, vertexB, vertexC, barycoord);
  const distance = raycaster.ray.origin.distanceTo(point.applyMatrix4(ray.matrixWorld));
  if (distance < raycaster.near || distance > raycaster.far) return undefined;

  const face = {
    a,
    b,
    c,
    normal: Triangle.getNormal(vertexA, vertexB, vertexC, new Vector3()),
    materialIndex: 0,
  };
  const intersection: Intersection = {
    distance,
    point,
    object: mesh,
    face,
    barycoord,
    faceIndex: Math.floor(corner / 3),
  };
  const { uv, uv1, normal } = attributes;
  if (uv) intersection.uv = interpolate2(ray, 'uv', uv, face, barycoord);
  if (uv1) intersection.uv1 = interpolate2(ray, 'uv1', uv1, face, barycoord);
  if (normal) {
    const blended = new Vector3()
      .addScaledVector(read3(ray, 'normal', normal, a, vector3), barycoord.x)
      .addScaledVector(read3(ray, 'normal', normal, b, vector3), barycoord.y)
      .addScaledVector(read3(ray, 'normal', normal, c, vector3), barycoord.z);
    intersection.normal = blended.dot(localRay.direction) > 0 ? blended.negate() : blended;
  }
  return intersection;
}

function interpolate2(
  ray: MeshRay,
  name: string,
  attribute: Attribute,
  { a, b, c }: { a: number; b: number; c: number },
  weights: Vector3,
): Vector2 {
  return new Vector2()
    .addScaledVector(read2(ray, name, attribute, a), weights.x)
    .addScaledVector(read2(ray, name, attribute, b), weights.y)
    .addScaledVector(read2(ray, name, attribute, c), weights.z);
}

function read2({ mesh, isAnimated }: MeshRay, name: string, attribute: Attribute, vertex: number): Vector2 {
  if (isAnimated && mesh.getVertexAttribute) return mesh.getVertexAttribute(name, vertex, vector2);
  return vector2.set(attribute.getX(vertex), attribute.getY(vertex));
}

function read3(
  { mesh, isAnimated }: MeshRay,
  name: string,
  attribute: Attribute,
  vertex: number,
  target: Vector3,
): Vector3 {
  // Earlier versions of three.js animate only the positions.
  if (isAnimated && mesh.getVertexAttribute) return mesh.getVertexAttribute(name, vertex, target);
  if (isAnimated && name === 'position') return mesh.getVertexPosition(vertex, target);
  return target.fromBufferAttribute(attribute, vertex);
}
