// three-mesh-bvh as a worker for lassos.

import * as three from "three";
import { MeshBVH } from "three-mesh-bvh";

import { select } from "./lasso.js";
import { serveSelections } from "./selections.js";

await serveSelections(three, (geometry) => {
  // Indirect, since the default reorders the triangles and so loses their numbers.
  const bvh = new MeshBVH(geometry, { indirect: true });
  return (gesture, visibleOnly) => select(bvh, gesture, visibleOnly);
});
