// Answers the requests of ../../protocol/src/lib.rs that lassos need.

import { read, write } from "./messages.js";

/**
 * `build(geometry)` returns a function from a gesture and `visibleOnly` to the selected faces. `three` is the copy of
 * three.js that the library knows.
 */
export async function serveSelections(three, build) {
  const geometry = new three.BufferGeometry();
  let select;

  function answer({ name, bytes }) {
    switch (name) {
      case "positions":
        geometry.setAttribute("position", new three.BufferAttribute(new Float32Array(bytes), 3));
        return [];
      case "triangles":
        geometry.setIndex(new three.BufferAttribute(new Uint32Array(bytes), 1));
        return [];
      case "transforms":
        if (bytes.byteLength > 0) throw new Error("this worker takes no instances");
        return [];
      case "build":
        return timed(() => {
          select = build(geometry);
          return [];
        });
      case "select":
      case "select-visible": {
        const lasso = gesture(three, new Float64Array(bytes));
        return timed(() => select(lasso, name === "select-visible"));
      }
      default:
        throw new Error(`there is no request \`${name}\``);
    }
  }

  for (let request; (request = read()); ) {
    await write(request.name, Float64Array.from(answer(request)));
  }
}

function gesture(three, [x, y, z, halfWidth, near, pixels, _radius, _pointSize, ...flat]) {
  const points = Array.from({ length: flat.length / 2 }, (_, index) => flat.slice(2 * index, 2 * index + 2));
  const eye = new three.Vector3(x, y, z);
  const camera = new three.PerspectiveCamera((360 / Math.PI) * Math.atan(halfWidth), 1, near, 2 * eye.length());
  camera.position.copy(eye);
  camera.lookAt(0, 0, 0);
  camera.updateMatrixWorld();
  return { camera, pixels, points };
}

/** The seconds that the work takes, then the numbers that it gives. */
function timed(work) {
  const start = performance.now();
  const numbers = work();
  return [(performance.now() - start) / 1000, ...numbers];
}
