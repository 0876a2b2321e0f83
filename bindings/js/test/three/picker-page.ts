// Runs in a browser. It draws each object in a colour of its own, and asks the Picker about the pixels.

import * as THREE from 'three';

import { Picker } from '../../src/three/index.ts';

const [WIDTH, HEIGHT, RATIO] = [200, 120, 2];
/** The picture is at (20 + 1.5 × 12, 30 + 1.5 × 12) in the window, and 1.5 times its size. */
const STYLE =
  'position: fixed; left: 20px; top: 30px; border: 5px solid; padding: 7px; scale: 1.5; transform-origin: 0 0';

/** White, with a hole in one corner, so that a flip would show. */
function image(behind: string): OffscreenCanvas {
  const context = new OffscreenCanvas(8, 8).getContext('2d')!;
  context.fillStyle = behind;
  context.fillRect(0, 0, 8, 8);
  context.fillStyle = 'white';
  context.fillRect(0, 0, 8, 3);
  context.fillRect(0, 0, 2, 8);
  return context.canvas;
}

function texture(source: OffscreenCanvas | ImageBitmap): THREE.Texture {
  const made = new THREE.CanvasTexture(source);
  made.magFilter = made.minFilter = THREE.NearestFilter;
  made.wrapS = THREE.MirroredRepeatWrapping;
  made.repeat.set(2, 1);
  return made;
}

async function objects(): Promise<(THREE.Mesh | THREE.Sprite)[]> {
  const [square, ball] = [new THREE.PlaneGeometry(1.8, 1.8), new THREE.SphereGeometry(0.9)];
  const mesh = (geometry: THREE.BufferGeometry, parameters: THREE.MeshBasicMaterialParameters) =>
    new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(parameters));
  const clippingPlanes = [
    new THREE.Plane(new THREE.Vector3(1, 0, 0), 1),
    new THREE.Plane(new THREE.Vector3(0, 1, 0), 1),
  ];
  const sides = [0, 1, 2, 3, 4, 5].map(
    (face) => new THREE.MeshBasicMaterial({ visible: face !== 4, side: (face % 3) as THREE.Side }),
  );
  const sprite = new THREE.Sprite(
    new THREE.SpriteMaterial({ map: texture(image('transparent')), alphaTest: 0.5, rotation: 1 }),
  );
  sprite.scale.setScalar(1.5);
  return [
    mesh(square, { map: texture(image('transparent')), alphaTest: 0.5 }),
    mesh(square, { map: texture(await createImageBitmap(image('transparent'))), alphaTest: 0.5 }),
    mesh(square, { alphaMap: texture(image('black')), alphaTest: 0.5 }),
    sprite,
    mesh(ball, { side: THREE.BackSide }),
    mesh(ball, { clippingPlanes, clipIntersection: true }),
    new THREE.Mesh(new THREE.BoxGeometry(1.3, 1.3, 1.3), sides).rotateY(0.4),
    mesh(square, { side: THREE.DoubleSide }).rotateY(2.5),
  ];
}

/** How many pixels each object has, with the background first, and at how many the Picker names another. */
export async function compare(reversedDepthBuffer: boolean) {
  const renderer = new THREE.WebGLRenderer({ reversedDepthBuffer });
  renderer.setPixelRatio(RATIO);
  renderer.domElement.style.cssText = STYLE;
  renderer.setSize(WIDTH, HEIGHT);
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  renderer.localClippingEnabled = true;
  document.body.replaceChildren(renderer.domElement);

  const scene = new THREE.Scene();
  for (const [place, object] of (await objects()).entries()) {
    scene.add(object);
    object.position.set((place % 4) * 2 - 3, place < 4 ? 1 : -1, 0);
    for (const material of [object.material].flat())
      (material as THREE.SpriteMaterial).color.setRGB((place + 1) / 10, 0, 0);
  }
  const camera = new THREE.PerspectiveCamera(40, WIDTH / HEIGHT, 6, 9).translateZ(7.5);
  const picker = new Picker(scene, camera, renderer.domElement);
  picker.clippingPlanes = renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(-0.6, -0.8, 0), 3)];
  renderer.render(scene, camera);

  const gl = renderer.getContext();
  const [width, height] = [RATIO * WIDTH, RATIO * HEIGHT];
  const colors = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, colors);
  const pixels = [0, ...scene.children.map(() => 0)];
  let wrong = 0;
  for (let pixel = 0; pixel < width * height; pixel += 13) {
    const [x, y] = [(pixel % width) + 0.5, height - Math.floor(pixel / width) - 0.5];
    const hit = picker.pick(
      new PointerEvent('pointermove', { clientX: 38 + (1.5 * x) / RATIO, clientY: 48 + (1.5 * y) / RATIO }),
    );
    const drawn = Math.round(colors[4 * pixel]! / 25.5);
    pixels[drawn]!++;
    if (drawn !== (hit ? scene.children.indexOf(hit.object) + 1 : 0)) wrong++;
  }
  return { pixels, wrong };
}
