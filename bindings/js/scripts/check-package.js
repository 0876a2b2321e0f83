// Packs the package, checks its size, and runs the documented examples from a new project, as a user would.

import { match, ok } from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { build, createServer, preview } from 'vite';

const MOST_RAYCASTER_BYTES = 350_000;
// A little more than it is, so that growth is noticed. The whole package misses the aim of 350,000.
const MOST_PACKAGE_BYTES = 930_000;
const host = '127.0.0.1';
const home = join(import.meta.dirname, '..');
const project = realpathSync(mkdtempSync(join(tmpdir(), 'pick3d-')));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
const write = (name, text) => writeFileSync(join(project, name), text);
const examplesIn = (page) =>
  Array.from(readFileSync(join(home, page), 'utf8').matchAll(/^```js\n(.*?)^```$/gms), ([, code]) => code);

const tarball = run(home, 'npm', 'pack', '--silent', '--pack-destination', project);
write('package.json', '{ "type": "module" }');
const { devDependencies } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
const peers = ['three', '@types/three'].map((name) => `${name}@${devDependencies[name]}`);
run(project, 'npm', 'install', '--prefer-offline', `./${tarball}`, ...peers);

function checkSize(name, bytes, limit) {
  const size = gzipSync(bytes, { level: 9 }).length;
  console.log(`${name}: ${size} bytes gzipped.`);
  ok(size <= limit, `the limit is ${limit}`);
}

const dist = join(project, 'node_modules/pick3d/dist');
const scripts = readdirSync(dist, { recursive: true }).filter((name) => name.endsWith('.js'));
const together = Buffer.concat(scripts.map((name) => readFileSync(join(dist, name))));
checkSize('All its scripts', together, MOST_PACKAGE_BYTES);

const vite = { root: project, configFile: false, logLevel: 'error', server: { host }, preview: { host } };
write(
  'rays.js',
  "import { acceleratedRaycast, Raycaster } from 'pick3d/three';\nconsole.log(acceleratedRaycast, Raycaster);\n",
);
const rolldownOptions = { input: join(project, 'rays.js'), external: ['three'] };
const { output } = await build({ ...vite, build: { write: false, rolldownOptions } });
checkSize('A bundle that only casts rays', output[0].code, MOST_RAYCASTER_BYTES);

const [withThree, withArrays] = examplesIn('README.md');
const manual = examplesIn('../../docs/javascript.md');
const fileOf = (code) => /^\/\/ (\w+\.js)\n/.exec(code)?.[1];
for (const code of manual.filter(fileOf)) write(fileOf(code), code);
write('manual.js', manual.filter((code) => !fileOf(code)).join(''));
write('with-three.js', withThree);
write('with-arrays.js', withArrays);
// The project's README leaves the scene, the camera and the renderer to the reader.
write(
  'with-picker.js',
  `import * as THREE from 'three';
  const scene = new THREE.Scene().add(Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name: 'crate' }));
  const camera = new THREE.PerspectiveCamera(45, 4 / 3);
  camera.position.z = 5;
  const getBoundingClientRect = () => ({ left: 0, top: 0, width: 800, height: 600 });
  const renderer = { domElement: Object.assign(new EventTarget(), { getBoundingClientRect }) };
  ${examplesIn('../../README.md')[0]}
  renderer.domElement.dispatchEvent(Object.assign(new Event('click'), { clientX: 410, clientY: 300 }));`,
);

const expected = [/hit face \d+ at a distance of 4\.\d+/, /hit face 0 of the sail/, /hit the terrain/];
match(run(project, 'node', 'with-three.js'), expected[0]);
match(run(project, 'node', 'with-arrays.js'), expected[1]);
match(run(project, 'node', 'with-picker.js'), /^object crate, face \d+, at/);
match(run(project, 'node', 'manual.js'), /^wall 0 [^]*\nvertex_out_of_range /);
write('types.ts', "export * as core from 'pick3d';\nexport * as forThree from 'pick3d/three';\n");
run(project, join(home, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'types.ts');
console.log('The examples run in Node, and the types compile.');

const executablePath = run(project, 'sh', '-c', 'command -v "${CHROMIUM:-chromium}"');
const browser = await chromium.launch({ executablePath });

/** Opens a page, and waits until it has logged each of these lines. */
async function visit(name, server, lines) {
  const page = await browser.newPage();
  const logs = lines.map((line) =>
    page.waitForEvent('console', { predicate: (message) => line.test(message.text()), timeout: 120_000 }),
  );
  const failure = new Promise((_, reject) => page.on('pageerror', reject));
  await Promise.race([
    failure,
    Promise.all([page.goto(`http://${host}:${server.address().port}/`), ...logs]),
  ]);
  await page.close();
  console.log(`The examples run ${name}.`);
}

const tags = (...names) =>
  names.map((name) => `<script type="module" src="/${name}.js"></script>`).join('\n');
write('index.html', tags('with-three', 'with-arrays', 'main'));

const development = await (await createServer(vite)).listen();
await visit("in Vite's development server", development.httpServer, expected);
await development.close();

await build(vite);
const built = await preview(vite);
await visit('as Vite builds them', built.httpServer, expected);
await built.close();

const imports = {
  pick3d: '/node_modules/pick3d/dist/index.js',
  'pick3d/three': '/node_modules/pick3d/dist/three/index.js',
  three: '/node_modules/three/build/three.module.js',
};
const plainPage = `<script type="importmap">${JSON.stringify({ imports })}</script>${tags('with-three', 'with-arrays')}`;
const plain = createHttpServer(({ url }, response) => {
  if (!url.endsWith('.js')) return response.setHeader('Content-Type', 'text/html').end(plainPage);
  return response.setHeader('Content-Type', 'text/javascript').end(readFileSync(join(project, url)));
});
await once(plain.listen(0, host), 'listening');
await visit('in a plain page', plain, expected.slice(0, 2));
await browser.close();
plain.close();
