"""A scene in the library that the argument names. It answers the requests of ../scenes/src/python.rs."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# The call to time, and how to get a number for each ray or point from what it returns.
Work = tuple[Callable[[], Any], Callable[[Any], Array]]
Library = Callable[[str, Array], Work]


@dataclass
class _Model:
    positions: list[Array] = field(default_factory=list)
    triangles: list[Array] = field(default_factory=list)
    instances: list[tuple[int, Array]] = field(default_factory=list)

    def flattened(self) -> tuple[Array, Array]:
        """Neither peer has instances. One mesh in world space also spares them a second tree."""
        positions = [self.positions[mesh] @ to[:3, :3].T + to[:3, 3] for mesh, to in self.instances]
        firsts = np.cumsum([0, *map(len, positions)])
        triangles = [self.triangles[mesh] + firsts[at] for at, (mesh, _) in enumerate(self.instances)]
        return np.vstack(positions), np.vstack(triangles)


def _pick3d(model: _Model) -> Library:
    import pick3d

    scene, originals = pick3d.Scene(), dict[int, pick3d.Object]()
    for mesh, transform in model.instances:
        if mesh in originals:
            scene.add(originals[mesh], transform=transform)
        else:
            originals[mesh] = scene.add_mesh(
                model.positions[mesh], model.triangles[mesh], transform=transform
            )

    def work(query: str, numbers: Array) -> Work:
        if query == "first":
            rays = numbers.astype(np.float32).reshape(-1, 6)
            return lambda: scene.cast(rays[:, :3], rays[:, 3:]), lambda hits: hits.distance
        points = numbers.astype(np.float32).reshape(-1, 3)
        return lambda: scene.nearest(points), lambda hits: hits.distance

    return work


def _open3d(model: _Model) -> Library:
    import open3d

    scene, (positions, triangles) = open3d.t.geometry.RaycastingScene(), model.flattened()
    scene.add_triangles(positions.astype(np.float32), triangles.astype(np.uint32))

    def work(query: str, numbers: Array) -> Work:
        given = open3d.core.Tensor(numbers.astype(np.float32).reshape(-1, 6 if query == "first" else 3))
        if query == "first":
            return lambda: scene.cast_rays(given), lambda hits: hits["t_hit"].numpy()
        return (
            lambda: scene.compute_closest_points(given),
            lambda hits: np.linalg.norm(hits["points"].numpy() - given.numpy(), axis=1),
        )

    return work


def _trimesh(model: _Model, accelerated: bool = False) -> Library:
    import trimesh

    mesh = trimesh.Trimesh(*model.flattened(), process=False)
    if not isinstance(mesh.ray, trimesh.ray.ray_pyembree.RayMeshIntersector):
        sys.exit("trimesh is not using embreex")
    if accelerated:
        import pick3d

        pick3d.trimesh.accelerate(mesh)

    def work(query: str, numbers: Array) -> Work:
        if query == "nearest":
            # trimesh can run out of memory on all of them at once, and is no slower in parts.
            parts = np.array_split(numbers.reshape(-1, 3), 1 if accelerated else 10)
            return (
                lambda: [mesh.nearest.on_surface(points) for points in parts],
                lambda found: np.concatenate([distances for _, distances, _ in found]),
            )
        origins, directions = (np.ascontiguousarray(it) for it in np.hsplit(numbers.reshape(-1, 6), 2))

        def to_faces(faces: Array) -> Array:
            normals = mesh.face_normals[faces]
            height = np.sum((mesh.triangles[faces, 0] - origins) * normals, axis=1)
            with np.errstate(all="ignore"):
                return np.where(faces < 0, np.inf, height / np.sum(directions * normals, axis=1))

        def to_locations(found: tuple[Array, Array, Array]) -> Array:
            (locations, rays, _), distances = found, np.full(len(origins), np.inf)
            np.minimum.at(distances, rays, np.linalg.norm(locations - origins[rays], axis=1))
            return distances

        if query == "first":
            return lambda: mesh.ray.intersects_first(origins, directions), to_faces
        return lambda: mesh.ray.intersects_location(origins, directions), to_locations

    return work


_LIBRARIES: dict[str, Callable[[_Model], Library]] = {
    "pick3d": _pick3d,
    "open3d": _open3d,
    "trimesh": _trimesh,
    "accelerated": lambda model: _trimesh(model, accelerated=True),
}


def _requests() -> Iterator[tuple[str, Array]]:
    """This side of ../../protocol/src/message.rs."""
    while line := sys.stdin.buffer.readline():
        name, size = line.decode().split()
        yield name, np.frombuffer(sys.stdin.buffer.read(int(size)))


def _serve(library: str) -> None:
    model, built = _Model(), None
    for name, numbers in _requests():
        reply: Any = []
        if name == "positions":
            model.positions.append(numbers.astype(np.float32).reshape(-1, 3))
        elif name == "triangles":
            model.triangles.append(numbers.astype(np.int64).reshape(-1, 3))
        elif name == "instance":
            model.instances.append((int(numbers[0]), numbers[1:].reshape(4, 4).T))
        elif name != "time":
            built = built or _LIBRARIES[library](model)
            call, distances = built(name, numbers)
            reply = distances(call())
        else:
            start = time.perf_counter()
            call()
            reply = [time.perf_counter() - start]
        data = np.asarray(reply, np.float64).tobytes()
        sys.stdout.buffer.write(f"{name} {len(data)}\n".encode() + data)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
