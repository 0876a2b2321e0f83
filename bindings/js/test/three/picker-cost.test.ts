// What following a scene costs, in calls to the module and in memory.

import { Picker } from 'pick3d/three';
import * as THREE from 'three';
import { afterEach, expect, test, vi } from 'vitest';

import * as module from '../../src/module.ts';
import { canvas } from './picker-reference.ts';
import { KINDS, Random, randomScene } from './random-scene.ts';

vi.mock(import('../../src/module.ts'), async (original) => {
  const real = await original();
  const edit: typeof real.edit = (name, args, read) => {
    edits?.push({
      name,
      words: [args as unknown].flat(9).reduce((sum: number, it) => sum + ((it as number[]).length ?? 1), 0),
    });
    return real.edit(name, args, read);
  };
  return { ...real, edit };
});

let edits: { name: string; words: number }[] | undefined;
afterEach(() => (edits = undefined));

const camera = new THREE.PerspectiveCamera(40, 1.6).translateZ(6);
const material = new THREE.MeshBasicMaterial();

test('an update makes only the edits that a change calls for', () => {
  const random = new Random(1);
  const scene = randomScene(random, Object.keys(KINDS) as (keyof typeof KINDS)[], 300);
  const geometry = new THREE.TorusGeometry();
  const meshes = Array.from({ length: 1000 }, () => new THREE.Mesh(geometry, material));
  const instances = new THREE.InstancedMesh(geometry, material, 10_000);
  const batch = KINDS.batched(random);
  const skinned = KINDS.skinned(random);
  scene.add(...meshes, instances, batch, skinned);
  const picker = new Picker(scene, camera, canvas);
  picker.pick([160, 100]);

  const editsAfter = (change: () => unknown) => {
    change();
    const made = (edits = [] as NonNullable<typeof edits>);
    picker.pick([160, 100]);
    return made;
  };
  const namesAfter = (change: () => unknown) => editsAfter(change).map(({ name }) => name);
  const oneMove = [{ name: 'set_transforms', words: 20 }];
  const matrix = new THREE.Matrix4().makeTranslation(1, 2, 3);

  expect(editsAfter(() => {})).toEqual([]);
  expect(editsAfter(() => material.color.set('red'))).toEqual([]);
  expect(editsAfter(() => meshes[5]!.translateX(1))).toEqual(oneMove);
  expect(editsAfter(() => instances.translateX(1))).toEqual(oneMove);
  expect(
    editsAfter(() => [instances.setMatrixAt(77, matrix), (instances.instanceMatrix.needsUpdate = true)]),
  ).toEqual(oneMove);
  expect(namesAfter(() => batch.setMatrixAt(0, matrix))).toEqual(['set_transforms']);
  expect(namesAfter(() => meshes.forEach((mesh) => mesh.translateY(1)))).toEqual(['set_transforms']);
  expect(namesAfter(() => (instances.visible = false))).toEqual(['set_object']);
  expect(namesAfter(() => (instances.visible = true))).toEqual(['set_object']);
  expect(namesAfter(() => scene.add(new THREE.Mesh(geometry, material)))).toEqual(['add_object']);
  expect(namesAfter(() => meshes[6]!.removeFromParent())).toEqual(['remove_object']);
  expect(namesAfter(() => meshes[0]!.attach(meshes[7]!))).toEqual([]);
  expect(namesAfter(() => (geometry.attributes.position!.needsUpdate = true))).toEqual(['set_vertices']);
  expect(new Set(namesAfter(() => skinned.skeleton.bones[0]!.rotateX(1)))).toEqual(new Set(['set_object']));
  expect(namesAfter(() => (picker.clippingPlanes = [new THREE.Plane()]))).toEqual(['set_sections']);
});

test('memory is flat over 100,000 cycles of adding, picking and removing', () => {
  const scene = new THREE.Scene();
  const picker = new Picker(scene, camera, canvas);
  let geometry = new THREE.PlaneGeometry();
  const flipped = new THREE.MeshBasicMaterial({ side: THREE.BackSide });
  const cycle = (number: number) => {
    if (number % 4 === 0) geometry = geometry.clone();
    const object =
      number % 3 === 0
        ? new THREE.InstancedMesh(geometry, material, 2)
        : number % 3 === 1
          ? new THREE.Mesh(geometry, material)
          : new THREE.Mesh(geometry, flipped).rotateY(Math.PI);
    scene.add(object);
    if (picker.pick([163, 101])?.object !== object) throw new Error(`cycle ${number} missed`);
    scene.remove(object);
  };
  const used = (cycles: number) => {
    for (let number = 0; number < cycles; number++) cycle(number);
    globalThis.gc!();
    return { module: module.memoryBuffer().byteLength, heap: process.memoryUsage().heapUsed };
  };
  const [before, after] = [used(5000), used(100_000)];
  expect(after.module - before.module).toBeLessThan(2 ** 18);
  expect(after.heap - before.heap).toBeLessThan(2 ** 21);
}, 300_000);
