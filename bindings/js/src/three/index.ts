export { acceleratedRaycast, Raycaster } from './raycast.ts';
export {
  Picker,
  type PickerClickOptions,
  type PickerFilter,
  type PickerOptions,
  type PickerSelectOptions,
  type PickerSnapOptions,
} from './picker/picker.ts';
export type { Picked } from './picker/placement.ts';
export type {
  PickedPoint,
  PickerCrossSection,
  PickerCurve,
  PickerHit,
  PickerSnap,
  PickerSurface,
} from './picker/results.ts';
export type { Canvas, PickerRegion, Pointer } from './picker/screen.ts';
export type { Selected } from './picker/selected.ts';
export type { ObjectSettings } from './picker/settings.ts';
