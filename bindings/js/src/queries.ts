import * as encode from './arguments.ts';
import { check, choice, floats, integer, number, optional, record, vector } from './arguments.ts';
import { call, withCallbacks, type Argument } from './module.ts';
import type { SceneObject } from './object.ts';
import { cursorAndRadius, maxDistance, region, settings, snapKinds } from './query-options.ts';
import type {
  ClickOptions,
  NearnessOptions,
  QueryOptions,
  Region,
  SelectOptions,
  SnapOptions,
  ViewQueryOptions,
  VolumeOptions,
} from './query-options.ts';
import type { Reply } from './reply.ts';
import * as read from './results.ts';
import type {
  CrossSection,
  Curve,
  Hit,
  HitColumns,
  ProximityHit,
  Separation,
  Snapped,
  Surface,
} from './results.ts';
import { Selection, TARGETS } from './selection.ts';
import type { Store } from './store.ts';
import type { Numbers, Ray, Shape } from './types.ts';
import { View } from './view.ts';

type Read<T> = (reply: Reply, store: Store) => T;

const orNull =
  <T>(item: Read<T>): Read<T | null> =>
  (reply, store) =>
    reply.flag() ? item(reply, store) : null;

const all =
  <T>(item: Read<T>): Read<T[]> =>
  (reply, store) =>
    reply.list(() => item(reply, store));

const flag: Read<boolean> = (reply) => reply.flag();

/** A hit, a snap, or just an object and a face. */
export interface SurfacePoint {
  object: SceneObject;
  face: number | null;
  /** These find the surface on a shape or a cap, which has no faces. */
  point?: Numbers;
  normal?: Numbers | null;
  group?: number | null;
  section?: number | null;
}

/** The questions that a `Scene` answers. Each takes about log n, and then as long as its answer is large. */
export abstract class Queries {
  /** @internal */
  abstract readonly store: Store;

  /**
   * The first surface under the cursor.
   * @example const hit = scene.pick(view, [event.offsetX, event.offsetY], { cull: 'back' })
   */
  pick(view: View, cursor: Numbers, options?: ViewQueryOptions): Hit | null {
    return this.#through(view, options, [0, vector(cursor, 2, 'the cursor')], orNull(read.readHit));
  }

  /** Every surface under the cursor, from near to far. */
  pickAll(view: View, cursor: Numbers, options?: ViewQueryOptions): Hit[] {
    return this.#through(view, options, [1, vector(cursor, 2, 'the cursor')], all(read.readHit));
  }

  /** What is drawn under the cursor or, failing that, the nearest point, marker or line within the radius. */
  click(view: View, cursor: Numbers, options: ClickOptions = {}): Snapped | null {
    return this.#through(view, options, [2, cursorAndRadius(cursor, options)], orNull(read.readSnapped));
  }

  /** What a click could mean, best first, with one for each object. Step through them to reach what is behind. */
  clickAll(view: View, cursor: Numbers, options: ClickOptions = {}): Snapped[] {
    return this.#through(view, options, [3, cursorAndRadius(cursor, options)], all(read.readSnapped));
  }

  /**
   * The best visible feature within the radius. The first snap on a mesh builds its tables, in linear time.
   * @example scene.snap(view, cursor, { radius: 10, kinds: ['corner', 'center', 'edge'] })
   */
  snap(view: View, cursor: Numbers, options: SnapOptions = {}): Snapped | null {
    const question = [4, cursorAndRadius(cursor, options), snapKinds(options)];
    return this.#through(view, options, question, orNull(read.readSnapped));
  }

  /** The candidates of `snap`, best first. */
  snapAll(view: View, cursor: Numbers, options: SnapOptions = {}): Snapped[] {
    const question = [5, cursorAndRadius(cursor, options), snapKinds(options)];
    return this.#through(view, options, question, all(read.readSnapped));
  }

  /** The runs and arcs that `snap` with the same arguments is on, to highlight or to measure. */
  curves(view: View, cursor: Numbers, options: SnapOptions = {}): Curve[] {
    const question = [6, cursorAndRadius(cursor, options), snapKinds(options)];
    return this.#through(view, options, question, all(read.readCurve));
  }

  /**
   * What lies in a part of the screen.
   * @example scene.select(view, { lasso: points }, { target: 'face', visibleOnly: true })
   */
  select(view: View, where: Region, options: SelectOptions = {}): Selection {
    const target = options?.target ?? 'object';
    const question = [7, region(where), choice(target, TARGETS, '`target`')];
    return this.#through(view, options, question, (reply) => Selection.read(reply, this, target));
  }

  /**
   * The first surface along a ray in the world.
   * @example scene.cast({ origin: [0, 10, 0], direction: [0, -1, 0] })
   */
  cast(ray: Ray, options?: QueryOptions): Hit | null {
    return this.#inWorld(options, [0, encode.ray(ray)], orNull(read.readHit));
  }

  /** One hit for each crossing of a surface, from near to far. */
  castAll(ray: Ray, options?: QueryOptions): Hit[] {
    return this.#inWorld(options, [1, encode.ray(ray)], all(read.readHit));
  }

  /** Whether the ray hits anything: the quickest test of a line of sight. */
  castAny(ray: Ray, options?: QueryOptions): boolean {
    return this.#inWorld(options, [2, encode.ray(ray)], flag);
  }

  /** The first hit of each ray, with three numbers for each origin and direction. It is far quicker than a loop. */
  castMany(origins: Numbers, directions: Numbers, options: NearnessOptions = {}): HitColumns {
    const rays = [floats(origins, 3, 'the origins'), floats(directions, 3, 'the directions')];
    check(origins.length === directions.length, 'the directions', 'must be as many as the origins');
    return this.#inWorld(options, [3, rays, maxDistance(options)], read.readHitColumns);
  }

  /** What lies in a part of the world. */
  selectVolume(volume: Shape, options: VolumeOptions = {}): Selection {
    const target = options?.target ?? 'object';
    const question = [4, encode.shape(volume), choice(target, TARGETS, '`target`')];
    return this.#inWorld(options, question, (reply) => Selection.read(reply, this, target));
  }

  /** The caps and outlines of the sections, to draw. Each call cuts anew, at a cost that follows the triangles cut. */
  crossSections(options?: QueryOptions): CrossSection[] {
    return this.#inWorld(options, 5, all(read.readCrossSection));
  }

  /**
   * The plane, cylinder, cone, sphere or torus that a hit is on, recovered from bare triangles. The first call on a
   * part of a mesh fits it, and later ones look it up.
   */
  surface(on: SurfacePoint, options?: QueryOptions): Surface | null {
    const { object, face, group, section, point, normal } = record(on, 'the hit');
    check(
      typeof face === 'number' || (point && normal),
      'the hit',
      'must have a face, or a point and a normal',
    );
    const question = [
      [6, this.store.handle(object, "the hit's object")],
      [point, normal].map((given) => vector(given ?? [0, 0, 0], 3, "the hit's point or normal")),
      [face, group, section].map((given) =>
        optional(given ?? undefined, (it) => integer(it, 'a number of the hit')),
      ),
    ];
    return this.#inWorld(options, question, orNull(read.readSurface));
  }

  /** The nearest point of anything. A solid counts as its surface. */
  nearest(point: Numbers, options: NearnessOptions = {}): ProximityHit | null {
    const question = [7, vector(point, 3, 'the point'), maxDistance(options)];
    return this.#inWorld(options, question, orNull(read.readProximityHit));
  }

  /** The nearest points of clouds and markers. A count of `Infinity` gives all within `maxDistance`. */
  nearestPoints(point: Numbers, count: number, options: NearnessOptions = {}): ProximityHit[] {
    const most = count === Infinity ? count : integer(count, 'the count');
    const question = [8, vector(point, 3, 'the point'), most, maxDistance(options)];
    return this.#inWorld(options, question, all(read.readProximityHit));
  }

  /** As `nearest`, with a distance that is negative inside a solid. */
  signedDistance(point: Numbers, options: NearnessOptions = {}): ProximityHit | null {
    const question = [9, vector(point, 3, 'the point'), maxDistance(options)];
    return this.#inWorld(options, question, orNull(read.readProximityHit));
  }

  /** Whether the point is in a shape or a closed mesh. */
  contains(point: Numbers, options?: QueryOptions): boolean {
    return this.#inWorld(options, [10, vector(point, 3, 'the point')], flag);
  }

  /** The gap between two objects, each with its descendants. At worst it takes linear time, as for concentric shells. */
  distance(from: SceneObject, to: SceneObject, options: NearnessOptions = {}): Separation | null {
    const question = [
      11,
      this.store.handle(from, '`from`'),
      this.store.handle(to, '`to`'),
      maxDistance(options),
    ];
    return this.#inWorld(options, question, orNull(read.readSeparation));
  }

  /** What a moving ball touches first. With a `halfAngle` in radians, it grows as it goes. */
  sweep(ray: Ray, radius: number, options: QueryOptions & { halfAngle?: number } = {}): ProximityHit | null {
    const ball = [number(radius, 'the radius'), number(options?.halfAngle ?? 0, '`halfAngle`')];
    return this.#inWorld(options, [12, encode.ray(ray), ball], orNull(read.readProximityHit));
  }

  #inWorld<T>(options: QueryOptions | undefined, question: Argument, answer: Read<T>): T {
    return this.#ask('query_world', [], options, question, answer);
  }

  #through<T>(view: View, options: ViewQueryOptions | undefined, question: Argument, answer: Read<T>): T {
    check(view instanceof View, 'the view', 'must be a `View`');
    return this.#ask('query_view', view.words, options, question, answer);
  }

  #ask<T>(
    name: 'query_world' | 'query_view',
    view: Argument,
    options: QueryOptions | undefined,
    question: Argument,
    answer: Read<T>,
  ): T {
    const { store } = this;
    const given = options === undefined ? [0, false, false] : settings(options, store);
    const ask = () => call(name, [view, store.address, given, question], (reply) => answer(reply, store));
    const { filter, accept } = options ?? {};
    if (!filter && !accept) return ask();

    // An exception must not pass through the module's frames, so it waits until the query is over.
    const thrown: unknown[] = [];
    const guarded = (callback: () => unknown) => {
      try {
        return thrown.length === 0 && Boolean(callback());
      } catch (error) {
        thrown.push(error);
        return false;
      }
    };
    const callbacks = {
      filter: (index: number) => guarded(() => filter?.(store.object(index))),
      accept: (hit: Reply) => guarded(() => accept?.(read.readHit(hit, store))),
    };
    const result = withCallbacks(store.address, callbacks, ask);
    if (thrown.length > 0) throw thrown[0];
    return result;
  }
}
