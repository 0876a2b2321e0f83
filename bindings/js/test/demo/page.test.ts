import { fileURLToPath } from 'node:url';
import * as THREE from 'three';
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js';
import { STLExporter } from 'three/addons/exporters/STLExporter.js';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { gearbox } from '../../demo/gearbox.ts';
import { startSite, type Pixel, type Visitor } from './visitor.ts';

const TIME = /^[\d.]+ (µs|ms|s)$/;
const cube = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2));
const cubeStl = new Uint8Array(new STLExporter().parse(cube, { binary: true }).buffer);
const ply = (vertices: string[], faces: string[] = []) =>
  `ply\nformat ascii 1.0\nelement vertex ${vertices.length}\nproperty double x\nproperty double y\nproperty double z\n` +
  `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header\n${[...vertices, ...faces].join('\n')}\n`;
const tetrahedron = ['1 1 1', '1 -1 -1', '-1 1 -1', '-1 -1 1'];
const square = ([x, y]: Pixel, half: number): [Pixel, ...Pixel[]] => [
  [x - half, y - half],
  [x + half, y - half],
  [x + half, y + half],
  [x - half, y + half],
];

let site: Awaited<ReturnType<typeof startSite>>;
let visitor: Visitor;
let at: Awaited<ReturnType<Visitor['viewOf']>>;

beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site?.close());
afterEach(() => expect(visitor.errors.splice(0)).toEqual([]));

function visit(options: Parameters<typeof site.visit>[0]) {
  beforeAll(async () => {
    visitor = await site.visit(options);
    at = await visitor.viewOf(gearbox());
    return () => visitor.page.close();
  });
}

async function expectTimes(row: string) {
  await visitor.page.locator(`#${row}-time span:not(:empty)`).waitFor();
  expect(await visitor.text(`#${row}-time td`)).toMatch(TIME);
  expect(await visitor.text(`#${row}-time span`)).toMatch(TIME);
}

async function numberIn(pattern: RegExp) {
  return Number(pattern.exec(await visitor.text('#result'))?.[1]?.replaceAll(',', ''));
}

// The tests of a group share a page, because software rendering takes seconds to start.
describe('with a mouse', () => {
  visit({ viewport: { width: 860, height: 560 } });

  test('hovering names a part, and a click selects it', async () => {
    const frame = at(0, 20, 50);
    const before = await visitor.colorAt(frame);
    expect(before.blue).toBeGreaterThan(before.red + 80);

    await visitor.page.mouse.move(...at(0, 108, 50));
    expect(await visitor.text('#cursor')).toBe('Front frame');
    await expectTimes('pick');

    await visitor.page.mouse.click(...at(0, 108, 50));
    expect(await visitor.text('#result')).toMatch(/^Front frame\nFace \d+\nAt \S+ +\S+ +50$/);
    const after = await visitor.colorAt(frame);
    expect(after.green).toBeGreaterThan(after.blue);

    await visitor.page.mouse.click(5, 5);
    expect(await visitor.text('#result')).toBe('');
    expect(await visitor.colorAt(frame)).toEqual(before);
  });

  test('a lasso selects while it is drawn, and not what is behind', async () => {
    await visitor.choose('Lasso');
    await visitor.pull(...square(at(0, 108, 50), 6));
    expect(await visitor.text('#result')).toMatch(/^\d+ visible faces\nIn 1 object$/);
    const few = await numberIn(/^(\d+)/);
    await visitor.page.mouse.move(...at(-58, 0, 88));
    await visitor.page.mouse.move(...at(58, 0, 88));
    expect(await numberIn(/^([\d,]+)/)).toBeGreaterThan(few);
    await visitor.page.mouse.up();
    await expectTimes('lasso');
  });

  test('it measures across a hole, and between the centres of two', async () => {
    await visitor.choose('Measure');
    await visitor.page.mouse.move(...at(65, 0, 88));
    expect([await visitor.text('#cursor'), await visitor.text('#diameter')]).toEqual(['centre', 'Ø 14']);
    await visitor.page.mouse.click(...at(65, 0, 88));
    await visitor.page.mouse.click(...at(-58, 0, 95));
    expect(await visitor.text('#result')).toBe('Distance 116\nΔx -116  Δy 0  Δz 0');
    expect(await visitor.text('#distance')).toBe('116');
    await expectTimes('snap');
    await visitor.page.keyboard.press('Escape');
    expect(await visitor.text('#distance')).toBe('');
  });

  test('a section is capped, picked and dragged', async () => {
    await visitor.choose('Section');
    expect(await visitor.text('#result')).toBe('Section at x = 0\n25 solids capped');
    expect(await visitor.text('#caps-time td')).toMatch(TIME);
    // Caps are not lit, so two places on one have the same colour.
    const cap = await visitor.colorAt(at(0, 20, 42));
    expect(cap.blue).toBeGreaterThan(cap.red + 40);
    expect(await visitor.colorAt(at(0, 108, 42))).toEqual(cap);

    await visitor.pull(at(0, 20, 42), at(10, 20, 42), at(20, 20, 42));
    await visitor.page.mouse.up();
    const x = await numberIn(/x = (\S+)/);
    expect(Math.abs(x - 20)).toBeLessThan(2);

    await visitor.choose('Pick');
    await visitor.page.mouse.click(...at(x, 8, 42));
    expect(await visitor.text('#result')).toContain(`Front frame\nOn the cap\nAt ${x} `);
    await visitor.page.getByRole('combobox').selectOption('No section');
    await visitor.page.mouse.click(...at(0, 108, 50));
    expect(await visitor.text('#result')).toMatch(/^Front frame\nFace/);
  });

  test('it opens a chosen GLB', async () => {
    await visitor.page.setInputFiles(
      '#file',
      fileURLToPath(new URL('../../../../samples/chess.glb', import.meta.url)),
    );
    await visitor.page.getByText(/^chess\.glb, [\d,]+ triangles$/).waitFor();
    await visitor.choose('Lasso');
    await visitor.pull(...square([265, 280], 250));
    await visitor.page.mouse.up();
    expect(await numberIn(/In (\d+)/)).toBeGreaterThan(5);
  });

  test.for([
    ['cube.STL', cubeStl, '6 visible faces'],
    ['cube.obj', new OBJExporter().parse(cube), '6 visible faces'],
    ['mesh.ply', ply(tetrahedron, ['3 0 1 2', '3 0 2 3', '3 0 3 1', '3 1 3 2']), '3 visible faces'],
    ['cloud.ply', ply(tetrahedron), '4 visible points'],
  ] as const)('it opens a dropped %s', async ([name, contents, selected]) => {
    await visitor.drop(name, contents);
    await visitor.choose('Lasso');
    await visitor.pull(...square([265, 280], 260));
    await visitor.page.mouse.up();
    expect(await visitor.text('#result')).toBe(`${selected}\nIn 1 object`);
  });

  test('names stay text', async () => {
    const name = '<img/src=""/onerror=alert(1)>';
    await visitor.drop(`${name}.obj`, new OBJExporter().parse(Object.assign(cube.clone(), { name })));
    await visitor.choose('Pick');
    await visitor.page.mouse.click(265, 280);
    for (const id of ['#model', '#cursor', '#result']) expect(await visitor.text(id)).toContain(name);
    expect(await visitor.page.locator('img').count()).toBe(0);
    await visitor.drop(`${name}.txt`, '');
    expect(await visitor.text('#message')).toContain(name);
    expect(await visitor.page.locator('img').count()).toBe(0);
  });

  const needsBuffer = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: 'mesh.bin', byteLength: 36 }],
  });

  test.for([
    ['photo.png', 'PNG', 'it is not a GLB, STL, OBJ or PLY file'],
    ['empty.obj', '', 'there is no geometry in it'],
    ['short.stl', cubeStl.slice(0, 200), 'it is damaged'],
    ['words.glb', 'These are only words.', 'it is damaged'],
    ['corner.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 9', 'some vertices are missing or not numbers'],
    ['corner.ply', ply(tetrahedron, ['3 0 1 9']), 'some vertices are missing or not numbers'],
    ['half.gltf', needsBuffer, 'it needs another file, mesh.bin'],
  ] as const)('%s gets a message, and the model stays', async ([name, contents, reason]) => {
    await visitor.drop('kept.stl', cubeStl);
    await visitor.choose('Pick');
    await visitor.drop(name, contents);
    expect(await visitor.text('#message')).toContain(`Could not open ${name}: ${reason}`);
    await visitor.page.mouse.click(265, 280);
    expect(await visitor.text('#result')).toMatch(/^kept\.stl\nFace/);
  });
});

describe('with fingers, on a narrow and dense screen', () => {
  visit({ viewport: { width: 320, height: 600 }, deviceScaleFactor: 1.5, hasTouch: true, isMobile: true });

  test('the page fits, and is drawn at the full density', async () => {
    const widths = await visitor.page.evaluate(() =>
      ['html', 'aside'].map((name) => document.querySelector(name)!.scrollWidth),
    );
    expect(widths).toEqual([320, 320]);
    expect(await visitor.page.getAttribute('canvas', 'width')).toBe('480');
    const [hint, menu] = await Promise.all(
      ['#hint', '#axis'].map((id) => visitor.page.locator(id).boundingBox()),
    );
    expect(hint!.height).toBeGreaterThan(30);
    expect(menu!.y).toBeGreaterThan(hint!.y + hint!.height);
  });

  test('a tap selects', async () => {
    await visitor.page.touchscreen.tap(...at(0, 20, 50));
    expect(await visitor.text('#result')).toMatch(/^Front frame\n/);
  });

  test('taps measure', async () => {
    await visitor.choose('Measure');
    await visitor.page.touchscreen.tap(...at(58, 0, 88));
    expect(await visitor.text('#diameter')).toBe('Ø 14');
    await visitor.page.touchscreen.tap(...at(-51, 0, 88));
    expect(await visitor.text('#distance')).toBe('116');
  });

  test('one finger drags a section', async () => {
    await visitor.choose('Section');
    await visitor.swipe([at(0, 20, 42), at(-20, 20, 42), at(-40, 20, 42)]);
    expect(await numberIn(/x = (\S+)/)).toBeLessThan(-20);
    await visitor.page.getByRole('combobox').selectOption('No section');
  });

  test('one finger draws a lasso, and two turn the view', async () => {
    await visitor.choose('Lasso');
    const lasso = square([160, 170], 50);
    await visitor.swipe(lasso);
    const first = await visitor.text('#result');
    expect(first).toMatch(/^[\d,]+ visible faces/);
    await visitor.swipe(lasso);
    expect(await visitor.text('#result')).toBe(first);

    await visitor.swipe(...[100, 200].map((y) => [100, 140, 180].map((x): Pixel => [x, y])));
    expect(await visitor.text('#result')).toBe(first);
    await visitor.swipe(lasso);
    expect(await visitor.text('#result')).not.toBe(first);
  });
});
