// Serves the page and its bindings to headless Chromium, and ends as the page says.
// Usage: node run.mjs FOLDER_OF_BINDINGS

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

const TIME_LIMIT_MS = 600_000;
const bindings = (name, type) => [`/${name}`, [join(process.argv[2], name), type]];
const files = new Map([
  ['/', [new URL('page.html', import.meta.url), 'text/html']],
  bindings('pick3d_browser_tests.js', 'text/javascript'),
  bindings('pick3d_browser_tests_bg.wasm', 'application/wasm'),
]);

const server = createServer(async (request, response) => {
  if (request.method === 'POST') {
    console.log(await text(request));
    if (request.url !== '/log') server.emit('verdict', request.url === '/pass');
    return response.end();
  }
  const [path, type] = files.get(request.url) ?? [];
  if (!path) return response.writeHead(404).end();
  response.writeHead(200, { 'Content-Type': type }).end(readFileSync(path));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

// Cleared now, because Chromium's children still write to it after it has ended.
const profile = resolve(process.argv[2], 'profile');
rmSync(profile, { recursive: true, force: true });
const flags = [
  // On Mesa, as the native tests are. SwiftShader misplaces more pixels along outlines than the battery allows.
  ...['--headless', '--use-angle=gl-egl', '--ignore-gpu-blocklist', `--user-data-dir=${profile}`],
  ...['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
const url = `http://127.0.0.1:${server.address().port}/`;
const browser = spawn(process.env.CHROMIUM ?? 'chromium', [...flags, url], { stdio: 'ignore', timeout: TIME_LIMIT_MS });
const ended = once(browser, 'exit');
const [hasPassed] = await Promise.race([once(server, 'verdict'), ended.then(() => [undefined])]);
if (hasPassed === undefined) console.log('Chromium ended, or ran out of time, before the tests did.');
browser.kill();
await ended;
process.exit(hasPassed ? 0 : 1);
