// One drawn copy of a geometry: an object, or one of its instances.

import type { Object3D } from 'three';

import type { Numbers, Scene, SceneObject } from '../../index.ts';
import type { Pose } from '../deformation.ts';
import type { Part } from './parts.ts';

/** What a result is on. */
export interface Picked {
  object: Object3D;
  /** Of an InstancedMesh. */
  instanceId?: number;
  /** Of a BatchedMesh. */
  batchId?: number;
}

/** Moves that wait for the end of an update, to be made in one call. */
export class Moves {
  private objects: SceneObject[] = [];
  private matrices: number[] = [];

  add(object: SceneObject, matrix: number[]): void {
    this.objects.push(object);
    this.matrices.push(...matrix);
  }

  forget(objects: Set<SceneObject>): void {
    this.matrices = this.matrices.filter((_, at) => !objects.has(this.objects[at >> 4]!));
    this.objects = this.objects.filter((object) => !objects.has(object));
  }

  make(scene: Scene): void {
    const { objects, matrices } = this;
    if (objects.length === 0) return;
    [this.objects, this.matrices] = [[], []];
    scene.setTransforms(objects, new Float64Array(matrices));
  }
}

/** An inverse may have rounded the last row. */
const ROUNDING = 1e-9;

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** A matrix as it was last seen. */
export class Transform {
  /** Whether pick3d can take it: it is finite and affine. */
  isValid = true;
  private readonly seen = IDENTITY.slice();

  /** Takes the 16 numbers from `at`, and says whether they differ. */
  follow(numbers: Numbers, at: number): boolean {
    const { seen } = this;
    let element = 0;
    while (element < 16 && seen[element] === numbers[at + element]) element++;
    if (element === 16) return false;
    for (; element < 16; element++) seen[element] = numbers[at + element]!;
    this.isValid = seen.every((number, place) =>
      place % 4 === 3 ? Math.abs(number - IDENTITY[place]!) <= ROUNDING : Number.isFinite(number),
    );
    return true;
  }

  elements(): number[] {
    return this.seen.map((number, place) => (place % 4 === 3 ? IDENTITY[place]! : number));
  }
}

export const NO_PARTS: readonly Part[] = [];

export class Placement {
  readonly picked: Picked;
  /** One for each part. Their `userData` is this. */
  readonly objects: SceneObject[] = [];
  parts = NO_PARTS;
  pose: Pose | undefined = undefined;
  private readonly transform = new Transform();
  private readonly scene: Scene;
  private readonly parent: SceneObject | null;

  constructor(picked: Picked, scene: Scene, parent: SceneObject | null) {
    this.picked = picked;
    this.scene = scene;
    this.parent = parent;
  }

  /** Tells pick3d what differs from the last time. The transform is 16 of `numbers`, from `at`. */
  show(parts: readonly Part[], pose: Pose | undefined, numbers: Numbers, at: number, moves: Moves): void {
    const { objects, scene, parent, transform } = this;
    const hasMoved = transform.follow(numbers, at);
    if (!hasMoved && parts === this.parts && pose === this.pose) return;
    if (!transform.isValid) return this.clear();
    if (parts !== this.parts) {
      while (objects.length > parts.length) scene.remove(objects.pop()!);
      for (const [number, { options }] of parts.entries()) {
        const all = { ...options, transform: transform.elements(), pose: pose ?? null };
        if (objects[number]) objects[number].set(all);
        else objects.push(scene.add({ ...all, parent, userData: this }));
      }
    } else {
      if (hasMoved) for (const object of objects) moves.add(object, transform.elements());
      if (pose !== this.pose) for (const object of objects) object.set({ pose: pose ?? null });
    }
    this.parts = parts;
    this.pose = pose;
  }

  clear(): void {
    while (this.objects.length > 0) this.scene.remove(this.objects.pop()!);
    this.parts = NO_PARTS;
  }
}
