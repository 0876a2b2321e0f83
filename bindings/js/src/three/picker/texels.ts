// Reads one channel of a texture, on the CPU.

import { DataUtils, HalfFloatType, RGBAFormat, type Texture } from 'three';

/** A byte for each texel, in rows from v = 0. */
export interface Texels {
  width: number;
  height: number;
  values: Uint8ClampedArray;
}

export const GREEN = 1;
export const ALPHA = 3;

const cache = new WeakMap<Texture, { version: number; channels: Map<number, Texels | undefined> }>();

/** Undefined for a texture that has not loaded, or whose texels are only on the GPU. */
export function texelsOf(texture: Texture, channel: number): Texels | undefined {
  let read = cache.get(texture);
  if (read?.version !== texture.version)
    cache.set(texture, (read = { version: texture.version, channels: new Map() }));
  if (!read.channels.has(channel)) read.channels.set(channel, readChannel(texture, channel));
  return read.channels.get(channel);
}

function readChannel(texture: Texture, channel: number): Texels | undefined {
  const image = texture.image as { width?: number; height?: number; data?: ArrayLike<number> } | null;
  const { width, height } = image ?? {};
  if (!image || !width || !height) return undefined;
  const data = image.data ?? drawn(image as CanvasImageSource, width, height);
  if (!data) return undefined;
  const channels = texture.format === RGBAFormat || !image.data ? 4 : data.length / (width * height);
  if (channel >= channels || !Number.isInteger(channels)) return undefined;

  const scale = data instanceof Float32Array ? 255 : 1;
  const isHalf = texture.type === HalfFloatType && data instanceof Uint16Array;
  // WebGL does not flip a bitmap.
  const flips = texture.flipY && !(typeof ImageBitmap === 'function' && image instanceof ImageBitmap);
  const values = new Uint8ClampedArray(width * height);
  for (let row = 0; row < height; row++) {
    const from = (flips ? height - 1 - row : row) * width;
    for (let column = 0; column < width; column++) {
      const value = data[(from + column) * channels + channel]!;
      values[row * width + column] = isHalf ? 255 * DataUtils.fromHalfFloat(value) : scale * value;
    }
  }
  return { width, height, values };
}

function drawn(image: CanvasImageSource, width: number, height: number): Uint8ClampedArray | undefined {
  try {
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    context?.drawImage(image, 0, 0, width, height);
    return context?.getImageData(0, 0, width, height).data;
  } catch {
    // It is compressed or a render target, or there is no canvas here.
    return undefined;
  }
}

/** At the finer of the two resolutions. */
export function product(a: Texels, b: Texels): Texels {
  const [width, height] = [Math.max(a.width, b.width), Math.max(a.height, b.height)];
  const sample = (texels: Texels, at: number) => {
    const column = Math.floor((((at % width) + 0.5) * texels.width) / width);
    const row = Math.floor(((Math.floor(at / width) + 0.5) * texels.height) / height);
    return texels.values[row * texels.width + column]!;
  };
  const values = new Uint8ClampedArray(width * height).map((_, at) => (sample(a, at) * sample(b, at)) / 255);
  return { width, height, values };
}
