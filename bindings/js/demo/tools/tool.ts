import type { Picker } from 'pick3d/three';

/** What a tool does with the pointer. */
export interface Tool {
  hint: string;
  enter?(picker: Picker): void;
  hover?(picker: Picker, event: PointerEvent): void;
  /** A press and release in one place. */
  click?(picker: Picker, event: PointerEvent): void;
  /** Returns what to do at each move, or nothing to let the drag turn the view. */
  drag?(picker: Picker, start: PointerEvent): ((event: PointerEvent) => void) | undefined;
  /** Removes what follows the pointer. */
  leave?(): void;
  /** Removes what stays. */
  clear?(): void;
}

/** How many pixels away a pointer may be from what it means. */
export const reach = (event: PointerEvent) => (event.pointerType === 'touch' ? 12 : 8);
