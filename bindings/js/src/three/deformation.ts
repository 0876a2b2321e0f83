// Skins and morph targets, as pick3d's rigs and poses.

import { type Line, Matrix4, type Mesh, type Points, type SkinnedMesh } from 'three';

import { type Attribute, readItems, versionOf } from './attributes.ts';
import type { Source } from './geometry.ts';

type Deformable = Mesh | Line | Points;

export interface Rig {
  /** For `Geometry.setRig`. */
  readonly data: { joints?: Uint32Array; weights?: Float64Array; morphTargets: Float64Array[] };
  readonly jointCount: number;
  /** Whether it moves vertices as three.js does, which takes weights as they are where pick3d divides by their sum. */
  readonly isFaithful: boolean;
}

export interface Pose {
  readonly joints: Float64Array;
  readonly morphWeights: Float64Array;
}

/** The rounding in four `f32` weights. */
const WEIGHT_TOLERANCE = 1e-6;
/** pick3d's limit. */
const MOST_JOINTS = 2 ** 20;

const rigs = new WeakMap<Source, { rig: Rig; inputs: unknown[] }>();

function isSkinned(object: Deformable): object is SkinnedMesh {
  return (object as SkinnedMesh).isSkinnedMesh === true;
}

/** Whether the object's vertices may be elsewhere than its geometry's. */
export function isDeformed(object: Deformable): boolean {
  if (isSkinned(object)) return true;
  const influences = object.morphTargetInfluences;
  return !!influences && !!object.geometry.morphAttributes.position && influences.some((it) => it !== 0);
}

/** The same rig until an attribute changes, or undefined if the object has neither a skin nor morph targets. */
export function rigOf(object: Deformable, source: Source): Rig | undefined {
  const { attributes, morphAttributes, morphTargetsRelative } = object.geometry;
  const { skinIndex, skinWeight } = attributes;
  const targets = morphAttributes.position ?? [];
  if (!isSkinned(object) && !(object.morphTargetInfluences && targets.length > 0)) return undefined;

  const used = skinIndex && skinWeight ? [...targets, skinIndex, skinWeight] : targets;
  const inputs = [source.revision, morphTargetsRelative, ...used, ...used.map(versionOf)];
  const cached = rigs.get(source);
  if (cached && areEqual(cached.inputs, inputs)) return cached.rig;
  const rig = readRig(source, targets, morphTargetsRelative, skinIndex, skinWeight);
  rigs.set(source, { rig, inputs });
  return rig;
}

/** Numbers that pick3d would refuse become zero, and the rig is then not faithful. */
function readRig(
  source: Source,
  targets: Attribute[],
  areRelative: boolean,
  skinIndex?: Attribute,
  skinWeight?: Attribute,
): Rig {
  const read = (attribute: Attribute, size: 3 | 4) => {
    const items = new Float64Array(size * source.vertexCount).fill(NaN);
    items.set(readItems(attribute, size, source.firstVertex, source.vertexCount));
    return items;
  };
  let isFaithful = true;
  const refuse = () => {
    isFaithful = false;
    return 0;
  };

  const rest = areRelative || targets.length === 0 ? undefined : source.positions();
  const morphTargets = targets.map((target) =>
    read(target, 3).map((number, at) => {
      const offset = number - (rest?.[at] ?? 0);
      return Number.isFinite(offset) ? offset : refuse();
    }),
  );
  if (!skinIndex || !skinWeight) return { data: { morphTargets }, jointCount: 0, isFaithful };

  const weights = read(skinWeight, 4).map((weight) => (weight >= 0 && weight < Infinity ? weight : refuse()));
  const joints = Uint32Array.from(read(skinIndex, 4), (joint, at) => {
    if (weights[at] === 0) return 0;
    return joint >= 0 && joint < MOST_JOINTS ? joint : refuse();
  });
  for (let at = 0; at < weights.length; at += 4) {
    const sum = weights[at]! + weights[at + 1]! + weights[at + 2]! + weights[at + 3]!;
    if (Math.abs(sum - 1) > WEIGHT_TOLERANCE) isFaithful = false;
  }
  const jointCount = 1 + joints.reduce((most, joint) => Math.max(most, joint), 0);
  return { data: { joints, weights, morphTargets }, jointCount, isFaithful };
}

const joint = /* @__PURE__ */ new Matrix4();

/** The object's pose, which is `previous` itself if nothing has moved. It is undefined if a number is not finite. */
export function poseOf(object: Deformable, rig: Rig, previous?: Pose): Pose | undefined {
  const influences = object.morphTargetInfluences;
  const morphWeights = Float64Array.from(rig.data.morphTargets, (_, target) => influences?.[target] ?? 0);
  const joints = isSkinned(object) && object.skeleton ? jointsOf(object, rig.jointCount) : new Float64Array();
  if (previous && areEqual(previous.joints, joints) && areEqual(previous.morphWeights, morphWeights))
    return previous;
  return joints.every(Number.isFinite) && morphWeights.every(Number.isFinite)
    ? { joints, morphWeights }
    : undefined;
}

function jointsOf({ skeleton, bindMatrix, bindMatrixInverse }: SkinnedMesh, count: number): Float64Array {
  const joints = new Float64Array(16 * count);
  for (let number = 0; number < count; number++) {
    const [bone, inverse] = [skeleton.bones[number], skeleton.boneInverses[number]];
    if (bone && inverse)
      joint.multiplyMatrices(bindMatrixInverse, bone.matrixWorld).multiply(inverse).multiply(bindMatrix);
    else joint.identity();
    // pick3d takes only affine joints, and the inverses may have rounded the last row.
    const { elements } = joint;
    elements[3] = elements[7] = elements[11] = 0;
    elements[15] = 1;
    joints.set(elements, 16 * number);
  }
  return joints;
}

function areEqual(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
