// Keeps a pick3d scene like what three.js would draw. three.js reports no changes, so an update looks at every object.

import type { Camera, LOD, Mesh, Object3D, Plane } from 'three';

import { Scene } from '../../index.ts';
import { type Clipper, equationOf, watchClipper } from './clipping.ts';
import { isDrawable } from './drawn.ts';
import { Materials } from './materials.ts';
import type { Inherited } from './parts.ts';
import { Moves, type Picked, type Placement } from './placement.ts';
import { Reflection } from './reflection.ts';
import type { ObjectSettings } from './settings.ts';
import { Styles } from './styles.ts';
import { Variants } from './variants.ts';
import { Watcher } from './watcher.ts';

const NOTHING: Inherited = { settings: {}, clippers: [] };

export class Mirror {
  readonly scene = new Scene();
  private readonly variants = new Variants(this.scene);
  readonly styles = new Styles(this.variants);
  readonly materials = new Materials();
  readonly moves = new Moves();
  /** Those that cut everything, as of the last update. */
  planes: readonly Plane[] = [];
  private readonly reflections = new Map<Object3D, Reflection>();
  /** `merged` is `own` over `outer`, and is replaced only when one of those is. */
  private readonly settings = new WeakMap<
    Object3D,
    { own: ObjectSettings; outer?: ObjectSettings; merged: ObjectSettings }
  >();
  private readonly sections = new Watcher();
  private updates = 0;
  private drawn = 0;

  configure(object: Object3D, settings: ObjectSettings): void {
    this.settings.set(object, { own: { ...this.settings.get(object)?.own, ...settings }, merged: {} });
  }

  setSections(planes: readonly Plane[], caps: boolean): void {
    watchClipper(this.sections.see(caps), { clippingPlanes: planes, clipIntersection: false });
    if (!this.sections.hasChanged()) return;
    try {
      this.scene.setSections(planes.map(equationOf), { caps });
    } catch (error) {
      // So that the next query fails too.
      this.sections.hasChanged();
      throw error;
    }
    this.planes = [...planes];
  }

  update(root: Object3D, camera: Camera): void {
    this.updates++;
    this.drawn = 0;
    this.materials.lookAgain();
    try {
      const inherited = this.fromAncestors(root.parent);
      if (inherited) this.visit(root, inherited, camera);
      if (this.drawn < this.reflections.size) this.sweep(root);
    } finally {
      this.moves.make(this.scene);
      this.variants.collect();
    }
  }

  placementOf({ object, instanceId, batchId }: Picked): Placement | undefined {
    return this.reflections.get(object)?.placements[instanceId ?? batchId ?? 0];
  }

  dispose(): void {
    this.scene.dispose();
    this.reflections.clear();
  }

  private fromAncestors(object: Object3D | null): Inherited | undefined {
    const outer = object ? this.fromAncestors(object.parent) : NOTHING;
    return object && outer ? this.inherit(object, outer) : outer;
  }

  /** Undefined if the object and its descendants are left out. */
  private inherit(object: Object3D, outer: Inherited): Inherited | undefined {
    if (!object.visible) return undefined;
    const entry = this.settings.get(object);
    const group = object as Object3D & Clipper & { isClippingGroup?: true; enabled?: boolean };
    const clips = group.isClippingGroup && group.enabled;
    if (!entry && !clips) return outer;
    if (entry && entry.outer !== outer.settings) {
      const given = Object.entries(entry.own).filter(([, value]) => value !== undefined);
      entry.outer = outer.settings;
      entry.merged = { ...outer.settings, ...Object.fromEntries(given) };
    }
    const settings = entry?.merged ?? outer.settings;
    return settings.ignored
      ? undefined
      : { settings, clippers: clips ? [...outer.clippers, group] : outer.clippers };
  }

  private visit(object: Object3D, outer: Inherited, camera: Camera): void {
    const inherited = this.inherit(object, outer);
    if (!inherited) return;
    if (object.layers.test(camera.layers)) {
      if (isDrawable(object)) this.reflect(object, inherited, camera);
      else if ((object as LOD).isLOD && (object as LOD).autoUpdate) (object as LOD).update(camera);
    }
    for (const child of object.children) this.visit(child, inherited, camera);
  }

  private reflect(object: Mesh, inherited: Inherited, camera: Camera): void {
    let reflection = this.reflections.get(object);
    if (!reflection) this.reflections.set(object, (reflection = new Reflection(object, this)));
    reflection.seen = this.updates;
    this.drawn++;
    try {
      reflection.update(inherited, camera);
    } catch (error) {
      // It is half made, so the next update starts it again.
      this.moves.forget(new Set(reflection.objects()));
      this.remove(object, reflection);
      throw error;
    }
  }

  /** What is only hidden keeps its index. */
  private sweep(root: Object3D): void {
    for (const [object, reflection] of this.reflections) {
      if (reflection.seen === this.updates) continue;
      if (isWithin(object, root)) reflection.setHidden(true);
      else this.remove(object, reflection);
    }
  }

  private remove(object: Object3D, reflection: Reflection): void {
    reflection.remove();
    this.reflections.delete(object);
  }
}

export function isWithin(object: Object3D, root: Object3D): boolean {
  let ancestor: Object3D | null = object;
  while (ancestor && ancestor !== root) ancestor = ancestor.parent;
  return ancestor !== null;
}
