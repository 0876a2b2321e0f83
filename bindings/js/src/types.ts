// The small values that go in and out.

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];

/** An array or a typed array. A matrix is 16 numbers, column by column. */
export type Numbers = ArrayLike<number>;

/** The direction may have any length. `length` is in world units, includes its end, and is infinite by default. */
export interface Ray {
  origin: Numbers;
  direction: Numbers;
  length?: number;
}

/** It keeps the side that its normal points to. `[a, b, c, d]` keeps `ax + by + cz + d >= 0`. */
export type Plane = { point: Numbers; normal: Numbers } | Numbers;

/** An exact solid, as geometry or as a volume to select with. */
export type Shape =
  | { type: 'sphere'; center: Numbers; radius: number }
  | { type: 'box'; min: Numbers; max: Numbers }
  | { type: 'cylinder' | 'capsule'; start: Numbers; end: Numbers; radius: number };

/** A box along the world's axes. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}
