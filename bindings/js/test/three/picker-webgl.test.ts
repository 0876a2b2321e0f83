// The Picker against what three.js really draws, in headless Chromium.

import { fileURLToPath } from 'node:url';

import { build, type Rollup } from 'vite';
import { expect, onTestFinished, test } from 'vitest';

import { launchChromium } from '../chromium.ts';
import type { compare } from './picker-page.ts';

test('it names the object that is drawn at each pixel of a padded, scaled canvas', async () => {
  const entry = fileURLToPath(new URL('picker-page.ts', import.meta.url));
  const lib = { entry, name: 'page', formats: ['iife' as const] };
  const built = await build({
    configFile: false,
    logLevel: 'warn',
    build: { lib, write: false, minify: false },
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ deviceScaleFactor: 2 });
  await page.addScriptTag({ content: (built as Rollup.RollupOutput[])[0]!.output[0].code });
  for (const isReversed of [false, true]) {
    const { pixels, wrong } = await page.evaluate<Awaited<ReturnType<typeof compare>>>(
      `page.compare(${isReversed})`,
    );
    expect(Math.min(...pixels)).toBeGreaterThan(50);
    // The GPU rounds at outlines.
    expect(wrong).toBeLessThan(5);
  }
});
