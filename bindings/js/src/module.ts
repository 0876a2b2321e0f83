// The WebAssembly module, and calls to it. `../wasm/src/call.rs` is the other side.

import { Pick3dError, type ErrorCode } from './error.ts';
import { Reply } from './reply.ts';
import { byteCount, raycasterPieces } from './wasm/raycaster.js';

/** A number is one word. A typed array is its length in bytes and then its bytes. Lists are flattened. */
export type Argument = number | boolean | ArrayBufferView | readonly Argument[];

type Reading =
  | 'new_scene'
  | 'open_baked'
  | 'bake'
  | 'prepare'
  | 'scene_bounds'
  | 'index_range'
  | 'count_elements'
  | 'edges'
  | 'position'
  | 'describe_object'
  | 'children'
  | 'object_bounds'
  | 'check_view'
  | 'view_ray'
  | 'project'
  | 'unproject'
  | 'query_world'
  | 'query_view'
  | 'select_all'
  | 'shortest_path'
  | 'derive_selection';

type Editing =
  | 'set_sections'
  | 'set_transforms'
  | 'add_geometry'
  | 'remove_geometry'
  | 'set_vertices'
  | 'set_rig'
  | 'set_cutout'
  | 'add_object'
  | 'set_object'
  | 'remove_object';

interface Exports extends Record<Reading | Editing, (words: number, count: number) => number> {
  __stack_pointer: { value: number };
  allocate(count: number): number;
  deallocate(words: number, count: number): void;
  release(reply: number): void;
  free_scene(scene: number): void;
  cast_faces(...numbers: number[]): number;
  cast_near(...numbers: number[]): number;
  face_hits(): number;
}

/** What the query in progress asks about an object's index, and about a hit. */
export interface Callbacks {
  filter(index: number): boolean;
  accept(hit: Reply): boolean;
}

/** As `scripts/build.sh` links it. The stack and the statics lie within these. */
const [INITIAL_PAGES, PAGE_BYTES] = [32, 65_536];

let scenePieces: Record<number, string> | undefined;
let memory: WebAssembly.Memory | undefined;
let exports: Exports | undefined;
let stackTop: number | undefined;
let callbacks: Callbacks | undefined;
/** The addresses of the scenes whose queries are calling back. */
const queried: number[] = [];

/** It is compiled on first use, and synchronously: top-level `await` would break workers and some bundlers. */
export function wasm(): Exports {
  return (exports ??= instantiate());
}

/**
 * Adds the functions that `Raycaster` does without. Those who need them import them and pass them here, so a bundler
 * leaves them out of a page that only casts rays.
 */
export function addSceneFunctions(pieces: Record<number, string>): void {
  if (!scenePieces) [scenePieces, exports] = [pieces, undefined];
}

function instantiate(): Exports {
  if (Object.values(raycasterPieces).join('').length !== byteCount)
    throw new Pick3dError('damaged', 'pick3d was not read as UTF-8; add <meta charset="utf-8"> to the page');
  // An object lists numbered keys in order.
  const code = Object.values({ ...raycasterPieces, ...scenePieces }).join('');
  const bytes = new Uint8Array(code.length);
  // `scripts/embed.js` has flipped these bits.
  for (let at = 0; at < bytes.length; at++) bytes[at] = code.charCodeAt(at) ^ 0x70;
  // A second instance takes over the memory, and would reset the statics in its first pages.
  const firstPages = new Uint8Array(memory?.buffer.slice(0, INITIAL_PAGES * PAGE_BYTES) ?? []);
  const imports = {
    env: { memory: memory ?? new WebAssembly.Memory({ initial: INITIAL_PAGES }) },
    callbacks: {
      filter: (index: number) => callbacks?.filter(index),
      accept: (hit: number) => callbacks?.accept(new Reply(memoryBuffer(), hit)),
    },
  };
  const instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  memory = imports.env.memory;
  new Uint8Array(memory.buffer).set(firstPages);
  return instance.exports as unknown as Exports;
}

/** The module's memory, once it has started. That never shrinks, and gets a new buffer when it grows. */
export function memoryBuffer(): ArrayBuffer {
  return memory!.buffer;
}

/** Calls the module, and returns what `read` makes of its reply. */
export function call<T = void>(name: Reading | Editing, args: Argument, read?: (reply: Reply) => T): T {
  const module = wasm();
  const count = wordCount([args]);
  const words = count < 2 ** 28 ? module.allocate(count) >>> 0 : 0;
  if (words === 0) throw outOfMemory();
  // Reading the stack pointer is slow, and outside a callback it is always the same.
  const stack = callbacks ? module.__stack_pointer.value : (stackTop ??= module.__stack_pointer.value);
  let address: number;
  try {
    write([args], new Float64Array(memoryBuffer(), words, count), 0);
    address = module[name](words, count);
  } catch (cause) {
    module.__stack_pointer.value = stack;
    throw cause instanceof WebAssembly.RuntimeError ? outOfMemory(cause) : cause;
  } finally {
    module.deallocate(words, count);
  }
  const reply = new Reply(memoryBuffer(), address);
  const owner = reply.number();
  try {
    if (reply.flag()) throw new Pick3dError(reply.text() as ErrorCode, reply.text());
    return read?.(reply) as T;
  } finally {
    module.release(owner);
  }
}

/** A trap does not say why. The core refuses bad input without one, which leaves a failed allocation. */
function outOfMemory(cause?: unknown): Pick3dError {
  return new Pick3dError('out_of_memory', 'WebAssembly stopped, most likely for lack of memory', {
    cause,
  });
}

/** A call that changes the scene whose address is its first number. */
export function edit<T = void>(name: Editing, args: Argument, read?: (reply: Reply) => T): T {
  if (callbacks) refuseInCallback(([args] as unknown[]).flat(Infinity)[0] as number);
  return call(name, args, read);
}

/** A query that calls back is still reading its scene. */
export function refuseInCallback(scene: number): void {
  if (queried.includes(scene))
    throw new Pick3dError('invalid', 'a scene cannot be changed from `filter` or `accept`');
}

/** Runs a query with its callbacks, which must not throw. */
export function withCallbacks<T>(scene: number, given: Callbacks, query: () => T): T {
  const outer = callbacks;
  callbacks = given;
  queried.push(scene);
  try {
    return query();
  } finally {
    callbacks = outer;
    queried.pop();
  }
}

// Indexed loops that take numbers first are several times as quick as plain recursion.

function wordCount(items: readonly Argument[]): number {
  let count = items.length;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (typeof item !== 'object') continue;
    count += Array.isArray(item) ? wordCount(item) - 1 : Math.ceil((item as ArrayBufferView).byteLength / 8);
  }
  return count;
}

/** Returns where the next word goes. */
function write(items: readonly Argument[], words: Float64Array, at: number): number {
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (typeof item !== 'object') {
      words[at++] = Number(item);
    } else if (Array.isArray(item)) {
      at = write(item, words, at);
    } else {
      const { buffer, byteOffset, byteLength } = item as ArrayBufferView;
      words[at++] = byteLength;
      // A detached buffer has no length, and cannot be viewed.
      if (byteLength === 0) continue;
      new Uint8Array(words.buffer, words.byteOffset + 8 * at).set(
        new Uint8Array(buffer, byteOffset, byteLength),
      );
      at += Math.ceil(byteLength / 8);
    }
  }
  return at;
}
