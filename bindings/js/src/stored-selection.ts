// Format 1 of `docs/selection.md`.

import { check, integer, integers, record } from './arguments.ts';
import { Pick3dError } from './error.ts';
import type { SceneObject } from './object.ts';
import type { Target } from './selection.ts';
import type { Store } from './store.ts';

/** A selection as JSON. */
export interface StoredSelection {
  format: number;
  target: Target;
  /** `bits` has runs of 32-bit words, each after the number of its first word. */
  objects: { index: number; generation: number; bits: [number, number[]][] }[];
}

export function toStored(target: Target, sets: Map<SceneObject, Uint32Array>): StoredSelection {
  const objects = Array.from(sets, ([{ id, generation }, elements]) => {
    const bits: [number, number[]][] = [];
    let [words, last]: [number[], number] = [[], -2];
    for (const element of elements) {
      const word = element >>> 5;
      if (word > last + 1) bits.push([word, (words = [])]);
      const before = word === last ? (words.pop() ?? 0) : 0;
      words.push((before | (1 << element)) >>> 0);
      last = word;
    }
    return { index: id, generation, bits };
  });
  return { format: 1, target, objects };
}

export function fromStored(stored: StoredSelection, store: Store): [SceneObject, number[]][] {
  const { format, objects } = record(stored, 'the stored selection');
  if (integer(format, "the selection's format", 1) > 1) {
    throw new Pick3dError(
      'newer_format',
      `the selection is in format ${format}, but this package reads format 1`,
    );
  }
  check(Array.isArray(objects), "the selection's objects", 'must be a list');
  return objects.flatMap((entry): [SceneObject, number[]][] => {
    const { index, generation, bits } = record(entry, 'a stored object');
    check(
      Array.isArray(bits) && bits.every(Array.isArray),
      "a stored object's bits",
      'must be a list of runs',
    );
    const elements: number[] = [];
    for (const [first, words] of bits) {
      integer(first, 'the start of a run of bits');
      integers(words, 'a run of bits').forEach((word, at) => {
        for (let bit = 0; bit < 32; bit++) if ((word >>> bit) & 1) elements.push(32 * (first + at) + bit);
      });
    }
    const object = store.objects[integer(index, "a stored object's index")];
    return object?.generation === integer(generation, "a stored object's generation")
      ? [[object, elements]]
      : [];
  });
}
