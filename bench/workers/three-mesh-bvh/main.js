// three-mesh-bvh as a worker. It answers the requests of ../../protocol/src/lib.rs that lassos need.

import { BufferAttribute, BufferGeometry, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";

import { select } from "./lasso.js";
import { read, write } from "./messages.js";

const geometry = new BufferGeometry();
let bvh;

function answer({ name, bytes }) {
  switch (name) {
    case "positions":
      geometry.setAttribute("position", new BufferAttribute(new Float32Array(bytes), 3));
      return [];
    case "triangles":
      geometry.setIndex(new BufferAttribute(new Uint32Array(bytes), 1));
      return [];
    case "transforms":
      if (bytes.byteLength > 0) throw new Error("this worker takes no instances");
      return [];
    case "build":
      // Indirect, since the default reorders the triangles and so loses their numbers.
      return timed(() => {
        bvh = new MeshBVH(geometry, { indirect: true });
        return [];
      });
    case "select":
    case "select-visible": {
      const lasso = gesture(new Float64Array(bytes));
      return timed(() => select(bvh, lasso, name === "select-visible"));
    }
    default:
      throw new Error(`there is no request \`${name}\``);
  }
}

function gesture([x, y, z, halfWidth, near, pixels, _radius, _pointSize, ...flat]) {
  const points = Array.from({ length: flat.length / 2 }, (_, index) => flat.slice(2 * index, 2 * index + 2));
  return { eye: new Vector3(x, y, z), halfWidth, near, pixels, points };
}

/** The seconds that the work takes, then the numbers that it gives. */
function timed(work) {
  const start = performance.now();
  const numbers = work();
  return [(performance.now() - start) / 1000].concat(numbers);
}

for (let request; (request = read()); ) {
  await write(request.name, Float64Array.from(answer(request)));
}
