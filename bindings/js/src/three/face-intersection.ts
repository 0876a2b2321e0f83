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

import type { Attribute } from './attributes.ts';

/** A mesh, or one instance of it, and the ray in its space. */
export interface Placement {
  mesh: Mesh;
  matrixWorld: Matrix4;
  ray: Ray;
  /** Whether its attributes must be read through its morph targets and skin. */
  isAnimated: boolean;
}

const [vertexA, vertexB, vertexC, vector3] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const vector2 = new Vector2();

/** For the triangle that starts at `corner`, about `along` down the local ray. Undefined if it is too near or far. */
export function faceIntersection(
  placement: Placement,
  raycaster: Raycaster,
  corner: number,
  along: number,
  side: Side,
): Intersection | undefined {
  const { mesh, ray } = placement;
  const { index, attributes } = mesh.geometry;
  const a = index ? index.getX(corner) : corner;
  const b = index ? index.getX(corner + 1) : corner + 1;
  const c = index ? index.getX(corner + 2) : corner + 2;
  read3(placement, 'position', attributes.position!, a, vertexA);
  read3(placement, 'position', attributes.position!, b, vertexB);
  read3(placement, 'position', attributes.position!, c, vertexC);

  const point = new Vector3();
  const crossing =
    side === BackSide
      ? ray.intersectTriangle(vertexC, vertexB, vertexA, false, point)
      : ray.intersectTriangle(vertexA, vertexB, vertexC, false, point);
  // pick3d's test is exact, and rounding may put the ray just outside the triangle.
  if (!crossing) ray.at(along, point);
  const barycoord = new Vector3();
  Triangle.getBarycoord(point, vertexA, vertexB, vertexC, barycoord);
  const distance = raycaster.ray.origin.distanceTo(point.applyMatrix4(placement.matrixWorld));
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
  if (uv) intersection.uv = interpolate2(placement, 'uv', uv, face, barycoord);
  if (uv1) intersection.uv1 = interpolate2(placement, 'uv1', uv1, face, barycoord);
  if (normal) {
    const blended = new Vector3()
      .addScaledVector(read3(placement, 'normal', normal, a, vector3), barycoord.x)
      .addScaledVector(read3(placement, 'normal', normal, b, vector3), barycoord.y)
      .addScaledVector(read3(placement, 'normal', normal, c, vector3), barycoord.z);
    intersection.normal = blended.dot(ray.direction) > 0 ? blended.negate() : blended;
  }
  return intersection;
}

function interpolate2(
  placement: Placement,
  name: string,
  attribute: Attribute,
  { a, b, c }: { a: number; b: number; c: number },
  weights: Vector3,
): Vector2 {
  return new Vector2()
    .addScaledVector(read2(placement, name, attribute, a), weights.x)
    .addScaledVector(read2(placement, name, attribute, b), weights.y)
    .addScaledVector(read2(placement, name, attribute, c), weights.z);
}

function read2({ mesh, isAnimated }: Placement, name: string, attribute: Attribute, vertex: number): Vector2 {
  if (isAnimated && mesh.getVertexAttribute) return mesh.getVertexAttribute(name, vertex, vector2);
  return vector2.set(attribute.getX(vertex), attribute.getY(vertex));
}

function read3(
  { mesh, isAnimated }: Placement,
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
