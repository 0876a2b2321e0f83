// Writes the WebAssembly module into two scripts in src/wasm/, as strings. Usage: node embed.js ALL.wasm RAYCASTER.wasm
//
// A file beside the scripts would have to be found and awaited, which bundlers, workers and Node each do differently.
// A character for each byte compresses nearly as well as the bytes do, where base64 costs a third more.
//
// The module is cut into numbered pieces, mostly one for each function. `raycaster.js` has a whole module, in which
// the functions that RAYCASTER.wasm lacks are traps. `scene.js` has the pieces that replace those.

import { readFileSync, writeFileSync } from 'node:fs';

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];
/** A function's size, no locals, `unreachable` and `end`. */
const TRAP = '\x03\x00\x00\x0b';

class Reader {
  at = 0;
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** Unsigned LEB128. */
  integer() {
    const byte = this.bytes[this.at++];
    return byte < 128 ? byte : byte - 128 + 128 * this.integer();
  }

  sized() {
    const size = this.integer();
    return new Reader(this.bytes.subarray(this.at, (this.at += size)));
  }

  list(item) {
    return Array.from({ length: this.integer() }, () => item(this));
  }

  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.integer(), content: this.sized() });
    return sections;
  }
}

const leb128 = (n) => String.fromCharCode(n < 128 ? n : (n % 128) + 128) + (n < 128 ? '' : leb128(n >> 7));
const sized = ({ bytes }) => leb128(bytes.length) + bytes.toString('latin1');

function read(path) {
  const bytes = readFileSync(path);
  const module = new WebAssembly.Module(bytes);
  const [nameSection] = WebAssembly.Module.customSections(module, 'name');
  const { content: nameList } = new Reader(Buffer.from(nameSection))
    .sections()
    .find(({ id }) => id === FUNCTION_NAMES);
  const names = new Map(nameList.list((it) => [it.integer(), it.sized().bytes.toString()]));
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === 'function').length;

  const sections = new Reader(bytes.subarray(8)).sections().filter(({ id }) => id !== CUSTOM_SECTION);
  const code = sections.findIndex(({ id }) => id === CODE_SECTION);
  const join = (some) => some.map(({ id, content }) => leb128(id) + sized(content)).join('');
  return {
    head: bytes.toString('latin1', 0, 8) + join(sections.slice(0, code)),
    functions: sections[code].content
      .list((it) => sized(it.sized()))
      .map((body, index) => ({ body, name: names.get(imported + index), piece: 2 + index })),
    tail: join(sections.slice(code + 1)),
  };
}

function codeHeader(bodies) {
  const count = leb128(bodies.length);
  return leb128(CODE_SECTION) + leb128(count.length + bodies.join('').length) + count;
}

function write(name, pieces, functions) {
  const escapes = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r' };
  // The commonest bytes would be control characters, which minifiers escape. `module.ts` flips these bits back.
  const flip = (bytes) =>
    Buffer.from(bytes, 'latin1')
      .map((byte) => byte ^ 0x70)
      .toString('latin1');
  const quote = (bytes) => `'${flip(bytes).replace(/[\\'\n\r]/g, (character) => escapes[character])}'`;
  // Copies of one generic function then lie within gzip's window.
  const sorted = functions.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const entries = [...pieces, ...sorted.map(({ piece, body }) => [piece, body])];
  const text = entries.map(([piece, bytes]) => `${piece}:${quote(bytes)}`).join();
  const byteCount = entries.reduce((sum, [, bytes]) => sum + bytes.length, 0);
  const script = `export const ${name}Pieces = {${text}};\nexport const byteCount = ${byteCount};\n`;
  writeFileSync(new URL(`../src/wasm/${name}.js`, import.meta.url), script);
}

const { head, functions, tail } = read(process.argv[2]);
const names = new Set(read(process.argv[3]).functions.map(({ name }) => name));
const kept = functions.map((it) => (names.has(it.name) ? it : { ...it, name: '', body: TRAP }));
const header = (all) => [1, codeHeader(all.map(({ body }) => body))];
write('raycaster', [[0, head], header(kept), [2 + functions.length, tail]], kept);
write(
  'scene',
  [header(functions)],
  functions.filter(({ name }) => !names.has(name)),
);
