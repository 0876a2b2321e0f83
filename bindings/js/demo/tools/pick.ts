import type { Picker } from 'pick3d/three';
import { format, Highlight, label, report } from '../marks.ts';
import { pointSize } from '../load.ts';
import { timed } from '../timing.ts';
import { reach, type Tool } from './tool.ts';

const [hovered, selected] = [new Highlight(0xffffff, 0.3), new Highlight(0x2fe0a0, 0.85)];
const face = new Highlight(0x2fe0a0, 1);
let hoveredKey = '';

// `click` is `pick` for a person: it also takes a point or a line that is a few pixels away.
function find(picker: Picker, event: PointerEvent) {
  const options = { radius: reach(event), pointSize, nearMisses: event.pointerType === 'touch' };
  const hit = timed('pick', () => picker.click(event, options), [picker.cursor(event)]);
  label('cursor', hit ? [hit.point] : [], hit?.object.name);
  return hit;
}

export const pick: Tool = {
  hint: 'Point at a part, and click to select it. Drag to turn the view.',

  hover(picker, event) {
    const hit = find(picker, event);
    const key = `${hit?.object.id} ${hit?.instanceId}`;
    if (key !== hoveredKey) hovered.show(hit ? [hit] : []);
    hoveredKey = key;
    face.show(hit?.faceIndex === undefined ? [] : [{ ...hit, indices: [hit.faceIndex] }]);
  },

  click(picker, event) {
    const hit = find(picker, event);
    selected.show(hit ? [hit] : []);
    if (!hit) return report();
    report(
      hit.object.name,
      hit.instanceId !== undefined && `Instance ${hit.instanceId}`,
      hit.faceIndex !== undefined && `Face ${hit.faceIndex}`,
      hit.vertex !== undefined && `Vertex ${hit.vertex}`,
      hit.section !== undefined && 'On the cap',
      `At ${hit.point.toArray().map(format).join('  ')}`,
    );
  },

  leave() {
    hoveredKey = '';
    hovered.show([]);
    face.show([]);
    label('cursor');
  },

  clear: () => selected.show([]),
};
