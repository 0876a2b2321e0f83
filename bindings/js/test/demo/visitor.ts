// Builds and serves the demonstration page, and drives it in headless Chromium as a person would.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BrowserContextOptions, Page } from 'playwright-core';
import * as THREE from 'three';
import { build, preview } from 'vite';
import { launchChromium } from '../chromium.ts';

export type Pixel = [x: number, y: number];

export async function startSite() {
  const outDir = mkdtempSync(join(tmpdir(), 'pick3d-demo-'));
  const root = fileURLToPath(new URL('../../demo', import.meta.url));
  await build({ root, logLevel: 'warn', build: { outDir, emptyOutDir: true } });
  // In a folder, as on most static hosts.
  const server = await preview({
    root,
    base: '/folder/',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const url = server.resolvedUrls!.local[0]!;
  const browser = await launchChromium();
  return {
    async visit(options: BrowserContextOptions) {
      const visitor = new Visitor(await browser.newPage(options));
      await visitor.page.goto(url);
      return visitor;
    },
    async close() {
      await browser.close();
      await server.close();
      rmSync(outDir, { recursive: true });
    },
  };
}

export class Visitor {
  readonly page: Page;
  /** What the page has thrown, and not caught. */
  readonly errors: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => this.errors.push(String(error.stack)));
  }

  /** Waits for a frame first, since that is when Chromium delivers pointer moves. */
  async text(selector: string): Promise<string> {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    return (await this.page.textContent(selector))!.trim();
  }

  choose(tool: string) {
    return this.page.getByRole('radio', { name: tool }).check();
  }

  /** The camera with which the page first shows a model, and where that puts a point. */
  async viewOf(model: THREE.Object3D) {
    const { width, height } = (await this.page.locator('canvas').boundingBox())!;
    const { center, radius } = new THREE.Box3()
      .setFromObject(model, true)
      .getBoundingSphere(new THREE.Sphere());
    const camera = new THREE.PerspectiveCamera(30, width / height);
    camera.zoom = Math.min(camera.aspect, 1);
    camera.position.setFromSphericalCoords(3.9 * radius, 1.2, 0.9).add(center);
    camera.lookAt(center);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return (...point: [number, number, number]): Pixel => {
      const { x, y } = new THREE.Vector3(...point).project(camera);
      return [Math.round(((1 + x) / 2) * width), Math.round(((1 - y) / 2) * height)];
    };
  }

  /** Presses the mouse and moves it, without letting go. */
  async pull(start: Pixel, ...path: Pixel[]) {
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    for (const pixel of path) await this.page.mouse.move(...pixel);
  }

  /** Moves a finger along each path, and lifts them. */
  async swipe(...paths: Pixel[][]) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const step of paths[0]!.keys()) {
      const touchPoints = paths.map((path, id) => ({ id, x: path[step]![0], y: path[step]![1] }));
      await session.send('Input.dispatchTouchEvent', {
        type: step ? 'touchMove' : 'touchStart',
        touchPoints,
      });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }

  /** Drops a file, and waits for the page to name it as the model or in a message. */
  async drop(name: string, contents: string | Uint8Array) {
    await this.page.evaluate(
      (file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      { name, bytes: [...Buffer.from(contents)] },
    );
    await this.page.locator('#model, #message').filter({ hasText: name }).waitFor();
  }

  /** The colour on the screen. */
  async colorAt([x, y]: Pixel) {
    const png = await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return this.page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext('2d')!;
        context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        const [red = 0, green = 0, blue = 0] = context.getImageData(0, 0, 1, 1).data;
        return { red, green, blue };
      },
      [...png],
    );
  }
}
