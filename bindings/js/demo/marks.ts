// What the tools draw: coloured faces in the scene, labelled lines over it, and text beside it.

import * as THREE from 'three';
import { bounds, camera, clippingPlanes, redraw, scene, toScreen } from './stage.ts';

/** An object, or some of its faces or points. */
interface Part {
  object: THREE.Object3D;
  instanceId?: number;
  indices?: Iterable<number>;
}

export class Highlight {
  #faces;
  #points;

  constructor(color: number, opacity: number) {
    const look = { color, opacity, clippingPlanes, transparent: true, depthWrite: false };
    const inFront = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -2 };
    const sides = { side: THREE.DoubleSide, forceSinglePass: true, flatShading: true };
    this.#faces = new THREE.Mesh(undefined, new THREE.MeshLambertMaterial({ ...look, ...inFront, ...sides }));
    this.#points = new THREE.Points(
      new THREE.BufferGeometry(),
      new THREE.PointsMaterial({ ...look, size: 5, sizeAttenuation: false }),
    );
    scene.add(this.#faces, this.#points);
  }

  show(parts: Part[]) {
    replace(this.#faces, parts.filter(({ object }) => object instanceof THREE.Mesh).flatMap(positionsOf));
    replace(this.#points, parts.filter(({ object }) => object instanceof THREE.Points).flatMap(positionsOf));
  }
}

function positionsOf({ object, instanceId, indices }: Part): number[] {
  const { index, attributes } = (object as THREE.Mesh).geometry;
  const [matrix, point, positions] = [new THREE.Matrix4(), new THREE.Vector3(), [] as number[]];
  if (object instanceof THREE.InstancedMesh) object.getMatrixAt(instanceId!, matrix);
  matrix.premultiply(object.matrixWorld);
  const corners = object instanceof THREE.Mesh ? 3 : 1;
  const total = Math.floor((index ?? attributes.position!).count / corners);
  for (const element of indices ?? Array(total).keys()) {
    for (let at = element * corners; at < (element + 1) * corners; at++) {
      if (object instanceof THREE.Mesh) object.getVertexPosition(index?.getX(at) ?? at, point);
      else point.fromBufferAttribute(attributes.position!, at);
      point.applyMatrix4(matrix);
      positions.push(point.x, point.y, point.z);
    }
  }
  return positions;
}

/** Gives an object new vertices. */
export function replace(object: THREE.Mesh | THREE.Points | THREE.Line, positions: number[]) {
  if (positions.length === 0 && !object.visible) return;
  object.geometry.dispose();
  // Floats would be too coarse far from the origin.
  const center = bounds.getCenter(object.position).toArray();
  const offsets = new Float32Array(positions.map((coordinate, at) => coordinate - center[at % 3]!));
  object.geometry = new THREE.BufferGeometry().setAttribute(
    'position',
    new THREE.BufferAttribute(offsets, 3),
  );
  object.visible = positions.length > 0;
  redraw();
}

const labels = new Map<string, { points: THREE.Vector3[]; text: string }>();

/** Draws a point or a line in the SVG group of this id, and keeps it in place as the view turns. */
export function label(id: string, points: THREE.Vector3[] = [], text = '') {
  labels.set(id, { points, text });
  placeLabels();
}

function placeLabels() {
  for (const [id, { points, text }] of labels) {
    const isShown = points.length > 0 && points.every((point) => point.clone().project(camera).z < 1);
    const ends = isShown ? [toScreen(points[0]!), toScreen(points.at(-1)!)] : [];
    const middle = new THREE.Box2().setFromPoints(ends).getCenter(new THREE.Vector2());
    const [line, words] = document.getElementById(id)!.children;
    line!.setAttribute('points', svgPoints(ends));
    words!.setAttribute('transform', `translate(${svgPoints([middle])})`);
    words!.textContent = isShown ? text : '';
  }
}

scene.onAfterRender = placeLabels;

export const svgPoints = (points: THREE.Vector2[]) => points.map(({ x, y }) => `${x},${y}`).join(' ');

/** Names come from files, so they are set as text and never as HTML. */
export function report(...lines: (string | false)[]) {
  document.querySelector('#result')!.textContent = lines.filter(Boolean).join('\n');
}

/** To about a 10,000th of the model's size, whatever its units. */
export function format(length: number): string {
  const decimals = 4 - Math.floor(Math.log10(bounds.min.distanceTo(bounds.max)));
  return String(Number(length.toFixed(THREE.MathUtils.clamp(decimals, 0, 20))));
}

export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
