import * as THREE from 'three';
import { pointSize } from '../load.ts';
import { count, Highlight, report, svgPoints } from '../marks.ts';
import { model } from '../stage.ts';
import { timed } from '../timing.ts';
import type { Tool } from './tool.ts';

const selected = new Highlight(0x2fe0a0, 1);
const outline = document.querySelector('#lasso')!;

export const lasso: Tool = {
  hint: 'Draw round some faces. Only those that you can see are taken. The right button or two fingers turn the view.',

  drag(picker, start) {
    const points = [picker.cursor(start)];
    const target = model.getObjectByProperty('isMesh', true) ? 'face' : 'vertex';
    return (event) => {
      points.push(picker.cursor(event));
      outline.setAttribute('points', svgPoints(points));
      if (points.length < 3) return;

      const query = () => picker.select({ lasso: points, target, visibleOnly: true, pointSize });
      // three.js's raycaster can only tell what is visible by casting a ray through each pixel.
      const middle = new THREE.Box2().setFromPoints(points).getCenter(new THREE.Vector2());
      const samples = [0, 1, 2, 3].map((at) =>
        points[(at * points.length) >> 2]!.clone().lerp(middle, 1 / 3),
      );
      const parts = timed('lasso', query, samples, Math.abs(THREE.ShapeUtils.area(points)));

      selected.show(parts);
      const total = parts.reduce((sum, { indices }) => sum + indices.length, 0);
      const noun = target === 'face' ? 'visible face' : 'visible point';
      report(count(total, noun), `In ${count(parts.length, 'object')}`);
    };
  },

  click() {
    selected.show([]);
    report();
  },

  leave: () => outline.removeAttribute('points'),
  clear: () => selected.show([]),
};
