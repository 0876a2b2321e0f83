import { Pick3dError } from './error.ts';
import { call, refuseInCallback, wasm } from './module.ts';
import type { SceneObject } from './object.ts';
import { readBounds } from './results.ts';
import type { Bounds } from './types.ts';

/** A scene's address in the module, or 0 once it is freed. Finalizers hold it, so it must not lead to the scene. */
export interface Pointer {
  address: number;
}

const finalizers = new FinalizationRegistry<Pointer>(free);

function free(pointer: Pointer): void {
  if (pointer.address !== 0) wasm().free_scene(pointer.address);
  pointer.address = 0;
}

/** What a scene, its objects, its geometry and its selections share. It is freed when none of them is left. */
export class Store {
  readonly pointer: Pointer;
  /** By index. */
  objects: (SceneObject | undefined)[] = [];

  constructor(address = call('new_scene', [], (reply) => reply.number())) {
    this.pointer = { address };
    finalizers.register(this, this.pointer, this);
  }

  get address(): number {
    if (this.pointer.address === 0) throw new Pick3dError('disposed', 'the scene has been disposed');
    return this.pointer.address;
  }

  /** The object that the module names. */
  object(index: number): SceneObject {
    return this.objects[index] as SceneObject;
  }

  holds(object: SceneObject): boolean {
    return object?.store === this && this.objects[object.id] === object;
  }

  /** An object as an argument. It may have been removed, which the core knows. */
  handle(object: SceneObject, what: string): number[] {
    if (object?.store === this && 'generation' in object) return [object.id, object.generation];
    throw new Pick3dError('unknown_object', `${what} is not an object of this scene`);
  }

  bounds(): Bounds | null {
    return call('scene_bounds', this.address, readBounds);
  }

  dispose(): void {
    refuseInCallback(this.pointer.address);
    finalizers.unregister(this);
    free(this.pointer);
    this.objects = [];
  }
}
