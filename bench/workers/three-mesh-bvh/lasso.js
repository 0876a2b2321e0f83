// Selection by centroid with `shapecast`, the method of three-mesh-bvh's own lasso example.

import { DoubleSide, Matrix4, Ray, Vector3 } from "three";
import { CONTAINED, INTERSECTED, NOT_INTERSECTED } from "three-mesh-bvh";

/** The faces whose centroid is in the lasso and, if `visibleOnly`, is the first thing on its ray. */
export function select(bvh, { camera, pixels, points }, visibleOnly) {
  const toClip = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const corners = points.map(([x, y]) => [(2 * x) / pixels - 1, 1 - (2 * y) / pixels]);
  const sides = corners.map(([ax, ay], index) => {
    const [bx, by] = corners[(index + 1) % corners.length];
    return { ax, ay, bx, by };
  });

  const positions = bvh.geometry.attributes.position.array;
  const indices = bvh.geometry.index.array;
  const [point, centroid, ray] = [new Vector3(), new Vector3(), new Ray(camera.position)];
  const faces = [];
  // At each depth of the walk, the sides that a line going right from the node's box could cross.
  // `shapecast` does not ask about the root.
  const sidesAt = [sides, sides];

  function intersectsBounds({ min, max }, _isLeaf, _score, depth) {
    let left = Infinity, right = -Infinity, low = Infinity, high = -Infinity;
    for (let corner = 0; corner < 8; corner++) {
      point.set(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z);
      point.applyMatrix4(toClip);
      left = Math.min(left, point.x);
      right = Math.max(right, point.x);
      low = Math.min(low, point.y);
      high = Math.max(high, point.y);
    }
    const kept = (sidesAt[depth + 1] = []);
    let crossed = false;
    for (const side of sidesAt[depth]) {
      const { ax, ay, bx, by } = side;
      if (Math.max(ax, bx) < left || Math.max(ay, by) < low || Math.min(ay, by) > high) continue;
      kept.push(side);
      crossed ||= Math.min(ax, bx) <= right;
    }
    if (crossed) return INTERSECTED;
    return winds(kept, left, low) ? CONTAINED : NOT_INTERSECTED;
  }

  function intersectsRange(offset, count, contained, depth) {
    for (let place = offset; place < offset + count; place++) {
      const face = bvh.resolveTriangleIndex(place);
      if (!contained || visibleOnly) {
        centroid.set(0, 0, 0);
        for (let corner = 0; corner < 3; corner++) {
          centroid.add(point.fromArray(positions, 3 * indices[3 * face + corner]));
        }
        centroid.divideScalar(3);
      }
      if (!contained) {
        point.copy(centroid).applyMatrix4(toClip);
        if (!winds(sidesAt[depth + 1], point.x, point.y)) continue;
      }
      if (!visibleOnly || bvh.raycastFirst(ray.lookAt(centroid), DoubleSide)?.faceIndex === face) {
        faces.push(face);
      }
    }
    return false;
  }

  bvh.shapecast({ intersectsBounds, intersectsRange });
  return faces;
}

/** The non-zero rule, along a line going right. */
function winds(sides, x, y) {
  let winding = 0;
  for (const { ax, ay, bx, by } of sides) {
    if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) winding += by > ay ? 1 : -1;
  }
  return winding !== 0;
}
