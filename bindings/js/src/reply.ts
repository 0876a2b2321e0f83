import type { Vec2, Vec3 } from './types.ts';

/** Reads the words of a reply, in order. `../wasm/src/reply.rs` writes them. */
export class Reply {
  readonly #buffer: ArrayBuffer;
  readonly #words: DataView;
  #at: number;

  constructor(buffer: ArrayBuffer, address: number) {
    this.#buffer = buffer;
    this.#words = viewOf(this.#buffer);
    this.#at = address >>> 0;
  }

  number(): number {
    this.#at += 8;
    return this.#words.getFloat64(this.#at - 8, true);
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  vec2(): Vec2 {
    return [this.number(), this.number()];
  }

  vec3(): Vec3 {
    return [this.number(), this.number(), this.number()];
  }

  numberOrNull(): number | null {
    return this.flag() ? this.number() : null;
  }

  vec2OrNull(): Vec2 | null {
    return this.flag() ? this.vec2() : null;
  }

  vec3OrNull(): Vec3 | null {
    return this.flag() ? this.vec3() : null;
  }

  choice<T>(choices: readonly T[]): T {
    return choices[this.number()] as T;
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; left--) items.push(read());
    return items;
  }

  /** A copy, which the caller may keep. */
  bytes(): ArrayBuffer {
    const start = this.number();
    return this.#buffer.slice(start, start + this.number());
  }

  floats(): Float64Array {
    return new Float64Array(this.bytes());
  }

  integers(): Uint32Array {
    return new Uint32Array(this.bytes());
  }

  text(): string {
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(this.bytes());
  }
}

let view: DataView | undefined;

/** Memory gets a new buffer when it grows. */
function viewOf(buffer: ArrayBuffer): DataView {
  if (view?.buffer !== buffer) view = new DataView(buffer);
  return view;
}
