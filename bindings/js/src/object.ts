import {
  bitMask,
  check,
  floats,
  integer,
  integers,
  number,
  optional,
  planes,
  record,
  vector,
} from './arguments.ts';
import type { GeometryData } from './geometry-data.ts';
import { Geometry } from './geometry.ts';
import { call, edit, type Argument } from './module.ts';
import { readBounds } from './results.ts';
import type { Store } from './store.ts';
import type { Bounds, Numbers, Plane, Vec2 } from './types.ts';

/** The state of a rig. Setting it reads no vertex: the first query to reach the object deforms it. */
export interface Pose {
  /** A matrix for each joint, from the resting vertices to the object's space. */
  joints?: Numbers;
  /** One for each morph target. */
  morphWeights?: Numbers;
}

export interface ObjectOptions {
  /** An object with none only holds children. Data that is given here is freed with the last object that uses it. */
  geometry?: Geometry | GeometryData | null;
  /** Simpler geometry, which queries meet in its place. */
  proxy?: Geometry | GeometryData | null;
  parent?: SceneObject | null;
  /** An affine matrix, to the parent's space. */
  transform?: Numbers;
  pose?: Pose | null;
  /** Its descendants are hidden with it. */
  hidden?: boolean;
  /** If not, it is a locked wall: a pick ends there with nothing. */
  selectable?: boolean;
  /** If not, it is glass: it hides nothing. */
  occluding?: boolean;
  /** Its back faces count even when a query culls them. */
  doubleSided?: boolean;
  /** It is drawn over all others, as a gizmo is. */
  onTop?: boolean;
  /** A bit for each of 32 layers. */
  layers?: number;
  /** Among all that a click or a snap can see, the highest wins. 0 by default. */
  priority?: number;
  /** How wide its lines are for a click, in pixels. */
  lineWidth?: number;
  /** How wide its points are for a click, in pixels. */
  clickSize?: number;
  /** Planes in world space that cut this object alone. */
  sections?: Iterable<Plane>;
  /** Hides these groups of its mesh, and shows the rest. */
  hiddenGroups?: Numbers;
  /** Shows these groups of its mesh, and hides the rest. */
  isolatedGroups?: Numbers;
  name?: string;
  /** Your own integer for it. Like the name, it is kept in a baked scene. */
  tag?: number;
  /** Anything of yours. It is not baked. */
  userData?: unknown;
}

/** Geometry at a place in a scene. `Scene.add` makes one. */
export class SceneObject {
  /** Small, and unique among the objects that are in the scene. It is used again after a removal. */
  readonly id: number;
  userData: unknown;
  /** @internal */
  readonly generation: number;
  /** @internal */
  readonly store: Store;
  #geometry: Geometry | null;
  #proxy: Geometry | null;

  /** @internal */
  constructor(store: Store, [id, generation]: Vec2, geometry: Geometry | null, proxy: Geometry | null) {
    this.id = id;
    this.generation = generation;
    this.store = store;
    this.#geometry = geometry;
    this.#proxy = proxy;
  }

  /** @internal */
  static add(store: Store, options: ObjectOptions): SceneObject {
    return withGeometries(store, options, (geometry, proxy) => {
      const args = [store.address, changes(store, options, geometry, proxy)];
      const handle = edit('add_object', args, (reply) => reply.vec2());
      const object = new SceneObject(store, handle, geometry ?? null, proxy ?? null);
      object.userData = options.userData;
      store.objects[object.id] = object;
      return object;
    });
  }

  /**
   * Changes what is given, or on an error nothing. It costs about log n, for the object and for each descendant.
   * @example chair.set({ transform: matrix, hidden: false })
   */
  set(options: ObjectOptions): void {
    withGeometries(this.store, options, (geometry, proxy) => {
      edit('set_object', [this.#args, changes(this.store, options, geometry, proxy)]);
      if ('userData' in options) this.userData = options.userData;
      if (geometry === undefined && proxy === undefined) return;
      const before = [this.#geometry, this.#proxy];
      if (geometry !== undefined) this.#geometry = geometry;
      if (proxy !== undefined) this.#proxy = proxy;
      for (const old of before) old?.freeIfUnused();
    });
  }

  get #args(): Argument {
    return [this.store.address, this.id, this.generation];
  }

  get geometry(): Geometry | null {
    return this.#geometry;
  }

  get proxy(): Geometry | null {
    return this.#proxy;
  }

  get name(): string {
    return this.#describe().name;
  }

  get tag(): number {
    return this.#describe().tag;
  }

  get parent(): SceneObject | null {
    return this.#describe().parent;
  }

  get children(): SceneObject[] {
    return call('children', this.#args, (reply) => reply.list(() => this.store.object(reply.number())));
  }

  /** Its own setting, whatever its ancestors have. */
  get hidden(): boolean {
    return this.#describe().hidden;
  }

  /** A copy of its matrix to the parent's space. */
  transform(): Float64Array {
    return this.#describe().transform;
  }

  /** Its matrix to the world. */
  worldTransform(): Float64Array {
    return this.#describe().worldTransform;
  }

  /** In the world, or null if it has no extent. */
  bounds(): Bounds | null {
    return call('object_bounds', this.#args, readBounds);
  }

  #describe() {
    return call('describe_object', this.#args, (reply) => ({
      name: reply.text(),
      tag: reply.number(),
      parent: reply.flag() ? this.store.object(reply.number()) : null,
      hidden: reply.flag(),
      transform: reply.floats(),
      worldTransform: reply.floats(),
    }));
  }
}

/** Undefined leaves it as it is. */
type Change = Geometry | null | undefined;

/** Makes the geometry that is given as data, and frees it again if `use` fails. */
function withGeometries<T>(
  store: Store,
  options: ObjectOptions,
  use: (geometry: Change, proxy: Change) => T,
): T {
  const made: Change[] = [];
  try {
    for (const source of [record(options, "the object's options").geometry, options.proxy]) {
      const isData = source !== undefined && source !== null && !(source instanceof Geometry);
      made.push(isData ? Geometry.add(store, source, false) : source);
    }
    return use(made[0], made[1]);
  } catch (error) {
    for (const geometry of made) geometry?.freeIfUnused();
    throw error;
  }
}

function nullable<T>(value: T | null | undefined, encode: (value: T) => Argument): Argument {
  return optional(value, (given) => optional(given ?? undefined, encode));
}

function changes(store: Store, options: ObjectOptions, geometry: Change, proxy: Change): Argument {
  const { hidden, selectable, occluding, doubleSided, onTop, hiddenGroups, isolatedGroups } = options;
  check(!hiddenGroups || !isolatedGroups, '`hiddenGroups` and `isolatedGroups`', 'cannot both be given');
  return [
    nullable(geometry, (given) => given.handleIn(store)),
    nullable(proxy, (given) => given.handleIn(store)),
    nullable(options.parent, (parent) => store.handle(parent, 'the parent')),
    optional(options.transform, (matrix) => vector(matrix, 16, 'the transform')),
    optional(options.lineWidth, (pixels) => number(pixels, '`lineWidth`')),
    optional(options.clickSize, (pixels) => number(pixels, '`clickSize`')),
    nullable(options.pose, pose),
    optional(options.sections, planes),
    [hidden, selectable, occluding, doubleSided, onTop].map((flag) => optional(flag, Boolean)),
    optional(options.layers, (layers) => bitMask(layers, '`layers`')),
    optional(options.priority, (priority) => integer(priority, '`priority`', -(2 ** 31), 2 ** 31 - 1)),
    optional(options.tag, (tag) => integer(tag, '`tag`', 0, Number.MAX_SAFE_INTEGER)),
    optional(options.name, (name) => new TextEncoder().encode(name)),
    optional(hiddenGroups, (groups) => integers(groups, '`hiddenGroups`')),
    optional(isolatedGroups, (groups) => integers(groups, '`isolatedGroups`')),
  ];
}

function pose(given: Pose): Argument {
  const { joints = [], morphWeights = [] } = record(given, 'the pose');
  return [floats(joints, 16, "the pose's joints"), floats(morphWeights, 1, 'the morph weights')];
}
