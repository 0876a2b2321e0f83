// Opens models, and hands the pointer to the chosen tool. The calls to pick3d are here and in tools/.

import { Picker } from 'pick3d/three';
import * as THREE from 'three';
import { gearbox } from './gearbox.ts';
import { load } from './load.ts';
import { count, report } from './marks.ts';
import { camera, canvas, controls, show } from './stage.ts';
import { clearTimes } from './timing.ts';
import { lasso } from './tools/lasso.ts';
import { measure } from './tools/measure.ts';
import { pick } from './tools/pick.ts';
import { cut, section, setAxis } from './tools/section.ts';
import type { Tool } from './tools/tool.ts';

const element = (id: string) => document.getElementById(id)!;
const tools: Record<string, Tool> = { pick, lasso, measure, section };
let tool = pick;
let picker: Picker;

function open(model: THREE.Object3D, name: string) {
  const next = new Picker(model, camera, canvas);
  next.caps = true;
  // Optional: it builds the indices now, so that the first hover does not.
  next.prepare();
  picker?.dispose();
  picker = next;
  show(model);
  clearTimes();
  setAxis(picker, '');
  use(tool);

  let triangles = 0;
  model.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    triangles += ((object.geometry.index ?? object.geometry.attributes.position).count / 3) * object.count;
  });
  element('model').textContent = triangles ? `${name}, ${count(triangles, 'triangle')}` : name;
}

function use(next: Tool) {
  clear();
  tool = next;
  element('hint').textContent = tool.hint;
  tool.enter?.(picker);
}

function clear() {
  tool.leave?.();
  tool.clear?.();
  report();
  element('message').textContent = '';
}

let latest: File | undefined;

async function openFile(file: File | undefined) {
  if (!file) return;
  latest = file;
  report('Opening…');
  try {
    const model = await load(file);
    if (file === latest) open(model, file.name);
  } catch (error) {
    if (file !== latest) return;
    report();
    element('message').textContent = `Could not open ${file.name}: ${(error as Error).message}`;
  }
}

const chooser = element('file') as HTMLInputElement;
chooser.addEventListener('change', () => {
  void openFile(chooser.files?.[0]);
  chooser.value = '';
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  void openFile(event.dataTransfer?.files[0]);
});
element('tools').addEventListener('change', ({ target }) => use(tools[(target as HTMLInputElement).value]!));
element('axis').addEventListener('change', ({ target }) =>
  setAxis(picker, (target as HTMLSelectElement).value),
);
element('depth').addEventListener('input', () => cut(picker));
addEventListener('keydown', ({ key }) => key === 'Escape' && clear());

let press: { start: PointerEvent; drag?: (event: PointerEvent) => void; hasMoved?: boolean } | undefined;

// In the capture phase, to come before OrbitControls.
canvas.addEventListener(
  'pointerdown',
  (start) => {
    tool.leave?.();
    element('message').textContent = '';
    // A second finger or another button belongs to the view.
    press = start.isPrimary && start.button === 0 ? { start, drag: tool.drag?.(picker, start) } : undefined;
    const isLasso = tool === lasso;
    controls.mouseButtons.LEFT = press?.drag ? null : THREE.MOUSE.ROTATE;
    controls.mouseButtons.RIGHT = isLasso ? THREE.MOUSE.ROTATE : THREE.MOUSE.PAN;
    controls.touches.ONE = press?.drag ? null : THREE.TOUCH.ROTATE;
    controls.touches.TWO = isLasso ? THREE.TOUCH.DOLLY_ROTATE : THREE.TOUCH.DOLLY_PAN;
  },
  { capture: true },
);
canvas.addEventListener('pointermove', (event) => {
  if (event.buttons === 0) tool.hover?.(picker, event);
  if (!press) return;
  press.hasMoved ||= Math.hypot(event.x - press.start.x, event.y - press.start.y) > 5;
  if (press.hasMoved) press.drag?.(event);
});
canvas.addEventListener('pointerup', (event) => {
  if (press?.hasMoved) tool.leave?.();
  else if (press) tool.click?.(picker, event);
  press = undefined;
});
canvas.addEventListener('pointercancel', () => {
  press = undefined;
  tool.leave?.();
});
// A finger leaves whenever it lifts, and what it tapped should stay in view.
canvas.addEventListener('pointerleave', ({ pointerType }) => pointerType !== 'touch' && tool.leave?.());

open(gearbox(), 'A gearbox in mm');
