export { acceleratedRaycast, Raycaster } from './raycast.ts';
