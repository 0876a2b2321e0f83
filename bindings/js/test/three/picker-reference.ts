// What a person sees of a scene, by brute force: every drawn triangle in world space, from three.js's own functions.

import * as THREE from 'three';

import type { Random } from './random-scene.ts';

export const BOUNDS = { left: 30.5, top: 70, width: 320, height: 200 };

/** At a pixel ratio of 2.5. */
export const canvas = { width: 800, height: 500, getBoundingClientRect: () => BOUNDS };

export function eventAt(x: number, y: number) {
  const [clientX, clientY] = [BOUNDS.left + x, BOUNDS.top + y];
  return { clientX, clientY, x: clientX, y: clientY };
}

export function randomCamera(random: Random): THREE.Camera {
  const [near, far] = [random.between(0.1, 5), random.between(7, 20)];
  const camera = random.chance(0.6)
    ? new THREE.PerspectiveCamera(40, 1.6, near, far)
    : new THREE.OrthographicCamera(-4, 4, 2.5, -2.5, near, far);
  if (random.chance(0.3)) camera.setViewOffset(400, 250, 60, 20, 320, 200);
  if (random.chance(0.3)) camera.coordinateSystem = THREE.WebGPUCoordinateSystem;
  // As a renderer with a reversed depth buffer does.
  if (random.chance(0.3)) Object.assign(camera, { ['_reversedDepth']: true });
  camera.zoom = random.between(0.8, 1.5);
  camera.layers.mask = random.oneOf([1, 1, 3]);
  camera.updateProjectionMatrix();
  camera.position.copy(random.point(1).setLength(7));
  camera.lookAt(random.point(0.5));
  return camera;
}

export interface Drawn {
  object: THREE.Mesh;
  instanceId?: number;
  batchId?: number;
  faceIndex: number;
  vertices: number[];
  materialIndex: number;
  material: THREE.MeshBasicMaterial;
  /** In the world, and anticlockwise from the front. */
  triangle: THREE.Triangle;
  /** If so, the triangle has the vertices in reverse. */
  isMirrored: boolean;
}

export function drawnTriangles(scene: THREE.Object3D, camera: THREE.Camera): Drawn[] {
  const all: Drawn[] = [];
  scene.traverseVisible((object) => {
    if (!(object instanceof THREE.Mesh) || !object.layers.test(camera.layers)) return;
    const { index, attributes, groups } = object.geometry as THREE.BufferGeometry;
    const whole = [{ start: 0, count: Infinity, materialIndex: 0 }];
    for (const { matrix, range, ...id } of copiesOf(object)) {
      if (matrix.determinant() === 0) continue;
      const isMirrored = matrix.determinant() < 0;
      for (const { start, count, materialIndex = 0 } of Array.isArray(object.material) ? groups : whole) {
        const material = [object.material].flat()[materialIndex];
        if (!material?.visible) continue;
        const end = Math.min(start + count, range.start + range.count, (index ?? attributes.position!).count);
        for (let corner = Math.max(start, range.start); corner < end; corner += 3) {
          const vertices = [0, 1, 2].map((step) => index?.getX(corner + step) ?? corner + step);
          const points = vertices.map((at) =>
            object.getVertexPosition(at, new THREE.Vector3()).applyMatrix4(matrix),
          );
          const triangle = new THREE.Triangle(...(isMirrored ? points.toReversed() : points));
          all.push({
            object,
            ...id,
            faceIndex: Math.floor(corner / 3),
            vertices,
            materialIndex,
            material,
            triangle,
            isMirrored,
          });
        }
      }
    }
  });
  return all;
}

function copiesOf(mesh: THREE.Mesh) {
  const range = mesh.geometry.drawRange;
  const matrixAt = (id: number) =>
    (mesh as THREE.BatchedMesh).getMatrixAt(id, new THREE.Matrix4()).premultiply(mesh.matrixWorld);
  if (mesh instanceof THREE.InstancedMesh) {
    return Array.from({ length: mesh.count }, (_, instanceId) => ({
      instanceId,
      matrix: matrixAt(instanceId),
      range,
    }));
  }
  if (!(mesh instanceof THREE.BatchedMesh)) return [{ matrix: mesh.matrixWorld, range }];
  const instances = Reflect.get(mesh, '_instanceInfo') as { active: boolean; visible: boolean }[];
  return instances.flatMap(({ active, visible }, batchId) =>
    active && visible
      ? [
          {
            batchId,
            matrix: matrixAt(batchId),
            range: mesh.getGeometryRangeAt(mesh.getGeometryIdAt(batchId))!,
          },
        ]
      : [],
  );
}

export function toScreen(point: THREE.Vector3, camera: THREE.Camera): THREE.Vector2 {
  const { x, y } = point.clone().project(camera);
  return new THREE.Vector2(((x + 1) / 2) * BOUNDS.width, ((1 - y) / 2) * BOUNDS.height);
}

export function rayAt({ x, y }: THREE.Vector2, camera: THREE.Camera): THREE.Ray {
  const [across, up] = [(2 * x) / BOUNDS.width - 1, 1 - (2 * y) / BOUNDS.height];
  const local = new THREE.Vector3(across, up, 0.5).applyMatrix4(camera.projectionMatrixInverse);
  const ray =
    camera instanceof THREE.PerspectiveCamera
      ? new THREE.Ray(new THREE.Vector3(), local.normalize())
      : new THREE.Ray(local.setZ(0), new THREE.Vector3(0, 0, -1));
  return ray.applyMatrix4(camera.matrixWorld);
}

/** Whether the near, far and clipping planes keep a point of this material. */
export function isKept(
  point: THREE.Vector3,
  material: THREE.Material,
  camera: THREE.Camera,
  planes: readonly THREE.Plane[],
) {
  const { near, far } = camera as THREE.PerspectiveCamera;
  const depth = -point.clone().applyMatrix4(camera.matrixWorldInverse).z;
  const keeps = (plane: THREE.Plane) => plane.distanceToPoint(point) >= 0;
  const own = material.clippingPlanes ?? [];
  const isKeptByOwn = material.clipIntersection && own.length > 0 ? own.some(keeps) : own.every(keeps);
  return depth >= near && depth <= far && planes.every(keeps) && isKeptByOwn;
}

/** From near to far. */
export function seenAt(
  position: THREE.Vector2,
  all: Drawn[],
  camera: THREE.Camera,
  planes: readonly THREE.Plane[],
) {
  const ray = rayAt(position, camera);
  const point = new THREE.Vector3();
  const hits = all.flatMap((drawn) => {
    const { triangle, material } = drawn;
    if (!ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, point)) return [];
    const side = triangle.isFrontFacing(ray.direction) ? 'front' : 'back';
    if (material.side === (side === 'front' ? THREE.BackSide : THREE.FrontSide)) return [];
    if (!isKept(point, material, camera, planes) || alphaAt(point, drawn) < material.alphaTest) return [];
    return [{ ...drawn, side, point: point.clone(), distance: point.distanceTo(ray.origin) }];
  });
  return hits.toSorted((a, b) => a.distance - b.distance);
}

export function uvAt(point: THREE.Vector3, { object, vertices, triangle, isMirrored }: Drawn) {
  const { uv } = object.geometry.attributes;
  const [a, b, c] = isMirrored ? vertices.toReversed() : vertices;
  const weights = triangle.getBarycoord(point, new THREE.Vector3())!;
  return uv && THREE.Triangle.getInterpolatedAttribute(uv, a!, b!, c!, weights, new THREE.Vector2());
}

function alphaAt(point: THREE.Vector3, drawn: Drawn): number {
  const { map, alphaMap, opacity } = drawn.material;
  const sample = (texture: THREE.Texture | null, channel: number) => {
    const uv = texture && uvAt(point, drawn);
    if (!texture || !uv) return 1;
    const { data, width, height } = (texture as THREE.DataTexture).image;
    texture.updateMatrix();
    const { x, y } = texture.transformUv(uv);
    const [column, row] = [
      Math.min(width - 1, Math.floor(x * width)),
      Math.min(height - 1, Math.floor(y * height)),
    ];
    return data![4 * (row * width + column) + channel]! / 255;
  };
  return opacity * sample(map, 3) * sample(alphaMap, 1);
}
