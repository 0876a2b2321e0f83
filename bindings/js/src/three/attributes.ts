// Reads three.js's attributes into the packed arrays that pick3d takes.

import type { BufferAttribute, InterleavedBufferAttribute } from 'three';

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** A number that `needsUpdate` raises. */
export function versionOf(attribute: Attribute): number {
  return 'data' in attribute ? attribute.data.version : attribute.version;
}

/** `count` items from `first`, as three.js reads them. It may be a view of the attribute's array. */
export function readItems(
  attribute: Attribute,
  size: 3 | 4,
  first: number,
  count: number,
): Float32Array | Float64Array {
  const { array } = attribute;
  if (array instanceof Float32Array && attribute.itemSize === size && !('data' in attribute)) {
    return array.subarray(size * first, size * (first + count));
  }
  const fitsFloat32 =
    array instanceof Float32Array || (array.BYTES_PER_ELEMENT <= 2 && !attribute.normalized);
  const items = fitsFloat32 ? new Float32Array(size * count) : new Float64Array(size * count);
  for (let item = 0; item < count; item++) {
    items[size * item] = attribute.getX(first + item);
    items[size * item + 1] = attribute.getY(first + item);
    items[size * item + 2] = attribute.getZ(first + item);
    if (size === 4) items[size * item + 3] = attribute.getW(first + item);
  }
  return items;
}

/** `count` indices from `first`. It may be a view of the attribute's array. */
export function readIndices(index: Attribute, first: number, count: number): Uint16Array | Uint32Array {
  const { array } = index;
  if (
    (array instanceof Uint16Array || array instanceof Uint32Array) &&
    index.itemSize === 1 &&
    !('data' in index)
  ) {
    return array.subarray(first, first + count);
  }
  return new Uint32Array(count).map((_, item) => index.getX(first + item));
}
