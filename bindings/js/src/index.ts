export { Pick3dError, type ErrorCode } from './error.ts';
export type { Geometry } from './geometry.ts';
export type {
  AlphaMask,
  Cutout,
  GeometryData,
  LinesData,
  MarkerData,
  MeshData,
  PointsData,
  Rig,
  Vertices,
  Wrap,
} from './geometry-data.ts';
export type { ObjectOptions, Pose, SceneObject } from './object.ts';
export type { SurfacePoint } from './queries.ts';
export type {
  ClickOptions,
  NearnessOptions,
  Path,
  QueryOptions,
  Region,
  SelectOptions,
  SnapOptions,
  ViewQueryOptions,
  VolumeOptions,
} from './query-options.ts';
export type {
  CrossSection,
  Curve,
  Hit,
  HitColumns,
  ProximityHit,
  Separation,
  SnapKind,
  Snapped,
  Surface,
} from './results.ts';
export { Scene } from './scene.ts';
export { Selection, type Mode, type Operation, type Similarity, type Target } from './selection.ts';
export type { StoredSelection } from './stored-selection.ts';
export type { Bounds, Numbers, Plane, Ray, Shape, Vec2, Vec3 } from './types.ts';
export { View, type CameraMatrices, type LookAt, type Viewport } from './view.ts';
