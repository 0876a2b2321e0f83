// Fills in the table of times.

import * as THREE from 'three';
import { bounds, camera, canvas, model } from './stage.ts';

const raycaster = new THREE.Raycaster();
let pending = 0;

/**
 * Runs a query, and shows its time. Once the pointer rests it is timed again, beside what three.js takes for `rays` rays
 * like those through `samples`. So neither figure is that of a first run, and three.js does not slow the page.
 */
export function timed<T>(row: string, query: () => T, samples: THREE.Vector2[] = [], rays = 1): T {
  const [answer, ms] = measure(query, 1);
  write(`#${row}-time td`, ms);
  clearTimeout(pending);
  pending = window.setTimeout(() => {
    write(`#${row}-time td`, measure(query, 10)[1]);
    if (!samples[0]) return;
    raycast(samples[0]);
    write(`#${row}-time span`, (measure(() => samples.map(raycast), 10)[1] / samples.length) * rays);
  }, 200);
  return answer;
}

export function clearTimes() {
  clearTimeout(pending);
  for (const cell of document.querySelectorAll('td:first-of-type, td span')) cell.textContent = '';
}

/** Browsers round their clocks, so a quick query is repeated. */
function measure<T>(query: () => T, leastMs: number): [answer: T, milliseconds: number] {
  const start = performance.now();
  const answer = query();
  let runs = 1;
  for (; performance.now() - start < leastMs; runs++) query();
  return [answer, (performance.now() - start) / runs];
}

function raycast({ x, y }: THREE.Vector2) {
  const position = new THREE.Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight);
  raycaster.setFromCamera(position, camera);
  // The default of one unit would take in the whole of a small cloud.
  const threshold = bounds.min.distanceTo(bounds.max) / 200;
  raycaster.params.Points = raycaster.params.Line = { threshold };
  return raycaster.intersectObject(model);
}

function write(selector: string, ms: number) {
  const [amount, unit] = ms < 1 ? [ms * 1000, 'µs'] : ms < 1000 ? [ms, 'ms'] : [ms / 1000, 's'];
  document.querySelector(selector)!.textContent = `${Number(amount.toPrecision(2))} ${unit}`;
}
