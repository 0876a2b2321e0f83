// Usage: node check.mjs FILE.wasm
import { equal } from "node:assert/strict";
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const { face_at, vertex_near, faces_in } = instance.exports;

for (let row = 0; row < 100; row++) {
  for (let column = 0; column < 100; column++) {
    equal(face_at(10 * column + 5, 10 * row + 5), 100 * row + column);
  }
}
equal(face_at(1001, 500), -1);
equal(face_at(NaN, 500), -1);
equal(vertex_near(251, 698), 101 * 70 + 25);
equal(vertex_near(255, 695), -1);
equal(faces_in(105, 205, 595, 495), 50 * 30);
console.log("In WebAssembly, all 10,000 faces are picked, and snapping and selection are right.");
