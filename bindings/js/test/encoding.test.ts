// In a file of its own, since it replaces the embedded module.

import { Scene } from 'pick3d';
import { expect, test, vi } from 'vitest';

vi.mock(import('../src/wasm/raycaster.js'), async (original) => {
  const { raycasterPieces, byteCount } = await original();
  const misread = Object.values(raycasterPieces).map((piece) => Buffer.from(piece).toString('latin1'));
  return { raycasterPieces: misread, byteCount };
});

test('a script that was not read as UTF-8 says so', () => {
  expect(() => new Scene()).toThrow('add <meta charset="utf-8">');
});
