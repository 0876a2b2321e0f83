// A range of a BufferGeometry in the picker's scene. Objects that draw it alike share one.

import type { BufferGeometry } from 'three';

import type { Geometry, Numbers, Scene } from '../../index.ts';
import { type Attribute, versionOf } from '../attributes.ts';
import type { Rig } from '../deformation.ts';
import type { Source } from '../geometry.ts';
import { cutoutOf, type TestedFaces, watchCutout } from './cutout.ts';
import { type Label, labelFaces, type Run } from './groups.ts';
import { Watcher } from './watcher.ts';

/** All that pick3d keeps with geometry, and not with an object. */
export interface Recipe {
  source: Source;
  rig: Rig | undefined;
  /** pick3d culls only back faces, so `BackSide` turns them round. */
  isFlipped: boolean;
  runs: Run[];
  groups: Attribute | Numbers | undefined;
  separateParts: boolean;
  tested: TestedFaces[];
}

export class Variant {
  readonly key: string;
  readonly recipe: Recipe;
  readonly geometry: Geometry;
  /** By pick3d's group number. */
  readonly labels: Label[] = [];
  users = 0;
  private revision: number;
  private readonly holes = new Watcher();

  constructor(scene: Scene, key: string, recipe: Recipe) {
    const { source, rig, isFlipped, runs, groups, separateParts } = recipe;
    this.key = key;
    this.recipe = recipe;
    this.revision = source.revision;
    const labelled =
      groups || runs.some((run) => run.groups.length > 0) ? labelFaces(source, runs, groups) : undefined;
    if (labelled || isFlipped) {
      const corners = source.corners();
      const indices = isFlipped ? corners.map((_, at) => corners[at + [0, 1, -1][at % 3]!]!) : corners;
      const grouping = labelled && { groups: labelled.ofFaces, separateParts };
      this.geometry = scene.addGeometry({ positions: source.positions(), indices, ...grouping });
      this.labels = labelled?.labels ?? [];
    } else {
      this.geometry = scene.addGeometry(source.geometry());
    }
    if (rig) this.geometry.setRig(rig.data);
  }

  /** Follows the edits that need no new index: to vertices and to textures. */
  refresh(drawn: BufferGeometry): void {
    const { source, tested } = this.recipe;
    if (this.revision !== source.revision) this.geometry.setVertices(source.positions());
    this.revision = source.revision;
    if (tested.length === 0) return;
    watchCutout(this.holes, drawn, tested);
    if (this.holes.hasChanged()) this.geometry.setCutout(cutoutOf(drawn, source, tested));
  }
}

export class Variants {
  private readonly scene: Scene;
  private readonly byKey = new Map<string, Variant>();
  private readonly ids = new WeakMap<object, number>();
  private lastId = 0;
  private unused: Variant[] = [];

  constructor(scene: Scene) {
    this.scene = scene;
  }

  /** The variant lasts until the next `collect`, and after that while it has `users`. */
  get(recipe: Recipe): Variant {
    const { source, rig, isFlipped, runs, groups, separateParts, tested } = recipe;
    const key = JSON.stringify([
      [source, rig, groups].map((it) => it && this.idOf(it)),
      [isFlipped, separateParts, groups && 'getX' in groups && versionOf(groups)],
      runs.map((run) => [run.end, run.groups[0]]),
      tested.map(({ faces, material }) => [faces, this.idOf(material)]),
    ]);
    let variant = this.byKey.get(key);
    if (!variant) {
      this.byKey.set(key, (variant = new Variant(this.scene, key, recipe)));
      this.unused.push(variant);
    }
    return variant;
  }

  release(variant: Variant): void {
    if (--variant.users === 0) this.unused.push(variant);
  }

  /** Freeing waits for the end of an update, in which another object may take up what one has let go. */
  collect(): void {
    if (this.unused.length === 0) return;
    for (const { users, key, geometry } of this.unused)
      if (users === 0 && this.byKey.delete(key)) geometry.dispose();
    this.unused = [];
  }

  private idOf(value: object): number {
    if (!this.ids.has(value)) this.ids.set(value, ++this.lastId);
    return this.ids.get(value)!;
  }
}
