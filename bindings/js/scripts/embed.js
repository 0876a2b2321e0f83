// Writes a wasm file into src/wasm.js, as a string. Usage: node embed.js FILE.wasm
//
// A file beside the scripts would have to be found and awaited, which bundlers, workers and Node each do differently.
// A character for each byte compresses nearly as well as the bytes do, where base64 costs a third more.

import { readFileSync, writeFileSync } from 'node:fs';

const escapes = { '\\': '\\\\', "'": "\\'", '\n': '\\n', '\r': '\\r' };
const text = readFileSync(process.argv[2], 'latin1').replace(/[\\'\n\r]/g, (character) => escapes[character]);
writeFileSync(new URL('../src/wasm.js', import.meta.url), `export const code = '${text}';\n`);
