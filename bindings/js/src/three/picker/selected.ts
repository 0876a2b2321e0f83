// A selection in three.js's terms.

import type { Region, Scene, SceneObject, SelectOptions, Target, View } from '../../index.ts';
import { firstFaceOf } from './groups.ts';
import type { Picked, Placement } from './placement.ts';
import { partOf, placementOf } from './results.ts';

/** An object or an instance, and what is selected of it. */
export interface Selected extends Picked {
  /** Ascending values of `faceIndex`, vertices or groups. An edge is two vertices. It is empty for the target `object`. */
  indices: Uint32Array;
}

export function select(scene: Scene, view: View, region: Region, options: SelectOptions): Selected[] {
  const selection = scene.select(view, region, options);
  const found = new Map<Placement, Uint32Array[]>();
  for (const [object, elements] of selection) {
    const placement = placementOf(object);
    const indices = indicesOf(object, elements, selection.target);
    found.set(placement, [...(found.get(placement) ?? []), indices]);
  }
  const wantsAll = selection.target === 'object';
  if (wantsAll && options.mode === 'enclose') {
    const parts = [...found.keys()].flatMap(({ objects }) => (objects.length > 1 ? objects : []));
    for (const part of notEnclosed(scene, view, region, parts)) found.delete(placementOf(part));
  }
  return [...found]
    .map(([{ picked }, lists]) => ({ ...picked, indices: union(lists, selection.target) }))
    .filter(({ indices }) => wantsAll || indices.length > 0);
}

function indicesOf(object: SceneObject, elements: Uint32Array, target: Target): Uint32Array {
  const { recipe, labels, geometry } = partOf(object).variant;
  const { firstVertex } = recipe.source;
  if (target === 'group')
    return Uint32Array.from([...elements].flatMap((label) => labels[label]!.group ?? []));
  if (target === 'edge') return geometry.edges(elements).map((vertex) => firstVertex + vertex);
  const first = target === 'face' ? firstFaceOf(recipe.source) : firstVertex;
  return first === 0 ? elements : elements.map((element) => first + element);
}

/** An object's parts may share elements, and its labels may share a group. */
function union(lists: Uint32Array[], target: Target): Uint32Array {
  if (lists.length === 1 && target !== 'group') return lists[0]!;
  const all = lists.flatMap((list) => [...list]);
  if (target !== 'edge') return Uint32Array.from(new Set(all)).toSorted();
  const edges = new Map<string, number[]>();
  for (let at = 0; at < all.length; at += 2) {
    const ends = all.slice(at, at + 2).toSorted((a, b) => a - b);
    edges.set(ends.join(), ends);
  }
  return Uint32Array.from([...edges.values()].flat());
}

/** Those of which something is drawn outside the region. */
function notEnclosed(scene: Scene, view: View, region: Region, only: SceneObject[]): SceneObject[] {
  const bounds = only.length > 0 && scene.bounds();
  if (!bounds) return [];
  const enclosed = scene.select(view, region, { only, mode: 'enclose' });
  return scene
    .selectVolume({ type: 'box', ...bounds }, { only })
    .objects.filter((part) => !enclosed.has(part));
}
