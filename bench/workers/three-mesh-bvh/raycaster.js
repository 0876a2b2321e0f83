// A three.js scene and its raycaster, with `pick3d` or `three-mesh-bvh` as the argument says.
// It answers the requests of ../scenes/src/javascript.rs.

import { read, write } from "./messages.js";

const libraries = {
  async pick3d() {
    // The package's own copy of three.js, whose classes it knows.
    const three = await import("../../../bindings/js/node_modules/three/build/three.module.js");
    const { Raycaster } = await import("../../../bindings/js/dist/three/index.js");
    return { three, raycaster: new Raycaster(), prepare() {} };
  },
  async "three-mesh-bvh"() {
    const three = await import("three");
    const { acceleratedRaycast, computeBoundsTree } = await import("three-mesh-bvh");
    three.Mesh.prototype.raycast = acceleratedRaycast;
    return { three, raycaster: new three.Raycaster(), prepare: (geometry) => computeBoundsTree.call(geometry) };
  },
};

const { three, raycaster, prepare } = await libraries[process.argv[2]]();
raycaster.firstHitOnly = true;
const material = new three.MeshBasicMaterial({ side: three.DoubleSide });
const [geometries, objects] = [[], []];
let rays;

function answer(name, numbers) {
  switch (name) {
    case "positions":
      geometries.push(new three.BufferGeometry().setAttribute("position", new three.Float32BufferAttribute(numbers, 3)));
      return [];
    case "triangles":
      geometries.at(-1).setIndex(Array.from(numbers));
      // As a scene that is drawn has them.
      geometries.at(-1).computeVertexNormals();
      geometries.at(-1).computeBoundingSphere();
      return [];
    case "instance":
      objects.push(new three.Mesh(geometries[numbers[0]], material));
      objects.at(-1).matrixWorld.fromArray(numbers, 1);
      return [];
    case "answers":
      geometries.forEach((geometry) => prepare(geometry));
      rays = Array.from({ length: numbers.length / 6 }, (_, ray) => rayAt(numbers, 6 * ray));
      return rays.map(cast).flatMap((hits) => [hits[0]?.distance ?? Infinity, hits.length]);
    case "js-ray":
      return [seconds(() => rays.forEach(cast)) / rays.length];
    case "js-build":
      return [secondsToBuild()];
    default:
      throw new Error(`there is no request \`${name}\``);
  }
}

function rayAt(numbers, offset) {
  const [origin, direction] = [offset, offset + 3].map((at) => new three.Vector3().fromArray(numbers, at));
  return new three.Ray(origin, direction.normalize());
}

function cast({ origin, direction }) {
  raycaster.set(origin, direction);
  return raycaster.intersectObjects(objects);
}

/** From fresh geometries to a first ray at each. It starts within the bounds, so that it needs the index. */
function secondsToBuild() {
  const meshes = geometries.map((geometry) => new three.Mesh(geometry.clone(), material));
  const direction = new three.Vector3(3, 5, 7).normalize();
  const total = seconds(() => {
    for (const mesh of meshes) {
      raycaster.set(mesh.geometry.boundingSphere.center, direction);
      prepare(mesh.geometry);
      raycaster.intersectObject(mesh);
    }
  });
  for (const mesh of meshes) mesh.geometry.dispose();
  return total;
}

function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

for (let request; (request = read()); ) {
  await write(request.name, Float64Array.from(answer(request.name, new Float64Array(request.bytes))));
}
