import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const source = (path: string) => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

export default defineConfig({
  // The built page then works from any folder of a site.
  base: './',
  // A copy of this page that installs the package needs no alias.
  resolve: { alias: { 'pick3d/three': source('three/index.ts') } },
  build: { chunkSizeWarningLimit: 2500 },
});
