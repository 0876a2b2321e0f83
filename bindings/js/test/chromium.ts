import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

import { type Browser, chromium } from 'playwright-core';

// Mesa draws about three times as fast as Chromium's own software renderer.
const hasMesa = existsSync('/usr/share/glvnd/egl_vendor.d/50_mesa.json');

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-quic', ...(hasMesa ? ['--use-angle=gl-egl', '--ignore-gpu-blocklist'] : [])],
  });
}
