// The holes that `alphaTest` makes, as a pick3d cut-out.

import {
  type BufferGeometry,
  ClampToEdgeWrapping,
  type Material,
  type MeshBasicMaterial,
  MirroredRepeatWrapping,
  type Texture,
  type Wrapping,
} from 'three';

import type { AlphaMask, Cutout, Wrap } from '../../index.ts';
import { type Attribute, versionOf } from '../attributes.ts';
import type { Source } from '../geometry.ts';
import { ALPHA, GREEN, product, texelsOf } from './texels.ts';
import type { Watcher } from './watcher.ts';

/** Faces that are drawn with an alpha test. */
export interface TestedFaces {
  faces: readonly [number, number];
  material: Material;
}

export function hasHoles(material: Material): boolean {
  const { alphaTest, map, alphaMap } = material as MeshBasicMaterial;
  return alphaTest > 0 && !!(map ?? alphaMap);
}

/** Shows the watcher all that `cutoutOf` reads. */
export function watchCutout(watcher: Watcher, geometry: BufferGeometry, tested: TestedFaces[]): void {
  for (const { material } of tested) {
    const { alphaTest, opacity, map, alphaMap } = material as MeshBasicMaterial;
    watcher.see(alphaTest).see(opacity);
    for (const texture of [map, alphaMap]) {
      watcher.see(texture);
      if (!texture) continue;
      const uv = uvOf(geometry, texture);
      watcher.see(texture.version).see(texture.wrapS).see(texture.wrapT);
      watcher.see(uv).see(uv && versionOf(uv));
      for (const number of transformOf(texture)) watcher.see(number);
    }
  }
}

/** A mesh has one set of coordinates for its holes, so a texture that uses another than the first counts as opaque. */
export function cutoutOf(geometry: BufferGeometry, source: Source, tested: TestedFaces[]): Cutout | null {
  let uv: Attribute | undefined;
  const masks: AlphaMask[] = [];
  for (const { faces, material } of tested) {
    const read = maskOf(material as MeshBasicMaterial);
    const own = read && uvOf(geometry, read.texture);
    if (own && own === (uv ??= own)) masks.push({ ...read.mask, faces });
  }
  if (!uv) return null;
  const uvs = new Float64Array(2 * source.vertexCount);
  for (let vertex = 0; vertex < source.vertexCount; vertex++) {
    uvs[2 * vertex] = uv.getX(source.firstVertex + vertex);
    uvs[2 * vertex + 1] = uv.getY(source.firstVertex + vertex);
  }
  return { uvs: uvs.map((number) => (Number.isFinite(number) ? number : 0)), masks };
}

function maskOf({ map, alphaMap, alphaTest, opacity }: MeshBasicMaterial) {
  const [ofMap, ofAlphaMap] = [map && texelsOf(map, ALPHA), alphaMap && texelsOf(alphaMap, GREEN)];
  const texture = ofAlphaMap ? alphaMap : map;
  const areAligned = ofMap && ofAlphaMap && placing(map!) === placing(alphaMap!);
  const texels = areAligned ? product(ofMap, ofAlphaMap) : (ofAlphaMap ?? ofMap);
  if (!texture || !texels) return undefined;
  const mask: AlphaMask = {
    width: texels.width,
    height: texels.height,
    alpha: texels.values,
    threshold: alphaTest / opacity,
    wrap: [wrapOf(texture.wrapS), wrapOf(texture.wrapT)],
    transform: transformOf(texture),
  };
  return { texture, mask };
}

function placing(texture: Texture): string {
  return [texture.channel, texture.wrapS, texture.wrapT, transformOf(texture)].join();
}

function uvOf({ attributes }: BufferGeometry, { channel }: Texture): Attribute | undefined {
  return attributes[channel === 0 ? 'uv' : `uv${channel}`];
}

function transformOf(texture: Texture): number[] {
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  return texture.matrix.elements.filter((_, at) => at % 3 < 2);
}

function wrapOf(wrapping: Wrapping): Wrap {
  if (wrapping === ClampToEdgeWrapping) return 'clamp';
  return wrapping === MirroredRepeatWrapping ? 'mirror' : 'repeat';
}
