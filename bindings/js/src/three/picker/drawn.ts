// What three.js's shaders make of sprites and wide lines.

import {
  BufferAttribute,
  BufferGeometry,
  type Camera,
  type InstancedBufferGeometry,
  type InterleavedBufferAttribute,
  Matrix4,
  type Mesh,
  type Object3D,
  type Sprite,
  Vector3,
} from 'three';

import { kindOf, type Source, sourceOf } from '../geometry.ts';
import { isPerspective } from './screen.ts';

export function isDrawable(object: Object3D): object is Mesh {
  return kindOf(object) !== undefined || (object as Sprite).isSprite === true;
}

/** Undefined if there is nothing, or if only a shader knows where it is. */
export function drawnSource(object: Mesh): Source | undefined {
  const geometry = object.geometry as InstancedBufferGeometry;
  if (!geometry.isInstancedBufferGeometry) return sourceOf(geometry, kindOf(object) ?? 'triangles');
  return 'isLineSegments2' in object ? wideLineSource(geometry) : undefined;
}

const segments = new WeakMap<object, BufferGeometry>();

/** Each instance is a segment, with its two ends side by side in one buffer. */
function wideLineSource({ attributes, instanceCount }: InstancedBufferGeometry): Source | undefined {
  const buffer = (attributes.instanceStart as InterleavedBufferAttribute | undefined)?.data;
  if (buffer?.stride !== 6) return undefined;
  let geometry = segments.get(buffer);
  if (!geometry) {
    geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(buffer.array, 3));
    segments.set(buffer, geometry);
  }
  (geometry.attributes.position as BufferAttribute).version = buffer.version;
  return sourceOf(geometry, 'segments', 0, 2 * instanceCount);
}

const [facing, step, vector] = [new Matrix4(), new Matrix4(), new Vector3()];

/** From the object's geometry to the world. It may be overwritten by the next call. */
export function drawnMatrix(object: Object3D, camera: Camera): Matrix4 {
  if (!(object as Sprite).isSprite) return object.matrixWorld;
  const { matrixWorld, material, center } = object as Sprite;
  const { x, y, z } = vector.setFromMatrixPosition(matrixWorld).applyMatrix4(camera.matrixWorldInverse);
  const size = isPerspective(camera) && !material.sizeAttenuation ? -z : 1;
  return facing
    .copy(camera.matrixWorldInverse)
    .invert()
    .multiply(step.makeRotationZ(material.rotation).setPosition(x, y, z))
    .scale(vector.setFromMatrixScale(matrixWorld).multiplyScalar(size).setZ(1))
    .multiply(step.makeTranslation(0.5 - center.x, 0.5 - center.y, 0));
}
