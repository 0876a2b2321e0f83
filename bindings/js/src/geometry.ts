import { check, integer, integers, optional, positions, record } from './arguments.ts';
import { Pick3dError } from './error.ts';
import { cutout, geometryData, rig, type Cutout, type GeometryData, type Rig } from './geometry-data.ts';
import { call, edit, refuseInCallback, type Argument } from './module.ts';
import type { Pointer, Store } from './store.ts';
import type { Numbers, Vec2, Vec3 } from './types.ts';

// An object keeps its geometry alive, so what is finalized has no users.
const finalizers = new FinalizationRegistry<[Pointer, Vec2]>(([pointer, handle]) => remove(pointer, handle));

function remove({ address }: Pointer, handle: Vec2): void {
  if (address !== 0) edit('remove_geometry', [address, handle]);
}

/** A mesh, lines, points, a marker or a shape in a scene, with its index. Any number of objects may use it. */
export class Geometry {
  readonly #store: Store;
  readonly #handle: Vec2;
  #isKept: boolean;

  /**
   * Geometry that is not kept goes with the last object that uses it.
   * @internal
   */
  constructor(store: Store, handle: Vec2, isKept: boolean) {
    this.#store = store;
    this.#handle = handle;
    this.#isKept = isKept;
    if (isKept) finalizers.register(this, [store.pointer, handle], this);
  }

  /** @internal */
  static add(store: Store, source: GeometryData | Geometry, isKept: boolean): Geometry {
    const args = [source instanceof Geometry ? [6, source.#args] : geometryData(source), store.address];
    return edit('add_geometry', args, (reply) => new Geometry(store, reply.vec2(), isKept));
  }

  get #args(): Argument {
    return [this.#store.address, this.#handle];
  }

  get vertexCount(): number {
    return this.#count(0);
  }

  /** The first use of edges builds their table, in linear time. */
  get edgeCount(): number {
    return this.#count(1);
  }

  get faceCount(): number {
    return this.#count(2);
  }

  #count(kind: number): number {
    return call('count_elements', [this.#args, kind], (reply) => reply.number());
  }

  /** The two vertices of an edge that a selection names, or null if there is no such edge. */
  edge(edge: number): Vec2 | null {
    const [from, to] = this.#edges([integer(edge, 'the edge')]);
    return from === undefined || to === undefined ? null : [from, to];
  }

  /** The two vertices of each of these edges, in one array. */
  edges(edges: Numbers): Uint32Array {
    const vertices = this.#edges(edges);
    check(vertices.length === 2 * edges.length, 'the edges', "must all be the geometry's");
    return vertices;
  }

  #edges(edges: Numbers): Uint32Array {
    return call('edges', [this.#args, integers(edges, 'the edges')], (reply) => reply.integers());
  }

  /** Where a vertex is at rest, in the geometry's own space, or null if there is no such vertex. */
  position(vertex: number): Vec3 | null {
    return call('position', [this.#args, integer(vertex, 'the vertex')], (reply) => reply.vec3OrNull());
  }

  /**
   * Replaces vertices from `first` on, for every object that uses them. A few cost as much as the faces that use them,
   * and many a linear refit.
   */
  setVertices(vertices: Numbers, options: { first?: number; stride?: number } = {}): void {
    const { first = 0, stride } = record(options, 'the options');
    edit('set_vertices', [this.#args, integer(first, '`first`'), positions(vertices, stride)]);
  }

  /** Lets objects have a `pose`. It takes linear time. `{}` takes the rig away. */
  setRig(given: Rig): void {
    edit('set_rig', [this.#args, rig(given)]);
  }

  /** Makes parts of a mesh transparent to every query, or with null whole again. It takes linear time. */
  setCutout(given: Cutout | null): void {
    edit('set_cutout', [this.#args, optional(given ?? undefined, (holes) => cutout(holes, this.faceCount))]);
  }

  /** Frees it as soon as no object uses it, without waiting for the garbage collector. */
  dispose(): void {
    refuseInCallback(this.#store.pointer.address);
    finalizers.unregister(this);
    this.#isKept = false;
    this.freeIfUnused();
  }

  /** @internal */
  freeIfUnused(): void {
    if (!this.#isKept) remove(this.#store.pointer, this.#handle);
  }

  /** @internal */
  handleIn(store: Store): Vec2 {
    if (store === this.#store) return this.#handle;
    throw new Pick3dError('unknown_geometry', "the geometry is another scene's: share it with `addGeometry`");
  }
}
