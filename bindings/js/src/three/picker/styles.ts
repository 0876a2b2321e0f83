// Objects that draw one range of a geometry alike share their parts, which keeps an update within the CPU's cache.

import type { BufferGeometry } from 'three';

import type { Rig } from '../deformation.ts';
import type { Source } from '../geometry.ts';
import type { Part } from './parts.ts';
import type { Variants } from './variants.ts';

export class Style {
  readonly source: Source;
  readonly rig: Rig | undefined;
  readonly parts: readonly Part[];
  users = 0;
  /** What the parts were made from. */
  private readonly inputs: unknown[];
  private readonly hasHoles: boolean;
  private revision = -1;

  constructor(source: Source, rig: Rig | undefined, inputs: unknown[], parts: Part[]) {
    this.source = source;
    this.rig = rig;
    this.inputs = [...inputs];
    this.parts = parts;
    this.hasHoles = parts.some(({ variant }) => variant.recipe.tested.length > 0);
  }

  isOf(rig: Rig | undefined, inputs: unknown[]): boolean {
    const own = this.inputs;
    return rig === this.rig && inputs.length === own.length && inputs.every((input, at) => input === own[at]);
  }

  refresh(geometry: BufferGeometry): void {
    if (this.revision === this.source.revision && !this.hasHoles) return;
    for (const { variant } of this.parts) variant.refresh(geometry);
    this.revision = this.source.revision;
  }
}

export class Styles {
  private readonly variants: Variants;
  private readonly latest = new WeakMap<Source, Style>();

  constructor(variants: Variants) {
    this.variants = variants;
  }

  take(
    source: Source,
    rig: Rig | undefined,
    inputs: unknown[],
    makeParts: (variants: Variants) => Part[],
  ): Style {
    let style = this.latest.get(source);
    if (!style?.isOf(rig, inputs)) {
      this.latest.set(source, (style = new Style(source, rig, inputs, makeParts(this.variants))));
      for (const { variant } of style.parts) variant.users++;
    }
    style.users++;
    return style;
  }

  release(style: Style | undefined): void {
    if (!style || --style.users > 0) return;
    if (this.latest.get(style.source) === style) this.latest.delete(style.source);
    for (const { variant } of style.parts) this.variants.release(variant);
  }
}
