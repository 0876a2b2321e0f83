// Seeded scenes with every kind of object and attribute that three.js can cast a ray at, and edits to them.

import * as THREE from 'three';

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** Mulberry32, by Tommy Ettinger. */
  between(least: number, most: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return least + ((most - least) * ((bits ^ (bits >>> 14)) >>> 0)) / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.between(0, count));
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  oneOf<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  numbers(count: number, least = -1, most = 1): number[] {
    return Array.from({ length: count }, () => this.between(least, most));
  }

  point(reach: number): THREE.Vector3 {
    return new THREE.Vector3().fromArray(this.numbers(3, -reach, reach));
  }
}

type Attribute = THREE.BufferAttribute | THREE.InterleavedBufferAttribute;

/** The numbers, which are between -1 and 1, in one of the ways that three.js can store them. */
function stored(random: Random, numbers: number[], size: number): Attribute {
  const count = numbers.length / size;
  const attribute = random.oneOf<() => Attribute>([
    () => new THREE.BufferAttribute(new Float32Array(size * count), size),
    () => new THREE.BufferAttribute(new Float32Array(4 * count), 4),
    () => new THREE.BufferAttribute(new Float64Array(size * count), size),
    () => new THREE.BufferAttribute(new Int16Array(size * count), size, true),
    () => new THREE.Float16BufferAttribute(new Uint16Array(size * count), size),
    () =>
      new THREE.InterleavedBufferAttribute(
        new THREE.InterleavedBuffer(new Float32Array(7 * count), 7),
        size,
        2,
      ),
    () =>
      new THREE.InterleavedBufferAttribute(
        new THREE.InterleavedBuffer(new Int16Array(4 * count), 4),
        size,
        1,
        true,
      ),
  ])();
  for (let item = 0; item < count; item++) {
    attribute.setXY(item, numbers[size * item]!, numbers[size * item + 1]!);
    if (size > 2) attribute.setZ(item, numbers[size * item + 2]!);
  }
  return attribute;
}

/** No vertex twice in any three running, so that no range of them has a face twice or one with no area. */
function indices(random: Random, count: number, vertices: number): number[] {
  let vertex = 0;
  return Array.from(
    { length: count },
    () => (vertex = (vertex + 1 + random.below(vertices / 2 - 2)) % vertices),
  );
}

function geometry(random: Random): THREE.BufferGeometry {
  const vertices = 6 * (12 + random.below(15));
  const made = new THREE.BufferGeometry();
  made.setAttribute('position', stored(random, random.numbers(3 * vertices), 3));
  for (const [name, size] of [
    ['uv', 2],
    ['uv1', 2],
    ['normal', 3],
  ] as const) {
    if (random.chance(0.5)) made.setAttribute(name, stored(random, random.numbers(size * vertices), size));
  }
  if (random.chance(0.6)) {
    const Indices = random.oneOf([Uint8Array, Uint16Array, Uint32Array]);
    made.setIndex(new THREE.BufferAttribute(new Indices(indices(random, 120, vertices)), 1));
  }
  if (random.chance(0.3)) setDrawRange(random, made);
  setGroups(random, made);
  return made;
}

/** Ranges stop short of the last triangle, as three.js reads past the end of the buffer for one that is cut. */
function corner(random: Random, { index, attributes }: THREE.BufferGeometry): number {
  return 3 * random.below((index ?? attributes.position!).count / 3 - 2) + (random.chance(0.1) ? 1 : 0);
}

function setDrawRange(random: Random, target: THREE.BufferGeometry): void {
  const [a, b] = [corner(random, target), corner(random, target)];
  target.setDrawRange(Math.min(a, b), Math.abs(a - b));
}

/** They follow on, leave gaps or overlap. */
function setGroups(random: Random, target: THREE.BufferGeometry): void {
  target.clearGroups();
  const ends = Array.from({ length: 5 }, () => corner(random, target)).toSorted((a, b) => a - b);
  let start = 0;
  for (const end of ends) {
    if (random.chance(0.2)) start = corner(random, target);
    target.addGroup(start, Math.max(0, end - start), random.below(3));
    start = end;
  }
}

function material(random: Random): THREE.Material {
  return new THREE.MeshBasicMaterial({
    side: random.oneOf([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide]),
  });
}

function materials(random: Random): THREE.Material | THREE.Material[] {
  return random.chance(0.35) ? [material(random), material(random), material(random)] : material(random);
}

/** Sometimes mirrored, and sometimes singular. */
function matrix(random: Random, reach: number): THREE.Matrix4 {
  const scale = new THREE.Vector3().fromArray(random.numbers(3, 0.5, 1.5));
  if (random.chance(0.2)) scale.x *= -1;
  if (random.chance(0.03)) return new THREE.Matrix4().makeScale(0, 0, 0);
  const turn = new THREE.Quaternion().fromArray(random.numbers(4)).normalize();
  return new THREE.Matrix4().compose(random.point(reach), turn, scale);
}

function placed<T extends THREE.Object3D>(random: Random, object: T, reach = 2): T {
  object.matrixAutoUpdate = false;
  object.matrix.copy(matrix(random, reach));
  return object;
}

function withMorphs(random: Random, target: THREE.BufferGeometry): THREE.BufferGeometry {
  const count = 3 * target.attributes.position!.count;
  const targets = () => [0, 1].map(() => stored(random, random.numbers(count), 3));
  target.morphAttributes.position = targets();
  if (target.attributes.normal) target.morphAttributes.normal = targets();
  target.morphTargetsRelative = random.chance(0.5);
  return target;
}

function skinned(random: Random): THREE.SkinnedMesh {
  const shape = random.chance(0.5) ? withMorphs(random, geometry(random)) : geometry(random);
  const { count } = shape.attributes.position!;
  shape.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(random.numbers(4 * count, 0, 3), 4));
  shape.setAttribute('skinWeight', new THREE.Float32BufferAttribute(random.numbers(4 * count, 0, 0.5), 4));
  const mesh = new THREE.SkinnedMesh(shape, materials(random));
  if (random.chance(0.8)) mesh.normalizeSkinWeights();
  const bones = [0, 1, 2].map(() => new THREE.Bone());
  mesh.add(...bones).bind(new THREE.Skeleton(bones), new THREE.Matrix4().setPosition(random.point(0.3)));
  mesh.bindMode = random.oneOf([THREE.AttachedBindMode, THREE.DetachedBindMode]);
  pose(random, mesh);
  return mesh;
}

function pose(random: Random, mesh: THREE.Mesh): void {
  if (mesh.morphTargetInfluences)
    mesh.morphTargetInfluences = random.numbers(2).map((it) => (it < -0.5 ? 0 : it));
  for (const bone of (mesh as THREE.SkinnedMesh).skeleton?.bones ?? []) {
    bone.position.copy(random.point(0.3));
    bone.rotation.setFromVector3(random.point(0.7));
  }
}

function instanced(random: Random, shape: THREE.BufferGeometry): THREE.InstancedMesh {
  const mesh = new THREE.InstancedMesh(shape, materials(random), 5);
  for (let instance = 0; instance < 5; instance++) mesh.setMatrixAt(instance, matrix(random, 1.5));
  mesh.count = 2 + random.below(4);
  return mesh;
}

function batchPart(random: Random, isIndexed: boolean): THREE.BufferGeometry {
  const part = new THREE.BufferGeometry();
  part.setAttribute('position', new THREE.Float32BufferAttribute(random.numbers(3 * 30), 3));
  part.setAttribute('uv', new THREE.Float32BufferAttribute(random.numbers(2 * 30), 2));
  return isIndexed ? part.setIndex(indices(random, 30, 30)) : part;
}

function batched(random: Random): THREE.BatchedMesh {
  const mesh = new THREE.BatchedMesh(8, 200, 200, material(random));
  const isIndexed = random.chance(0.5);
  // Spare room that is no multiple of three puts the next part's triangles out of step with the buffer's.
  const parts = [0, 1, 2].map(() =>
    mesh.addGeometry(batchPart(random, isIndexed), 30 + random.below(9), 30 + random.below(9)),
  );
  for (let instance = 0; instance < 6; instance++) {
    mesh.setMatrixAt(mesh.addInstance(random.oneOf(parts)), matrix(random, 1.5));
  }
  return mesh.setVisibleAt(1, false).deleteInstance(2);
}

/** Adds a field to its class's hits, and keeps the ray from its children. */
class Tagged extends THREE.Mesh {
  override raycast(raycaster: THREE.Raycaster, intersects: THREE.Intersection[]): false {
    const own: THREE.Intersection[] = [];
    super.raycast(raycaster, own);
    intersects.push(...own.map((hit) => ({ ...hit, tagged: true })));
    return false;
  }
}

class Shrunk extends THREE.Mesh {
  override getVertexAttribute<T extends THREE.Vector2 | THREE.Vector3 | THREE.Vector4>(
    name: string,
    index: number,
    target: T,
  ): T {
    super.getVertexAttribute(name, index, target).multiplyScalar(0.5);
    return target;
  }
}

export const KINDS = {
  mesh: (random, shape) => new THREE.Mesh(shape, materials(random)),
  morphed(random) {
    const mesh = new THREE.Mesh(withMorphs(random, geometry(random)), materials(random));
    pose(random, mesh);
    return mesh;
  },
  skinned,
  instanced,
  batched,
  line: (_, shape) => new THREE.Line(shape),
  segments: (_, shape) => new THREE.LineSegments(shape),
  loop: (_, shape) => new THREE.LineLoop(shape),
  points: (_, shape) => new THREE.Points(shape),
  sprite: () => new THREE.Sprite(),
  lod: (random, shape) =>
    new THREE.LOD()
      .addLevel(new THREE.Mesh(shape, material(random)))
      .addLevel(instanced(random, geometry(random)), 5),
  tagged: (random, shape) => new Tagged(shape, materials(random)),
  shrunk: (random, shape) => new Shrunk(shape, materials(random)),
} satisfies Record<string, (random: Random, shape: THREE.BufferGeometry) => THREE.Object3D>;

export type Kind = keyof typeof KINDS;

export function randomScene(random: Random, kinds: Kind[], count: number): THREE.Scene {
  const scene = new THREE.Scene();
  let shape = geometry(random);
  for (let number = 0; number < count; number++) {
    if (random.chance(0.7)) shape = geometry(random);
    const object = placed(random, KINDS[random.oneOf(kinds)](random, shape));
    object.visible = random.chance(0.9);
    if (random.chance(0.1)) object.layers.set(1);
    (number > 0 && random.chance(0.3) ? random.oneOf(scene.children) : scene).add(object);
  }
  scene.updateMatrixWorld(true);
  return scene;
}

/** Changes something about each object, as a user would. Some edits leave three.js's bounds out of date. */
export function edit(random: Random, scene: THREE.Scene): void {
  scene.traverse((object) => {
    if (object instanceof THREE.BatchedMesh) {
      object.setGeometryAt(random.below(3), batchPart(random, !!object.geometry.index));
      object.setMatrixAt(0, matrix(random, 1.5));
      if (random.chance(0.5)) object.optimize();
    } else if (
      object instanceof THREE.Mesh ||
      object instanceof THREE.Line ||
      object instanceof THREE.Points
    ) {
      editGeometry(random, object.geometry);
      if (random.chance(0.3)) placed(random, object);
      if (object instanceof THREE.InstancedMesh) object.setMatrixAt(0, matrix(random, 1.5));
      else if (object instanceof THREE.Mesh) pose(random, object);
    }
  });
  scene.updateMatrixWorld(true);
}

function editGeometry(random: Random, target: THREE.BufferGeometry): void {
  const position = target.attributes.position!;
  const scramble = (attribute?: Attribute) => {
    if (!attribute) return;
    for (let item = 0; item < attribute.count; item += 2)
      attribute.setXYZ(item, ...random.point(1).toArray());
    attribute.needsUpdate = true;
  };
  random.oneOf([
    () => scramble(position),
    () => scramble(target.morphAttributes.position?.[0]),
    () => target.setAttribute('position', stored(random, random.numbers(3 * position.count), 3)),
    () => target.setIndex(indices(random, target.index?.count ?? position.count, position.count)),
    () => {
      if (!target.index) return;
      target.index.set(indices(random, target.index.count, position.count));
      target.index.needsUpdate = true;
    },
    () => setDrawRange(random, target),
    () => setGroups(random, target),
    () => target.computeBoundingBox(),
    () => target.dispose(),
  ])();
  if (random.chance(0.5)) target.boundingSphere = null;
}

/** Points the raycaster through the scene, with a range, layers and thresholds of its own. */
export function aim(random: Random, raycaster: THREE.Raycaster): void {
  const camera = new THREE.PerspectiveCamera(20);
  camera.position.copy(random.point(6));
  camera.lookAt(random.point(1.5));
  camera.updateMatrixWorld();
  raycaster.setFromCamera(new THREE.Vector2(...random.numbers(2, -0.5, 0.5)), camera);
  raycaster.near = random.chance(0.3) ? random.between(0, 5) : 0;
  raycaster.far = random.chance(0.3) ? raycaster.near + random.between(0, 5) : Infinity;
  raycaster.layers.mask = random.oneOf([1, 1, 3]);
  raycaster.params.Line.threshold = random.between(0, 0.05);
  raycaster.params.Points.threshold = random.between(0, 0.3);
}
