// Geometry and cameras for the tests of the entry point `pick3d`.

import { Pick3dError, View, type ErrorCode, type Vec3 } from 'pick3d';
import { expect } from 'vitest';

/** Square faces in rows, from the origin to the right and down. */
export function board(side: number) {
  const positions = new Float64Array(3 * (side + 1) ** 2).map((_, at) => {
    const vertex = Math.floor(at / 3);
    return [vertex % (side + 1), -Math.floor(vertex / (side + 1)), 0][at % 3]! + 0;
  });
  const corners = Array.from({ length: side * side }, (_, face) => face + Math.floor(face / side));
  const indices = corners.flatMap((a) => [a, a + side + 1, a + side + 2, a + 1]);
  return { positions, indices, faceSizes: corners.map(() => 4) };
}

/** It fits a board exactly, at 10 pixels a face. */
export function viewOfBoard(side: number): View {
  const [half, pixels] = [side / 2, 10 * side];
  const [eye, target] = [
    [half, -half, half],
    [half, -half, 0],
  ] as const;
  return View.lookAt({ eye, target, fov: Math.PI / 2, near: 0.1, far: 100, width: pixels, height: pixels });
}

/** A closed cylinder of radius 1 from z = -1 to z = 1. Its wall is group 0, and its ends are 1 and 2. */
export function can(sides = 48) {
  const [positions, indices, groups]: [number[], number[], number[]] = [[], [], []];
  for (let side = 0; side < sides; side++) {
    const [x, y] = [Math.cos((2 * Math.PI * side) / sides), Math.sin((2 * Math.PI * side) / sides)];
    positions.push(x, y, -1, x, y, 1);
    const [a, b] = [2 * side, 2 * ((side + 1) % sides)];
    indices.push(a, b, b + 1, a, b + 1, a + 1, 2 * sides, b, a, 2 * sides + 1, a + 1, b + 1);
    groups.push(0, 0, 1, 2);
  }
  return { positions: [...positions, 0, 0, -1, 0, 0, 1], indices, groups };
}

export const triangle = () => ({ positions: new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0]) });

/** From z = 5, with the origin at (400, 300) and 100 pixels to a unit. */
export const fromAbove = () =>
  View.lookAt({
    eye: [0, 0, 5],
    target: [0, 0, 0],
    orthographicHeight: 6,
    near: 0,
    far: 20,
    width: 800,
    height: 600,
  });

export const down = (x = 0, y = 0) => ({ origin: [x, y, 5], direction: [0, 0, -1] });

export const moved = (x: number, y: number, z: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

export const near = (numbers: Vec3 | number[]) => numbers.map((number) => expect.closeTo(number, 6));

export function expectError(action: () => unknown, code: ErrorCode, message: RegExp): void {
  expect(action).toThrow(Pick3dError);
  expect(action).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
}
