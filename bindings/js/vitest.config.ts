import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: { alias: { 'pick3d/three': source('three/index.ts'), pick3d: source('index.ts') } },
  test: {
    include: ['{test,demo}/**/*.test.{ts,tsx}'],
    execArgv: ['--expose-gc'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // They have nothing to transform, and are large.
    server: { deps: { external: [/src\/wasm\/\w+\.js$/] } },
  },
});
