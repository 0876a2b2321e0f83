import type { Mesh } from 'three';

import type { Store } from '../store.ts';
import { type Pose, poseOf, type Rig, rigOf } from './deformation.ts';
import type { Source } from './geometry.ts';
import type { LocalScene } from './local-scene.ts';

const posed = new WeakMap<Mesh, { local: LocalScene; rig: Rig; pose?: Pose }>();

/** A store with the mesh as it is posed now, or undefined if pick3d would not pose it as three.js does. */
export function posedStore(mesh: Mesh, source: Source): Store | undefined {
  const rig = rigOf(mesh, source);
  if (!rig?.isFaithful) return undefined;
  let entry = posed.get(mesh);
  if (entry?.rig !== rig || entry.local.isDisposed) {
    entry = { local: source.copy(entry?.local), rig };
    entry.local.geometry.setRig(rig.data);
    posed.set(mesh, entry);
  }
  const pose = poseOf(mesh, rig, entry.pose);
  if (!pose) return undefined;
  if (pose !== entry.pose) entry.local.object.set({ pose });
  entry.pose = pose;
  return entry.local.store;
}
