// From pointer events, canvases and three.js's cameras to pick3d's cursors and views.

import { type ArrayCamera, type Camera, Vector3, WebGPUCoordinateSystem } from 'three';

import { check } from '../../arguments.ts';
import { type Region, type Vec2, View } from '../../index.ts';

/** An event or a touch, or CSS pixels from the top left of the canvas. */
export type Pointer =
  | { readonly clientX: number; readonly clientY: number }
  | { readonly x: number; readonly y: number }
  | readonly [number, number];

/** A part of the screen. A lasso may cross itself. A radius is in CSS pixels. */
export type PickerRegion =
  | { lasso: readonly Pointer[] | ArrayLike<number> }
  | { rectangle: readonly [Pointer, Pointer] }
  | { circle: Pointer; radius: number }
  | { brush: readonly Pointer[] | ArrayLike<number>; radius: number };

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The canvas, or any element that covers the part of it that the camera is drawn in. */
export interface Canvas {
  getBoundingClientRect(): Rectangle;
}

/** A camera that draws on the screen. */
export interface Sight {
  camera: Camera;
  view: View;
}

/** Where the picture is in the window: inside any border and padding. */
export function pictureOf(canvas: Canvas): Rectangle {
  const outer = canvas.getBoundingClientRect();
  const element = canvas as HTMLElement;
  const style = element.ownerDocument?.defaultView?.getComputedStyle(element);
  if (!style || !element.offsetWidth || !element.offsetHeight) return outer;
  const inset = (side: 'Left' | 'Right' | 'Top' | 'Bottom', scale: number) =>
    scale * (parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]) || 0);
  const [x, y] = [outer.width / element.offsetWidth, outer.height / element.offsetHeight];
  const [left, top] = [inset('Left', x), inset('Top', y)];
  return {
    left: outer.left + left,
    top: outer.top + top,
    width: outer.width - left - inset('Right', x),
    height: outer.height - top - inset('Bottom', y),
  };
}

export function cursorOf(pointer: Pointer, picture: Rectangle): Vec2 {
  check(typeof pointer === 'object' && pointer !== null, 'a pointer', 'must be an event, { x, y } or [x, y]');
  // An event has an `x` too.
  if ('clientX' in pointer) return [pointer.clientX - picture.left, pointer.clientY - picture.top];
  return 'x' in pointer ? [pointer.x, pointer.y] : [pointer[0], pointer[1]];
}

/** With the point that it was begun at. */
export function regionOf(given: PickerRegion, picture: Rectangle): { region: Region; start: Vec2 } {
  const along = (path: readonly Pointer[] | ArrayLike<number>, toRegion: (points: Vec2[]) => Region) => {
    check(typeof path?.length === 'number', 'a region', 'must be an array of pointers');
    const numbers = path as ArrayLike<number>;
    const points =
      typeof path[0] === 'number'
        ? Array.from({ length: Math.ceil(path.length / 2) }, (_, at): Vec2 => [
            numbers[2 * at]!,
            numbers[2 * at + 1]!,
          ])
        : Array.from(path as readonly Pointer[], (pointer) => cursorOf(pointer, picture));
    return { region: toRegion(points), start: points[0] ?? [0, 0] };
  };
  if ('lasso' in given) return along(given.lasso, (lasso) => ({ lasso }));
  if ('rectangle' in given) return along(given.rectangle, ([a, b]) => ({ rectangle: [a!, b!] }));
  if ('circle' in given)
    return along([given.circle], ([center]) => ({ circle: center!, radius: given.radius }));
  check('brush' in given, 'the region', 'must have a `lasso`, a `rectangle`, a `circle` or a `brush`');
  return along(given.brush, (brush) => ({ brush, radius: given.radius }));
}

/** Of an ArrayCamera, it is the camera that was drawn last at the cursor. */
export function sightOf(main: Camera, canvas: Canvas, picture: Rectangle, [x, y]: Vec2): Sight {
  const views = (main as ArrayCamera).cameras?.map((camera) => ({
    camera,
    area: viewportOf(camera, canvas, picture),
  }));
  const { camera, area } = views?.findLast(
    ({ area: { left, top, width, height } }) => x >= left && x < left + width && y >= top && y < top + height,
  ) ??
    views?.[0] ?? { camera: main, area: viewportOf(undefined, canvas, picture) };
  const isWebGpu = camera.coordinateSystem === WebGPUCoordinateSystem;
  const view = View.fromMatrices({
    view: camera.matrixWorldInverse.elements,
    projection: camera.projectionMatrix.elements,
    depthRange: camera.reversedDepth ? 'reversedZ' : isWebGpu ? 'zeroToOne' : 'minusOneToOne',
    width: area.width,
    height: area.height,
    offset: [area.left, area.top],
  });
  return { camera, view };
}

/** A camera's `viewport` is in the drawing buffer's pixels, from the bottom left. */
function viewportOf(camera: Camera | undefined, canvas: Canvas, { width, height }: Rectangle): Rectangle {
  if (!camera?.viewport) return { left: 0, top: 0, width, height };
  const buffer = canvas as Partial<HTMLCanvasElement>;
  const [across, down] = [width / (buffer.width ?? width), height / (buffer.height ?? height)];
  const { x, y, z, w } = camera.viewport;
  return { left: x * across, top: height - (y + w) * down, width: z * across, height: w * down };
}

export function isPerspective({ projectionMatrix }: Camera): boolean {
  return projectionMatrix.elements[11] !== 0;
}

const inView = /* @__PURE__ */ new Vector3();

/** As `Raycaster` measures it: from the camera, or from the plane of an orthographic one. */
export function distanceFrom(camera: Camera, point: Vector3): number {
  inView.copy(point).applyMatrix4(camera.matrixWorldInverse);
  return isPerspective(camera) ? inView.length() : -inView.z;
}
