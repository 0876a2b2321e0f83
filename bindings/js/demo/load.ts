// Reads a model file with three.js's loaders.

import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';

/** In pixels. */
export const pointSize = 3;

/** Says why in words for a person, which the loaders' own errors do not. */
class Refusal extends Error {}
const MISSING = 'some vertices are missing or not numbers';

// A dropped file must not make the page fetch anything.
const embeddedOnly = new THREE.LoadingManager().setURLModifier((url) => {
  if (/^(blob|data):/.test(url)) return url;
  throw new Refusal(`it needs another file, ${url}`);
});
const gltf = new GLTFLoader(embeddedOnly).setDRACOLoader(new DRACOLoader()).setMeshoptDecoder(MeshoptDecoder);

export async function load(file: File): Promise<THREE.Object3D> {
  const model = await parse(file).catch((error) => {
    throw error instanceof Refusal
      ? error
      : new Refusal(`it is damaged, or not supported (${error?.message ?? error?.error})`);
  });
  model.traverse((object) => {
    object.name ||= file.name;
    const { index, attributes } = (object as Partial<THREE.Mesh>).geometry ?? {};
    const position = attributes?.position;
    if (position && index?.array.some((vertex) => vertex >= position.count)) throw new Refusal(MISSING);
  });
  const bounds = new THREE.Box3().setFromObject(model, true);
  if (bounds.isEmpty()) throw new Refusal('there is no geometry in it');
  if (!Number.isFinite(bounds.min.distanceTo(bounds.max))) throw new Refusal(MISSING);
  return model;
}

async function parse(file: File): Promise<THREE.Object3D> {
  switch (file.name.split('.').at(-1)?.toLowerCase()) {
    case 'glb':
    case 'gltf':
      return (await gltf.parseAsync(await file.arrayBuffer(), '')).scene ?? new THREE.Group();
    case 'obj': {
      const group = new OBJLoader().parse(await file.text());
      for (const child of group.children) {
        if (child instanceof THREE.Mesh) child.material = surface(child.geometry);
        if (child instanceof THREE.Points) child.material = dots(child.geometry);
      }
      return group;
    }
    case 'stl': {
      const geometry = new STLLoader().parse(await file.arrayBuffer());
      // The normals in these files are often zero.
      return new THREE.Mesh(toCreasedNormals(geometry, 0.5), surface(geometry));
    }
    case 'ply':
      return parsePly(file);
    default:
      throw new Refusal('it is not a GLB, STL, OBJ or PLY file');
  }
}

async function parsePly(file: File) {
  const geometry = new PLYLoader().parse(await file.arrayBuffer());
  // A mesh with a colour or texture for each face comes with no index, so only the header tells.
  const hasFaces = /^element face +[1-9]/m.test(await file.slice(0, 10_000).text());
  const object = hasFaces
    ? new THREE.Mesh(geometry, surface(geometry))
    : new THREE.Points(geometry, dots(geometry));
  // WebGL takes no doubles. Centred first, a survey far from the origin keeps its detail.
  if (geometry.attributes.position?.array instanceof Float64Array) {
    new THREE.Box3().setFromObject(object).getCenter(object.position);
    geometry.center();
  }
  for (const [name, { array, itemSize }] of Object.entries(geometry.attributes)) {
    if (array instanceof Float64Array)
      geometry.setAttribute(name, new THREE.Float32BufferAttribute(array, itemSize));
  }
  return object;
}

function surface(geometry: THREE.BufferGeometry) {
  const color = geometry.hasAttribute('color') ? { vertexColors: true } : { color: 0x7f93b0 };
  const flatShading = !geometry.hasAttribute('normal');
  return new THREE.MeshStandardMaterial({ ...color, flatShading, roughness: 0.5, side: THREE.DoubleSide });
}

/** A cloud with no colours is coloured by position, since in one colour it shows only its silhouette. */
function dots(geometry: THREE.BufferGeometry) {
  if (!geometry.hasAttribute('color')) {
    geometry.computeBoundingBox();
    const [low, high] = [geometry.boundingBox!.min.toArray(), geometry.boundingBox!.max.toArray()];
    const colors = Float32Array.from(
      geometry.attributes.position?.array ?? [],
      (coordinate, at) => 0.1 + 0.9 * THREE.MathUtils.inverseLerp(low[at % 3]!, high[at % 3]!, coordinate),
    );
    geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
  }
  return new THREE.PointsMaterial({ vertexColors: true, size: pointSize, sizeAttenuation: false });
}
