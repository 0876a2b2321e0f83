import type { Numbers } from '../../index.ts';

/** What three.js does not say about an object. Descendants inherit each setting. */
export interface ObjectSettings {
  /** Leaves it and its descendants out, as for a highlight or a helper. */
  ignored?: boolean;
  /** If not, it is a locked wall: a pick ends there with nothing. */
  selectable?: boolean;
  /** If not, it hides nothing. By default a wireframe does not, nor a transparent material with an opacity below 1. */
  occluding?: boolean;
  /** It comes before all others. By default, if it has no `depthTest` and is transparent or has a `renderOrder` above 0. */
  onTop?: boolean;
  /** Among all that a click or a snap can see, the highest wins. 0 by default. */
  priority?: number;
  /** How wide its lines are for a click, in CSS pixels. By default as they are drawn. */
  lineWidth?: number;
  /** How wide its points are for a click, in CSS pixels. By default their `size`, unless that is attenuated. */
  clickSize?: number;
  /**
   * The group of each face: the name of an attribute, which is read at the face's first vertex, or a number for each
   * `faceIndex`. By default a face's group is its place in `geometry.groups`.
   */
  groups?: string | Numbers;
  /** The groups are things that were merged, each with its own edges and its own cap. */
  separateParts?: boolean;
  /** Groups that your shader does not draw. */
  hiddenGroups?: Iterable<number>;
}
