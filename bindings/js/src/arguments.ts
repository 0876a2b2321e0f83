// Checks the type and length of what callers give, and lays it out for the module. The core checks the values.

import { Pick3dError } from './error.ts';
import type { Argument } from './module.ts';
import type { Numbers, Plane, Ray, Shape } from './types.ts';

export const U32_MAX = 0xffffffff;

export function check(holds: unknown, what: string, why: string): asserts holds {
  if (!holds) throw new Pick3dError('invalid', `${what} ${why}`);
}

export function record<T>(value: T, what: string): T {
  check(typeof value === 'object' && value !== null, what, 'must be an object');
  return value;
}

export function number(value: unknown, what: string): number {
  check(typeof value === 'number', what, 'must be a number');
  return value;
}

export function integer(value: unknown, what: string, least = 0, most = U32_MAX): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Pick3dError('invalid', `${what} must be an integer from ${least} to ${most}`);
}

/** Bits, which JavaScript's operators give as a signed number. */
export function bitMask(value: unknown, what: string): number {
  return integer(value, what, -(2 ** 31)) >>> 0;
}

export function choice<T extends string>(value: T, choices: readonly T[], what: string): number {
  const index = choices.indexOf(value);
  if (index >= 0) return index;
  throw new Pick3dError('invalid', `${what} must be one of ${choices.join(', ')}, and not ${String(value)}`);
}

export function optional<T>(value: T | undefined, encode: (value: T) => Argument): Argument {
  return value === undefined ? false : [true, encode(value)];
}

/** A count, and then the items. */
export function list<T>(items: Iterable<T>, what: string, encode: (item: T) => Argument): Argument {
  check(typeof items === 'object' && typeof items?.[Symbol.iterator] === 'function', what, 'must be a list');
  const encoded = Array.from(items, (item) => encode(item));
  return [encoded.length, encoded];
}

function checkArray(values: Numbers, what: string): void {
  check(typeof values === 'object' && Number.isInteger(values?.length), what, 'must be an array of numbers');
}

export function vector(values: Numbers, length: number, what: string): number[] {
  const numbers: number[] = [];
  if (values?.length === length) {
    for (let at = 0; at < length; at++) {
      const value = values[at];
      if (typeof value === 'number') numbers.push(value);
    }
  }
  if (numbers.length === length) return numbers;
  throw new Pick3dError('invalid', `${what} must be an array of ${length} numbers`);
}

/** Items of `size` numbers each. */
export function floats(values: Numbers, size: number, what: string): Float64Array {
  checkArray(values, what);
  if (!ArrayBuffer.isView(values) || typeof values[0] === 'bigint') {
    for (let at = 0; at < values.length; at++) {
      check(typeof values[at] === 'number', what, 'must be a flat array of numbers');
    }
  }
  check(values.length % size === 0, what, `must have a length that is a multiple of ${size}`);
  return values instanceof Float64Array ? values : new Float64Array(values);
}

export function integers(values: Numbers, what: string): Uint32Array {
  checkArray(values, what);
  if (values instanceof Uint32Array) return values;
  if (!(values instanceof Uint16Array || values instanceof Uint8Array)) {
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (typeof value !== 'number' || value >>> 0 !== value) integer(value, `item ${at} of ${what}`);
    }
  }
  return new Uint32Array(values);
}

export function positions(values: Numbers, stride = 3): Argument {
  const array = values instanceof Float32Array ? values : floats(values, 1, 'the positions');
  integer(stride, 'the stride', 3);
  // A view of an interleaved buffer may start part of the way through a vertex, and so end early.
  const rest = array.length % stride;
  check(rest === 0 || rest >= 3, 'the positions', 'must have 3 numbers for each vertex');
  return [array instanceof Float64Array, Math.ceil(array.length / stride), stride, array];
}

export function ray(given: Ray): Argument {
  const { origin, direction, length = Infinity } = record(given, 'the ray');
  return [
    vector(origin, 3, "the ray's origin"),
    vector(direction, 3, "the ray's direction"),
    number(length, "the ray's length"),
  ];
}

export function planes(given: Iterable<Plane>): Argument {
  return list(given, 'the sections', (plane) =>
    'point' in record(plane, 'a plane') && 'normal' in plane
      ? [true, vector(plane.point, 3, "a plane's point"), vector(plane.normal, 3, "a plane's normal")]
      : [false, vector(plane as Numbers, 4, 'a plane with no point and normal')],
  );
}

export const SHAPES = ['sphere', 'box', 'cylinder', 'capsule'] as const;

export function shape(given: Shape): Argument {
  const type = choice(record(given, 'the shape').type, SHAPES, "the shape's type");
  if (given.type === 'box') return [type, vector(given.min, 3, '`min`'), vector(given.max, 3, '`max`')];
  const radius = number(given.radius, 'the radius');
  if (given.type === 'sphere') return [type, vector(given.center, 3, '`center`'), radius];
  return [type, vector(given.start, 3, '`start`'), vector(given.end, 3, '`end`'), radius];
}
