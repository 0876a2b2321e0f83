// The npm package's Picker as a worker for lassos.

import { Picker } from "../../../bindings/js/dist/three/index.js";
import * as three from "../../../bindings/js/node_modules/three/build/three.module.js";
import { serveSelections } from "./selections.js";

await serveSelections(three, (geometry) => {
  const mesh = new three.Mesh(geometry, new three.MeshBasicMaterial({ side: three.DoubleSide }));
  const bounds = { left: 0, top: 0 };
  const picker = new Picker(mesh, new three.Camera(), { getBoundingClientRect: () => bounds });
  picker.update();
  return ({ camera, pixels, points }, visibleOnly) => {
    picker.camera = camera;
    bounds.width = bounds.height = pixels;
    return picker.select({ lasso: points, target: "face", visibleOnly })[0]?.indices ?? [];
  };
});
