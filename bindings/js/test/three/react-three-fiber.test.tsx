// Pointer events go through react-three-fiber's own event system. Only the renderer and the canvas are stand-ins.

import { act, createRoot, events, extend, type RootState, type ThreeEvent } from '@react-three/fiber';
import { acceleratedRaycast, Raycaster } from 'pick3d/three';
import * as THREE from 'three';
import { afterEach, expect, test, vi } from 'vitest';

import { Random } from './random-scene.ts';

vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
extend({ Group: THREE.Group, Mesh: THREE.Mesh, TorusKnotGeometry: THREE.TorusKnotGeometry });
afterEach(() => vi.restoreAllMocks());

const SIZE = 200;

/** What the handlers hear of clicks at seeded places, before and after React replaces the geometries. */
async function clicks(meshProps: object, onCreated?: (state: RootState) => void): Promise<unknown[]> {
  const heard: unknown[] = [];
  const onClick = ({ object, eventObject, point, faceIndex, uv, intersections }: ThreeEvent<MouseEvent>) =>
    heard.push([object.name, eventObject.name, point, faceIndex, uv, intersections.length]);
  const knots = (radius: number) => (
    <group name="all" onClick={onClick}>
      {[-1, 0, 1].map((x) => (
        <mesh key={x} name={`knot ${x}`} position={[x, 0, x]} onClick={onClick} {...meshProps}>
          <torusKnotGeometry args={[radius, 0.4, 32, 6]} />
        </mesh>
      ))}
    </group>
  );

  const root = createRoot(new EventTarget() as HTMLCanvasElement);
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({
    gl,
    events,
    onCreated,
    frameloop: 'never',
    dpr: 1,
    size: { width: SIZE, height: SIZE, top: 0, left: 0 },
  });
  const random = new Random(1);
  for (const radius of [1, 1.5]) {
    const store = await act(async () => root.render(knots(radius)));
    const { scene, camera, events: manager } = store.getState();
    scene.updateMatrixWorld();
    camera.updateMatrixWorld();
    for (let click = 0; click < 40; click++) {
      const [offsetX, offsetY] = random.numbers(2, 0.25 * SIZE, 0.75 * SIZE);
      const event = { offsetX, offsetY, target: {} } as unknown as Event;
      manager.handlers!.onPointerDown(event);
      manager.handlers!.onClick(event);
    }
  }
  await act(async () => root.unmount());
  return heard;
}

test.each([
  ['acceleratedRaycast as a prop', () => clicks({ raycast: acceleratedRaycast })],
  ['Raycaster in the store', () => clicks({}, ({ set }) => set({ raycaster: new Raycaster() }))],
])('%s gives the same events, without testing every triangle', async (_, accelerated) => {
  const tests = vi.spyOn(THREE.Ray.prototype, 'intersectTriangle');
  const expected = await clicks({});
  const stockTests = tests.mock.calls.length;
  tests.mockClear();
  expect(expected.length).toBeGreaterThan(50);
  expect(await accelerated()).toEqual(expected);
  expect(tests.mock.calls.length).toBeLessThan(stockTests / 100);
});
