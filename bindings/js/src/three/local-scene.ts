import type { GeometryData } from '../geometry-data.ts';
import { Geometry } from '../geometry.ts';
import { SceneObject } from '../object.ts';
import { Store } from '../store.ts';

/**
 * Finalizers run only between tasks, so a loop that makes and drops geometries would pile up their indexes. Of those
 * that one task builds, only this many stay. One that is then needed again was not garbage, and stays for good.
 */
const KEPT_IN_A_TASK = 1024;
let recent: LocalScene[] = [];
let built = 0;

/** One geometry alone in its own space, for rays that have been taken there. */
export class LocalScene {
  /** Not a `Scene`, which would bring every query into the page. */
  readonly store = new Store();
  readonly geometry: Geometry;
  readonly object: SceneObject;
  isDisposed = false;

  /** `previous` is the one that this replaces, if any. */
  constructor(data: GeometryData | Geometry, previous: LocalScene | undefined) {
    this.geometry = Geometry.add(this.store, data, true);
    this.object = SceneObject.add(this.store, { geometry: this.geometry });
    if (previous) return;
    if (built === 0) setTimeout(() => ([recent, built] = [[], 0]));
    const slot = built++ % KEPT_IN_A_TASK;
    recent[slot]?.dispose();
    recent[slot] = this;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    // This cancels the geometry's finalizer, which would wait for the end of the task.
    this.geometry.dispose();
    this.store.dispose();
  }
}
