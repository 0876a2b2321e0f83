import type { Picker } from 'pick3d/three';
import * as THREE from 'three';
import { pointSize } from '../load.ts';
import { format, Highlight, label, report } from '../marks.ts';
import { camera } from '../stage.ts';
import { timed } from '../timing.ts';
import { reach, type Tool } from './tool.ts';

const kinds = ['corner', 'center', 'midpoint', 'edge', 'face'] as const;
const round = new Highlight(0x2fe0a0, 0.85);
let ends: THREE.Vector3[] = [];

/** Snaps, and shows the diameter if that is to the rim or the wall of something round. */
function snap(picker: Picker, event: PointerEvent) {
  const radius = reach(event);
  // Vertices come last, for point clouds: on a mesh there is nearly always one in reach.
  const query = () =>
    picker.snap(event, { kinds, radius }) ?? picker.snap(event, { kinds: ['vertex'], radius, pointSize });
  const found = timed('snap', query, [picker.cursor(event)]);
  measure.leave?.();
  if (!found) return undefined;

  label('cursor', [found.point], found.kind === 'center' ? 'centre' : found.kind);
  if (found.kind === 'center') showDiameter(found.point, found.worldNormal!, found.radius!);
  const surface = found.kind === 'face' ? picker.surface(found) : null;
  if (surface?.kind === 'cylinder') {
    round.show([{ ...found, indices: surface.faces }]);
    showDiameter(surface.center!, surface.axis!, surface.radius!);
  }
  return found.point;
}

function showDiameter(center: THREE.Vector3, axis: THREE.Vector3, radius: number) {
  const across = camera.position.clone().sub(center).cross(axis).setLength(radius);
  label('diameter', [center.clone().add(across), center.clone().sub(across)], `Ø ${format(2 * radius)}`);
}

function showDistance(from?: THREE.Vector3, to = from) {
  if (!from || !to) {
    label('distance');
    return report();
  }
  if (from.equals(to)) {
    label('distance', [from]);
    return report('Choose a second point');
  }
  const distance = format(from.distanceTo(to));
  const { x, y, z } = to.clone().sub(from);
  label('distance', [from, to], distance);
  report(`Distance ${distance}`, `Δx ${format(x)}  Δy ${format(y)}  Δz ${format(z)}`);
}

export const measure: Tool = {
  hint: 'Click two corners, centres, edges or faces for their distance. Point at a hole for its diameter.',

  hover(picker, event) {
    const point = snap(picker, event);
    if (ends.length === 1) showDistance(ends[0], point);
  },

  click(picker, event) {
    const point = snap(picker, event);
    if (ends.length === 2 || !point) ends = [];
    if (point && !ends[0]?.equals(point)) ends.push(point);
    showDistance(...ends);
  },

  leave() {
    round.show([]);
    label('cursor');
    label('diameter');
  },

  clear() {
    ends = [];
    showDistance();
  },
};
