// One of three.js's objects in the picker's scene.

import type { BatchedMesh, Camera, DataTexture, InstancedMesh, Mesh } from 'three';

import type { Scene, SceneObject } from '../../index.ts';
import { poseOf, type Rig, rigOf } from '../deformation.ts';
import { type Source, sourceOf } from '../geometry.ts';
import { drawnMatrix, drawnSource } from './drawn.ts';
import type { Materials } from './materials.ts';
import { type Inherited, type Part, partsOf, watchParts } from './parts.ts';
import { type Moves, NO_PARTS, Placement, Transform } from './placement.ts';
import type { Style, Styles } from './styles.ts';
import { Watcher } from './watcher.ts';

/** What the reflections of one scene share. */
export interface Shared {
  readonly scene: Scene;
  readonly styles: Styles;
  readonly materials: Materials;
  readonly moves: Moves;
}

/** three.js has no public way to list a batch's instances. */
interface BatchTables {
  _instanceInfo: { visible: boolean; active: boolean; geometryIndex: number }[];
  _geometryInfo: { start: number; count: number; active: boolean }[];
  _matricesTexture: DataTexture;
}

export class Reflection {
  /** By `instanceId` or `batchId`. Any other object has one. */
  readonly placements: Placement[] = [];
  /** The number of the last update in which it was drawn. */
  seen = 0;
  private readonly object: Mesh;
  private readonly shared: Shared;
  /** The parent of the instances, so that they move as one. */
  private readonly root: SceneObject | null;
  private readonly rootTransform: Transform | undefined;
  private isHidden = false;
  /** For each of a batch's geometries. Any other object has one. */
  private readonly styles: (Style | undefined)[] = [];
  private readonly appearance = new Watcher();
  private readonly instances = new Watcher();

  constructor(object: Mesh, shared: Shared) {
    this.object = object;
    this.shared = shared;
    const hasInstances = (object as InstancedMesh).isInstancedMesh || (object as BatchedMesh).isBatchedMesh;
    this.root = hasInstances ? shared.scene.add() : null;
    this.rootTransform = hasInstances ? new Transform() : undefined;
  }

  update(inherited: Inherited, camera: Camera): void {
    const { object, root, rootTransform, shared } = this;
    const { elements } = drawnMatrix(object, camera);
    const hasMoved = rootTransform?.follow(elements, 0);
    this.setHidden(rootTransform?.isValid === false);
    if (this.isHidden) return;
    if (hasMoved) shared.moves.add(root!, rootTransform!.elements());

    watchParts(this.appearance, object, inherited, shared.materials);
    const isRestyled = this.appearance.hasChanged();
    if ((object as BatchedMesh).isBatchedMesh) return this.updateBatch(inherited, isRestyled);
    const source = drawnSource(object);
    const rig = source && rigOf(root ? morphed(object as InstancedMesh, 0) : object, source);
    const parts = this.partsFor(0, source, rig, inherited, isRestyled);
    if (root) return this.updateInstances(object as InstancedMesh, parts, rig);
    const placement = this.placement(0);
    placement.show(parts, rig && poseOf(object, rig, placement.pose), elements, 0, shared.moves);
  }

  setHidden(hidden: boolean): void {
    if (hidden === this.isHidden) return;
    this.isHidden = hidden;
    for (const object of this.root ? [this.root] : (this.placements[0]?.objects ?? []))
      object.set({ hidden });
  }

  /** All of pick3d's objects that stand for it. */
  objects(): SceneObject[] {
    return this.placements.flatMap(({ objects }) => objects).concat(this.root ?? []);
  }

  remove(): void {
    if (this.root) this.shared.scene.remove(this.root);
    else this.placements[0]?.clear();
    for (const style of this.styles) this.shared.styles.release(style);
  }

  private updateInstances(mesh: InstancedMesh, parts: readonly Part[], rig: Rig | undefined): void {
    const { instanceMatrix, morphTexture } = mesh;
    const count = Math.max(0, Math.min(mesh.count, instanceMatrix.count));
    this.instances.see(parts).see(count).see(instanceMatrix).see(instanceMatrix.version);
    if (!this.instances.see(morphTexture).see(morphTexture?.version).hasChanged()) return;
    this.truncate(count);
    for (let id = 0; id < count; id++) {
      const placement = this.placement(id, 'instanceId');
      const pose = rig && poseOf(morphed(mesh, id), rig, placement.pose);
      placement.show(parts, pose, instanceMatrix.array, 16 * id, this.shared.moves);
    }
  }

  private updateBatch(inherited: Inherited, isRestyled: boolean): void {
    const {
      _instanceInfo: instances,
      _geometryInfo: ranges,
      _matricesTexture: matrices,
    } = this.object as unknown as BatchTables;
    for (const [number, { active, start, count }] of ranges.entries()) {
      const source = active ? sourceOf(this.object.geometry, 'triangles', start, count) : undefined;
      this.partsFor(number, source, undefined, inherited, isRestyled);
    }
    const hasMoved = this.instances.see(matrices).see(matrices.version).hasChanged();
    this.truncate(instances.length);
    for (let id = 0; id < instances.length; id++) {
      const { visible, active, geometryIndex } = instances[id]!;
      const parts = (visible && active && this.styles[geometryIndex]?.parts) || NO_PARTS;
      const placement = this.placement(id, 'batchId');
      if (!hasMoved && parts === placement.parts) continue;
      placement.show(parts, undefined, matrices.image.data!, 16 * id, this.shared.moves);
    }
  }

  /** The same array until something about the parts changes. */
  private partsFor(
    number: number,
    source: Source | undefined,
    rig: Rig | undefined,
    inherited: Inherited,
    isRestyled: boolean,
  ) {
    const { object, styles, shared } = this;
    const before = styles[number];
    if (isRestyled || before?.source !== source || before?.rig !== rig) {
      styles[number] =
        source &&
        shared.styles.take(source, rig, this.appearance.values, (variants) =>
          partsOf(object, source, rig, inherited, variants),
        );
      shared.styles.release(before);
    }
    styles[number]?.refresh(object.geometry);
    return styles[number]?.parts ?? NO_PARTS;
  }

  private placement(id: number, key?: 'instanceId' | 'batchId'): Placement {
    const { object } = this;
    return (this.placements[id] ??= new Placement(
      key ? { object, [key]: id } : { object },
      this.shared.scene,
      this.root,
    ));
  }

  private truncate(count: number): void {
    while (this.placements.length > count) this.placements.pop()!.clear();
  }
}

/** An instance, as a mesh with morph targets of its own. Each row of the texture is a sum, and then their weights. */
function morphed(mesh: InstancedMesh, id: number): Mesh {
  const { geometry, morphTexture } = mesh;
  if (!morphTexture) return mesh;
  const { data, width } = morphTexture.image;
  return {
    geometry,
    morphTargetInfluences: data!.subarray(id * width + 1, (id + 1) * width),
  } as unknown as Mesh;
}
