import { check, choice, integer, integers, list, number, record, vector } from './arguments.ts';
import { call, type Argument } from './module.ts';
import type { SceneObject } from './object.ts';
import type { Queries } from './queries.ts';
import type { Reply } from './reply.ts';
import type { Scene } from './scene.ts';
import { fromStored, toStored, type StoredSelection } from './stored-selection.ts';
import type { Numbers } from './types.ts';

export type Target = 'object' | 'face' | 'edge' | 'vertex' | 'group';
export type Mode = 'touch' | 'enclose';
export type Operation = 'replace' | 'add' | 'subtract' | 'intersect' | 'toggle';

/** The angle between normals is in radians, and the difference in area is a fraction. */
export type Similarity = { normal: number } | { area: number } | 'group';

export const TARGETS: readonly Target[] = ['object', 'face', 'edge', 'vertex', 'group'];
export const MODES: readonly Mode[] = ['touch', 'enclose'];
const OPERATIONS: readonly Operation[] = ['replace', 'add', 'subtract', 'intersect', 'toggle'];
const NONE = new Uint32Array();

/**
 * A set of objects, or of their faces, edges, vertices or groups. It never changes, so undo is a list of earlier ones.
 * Each method returns a new one, without any objects that have been removed, at a cost that follows the two sizes.
 */
export class Selection {
  readonly target: Target;
  readonly #scene: Scene;
  readonly #elements = new Map<SceneObject, Uint32Array>();

  /**
   * From objects or, for any other target, from objects with their elements in any order.
   * @example new Selection(scene, 'face', [[hit.object, [hit.face]]])
   */
  constructor(
    scene: Scene,
    target: Target,
    entries: Iterable<SceneObject | readonly [SceneObject, Numbers]> = [],
  ) {
    this.#scene = checked(scene);
    this.target = target;
    choice(target, TARGETS, 'the target');
    let count = 0;
    const sets = list(entries, 'the entries', (entry) => {
      const isPair = Array.isArray(entry);
      check(isPair || target === 'object', 'an entry', 'must be an object and its elements');
      const [object, elements] = (isPair ? entry : [entry, NONE]) as [SceneObject, Numbers];
      const [handle, numbers] = [scene.store.handle(object, 'an entry'), integers(elements, 'the elements')];
      count++;
      return [handle, numbers];
    });
    // Pruning sorts the elements, and drops what the scene does not have.
    const args = [scene.store.address, TARGETS.indexOf(target), sets, 7];
    if (count > 0) call('derive_selection', args, (reply) => this.#fill(reply));
  }

  /** @internal */
  static read(reply: Reply, scene: Queries, target: Target): Selection {
    return new Selection(scene as Scene, target).#fill(reply);
  }

  #fill(reply: Reply): this {
    reply.list(() => this.#elements.set(this.#scene.store.object(reply.number()), reply.integers()));
    return this;
  }

  /** All that is shown and selectable. */
  static all(scene: Scene, target: Target): Selection {
    const args = [checked(scene).store.address, choice(target, TARGETS, 'the target')];
    return call('select_all', args, (reply) => Selection.read(reply, scene, target));
  }

  /** The vertices, edges or faces on the shortest way between two of an object's. It is empty if there is no way. */
  static shortestPath(
    scene: Scene,
    object: SceneObject,
    target: 'vertex' | 'edge' | 'face',
    ends: Numbers,
    metric: 'length' | 'steps' = 'length',
  ): Selection {
    const args = [
      [
        checked(scene).store.address,
        scene.store.handle(object, 'the object'),
        choice(target, TARGETS, 'the target'),
      ],
      vector(ends, 2, 'the ends').map((end) => integer(end, 'an end')),
      choice(metric, ['length', 'steps'], 'the metric'),
    ];
    return call('shortest_path', args, (reply) => Selection.read(reply, scene, target));
  }

  /** Reads what `toJSON` gave, for a scene that was built by the same calls or baked. What it lacks is left out. */
  static fromJSON(scene: Scene, stored: StoredSelection): Selection {
    const entries = fromStored(stored, checked(scene).store);
    return new Selection(scene, stored.target, entries);
  }

  /** The stored form, which the Rust library reads too. */
  toJSON(): StoredSelection {
    return toStored(this.target, this.#elements);
  }

  /** How many objects or elements it has. */
  get size(): number {
    if (this.target === 'object') return this.#elements.size;
    let size = 0;
    for (const elements of this.#elements.values()) size += elements.length;
    return size;
  }

  /** Those that are selected, or have something that is, by `id`. */
  get objects(): SceneObject[] {
    return [...this.#elements.keys()];
  }

  /** The numbers that are selected in an object, ascending. It is not a copy, so do not change it. */
  elements(object: SceneObject): Uint32Array {
    return this.#elements.get(object) ?? NONE;
  }

  /** Whether it has anything of an object or, in log n, this element. */
  has(object: SceneObject, element?: number): boolean {
    if (element === undefined) return this.#elements.has(object);
    const elements = this.elements(object);
    let [low, high] = [0, elements.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((elements[middle] ?? 0) < element) low = middle + 1;
      else high = middle;
    }
    return elements[low] === element;
  }

  /** Each object, with its `elements`. */
  [Symbol.iterator](): IterableIterator<[SceneObject, Uint32Array]> {
    return this.#elements.entries();
  }

  /** With another selection of the same target, as Shift and Ctrl do. */
  combine(other: Selection, operation: Operation): Selection {
    check(
      other instanceof Selection && other.#scene === this.#scene,
      'the other selection',
      'must be of this scene',
    );
    return this.#derive([0, other.#args, choice(operation, OPERATIONS, 'the operation')]);
  }

  /** The rest of `all`. */
  inverted(): Selection {
    return this.#derive(1);
  }

  /** With one more ring of neighbours. */
  grown(): Selection {
    return this.#derive(2);
  }

  /** Without those that have a neighbour outside it. */
  shrunk(): Selection {
    return this.#derive(3);
  }

  /** With all that is joined to it. */
  connected(): Selection {
    return this.#derive(4);
  }

  /** With the faces that are reached across creases of at most this angle, in radians. */
  flooded(angle: number): Selection {
    return this.#derive([5, number(angle, 'the angle')]);
  }

  /** As another target: faces with some selected vertex, say, or with `enclose` those with no other. */
  converted(target: Target, mode: Mode = 'touch'): Selection {
    return this.#derive([6, choice(target, TARGETS, 'the target'), choice(mode, MODES, 'the mode')], target);
  }

  /** The edges round these faces. */
  outline(): Selection {
    return this.#derive(8, 'edge');
  }

  /** The faces inside these closed loops of edges. */
  innerRegion(): Selection {
    return this.#derive(9, 'face');
  }

  /** The loop through each of these edges. */
  edgeLoops(): Selection {
    return this.#derive(10);
  }

  /** The ring of parallel edges through each of these edges. */
  edgeRings(): Selection {
    return this.#derive(11);
  }

  /** The strip of quads across each of these edges. */
  faceLoops(): Selection {
    return this.#derive(12, 'face');
  }

  /** The whole border of each hole that one of these edges is on. */
  boundaryLoops(): Selection {
    return this.#derive(13);
  }

  /** With the faces of the same objects that are like a selected one. A normal or an area takes a pass over them. */
  similar(similarity: Similarity): Selection {
    if (similarity === 'group') return this.#derive(16);
    record(similarity, "a similarity other than 'group'");
    if ('normal' in similarity) return this.#derive([14, number(similarity.normal, 'the angle')]);
    return this.#derive([15, number(similarity.area, 'the difference in area')]);
  }

  get #args(): Argument {
    const held = [...this.#elements].filter(([object]) => this.#scene.store.holds(object));
    const sets = held.map(([object, elements]) => [object.id, object.generation, elements]);
    return [TARGETS.indexOf(this.target), sets.length, sets];
  }

  #derive(how: Argument, target = this.target): Selection {
    const args = [this.#scene.store.address, this.#args, how];
    return call('derive_selection', args, (reply) => Selection.read(reply, this.#scene, target));
  }
}

function checked(scene: Scene): Scene {
  check(scene?.store?.pointer && 'add' in scene, 'the scene', 'must be a `Scene`');
  return scene;
}
