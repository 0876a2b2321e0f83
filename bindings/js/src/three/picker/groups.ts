// three.js's material groups and the user's own, as the one number that pick3d has for each face.

import type { BufferGeometry } from 'three';

import { check, integer } from '../../arguments.ts';
import type { Numbers } from '../../index.ts';
import type { Attribute } from '../attributes.ts';
import type { Source } from '../geometry.ts';

/** Consecutive faces that lie in the same ones of `geometry.groups`, which may overlap or leave gaps. */
export interface Run {
  first: number;
  end: number;
  /** Places in `geometry.groups`. */
  groups: number[];
}

/** What one of pick3d's group numbers stands for. */
export interface Label {
  run: number;
  group: number | undefined;
}

export function runsOf(source: Source, groups: BufferGeometry['groups']): Run[] {
  const count = Math.floor((source.end - source.start) / 3);
  const faceAt = (corner: number) =>
    Math.min(count, Math.max(0, Math.ceil((corner - source.start) / 3) || 0));
  const spans = groups.map((group) => [faceAt(group.start), faceAt(group.start + group.count)] as const);
  const borders = [...new Set([0, count, ...spans.flat()])].toSorted((a, b) => a - b);
  const runs = borders.slice(1).map((end, at): Run => ({ first: borders[at]!, end, groups: [] }));
  const runAt = new Map(borders.map((face, at) => [face, at]));
  for (const [group, [first, end]] of spans.entries()) {
    for (let at = runAt.get(first)!; at < runAt.get(end)!; at++) runs[at]!.groups.push(group);
  }
  return runs;
}

/** A label for each group within each run, and each face's place among them. `own` are the user's groups. */
export function labelFaces(source: Source, runs: Run[], own: Attribute | Numbers | undefined) {
  const labels: Label[] = [];
  const ofFaces = new Uint32Array(runs.at(-1)!.end);
  const groupOf = own && reader(source, own, ofFaces.length);
  for (const [run, { first, end, groups }] of runs.entries()) {
    if (!groupOf) {
      ofFaces.fill(labels.push({ run, group: groups[0] }) - 1, first, end);
      continue;
    }
    const known = new Map<number, number>();
    for (let face = first; face < end; face++) {
      const group = groupOf(face);
      if (!known.has(group)) known.set(group, labels.push({ run, group: integer(group, 'a group') }) - 1);
      ofFaces[face] = known.get(group)!;
    }
  }
  return { labels, ofFaces };
}

function reader(source: Source, own: Attribute | Numbers, count: number): (face: number) => number {
  if ('getX' in own) {
    const corners = source.corners();
    return (face) => own.getX(source.firstVertex + corners[3 * face]!);
  }
  const first = firstFaceOf(source);
  check(own.length >= first + count, '`groups`', 'must have a number for each face');
  return (face) => own[first + face]!;
}

/** three.js's `faceIndex` for pick3d's face 0. */
export function firstFaceOf({ start }: Source): number {
  return Math.floor(start / 3);
}
