import type { Picker } from 'pick3d/three';
import * as THREE from 'three';
import { count, format, replace, report } from '../marks.ts';
import { bounds, camera, clippingPlanes, materialsOf, redraw, scene, toScreen } from '../stage.ts';
import { timed } from '../timing.ts';
import type { Tool } from './tool.ts';

const menu = document.querySelector<HTMLSelectElement>('#axis')!;
const slider = document.querySelector<HTMLInputElement>('#depth')!;

const plane = new THREE.Plane();
const behindLines = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
const caps = new THREE.Mesh(
  undefined,
  new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.DoubleSide, ...behindLines }),
);
const outlines = new THREE.LineSegments(undefined, new THREE.LineBasicMaterial({ color: 0x14181f }));
scene.add(caps, outlines);

/** Cuts through the middle of the model, across an axis or, given '', not at all. */
export function setAxis(picker: Picker, axis: string) {
  menu.value = axis;
  slider.disabled = !axis;
  slider.valueAsNumber = 0.5;
  // The side that faces the camera is cut away.
  plane.normal.set(Number(axis === 'x'), Number(axis === 'y'), Number(axis === 'z'));
  if (plane.normal.dot(bounds.getCenter(new THREE.Vector3()).sub(camera.position)) < 0) plane.normal.negate();
  clippingPlanes.splice(0, 1, ...(axis ? [plane] : []));
  cut(picker);
}

/** Moves the plane to where the slider says. three.js then leaves the solids open, and pick3d gives what closes them. */
export function cut(picker: Picker) {
  const point = bounds.min.clone().lerp(bounds.max, slider.valueAsNumber);
  plane.constant = -plane.normal.dot(point);
  const cuts = menu.value ? timed('caps', () => picker.crossSections()) : [];

  const [triangles, colors, segments]: [number[], number[], number[]] = [[], [], []];
  for (const { object, cap, outline } of cuts) {
    const { color } = materialsOf(object)[0] as THREE.MeshBasicMaterial;
    const tint = new THREE.Color('white').lerp(color, 0.8).toArray();
    cap.forEach((coordinate, at) => {
      triangles.push(coordinate);
      colors.push(tint[at % 3]!);
    });
    for (const strip of outline) strip.slice(1).forEach((end, at) => segments.push(...strip[at]!, ...end));
  }
  replace(outlines, segments);
  replace(caps, triangles);
  caps.geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors, 3));
  redraw();

  if (!menu.value) return report();
  const capped = cuts.filter(({ cap }) => cap.length > 0).length;
  report(
    `Section at ${menu.value} = ${format(point[menu.value as 'x' | 'y' | 'z'])}`,
    `${count(capped, 'solid')} capped`,
    capped < cuts.length && `${count(cuts.length - capped, 'open surface')} outlined`,
  );
}

export const section: Tool = {
  hint: 'Drag the model to move the cut, and the background to turn the view. The other tools work on the cut too.',

  enter: (picker) => (menu.value ? cut(picker) : setAxis(picker, 'x')),

  drag(picker, start) {
    const grabbed = menu.value ? picker.click(start)?.point : undefined;
    if (!grabbed) return undefined;
    // The whole of the slider's travel, as it appears at the point that was grabbed.
    const tenth = bounds.getSize(new THREE.Vector3()).projectOnVector(plane.normal).divideScalar(10);
    const travel = toScreen(tenth.add(grabbed))
      .sub(toScreen(grabbed))
      .multiplyScalar(10)
      .clampLength(100, Infinity);
    const from = slider.valueAsNumber;
    return (event) => {
      const moved = picker.cursor(event).sub(picker.cursor(start));
      slider.valueAsNumber = from + moved.dot(travel) / (travel.lengthSq() || 1);
      cut(picker);
    };
  },
};
