// Reads a BufferGeometry into pick3d, and keeps that copy up to date. Nothing is stored on the user's objects.

import type { BufferGeometry, Line, LineLoop, LineSegments, Mesh, Object3D, Points } from 'three';

import { type GeometryData, indexRange } from '../geometry-data.ts';
import type { Geometry } from '../geometry.ts';
import { type Attribute, readIndices, readItems, versionOf } from './attributes.ts';
import { LocalBox } from './local-box.ts';
import { LocalScene } from './local-scene.ts';

const KINDS = ['triangles', 'strip', 'segments', 'loop', 'points'] as const;

/** How an object joins the vertices of its geometry. */
export type Kind = (typeof KINDS)[number];

export function kindOf(object: Object3D): Kind | undefined {
  if ((object as Mesh).isMesh) return 'triangles';
  if ((object as Points).isPoints) return 'points';
  if ((object as LineSegments).isLineSegments) return 'segments';
  if ((object as LineLoop).isLineLoop) return 'loop';
  return (object as Line).isLine ? 'strip' : undefined;
}

/** A range of a geometry's indices, or of its vertices if it has none. Its index is built when first needed. */
export class Source {
  readonly kind: Kind;
  readonly start: number;
  readonly end: number;
  /** three.js's number for pick3d's vertex 0. */
  readonly firstVertex: number;
  readonly vertexCount: number;
  /** Changes whenever `geometry()` would give something else. */
  revision = 0;

  private readonly position: Attribute;
  private readonly index: Attribute | null;
  private readonly indexVersion: number;
  private positionVersion = -1;
  private local: LocalScene | undefined = undefined;
  private localRevision = 0;
  private readonly localBox = new LocalBox();
  private boxRevision = 0;
  private copies: WeakRef<LocalScene>[] = [];

  constructor(kind: Kind, position: Attribute, index: Attribute | null, start: number, end: number) {
    this.kind = kind;
    this.start = start;
    this.end = end;
    this.position = position;
    this.index = index;
    this.indexVersion = index ? versionOf(index) : 0;
    const count = this.cornerCount();
    const [lowest, highest] =
      index && count > 0 ? indexRange(readIndices(index, start, count)) : [start, start + count - 1];
    this.firstVertex = index && start === 0 ? 0 : lowest;
    this.vertexCount = highest - this.firstVertex + 1;
  }

  /** Whether this is still that range, with the same elements. */
  isOf(kind: Kind, index: Attribute | null, start: number, end: number): boolean {
    if (this.kind !== kind || this.start !== start || this.end !== end) return false;
    return this.index === index && (index === null || versionOf(index) === this.indexVersion);
  }

  /** Follows an edit of the positions. False if there is no element, or if one names a vertex that is not there. */
  refresh(): boolean {
    if (this.vertexCount === 0 || this.firstVertex + this.vertexCount > this.position.count) return false;
    if (this.positionVersion !== versionOf(this.position)) {
      this.positionVersion = versionOf(this.position);
      this.revision++;
    }
    return true;
  }

  /** Whether `box` costs nothing, as after `localScene`. Otherwise it takes a pass over the vertices. */
  hasBox(): boolean {
    return this.boxRevision === this.revision;
  }

  box(): LocalBox {
    if (!this.hasBox()) this.fitBox(this.positions());
    return this.localBox;
  }

  private fitBox(points: Float32Array | Float64Array): void {
    this.localBox.fit(points);
    this.boxRevision = this.revision;
  }

  /** The indexed geometry, which any scene can add without building it again. */
  geometry(): Geometry {
    return this.localScene().geometry;
  }

  localScene(): LocalScene {
    if (!this.local || this.local.isDisposed) {
      this.local = new LocalScene(this.data(), this.local);
    } else if (this.localRevision !== this.revision) {
      this.local.geometry.setVertices(this.positions());
    }
    this.localRevision = this.revision;
    if (!this.hasBox()) {
      const bounds = this.local.store.bounds();
      this.fitBox(new Float64Array(bounds ? [...bounds.min, ...bounds.max] : []));
    }
    return this.local;
  }

  /** A scene that shares the index, and is disposed with it. */
  copy(previous: LocalScene | undefined): LocalScene {
    previous?.dispose();
    const copy = new LocalScene(this.geometry(), previous);
    this.copies = this.copies.filter((other) => other.deref()?.isDisposed === false);
    this.copies.push(new WeakRef(copy));
    return copy;
  }

  dispose(): void {
    this.local?.dispose();
    for (const copy of this.copies) copy.deref()?.dispose();
    this.revision++;
  }

  /** The range's vertices, in pick3d's numbering. */
  positions(): Float32Array | Float64Array {
    const positions = readItems(this.position, 3, this.firstVertex, this.vertexCount);
    if (this.kind !== 'points' || !this.index) return positions;
    // A cloud has no indices, but a vertex that is NaN is absent.
    const drawn = positions.map(() => NaN);
    for (const vertex of this.corners())
      drawn.set(positions.subarray(3 * vertex, 3 * vertex + 3), 3 * vertex);
    return drawn;
  }

  /** The vertex at each place in the range, in pick3d's numbering. */
  corners(): Uint16Array | Uint32Array {
    const { index, firstVertex } = this;
    if (!index) return sequence(this.cornerCount());
    const corners = readIndices(index, this.start, this.cornerCount());
    return firstVertex === 0 ? corners : corners.map((vertex) => vertex - firstVertex);
  }

  private cornerCount(): number {
    const count = this.end - this.start;
    if (this.kind === 'triangles') return count - (count % 3);
    if (this.kind === 'segments') return count - (count % 2);
    return this.kind === 'strip' && count < 2 ? 0 : count;
  }

  private data(): GeometryData {
    const { kind } = this;
    const positions = this.positions();
    if (kind === 'points') return { type: 'points', positions };
    if (kind === 'strip' || kind === 'loop') {
      const chain = this.corners();
      const ends = new Uint32Array(2 * (kind === 'loop' ? chain.length : chain.length - 1));
      return {
        type: 'lines',
        positions,
        indices: ends.map((_, end) => chain[((end + 1) >> 1) % chain.length]!),
      };
    }
    return { type: kind === 'segments' ? 'lines' : 'mesh', positions, indices: this.corners() };
  }
}

/** The ranges that have been read from one set of attributes: one as a rule, and many for a BatchedMesh. */
class Ranges {
  readonly geometryId: number;
  readonly position: Attribute;
  readonly index: Attribute | null;
  private last: Source | undefined = undefined;
  private readonly sources = new Map<number, Source>();
  private covered = 0;

  constructor(geometry: BufferGeometry, position: Attribute) {
    this.geometryId = geometry.id;
    this.position = position;
    this.index = geometry.index;
  }

  source(kind: Kind, start: number, end: number): Source {
    if (this.last?.isOf(kind, this.index, start, end)) return this.last;
    const key = start * KINDS.length + KINDS.indexOf(kind);
    let source = this.sources.get(key);
    if (!source?.isOf(kind, this.index, start, end)) {
      source?.dispose();
      this.covered += end - (source?.end ?? start);
      // More than there is room for: a draw range has been moving, and has left these behind.
      if (this.covered > KINDS.length * (this.index ?? this.position).count) {
        this.dispose();
        this.covered = end - start;
      }
      source = new Source(kind, this.position, this.index, start, end);
      this.sources.set(key, source);
    }
    return (this.last = source);
  }

  dispose(): void {
    for (const source of this.sources.values()) source.dispose();
    this.sources.clear();
  }
}

// The key is `geometry.attributes`, as three.js lends those of each BatchedMesh to one stand-in geometry. A geometry
// that shares another's attributes but has its own index is its own key.
const cache = new WeakMap<object, Ranges>();

function forget({ target }: { target: BufferGeometry }): void {
  for (const key of [target, target.attributes]) {
    cache.get(key)?.dispose();
    cache.delete(key);
  }
}

/**
 * What is drawn of a geometry, or `count` of its indices from `start`. It is undefined if that is nothing that pick3d
 * can read. This costs a lookup, and after an edit a pass over the range.
 */
export function sourceOf(
  geometry: BufferGeometry,
  kind: Kind,
  start = geometry.drawRange.start,
  count = geometry.drawRange.count,
): Source | undefined {
  const { attributes, index } = geometry;
  const { position } = attributes;
  if (position === undefined) return undefined;
  let key: object = attributes;
  let ranges = cache.get(key);
  if (ranges && ranges.index !== index && ranges.geometryId !== geometry.id)
    ranges = cache.get((key = geometry));
  if (ranges?.position !== position || ranges.index !== index) {
    // A GLBufferAttribute has no array.
    if (!position.array || (index && !index.array)) return undefined;
    ranges?.dispose();
    cache.set(key, (ranges = new Ranges(geometry, position)));
    geometry.addEventListener('dispose', forget);
  }

  const first = Math.max(0, start);
  const total = Math.floor((index ?? position).count);
  let end = Math.min(total, Math.ceil(start + count));
  // three.js tests a triangle that only starts in the range.
  if (kind === 'triangles') end = Math.min(total, first + 3 * Math.ceil((end - first) / 3));
  if (!(first < end && Number.isInteger(first))) return undefined;
  const source = ranges.source(kind, first, end);
  return source.refresh() ? source : undefined;
}

function sequence(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let number = 0; number < count; number++) numbers[number] = number;
  return numbers;
}
