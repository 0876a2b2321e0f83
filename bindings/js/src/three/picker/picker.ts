import { type ArrayCamera, type Camera, type Object3D, type Plane, Vector2, type Vector3 } from 'three';

import { check, record } from '../../arguments.ts';
import type { ClickOptions, SelectOptions, SnapOptions, ViewQueryOptions } from '../../index.ts';
import { isWithin, Mirror } from './mirror.ts';
import {
  partOf,
  type PickedPoint,
  type PickerCrossSection,
  type PickerCurve,
  type PickerHit,
  type PickerSnap,
  type PickerSurface,
  placementOf,
  planesOf,
  toCrossSections,
  toCurve,
  toHit,
  toSnap,
  toSurface,
} from './results.ts';
import { firstFaceOf } from './groups.ts';
import {
  type Canvas,
  cursorOf,
  pictureOf,
  type PickerRegion,
  type Pointer,
  regionOf,
  sightOf,
} from './screen.ts';
import { select, type Selected } from './selected.ts';
import type { ObjectSettings } from './settings.ts';

/** Which objects a query sees. What it leaves out hides nothing. */
export interface PickerFilter {
  /** This object and its descendants. */
  within?: Object3D;
  /** Objects that it accepts. It must not use the picker. */
  filter?: (object: Object3D) => boolean;
}

type Own<T> = Omit<T, 'layers' | 'within' | 'only' | 'except' | 'filter' | 'accept' | 'perpendicularFrom'> &
  PickerFilter;

export type PickerOptions = Own<ViewQueryOptions>;
export type PickerClickOptions = Own<ClickOptions>;
export type PickerSnapOptions = Own<SnapOptions> & {
  /** The point in the world that the kind `perpendicular` starts from. */
  perpendicularFrom?: Vector3;
};

export type PickerSelectOptions = PickerRegion & Own<SelectOptions>;

/**
 * Picks, snaps to and selects what a person sees of a three.js scene. Each query first follows the scene, at the cost of
 * a look at each object, and then takes about log n. A geometry's index is built when it is first drawn, in n log n.
 *
 * ```js
 * const picker = new Picker(scene, camera, renderer.domElement);
 * canvas.onclick = (event) => console.log(picker.pick(event)?.object.name);
 * ```
 */
export class Picker {
  scene: Object3D;
  camera: Camera;
  canvas: Canvas;
  /** Planes that cut everything, as `renderer.clippingPlanes` do. Those of materials need no mention. */
  clippingPlanes: readonly Plane[] = [];
  /** Closes solids where planes cut them. `crossSections` gives the caps to draw. */
  caps = false;
  /** If not, queries see the objects as they were at the last `update`. The camera and these planes are always read. */
  autoUpdate = true;
  readonly #mirror = new Mirror();

  /** `scene` may be any object. Only it and its descendants are seen. */
  constructor(scene: Object3D, camera: Camera, canvas: Canvas) {
    check(scene?.isObject3D, 'the scene', 'must be an Object3D');
    check(camera?.isCamera, 'the camera', 'must be a Camera');
    check(
      typeof canvas?.getBoundingClientRect === 'function',
      'the canvas',
      'must have `getBoundingClientRect`',
    );
    this.scene = scene;
    this.camera = camera;
    this.canvas = canvas;
  }

  /**
   * Changes the settings that are given, for an object and its descendants. `undefined` restores a default.
   * @example picker.configure(gizmo, { onTop: true, priority: 1 })
   */
  configure(object: Object3D, settings: ObjectSettings): void {
    check(object?.isObject3D, 'what is to be configured', 'must be an Object3D');
    const { hiddenGroups } = record(settings, 'the settings');
    this.#mirror.configure(
      object,
      hiddenGroups ? { ...settings, hiddenGroups: [...hiddenGroups] } : settings,
    );
  }

  /** Updates world matrices as the renderer does, and follows the scene. Only what has changed reaches the index. */
  update(): void {
    this.scene.parent?.updateWorldMatrix(true, false);
    if (this.scene.matrixWorldAutoUpdate) this.scene.updateMatrixWorld();
    this.#updateCamera();
    this.#mirror.update(this.scene, this.camera);
  }

  /** Builds now the indexes and the tables of edges, in n log n. Circles and caps still wait for their first query. */
  prepare(): void {
    this.update();
    this.#mirror.scene.prepare();
  }

  /** Where a pointer is, in CSS pixels from the top left of the canvas. */
  cursor(pointer: Pointer): Vector2 {
    return new Vector2().fromArray(cursorOf(pointer, pictureOf(this.canvas)));
  }

  /** The surface under the pointer. For lines and points too, use `click`. */
  pick(pointer: Pointer, options: PickerOptions = {}): PickerHit | null {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, true);
    const hit = scene.pick(view, cursor, query);
    return hit && toHit(hit, camera, planes);
  }

  /** Every surface under the pointer, from near to far. */
  pickAll(pointer: Pointer, options: PickerOptions = {}): PickerHit[] {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, true);
    const hits = scene.pickAll(view, cursor, query).map((hit) => toHit(hit, camera, planes));
    // Two pieces of one object have caps where they meet.
    return hits.filter(({ face, section }) => face ?? section);
  }

  /** What is drawn under the pointer or, failing that, the nearest point or line within the radius. */
  click(pointer: Pointer, options: PickerClickOptions = {}): PickerSnap | null {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, true);
    const clicked = scene.click(view, cursor, query);
    return clicked && toSnap(clicked, camera, planes);
  }

  /** What a click could mean, best first. Step through them to reach what is behind. */
  clickAll(pointer: Pointer, options: PickerClickOptions = {}): PickerSnap[] {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, true);
    return scene.clickAll(view, cursor, query).map((clicked) => toSnap(clicked, camera, planes));
  }

  /**
   * The best visible feature within the radius. The first snap on a mesh builds its tables, in linear time.
   * @example picker.snap(event, { radius: 10, kinds: ['corner', 'center', 'edge'] })
   */
  snap(pointer: Pointer, options: PickerSnapOptions = {}): PickerSnap | null {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, !options?.xRay);
    const snapped = scene.snap(view, cursor, query);
    return snapped && toSnap(snapped, camera, planes);
  }

  /** The candidates of `snap`, best first. */
  snapAll(pointer: Pointer, options: PickerSnapOptions = {}): PickerSnap[] {
    const { scene, view, cursor, query, camera, planes } = this.#aim(pointer, options, !options?.xRay);
    return scene.snapAll(view, cursor, query).map((snapped) => toSnap(snapped, camera, planes));
  }

  /** The runs and circles that `snap` with the same arguments is on, to highlight or to measure. */
  curves(pointer: Pointer, options: PickerSnapOptions = {}): PickerCurve[] {
    const { scene, view, cursor, query } = this.#aim(pointer, options, !options?.xRay);
    return scene.curves(view, cursor, query).map(toCurve);
  }

  /**
   * What lies in a part of the screen, at a cost that follows the answer. Without `visibleOnly` it sees through
   * everything, and takes faces that are turned away too.
   * @example picker.select({ lasso: events, target: 'face', visibleOnly: true })
   */
  select(options: PickerSelectOptions): Selected[] {
    const { region, start } = regionOf(record(options, 'the options'), pictureOf(this.canvas));
    const { scene, view, query } = this.#aim(start, options, !!options.visibleOnly);
    return select(scene, view, region, query);
  }

  /**
   * The plane, cylinder, cone, sphere or torus that a hit or a snap is on, or null if that is no face or cap in the scene.
   * The first call on a part of a mesh fits it, and later ones look it up.
   */
  surface(on: PickedPoint): PickerSurface | null {
    const { faceIndex, section, point, worldNormal, group } = record(on, 'the hit');
    const { scene, planes } = this.#follow();
    for (const object of this.#mirror.placementOf(on)?.objects ?? []) {
      const { variant, materialIndices } = partOf(object);
      const { source, runs } = variant.recipe;
      let surface = null;
      if (faceIndex !== undefined) {
        const face = faceIndex - firstFaceOf(source);
        const run = runs.findIndex(({ first, end }) => first <= face && face < end);
        if (materialIndices[run] !== undefined) surface = scene.surface({ object, face });
      } else if (section && worldNormal && planesOf(object, planes).includes(section)) {
        const label = variant.labels.findIndex((it) => group !== undefined && it.group === group);
        const cap = { section: planesOf(object, planes).indexOf(section), group: label < 0 ? null : label };
        surface = scene.surface({
          object,
          face: null,
          point: point.toArray(),
          normal: worldNormal.toArray(),
          ...cap,
        });
      }
      if (surface) return toSurface(surface, object);
    }
    return null;
  }

  /** The caps and outlines where clipping planes cut, to draw. Each call costs as much as the triangles that are cut. */
  crossSections(options: PickerFilter = {}): PickerCrossSection[] {
    const { scene, planes } = this.#follow();
    return scene.crossSections(filterOf(options)).flatMap((cut) => toCrossSections(cut, planes));
  }

  /** Frees its memory without waiting for the garbage collector. To use it after that is an error. */
  dispose(): void {
    this.#mirror.dispose();
  }

  #updateCamera(): void {
    for (const camera of [this.camera, ...((this.camera as ArrayCamera).cameras ?? [])]) {
      if (camera.matrixWorldAutoUpdate) camera.updateWorldMatrix(true, false);
    }
  }

  #follow(): Mirror {
    if (this.autoUpdate) this.update();
    else this.#updateCamera();
    this.#mirror.setSections(this.clippingPlanes, this.caps);
    return this.#mirror;
  }

  /** All that a query through the camera needs. */
  #aim<T extends PickerSnapOptions>(pointer: Pointer, options: T, culls: boolean) {
    const picture = pictureOf(this.canvas);
    const cursor = cursorOf(pointer, picture);
    const { scene, planes } = this.#follow();
    const { camera, view } = sightOf(this.camera, this.canvas, picture, cursor);
    const {
      within,
      filter,
      perpendicularFrom,
      cull = culls ? 'back' : 'none',
      ...rest
    } = record(options, 'the options');
    const query = {
      ...rest,
      ...filterOf({ within, filter }),
      cull,
      layers: camera.layers.mask,
      perpendicularFrom: perpendicularFrom?.toArray(),
    };
    return { scene, view, cursor, query, camera, planes };
  }
}

function filterOf({ within, filter }: PickerFilter): Pick<ViewQueryOptions, 'filter'> {
  if (!within && !filter) return {};
  return {
    filter(part) {
      // The parent of some instances.
      if (!part.geometry) return true;
      const { object } = placementOf(part).picked;
      return (!within || isWithin(object, within)) && (!filter || filter(object));
    },
  };
}
