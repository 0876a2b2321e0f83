// What an object's materials mean to pick3d. Where they disagree, or keep a space that is not convex, it takes several
// of pick3d's objects to stand for one of three.js's. Each of those is a part.

import { BackSide, type BufferGeometry, DoubleSide, type Material, type Mesh } from 'three';

import type { ObjectOptions } from '../../index.ts';
import { versionOf } from '../attributes.ts';
import type { Rig } from '../deformation.ts';
import type { Source } from '../geometry.ts';
import { type Clipper, piecesOf, type Section, watchClipper } from './clipping.ts';
import { hasHoles } from './cutout.ts';
import { runsOf } from './groups.ts';
import { isDrawn, isOccluding, type Materials, pixelsOf } from './materials.ts';
import type { ObjectSettings } from './settings.ts';
import type { Variant, Variants } from './variants.ts';
import type { Watcher } from './watcher.ts';

export interface Part {
  variant: Variant;
  options: ObjectOptions;
  sections: Section[];
  /** For each of the variant's runs, the material that draws it in this part, if any does. */
  materialIndices: (number | undefined)[];
}

/** What an object has from its ancestors. */
export interface Inherited {
  settings: ObjectSettings;
  clippers: Clipper[];
}

/** Shows the watcher all that `partsOf` reads of an object. */
export function watchParts(
  watcher: Watcher,
  object: Mesh,
  { settings, clippers }: Inherited,
  materials: Materials,
): void {
  const { material, geometry } = object;
  watcher
    .see(settings)
    .see(object.layers.mask)
    .see(object.renderOrder > 0)
    .see(Array.isArray(material));
  for (const clipper of clippers) watchClipper(watcher, clipper);
  if (Array.isArray(material)) for (const each of material) watcher.see(materials.revisionOf(each));
  else watcher.see(materials.revisionOf(material));
  for (const { start, count, materialIndex } of geometry.groups)
    watcher.see(start).see(count).see(materialIndex);
  const groups = ownGroups(geometry, settings);
  watcher.see(groups).see(groups && 'getX' in groups && versionOf(groups));
}

function ownGroups({ attributes }: BufferGeometry, { groups }: ObjectSettings) {
  return typeof groups === 'string' ? attributes[groups] : groups;
}

/** Materials that one part can stand for, since they differ at most in their holes. */
function lookOf(object: Mesh, material: Material, { settings, clippers }: Inherited) {
  const isOverlay = !material.depthTest && (material.transparent || object.renderOrder > 0);
  const options = {
    doubleSided: material.side === DoubleSide,
    layers: object.layers.mask,
    selectable: settings.selectable ?? true,
    occluding: settings.occluding ?? isOccluding(material),
    onTop: settings.onTop ?? isOverlay,
    priority: settings.priority ?? 0,
    lineWidth: settings.lineWidth ?? pixelsOf(material),
    clickSize: settings.clickSize ?? pixelsOf(material),
  };
  return { options, isFlipped: material.side === BackSide, pieces: piecesOf([...clippers, material]) };
}

export function partsOf(
  object: Mesh,
  source: Source,
  rig: Rig | undefined,
  inherited: Inherited,
  variants: Variants,
): Part[] {
  const { geometry } = object;
  const { settings } = inherited;
  const materials = [object.material].flat();
  const hasFaces = source.kind === 'triangles';
  const byGroup = hasFaces && Array.isArray(object.material);
  const groups = hasFaces ? ownGroups(geometry, settings) : undefined;
  const runs = hasFaces ? runsOf(source, byGroup || !groups ? geometry.groups : []) : [];
  const drawing = runs.map((run) =>
    byGroup ? run.groups.map((at) => geometry.groups[at]!.materialIndex ?? 0) : [0],
  );

  const looks = new Map<string, ReturnType<typeof lookOf> & { indices: Set<number> }>();
  for (const index of hasFaces ? new Set(drawing.flat()) : [materials.findIndex(isDrawn)]) {
    const material = materials[index];
    if (!isDrawn(material)) continue;
    const look = lookOf(object, material, inherited);
    const key = byGroup ? JSON.stringify(look) : '';
    if (!looks.has(key)) looks.set(key, { ...look, indices: new Set() });
    looks.get(key)!.indices.add(index);
  }

  const hidden = new Set(settings.hiddenGroups);
  return [...looks.values()].flatMap(({ options, isFlipped, pieces, indices }) => {
    const materialIndices = drawing.map((all) => {
      const own = all.filter((index) => indices.has(index));
      return own.find((index) => !hasHoles(materials[index]!)) ?? own[0];
    });
    const tested = runs.flatMap(({ first, end }, run) => {
      const material = materials[materialIndices[run] ?? -1];
      return material && hasHoles(material) ? [{ faces: [first, end] as const, material }] : [];
    });
    const separateParts = !!settings.separateParts;
    const variant = variants.get({
      source,
      rig,
      isFlipped: isFlipped && hasFaces,
      runs,
      groups,
      separateParts,
      tested,
    });
    const hiddenGroups = variant.labels.flatMap(({ run, group }, label) =>
      materialIndices[run] === undefined || hidden.has(group!) ? [label] : [],
    );
    return pieces.map((sections) => ({
      variant,
      options: {
        ...options,
        geometry: variant.geometry,
        hiddenGroups,
        sections: sections.map((it) => it.equation),
      },
      sections,
      materialIndices,
    }));
  });
}
