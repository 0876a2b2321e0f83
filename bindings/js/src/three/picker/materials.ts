// What matters of a material, and whether that has changed.

import type { Material, MeshBasicMaterial, PointsMaterial } from 'three';

import { watchClipper } from './clipping.ts';
import { hasHoles } from './cutout.ts';
import { Watcher } from './watcher.ts';

type AnyMaterial = Material & Partial<MeshBasicMaterial & PointsMaterial> & { isLineMaterial?: true };
type WideLineMaterial = Material & { linewidth: number; worldUnits: boolean };

export function isDrawn(material: Material | undefined): material is Material {
  return !!material?.visible && !(material.alphaTest > 0 && material.alphaTest > material.opacity);
}

export function isOccluding(material: Material): boolean {
  return !(material as AnyMaterial).wireframe && !(material.transparent && material.opacity < 1);
}

/** How wide a line or a point is drawn, or 0 if that depends on its depth. */
export function pixelsOf(material: Material): number {
  const { isLineMaterial, isPointsMaterial, sizeAttenuation, size } = material as AnyMaterial;
  if (isPointsMaterial) return sizeAttenuation ? 0 : size!;
  if (!isLineMaterial) return 1;
  return (material as WideLineMaterial).worldUnits ? 0 : (material as WideLineMaterial).linewidth;
}

/** Looks at each material once in an update, however many objects have it. */
export class Materials {
  private readonly states = new WeakMap<Material, { watcher: Watcher; round: number; revision: number }>();
  private round = 0;
  private revisions = 0;

  lookAgain(): void {
    this.round++;
  }

  /** A number that is another for another material, or after a change that matters. */
  revisionOf(material: Material | undefined): number {
    if (!material) return 0;
    let state = this.states.get(material);
    if (!state) this.states.set(material, (state = { watcher: new Watcher(), round: 0, revision: 0 }));
    if (state.round === this.round) return state.revision;
    state.round = this.round;
    const { watcher } = state;
    watcher.see(isDrawn(material)).see(isOccluding(material)).see(hasHoles(material)).see(pixelsOf(material));
    watchClipper(watcher.see(material.side).see(material.depthTest).see(material.transparent), material);
    if (watcher.hasChanged()) state.revision = ++this.revisions;
    return state.revision;
  }
}
