import { bitMask, check, choice, floats, list, number, record, vector } from './arguments.ts';
import type { Argument } from './module.ts';
import type { SceneObject } from './object.ts';
import { SNAP_KINDS, type Hit, type SnapKind } from './results.ts';
import { MODES, type Mode, type Target } from './selection.ts';
import type { Store } from './store.ts';
import type { Numbers } from './types.ts';

/** What a query sees. These apply during the search, so what is left out never hides the next hit. */
export interface QueryOptions {
  /** Objects in one of these 32 layers. */
  layers?: number;
  /** This object and its descendants. */
  within?: SceneObject;
  only?: Iterable<SceneObject>;
  except?: Iterable<SceneObject>;
  /** With `back`, only front faces, and both sides of double-sided objects. */
  cull?: 'none' | 'back';
  /** Rays may meet each object's bounds in place of its surface. */
  accuracy?: 'exact' | 'boundingBox' | 'boundingSphere';
  /** Objects that it accepts. It may read a scene, and not change one. */
  filter?: (object: SceneObject) => boolean;
  /** Spots of a surface that it accepts, for holes that a shader makes. Visibility asks it for each pixel. */
  accept?: (hit: Hit) => boolean;
}

/** The same, through a camera. */
export interface ViewQueryOptions extends QueryOptions {
  /** Snaps to hidden things too, and picks through locked walls. */
  xRay?: boolean;
  /** Makes each point a disc of this many pixels, which hides what is behind it. */
  pointSize?: number;
  /** Only boundaries and creases above this angle in radians are edges, and each straight run of them is one. */
  featureEdges?: number;
}

export interface ClickOptions extends ViewQueryOptions {
  /** In pixels. 8 by default. */
  radius?: number;
  /** With nothing else there, takes a surface that is missed by no more than the radius. */
  nearMisses?: boolean;
  /** For a finger: a thing of at most this many pixels within the radius wins over a large one under the cursor. */
  preferSmall?: number;
}

export interface SnapOptions extends ViewQueryOptions {
  /** In pixels. 8 by default. */
  radius?: number;
  /** By default `vertex`, `edge` and `face`. Any but those and `midpoint` turns `featureEdges` on, at 30 degrees. */
  kinds?: Iterable<SnapKind>;
  /** The point in the world that the kind `perpendicular` starts from. */
  perpendicularFrom?: Numbers;
}

export interface VolumeOptions extends QueryOptions {
  /** `object` by default. */
  target?: Target;
  /** `touch` by default. */
  mode?: Mode;
}

export interface SelectOptions extends VolumeOptions, ViewQueryOptions {
  /** Only what has a visible part in the region, however small. */
  visibleOnly?: boolean;
}

export interface NearnessOptions extends QueryOptions {
  /** The greatest distance that counts. A small one is quicker. */
  maxDistance?: number;
}

/** Positions on the screen: pairs, or x and y in turn. */
export type Path = Numbers | readonly Numbers[];

/** A part of the screen, in pixels. A lasso may cross itself. */
export type Region =
  | { lasso: Path }
  | { rectangle: readonly [Numbers, Numbers] }
  | { circle: Numbers; radius: number }
  | { brush: Path; radius: number };

export function settings(options: ClickOptions & SnapOptions & SelectOptions, store: Store): Argument {
  const given: Argument[] = [];
  const add = <T>(key: number, value: T | undefined, encode: (value: T) => Argument) => {
    if (value !== undefined) given.push([key, encode(value)]);
  };
  const objects = (what: string) => (all: Iterable<SceneObject>) =>
    list(all, what, (object) => store.handle(object, `an item of ${what}`));
  // An array has a `filter` too.
  check(!('length' in record(options, 'the options')), 'the options', 'must not be an array');
  add(0, options.layers, (layers) => bitMask(layers, '`layers`'));
  add(1, options.within, (root) => store.handle(root, '`within`'));
  add(2, options.only, objects('`only`'));
  add(3, options.except, objects('`except`'));
  add(4, options.cull, (cull) => choice(cull, ['none', 'back'], '`cull`'));
  add(5, options.accuracy, (it) => choice(it, ['exact', 'boundingBox', 'boundingSphere'], '`accuracy`'));
  add(6, options.mode, (mode) => choice(mode, MODES, '`mode`'));
  add(7, options.visibleOnly, Boolean);
  add(8, options.xRay, Boolean);
  add(9, options.nearMisses, Boolean);
  add(10, options.preferSmall, (pixels) => number(pixels, '`preferSmall`'));
  add(11, options.pointSize, (pixels) => number(pixels, '`pointSize`'));
  add(12, options.featureEdges, (angle) => number(angle, '`featureEdges`'));
  add(13, options.perpendicularFrom, (point) => vector(point, 3, '`perpendicularFrom`'));
  return [given.length, given, isGiven(options.filter, '`filter`'), isGiven(options.accept, '`accept`')];
}

function isGiven(callback: unknown, what: string): boolean {
  check(callback === undefined || typeof callback === 'function', what, 'must be a function');
  return callback !== undefined;
}

export function cursorAndRadius(cursor: Numbers, options: ClickOptions): Argument {
  return [vector(cursor, 2, 'the cursor'), number(options?.radius ?? 8, 'the radius')];
}

export function snapKinds(options: SnapOptions): Argument {
  let count = 0;
  const kinds = list<SnapKind>(options?.kinds ?? ['vertex', 'edge', 'face'], '`kinds`', (kind) => {
    count++;
    return choice(kind, SNAP_KINDS, 'a kind of snap');
  });
  check(count > 0, '`kinds`', 'must not be empty');
  return kinds;
}

export function maxDistance(options: NearnessOptions): number {
  return number(options?.maxDistance ?? Infinity, '`maxDistance`');
}

export function region(given: Region): Argument {
  record(given, 'the region');
  if ('lasso' in given) return [0, path(given.lasso, 'the lasso')];
  if ('rectangle' in given)
    return [1, [0, 1].map((at) => vector(given.rectangle?.[at] ?? [], 2, 'a corner'))];
  if ('circle' in given)
    return [2, vector(given.circle, 2, 'the circle'), number(given.radius, 'the radius')];
  check('brush' in given, 'the region', 'must have a `lasso`, a `rectangle`, a `circle` or a `brush`');
  return [3, path(given.brush, 'the brush'), number(given.radius, 'the radius')];
}

function path(points: Path, what: string): Float64Array {
  const isPairs = Array.isArray(points) && typeof points[0] === 'object';
  const flat = isPairs ? points.flatMap((point: Numbers) => vector(point, 2, `a point of ${what}`)) : points;
  return floats(flat as Numbers, 2, what);
}
