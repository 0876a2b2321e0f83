// The manual's component, in react-three-fiber. Only the renderer and the canvas are stand-ins.

import { readFileSync } from 'node:fs';

import { act, createRoot, extend } from '@react-three/fiber';
import { StrictMode } from 'react';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';

import { BOUNDS, canvas, eventAt, toScreen } from './picker-reference.ts';
import { SnapDot } from './snap-dot.tsx';

vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
extend({ Mesh: THREE.Mesh, BoxGeometry: THREE.BoxGeometry, SphereGeometry: THREE.SphereGeometry });

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

test('the manual shows the component that is tested', () => {
  expect(read('../../../../docs/three.md')).toContain(read('snap-dot.tsx'));
});

test('the dot goes to a corner of what React has rendered', async () => {
  const domElement = Object.assign(new EventTarget(), canvas) as unknown as HTMLCanvasElement;
  const root = createRoot(domElement);
  const gl = { domElement, render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, frameloop: 'never', dpr: 2.5, size: BOUNDS });
  for (const size of [1, 2]) {
    const store = await act(async () =>
      root.render(
        <StrictMode>
          <mesh position-x={size}>
            <boxGeometry args={[size, size, size]} />
          </mesh>
          <SnapDot />
        </StrictMode>,
      ),
    );
    const { scene, camera } = store.getState();
    const dot = scene.getObjectByName('dot')!;
    const move = (x: number, y: number) =>
      domElement.dispatchEvent(Object.assign(new Event('pointermove'), eventAt(x, y)));
    move(2, 2);
    expect(dot.visible).toBe(false);
    const corner = new THREE.Vector3(1.5, 0.5, 0.5).multiplyScalar(size);
    const { x, y } = toScreen(corner, camera);
    for (const offset of [3, 1]) move(x + offset, y - offset);
    expect([dot.visible, dot.position.distanceTo(corner)]).toEqual([true, expect.closeTo(0, 6)]);
  }
  await act(async () => root.unmount());
});
