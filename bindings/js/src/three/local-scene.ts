import { type Geometry, type GeometryData, Scene, type SceneObject } from '../index.ts';

/**
 * Finalizers run only between tasks, so a loop that makes and drops geometries would pile up their indexes. Of those
 * that one task builds, only this many stay. One that is then needed again was not garbage, and stays for good.
 */
const KEPT_IN_A_TASK = 1024;
let recent: LocalScene[] = [];
let built = 0;

/** One geometry alone in its own space, for rays that have been taken there. */
export class LocalScene {
  readonly scene = new Scene();
  readonly geometry: Geometry;
  readonly object: SceneObject;
  isDisposed = false;

  /** `previous` is the one that this replaces, if any. */
  constructor(data: GeometryData | Geometry, previous: LocalScene | undefined) {
    this.geometry = this.scene.addGeometry(data);
    this.object = this.scene.add({ geometry: this.geometry });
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
    this.scene.dispose();
  }
}
