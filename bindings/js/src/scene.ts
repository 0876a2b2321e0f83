import { check, floats, list, optional, planes, record } from './arguments.ts';
import type { GeometryData } from './geometry-data.ts';
import { Geometry } from './geometry.ts';
import { addSceneFunctions, call, edit } from './module.ts';
import { SceneObject, type ObjectOptions } from './object.ts';
import { Queries } from './queries.ts';
import type { Reply } from './reply.ts';
import { Store } from './store.ts';
import type { Bounds, Numbers, Plane } from './types.ts';
import { scenePieces } from './wasm/scene.js';

/**
 * Objects, and the queries about them. There is nothing to commit: after any change, the next query is right.
 * @example
 * const scene = new Scene();
 * scene.add({ geometry: { positions, indices } });
 * const hit = scene.cast({ origin: [0, 0, 5], direction: [0, 0, -1] });
 */
export class Scene extends Queries {
  /** @internal */
  store = newStore();

  /**
   * Opens what `bake` or the `pick3d bake` command wrote. It copies and checks the bytes, and builds no index.
   * @example worker.onmessage = ({ data }) => (scene = Scene.fromBaked(data))
   */
  static fromBaked(bytes: ArrayBuffer | ArrayBufferView): Scene {
    const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
    check(ArrayBuffer.isView(view), 'a baked scene', 'must be an ArrayBuffer or a Uint8Array');
    const scene = new Scene();
    scene.dispose();
    scene.store = call('open_baked', view, readStore);
    return scene;
  }

  /** All that is in the scene but `userData`, with its indexes, to store or to transfer from a worker. */
  bake(): Uint8Array<ArrayBuffer> {
    return call('bake', this.store.address, (reply) => new Uint8Array(reply.bytes()));
  }

  /**
   * Builds an index, in n log n, for any number of objects to use. Geometry of any scene is shared at no cost, without
   * its rig and its cut-out.
   */
  addGeometry(source: GeometryData | Geometry): Geometry {
    return Geometry.add(this.store, source, true);
  }

  /** Adds an object, in about log n. */
  add(options: ObjectOptions = {}): SceneObject {
    return SceneObject.add(this.store, options);
  }

  /** Removes an object and its descendants, in about log n for each. To use them after that is an error. */
  remove(object: SceneObject): void {
    const { store } = this;
    const args = [store.address, store.handle(object, 'what is to be removed')];
    const geometries = new Set<Geometry | null>();
    for (const index of edit('remove_object', args, (reply) => reply.list(() => reply.number()))) {
      geometries.add(store.object(index).geometry).add(store.object(index).proxy);
      store.objects[index] = undefined;
    }
    for (const geometry of geometries) geometry?.freeIfUnused();
  }

  /** A new list of all the objects, by `id`. */
  get objects(): SceneObject[] {
    return this.store.objects.filter((object) => object !== undefined);
  }

  /** Moves many objects, with 16 numbers for each. That is quicker than one by one. */
  setTransforms(objects: readonly SceneObject[], matrices: Numbers): void {
    const handles = list(objects, 'the objects', (object) =>
      this.store.handle(object, 'what is to be moved'),
    );
    const numbers = floats(matrices, 16, 'the matrices');
    check(numbers.length === 16 * objects.length, 'the matrices', 'must be as many as the objects');
    edit('set_transforms', [this.store.address, handles, numbers]);
  }

  /**
   * Cuts every object with these planes, in world space. `caps` closes solids where they are cut, by these planes or by
   * their own, and stays as it is if not given. It costs nothing until a query reaches an object.
   */
  setSections(sections: Iterable<Plane>, options: { caps?: boolean } = {}): void {
    const caps = optional(record(options, 'the options').caps, Boolean);
    edit('set_sections', [this.store.address, planes(sections), caps]);
  }

  /** Of all that is shown, or null if there is nothing. */
  bounds(): Bounds | null {
    return this.store.bounds();
  }

  /** Builds now the tables of edges and neighbours that the first snap or selection would. */
  prepare(): void {
    call('prepare', this.store.address);
  }

  /** Frees the scene and all its geometry, without waiting for the garbage collector. */
  dispose(): void {
    this.store.dispose();
  }
}

function newStore(): Store {
  addSceneFunctions(scenePieces);
  return new Store();
}

function readStore(reply: Reply): Store {
  const rows = reply.list(() => [reply.vec2(), reply.vec2OrNull(), reply.vec2OrNull()] as const);
  const store = new Store(reply.number());
  const geometries: Geometry[] = [];
  for (const [handle, ...used] of rows) {
    const [geometry = null, proxy = null] = used.map(
      (it) => it && (geometries[it[0]] ??= new Geometry(store, it, true)),
    );
    store.objects[handle[0]] = new SceneObject(store, handle, geometry, proxy);
  }
  return store;
}
