import { check, choice, number, record, vector } from './arguments.ts';
import { addSceneFunctions, call, type Argument } from './module.ts';
import type { Numbers, Vec2, Vec3 } from './types.ts';
import { scenePieces } from './wasm/scene.js';

/** The part of the window that shows a view. Cursors start at the window's top left. */
export interface Viewport {
  /** With `height` and `offset`, in physical pixels. CSS pixels will do, with no `scaleFactor`. */
  width: number;
  height: number;
  offset?: Numbers;
  /** Physical pixels for each of the logical ones that cursors, radii and regions are in. 1 by default. */
  scaleFactor?: number;
  /** For a projection whose y points down the screen. */
  yDown?: boolean;
}

/** A camera as a renderer has it. */
export interface CameraMatrices extends Viewport {
  /** From the world to the camera. */
  view: Numbers;
  projection: Numbers;
  /** What the projection gives at the near and far planes. By default WebGL's, `minusOneToOne`. */
  depthRange?: 'minusOneToOne' | 'zeroToOne' | 'reversedZ';
}

/** A camera in a right-handed world. It has either a `fov` or an `orthographicHeight`. */
export interface LookAt extends Viewport {
  eye: Numbers;
  target: Numbers;
  /** `[0, 1, 0]` by default. */
  up?: Numbers;
  /** The vertical angle, in radians. */
  fov?: number;
  orthographicHeight?: number;
  near: number;
  /** Infinite by default. */
  far?: number;
}

/** A camera and its viewport. It is a plain value that costs microseconds, so make one whenever the camera moves. */
export class View {
  /** @internal */
  readonly words: Argument;

  private constructor(viewport: Viewport, camera: Argument) {
    const { width, height, offset = [0, 0], scaleFactor = 1, yDown } = viewport;
    this.words = [
      [number(width, '`width`'), number(height, '`height`'), vector(offset, 2, '`offset`')],
      [number(scaleFactor, '`scaleFactor`'), Boolean(yDown), camera],
    ];
    addSceneFunctions(scenePieces);
    call('check_view', this.words);
  }

  /**
   * From the two matrices that you draw with, perspective or orthographic.
   * @example View.fromMatrices({ view, projection, width: canvas.clientWidth, height: canvas.clientHeight })
   */
  static fromMatrices(camera: CameraMatrices): View {
    const { view, projection, depthRange = 'minusOneToOne' } = record(camera, 'the camera');
    return new View(camera, [
      true,
      choice(depthRange, ['minusOneToOne', 'zeroToOne', 'reversedZ'], '`depthRange`'),
      vector(view, 16, 'the view matrix'),
      vector(projection, 16, 'the projection'),
    ]);
  }

  /** @example View.lookAt({ eye: [0, 0, 5], target: [0, 0, 0], fov: 0.8, near: 0.1, width: 800, height: 600 }) */
  static lookAt(camera: LookAt): View {
    const {
      eye,
      target,
      up = [0, 1, 0],
      fov,
      orthographicHeight,
      near,
      far = Infinity,
    } = record(camera, 'the camera');
    const isOrthographic = orthographicHeight !== undefined;
    check(
      isOrthographic === (fov === undefined),
      'the camera',
      'must have either `fov` or `orthographicHeight`',
    );
    return new View(camera, [
      [
        false,
        isOrthographic,
        number(fov ?? orthographicHeight, isOrthographic ? '`orthographicHeight`' : '`fov`'),
      ],
      [number(near, '`near`'), number(far, '`far`')],
      [vector(eye, 3, '`eye`'), vector(target, 3, '`target`'), vector(up, 3, '`up`')],
    ]);
  }

  /** The ray under a cursor, from the near plane to the far one. */
  ray(cursor: Numbers): { origin: Vec3; direction: Vec3; length: number } {
    return call('view_ray', [this.words, vector(cursor, 2, 'the cursor')], (reply) => ({
      origin: reply.vec3(),
      direction: reply.vec3(),
      length: reply.number(),
    }));
  }

  /** Where a point of the world appears, and its depth in world units along the view axis. Null if it is behind the eye. */
  project(point: Numbers): { position: Vec2; depth: number } | null {
    return call('project', [this.words, vector(point, 3, 'the point')], (reply) =>
      reply.flag() ? { position: reply.vec2(), depth: reply.number() } : null,
    );
  }

  /** The inverse of `project`. */
  unproject(position: Numbers, depth: number): Vec3 {
    const args = [this.words, vector(position, 2, 'the position'), number(depth, 'the depth')];
    return call('unproject', args, (reply) => reply.vec3());
  }
}
