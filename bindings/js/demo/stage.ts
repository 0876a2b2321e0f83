// An ordinary three.js viewer, which draws only when something has changed. It knows nothing of pick3d.

import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

export const canvas = document.querySelector('canvas')!;
export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(30);
export const controls = new OrbitControls(camera, canvas);
/** Of the model. */
export const bounds = new THREE.Box3();
/** The model's materials share this list. */
export const clippingPlanes: THREE.Plane[] = [];
export let model: THREE.Object3D = new THREE.Group();

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
renderer.localClippingEnabled = true;
renderer.toneMapping = THREE.NeutralToneMapping;
scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, {
  size: 64,
}).texture;
scene.environmentIntensity = 0.7;
const sun = new THREE.DirectionalLight(0xffffff, 1.4);
sun.position.set(-1, 3, 2);
scene.add(sun);

let frame = 0;

export function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    renderer.render(scene, camera);
  });
}

function resize() {
  const { clientWidth: width, clientHeight: height } = canvas;
  renderer.setDrawingBufferSize(width, height, devicePixelRatio);
  camera.aspect = width / height;
  camera.zoom = Math.min(camera.aspect, 1);
  camera.updateProjectionMatrix();
  redraw();
}

// A move to another screen changes the pixel ratio, and not the size.
function followPixelRatio() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', followPixelRatio, {
    once: true,
  });
  resize();
}

followPixelRatio();
new ResizeObserver(resize).observe(canvas);
controls.addEventListener('change', redraw);

/** Replaces the model, and turns the camera to it. It is not scaled, so lengths are in the file's units. */
export function show(next: THREE.Object3D) {
  model.removeFromParent().traverse((object) => {
    (object as Partial<THREE.Mesh>).geometry?.dispose();
    for (const material of materialsOf(object)) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
  scene.add((model = next));
  model.traverse((object) => {
    for (const material of materialsOf(object)) material.clippingPlanes = clippingPlanes;
  });

  const { center, radius } = bounds.setFromObject(model, true).getBoundingSphere(new THREE.Sphere());
  const size = radius || 1;
  controls.target.copy(center);
  controls.maxDistance = 20 * size;
  camera.position.setFromSphericalCoords(3.9 * size, 1.2, 0.9).add(center);
  [camera.near, camera.far] = [size / 50, 50 * size];
  camera.updateProjectionMatrix();
  controls.update();
  redraw();
}

export function materialsOf(object: THREE.Object3D): THREE.Material[] {
  return [(object as Partial<THREE.Mesh>).material ?? []].flat();
}

/** Where a point appears, in CSS pixels of the canvas. */
export function toScreen(point: THREE.Vector3): THREE.Vector2 {
  const { x, y } = point.clone().project(camera);
  return new THREE.Vector2(((1 + x) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight);
}
