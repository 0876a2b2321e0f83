// The worker's side of ../../protocol/src/message.rs.

import { readSync } from "node:fs";

/** The next request as `{ name, bytes }`, or null when the driver has hung up. */
export function read() {
  let line = "";
  while (!line.endsWith("\n")) {
    const byte = readExactly(1);
    if (!byte) return null;
    line += String.fromCharCode(byte[0]);
  }
  const [name, size] = line.trimEnd().split(" ");
  const body = readExactly(Number(size));
  if (!body) throw new Error(`\`${name}\` is cut short`);
  return { name, bytes: body.buffer };
}

/** Resolves when all of the reply has been handed over. */
export function write(name, numbers) {
  process.stdout.write(`${name} ${numbers.byteLength}\n`);
  return new Promise((written) => process.stdout.write(new Uint8Array(numbers.buffer), written));
}

function readExactly(size) {
  const bytes = new Uint8Array(size);
  for (let filled = 0; filled < size; ) {
    const count = readSync(0, bytes, filled, size - filled);
    if (count === 0) return null;
    filled += count;
  }
  return bytes;
}
