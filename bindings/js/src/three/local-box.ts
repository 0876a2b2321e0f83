// The test that spares most rays the crossing into WebAssembly.

import type { Matrix4, Ray, Vector3 } from 'three';

/** Far more than the rounding of the test below, and of a matrix's inverse. */
const MARGIN = 1e-9;

/** The box of some points, which a ray can be tested against under any transform. */
export class LocalBox {
  private x = NaN;
  private y = NaN;
  private z = NaN;
  private halfX = NaN;
  private halfY = NaN;
  private halfZ = NaN;

  /** Leaves out coordinates that are NaN. */
  fit(positions: Float32Array | Float64Array): void {
    let minX = Infinity,
      minY = Infinity,
      minZ = Infinity;
    let maxX = -Infinity,
      maxY = -Infinity,
      maxZ = -Infinity;
    for (let at = 0; at < positions.length; at += 3) {
      const x = positions[at]!,
        y = positions[at + 1]!,
        z = positions[at + 2]!;
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
      if (z < minZ) minZ = z;
      if (z > maxZ) maxZ = z;
    }
    const margin = MARGIN * Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ);
    this.x = (minX + maxX) / 2;
    this.y = (minY + maxY) / 2;
    this.z = (minZ + maxZ) / 2;
    this.halfX = (maxX - minX) / 2 + margin;
    this.halfY = (maxY - minY) / 2 + margin;
    this.halfZ = (maxZ - minZ) / 2 + margin;
  }

  /** At least the distance from a point in the box's space to the farthest corner. */
  reachFrom({ x, y, z }: Vector3): number {
    return (
      Math.abs(x - this.x) +
      Math.abs(y - this.y) +
      Math.abs(z - this.z) +
      this.halfX +
      this.halfY +
      this.halfZ
    );
  }

  /**
   * The first of some packed matrices, from `first` up to `count`, under which the ray's line may meet a sphere round
   * the box, or else `count`. The Frobenius norm bounds how far a matrix stretches the sphere.
   */
  nextNear({ origin, direction }: Ray, e: ArrayLike<number>, first: number, count: number): number {
    const { x, y, z } = this;
    const squaredRadius = this.halfX ** 2 + this.halfY ** 2 + this.halfZ ** 2;
    for (let matrix = first; matrix < count; matrix++) {
      const at = 16 * matrix;
      if (e[at + 3] !== 0 || e[at + 7] !== 0 || e[at + 11] !== 0 || e[at + 15] !== 1) return matrix;
      let squaredNorm = 0;
      let squaredLength = 0;
      let along = 0;
      for (let axis = 0; axis < 3; axis++) {
        const a = e[at + axis]!;
        const b = e[at + 4 + axis]!;
        const c = e[at + 8 + axis]!;
        const offset = a * x + b * y + c * z + e[at + 12 + axis]! - origin.getComponent(axis);
        squaredNorm += a * a + b * b + c * c;
        squaredLength += offset * offset;
        along += offset * direction.getComponent(axis);
      }
      if (!(squaredLength * (1 - MARGIN) - along * along > squaredNorm * squaredRadius)) return matrix;
    }
    return count;
  }

  /**
   * Whether the ray surely misses the box under this matrix. It is a separating axis test in the box's space, which
   * the adjugate leads to without a division. A NaN separates nothing.
   */
  isMissedBy({ origin, direction }: Ray, matrix: Matrix4): boolean {
    if (!isAffine(matrix)) return false;
    const e = matrix.elements;
    const ax = e[0],
      ay = e[1],
      az = e[2],
      bx = e[4],
      by = e[5],
      bz = e[6],
      cx = e[8],
      cy = e[9],
      cz = e[10];
    const ux = by * cz - bz * cy,
      uy = bz * cx - bx * cz,
      uz = bx * cy - by * cx;
    const vx = cy * az - cz * ay,
      vy = cz * ax - cx * az,
      vz = cx * ay - cy * ax;
    const wx = ay * bz - az * by,
      wy = az * bx - ax * bz,
      wz = ax * by - ay * bx;
    const determinant = ax * ux + ay * uy + az * uz;

    const px = origin.x - e[12],
      py = origin.y - e[13],
      pz = origin.z - e[14];
    const ox = ux * px + uy * py + uz * pz - determinant * this.x;
    const oy = vx * px + vy * py + vz * pz - determinant * this.y;
    const oz = wx * px + wy * py + wz * pz - determinant * this.z;
    const dx = ux * direction.x + uy * direction.y + uz * direction.z;
    const dy = vx * direction.x + vy * direction.y + vz * direction.z;
    const dz = wx * direction.x + wy * direction.y + wz * direction.z;

    const scale = Math.abs(determinant);
    const margin = MARGIN * (Math.abs(ox) + Math.abs(oy) + Math.abs(oz));
    const hx = scale * this.halfX + margin,
      hy = scale * this.halfY + margin,
      hz = scale * this.halfZ + margin;
    return (
      Math.abs(ox * dy - oy * dx) > hx * Math.abs(dy) + hy * Math.abs(dx) ||
      Math.abs(oy * dz - oz * dy) > hy * Math.abs(dz) + hz * Math.abs(dy) ||
      Math.abs(oz * dx - ox * dz) > hz * Math.abs(dx) + hx * Math.abs(dz) ||
      (Math.abs(ox) > hx && ox * dx > 0) ||
      (Math.abs(oy) > hy && oy * dy > 0) ||
      (Math.abs(oz) > hz && oz * dz > 0)
    );
  }
}

export function isAffine({ elements: e }: Matrix4): boolean {
  // Inverting an affine matrix can round its last element.
  return e[3] === 0 && e[7] === 0 && e[11] === 0 && Math.abs(e[15] - 1) < 1e-14;
}
