// What geometry, rigs and cut-outs are made from.

import * as encode from './arguments.ts';
import {
  check,
  choice,
  floats,
  integer,
  integers,
  list,
  number,
  optional,
  record,
  vector,
} from './arguments.ts';
import { call, type Argument } from './module.ts';
import type { Numbers, Shape, Vec2 } from './types.ts';

/** The arrays are copied. A `Float32Array` is kept as it is, and anything else in double precision. */
export interface Vertices {
  /** x, y and z of each vertex. */
  positions: Numbers;
  /** How many numbers it is from one vertex to the next, in an interleaved array. 3 by default. */
  stride?: number;
}

export interface MeshData extends Vertices {
  type?: 'mesh';
  /** The corners of each face, anticlockwise from the front. With none, every three vertices are a face. */
  indices?: Numbers;
  /** For polygons, which may be concave: how many of the indices each face takes. */
  faceSizes?: Numbers;
  /** A number for each face, such as its material or its element. Hits name it, and objects can hide it. */
  groups?: Numbers;
  /** The groups are things that were merged, each with its own edges and its own inside. */
  separateParts?: boolean;
}

export interface LinesData extends Vertices {
  type: 'lines';
  /** The two ends of each segment. With none, every two vertices are a segment. */
  indices?: Numbers;
}

export interface PointsData extends Vertices {
  type: 'points';
}

/** A disc or a rectangle at its object's origin, in pixels. `offset` is to the right and down. */
export type MarkerData =
  | { type: 'marker'; radius: number }
  | { type: 'marker'; size: Numbers; offset?: Numbers };

export type GeometryData = MeshData | LinesData | PointsData | MarkerData | Shape;

/** How a vertex shader deforms geometry: morph targets first, and then a skin. */
export interface Rig {
  /** The joints of each vertex. */
  joints?: Numbers;
  /** Their weights, which are divided by their sum. */
  weights?: Numbers;
  /** 4 by default. */
  jointsPerVertex?: number;
  /** For each target, how far it moves each vertex in x, y and z. */
  morphTargets?: Iterable<Numbers>;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

export interface AlphaMask {
  width: number;
  height: number;
  /** A byte for each texel, in rows from v = 0. */
  alpha: Uint8Array | Uint8ClampedArray;
  /** The least alpha, from 0 to 1, that is opaque. 0.5 by default. */
  threshold?: number;
  /** Along u and along v. `repeat` by default. */
  wrap?: readonly [Wrap, Wrap];
  /** The first face that has this mask, and the one after the last. By default all have it. */
  faces?: readonly [number, number];
  /** Applied to the texture coordinates: three columns of two numbers, with the offset in the last. */
  transform?: Numbers;
}

/** Holes in a mesh, as an alpha test makes them. */
export interface Cutout {
  /** u and v of each vertex. */
  uvs: Numbers;
  masks: Iterable<AlphaMask>;
}

export function geometryData(data: GeometryData): Argument {
  const { type = 'mesh' } = record(data, 'the geometry');
  choice(type, ['mesh', 'lines', 'points', 'marker', ...encode.SHAPES], "the geometry's type");
  switch (data.type) {
    case undefined:
    case 'mesh':
      return [0, mesh(data)];
    case 'lines':
      return [1, encode.positions(data.positions, data.stride), optional(data.indices, indices)];
    case 'points':
      return [2, encode.positions(data.positions, data.stride)];
    case 'marker':
      return 'size' in data
        ? [
            4,
            vector(data.size, 2, "the marker's size"),
            vector(data.offset ?? [0, 0], 2, "the marker's offset"),
          ]
        : [3, number(data.radius, "the marker's radius")];
    default:
      return [5, encode.shape(data)];
  }
}

function indices(values: Numbers): Argument {
  return values instanceof Uint16Array ? [true, values] : [false, integers(values, 'the indices')];
}

/** The least and the greatest of one or more indices. */
export function indexRange(values: Numbers): Vec2 {
  return call('index_range', indices(values), (reply) => reply.vec2());
}

function mesh(data: MeshData): Argument {
  check(data.groups || !data.separateParts, '`separateParts`', 'needs `groups`');
  return [
    faces(data),
    optional(data.groups, (groups) => integers(groups, 'the groups')),
    Boolean(data.separateParts),
  ];
}

function faces(data: MeshData): Argument {
  const { positions, stride = 3, faceSizes } = data;
  const vertices = encode.positions(positions, stride);
  if (faceSizes) return [2, vertices, polygons(data, faceSizes)];
  const corners = data.indices ? indices(data.indices) : undefined;
  // The usual layout has a quicker way in.
  const isPacked =
    positions instanceof Float32Array && stride === 3 && corners && data.indices!.length % 3 === 0;
  return isPacked ? [0, positions, corners] : [1, vertices, optional(corners, (given) => given)];
}

function polygons(data: MeshData, faceSizes: Numbers): Argument {
  const [sizes, corners] = [
    integers(faceSizes, '`faceSizes`'),
    integers(data.indices as Numbers, 'the indices'),
  ];
  const total = sizes.reduce((sum, size) => sum + size, 0);
  check(total === corners.length, '`faceSizes`', 'must add up to the number of indices');
  return [sizes, corners, !(data.positions instanceof Float32Array)];
}

export function rig(given: Rig): Argument {
  const { joints, weights, jointsPerVertex = 4, morphTargets = [] } = record(given, 'the rig');
  const skin = () => {
    const numbers = integers(joints as Numbers, 'the joints');
    const shares = floats(
      weights as Numbers,
      integer(jointsPerVertex, '`jointsPerVertex`', 1),
      'the weights',
    );
    check(numbers.length === shares.length, 'the weights', 'must be as many as the joints');
    return [jointsPerVertex, numbers, shares];
  };
  return [
    optional(joints ?? weights, skin),
    list(morphTargets, 'the morph targets', (offsets) => floats(offsets, 3, 'a morph target')),
  ];
}

export function cutout(given: Cutout, faceCount: number): Argument {
  const { uvs, masks } = record(given, 'the cut-out');
  return [floats(uvs, 2, 'the uvs'), list(masks, 'the masks', (mask) => alphaMask(mask, faceCount))];
}

function alphaMask(mask: AlphaMask, faceCount: number): Argument {
  const {
    width,
    height,
    alpha,
    threshold = 0.5,
    wrap,
    faces: range = [0, faceCount],
  } = record(mask, 'a mask');
  check(ArrayBuffer.isView(alpha) && alpha.BYTES_PER_ELEMENT === 1, "a mask's alpha", 'must be a Uint8Array');
  return [
    [integer(width, "a mask's width"), integer(height, "a mask's height"), alpha],
    number(threshold, "a mask's threshold"),
    [0, 1].map((axis) => choice(wrap?.[axis] ?? 'repeat', ['repeat', 'clamp', 'mirror'], "a mask's wrap")),
    vector(range, 2, "a mask's faces").map((face) => integer(face, "a mask's face")),
    vector(mask.transform ?? [1, 0, 0, 1, 0, 0], 6, "a mask's transform"),
  ];
}
