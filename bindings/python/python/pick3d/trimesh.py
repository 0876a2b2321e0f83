"""`accelerate(mesh)` makes a trimesh mesh's own queries go through pick3d."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, Indices, Mask, vectors
from ._hits import Field, Hits
from ._scene import Scene

__all__ = ["ProximityQuery", "RayMeshIntersector", "accelerate"]

_Mesh = TypeVar("_Mesh")
_T = TypeVar("_T")
_Number = TypeVar("_Number", bound=np.generic)


def accelerate(mesh: _Mesh) -> _Mesh:
    """Replaces a `Trimesh`'s `ray` and `nearest`, and so its `contains`. Returns the same mesh.

    The BVH is built at the first query, and again at the first after each change to the mesh. A pickled mesh
    stays accelerated. `mesh.copy()` gives a plain one, since trimesh copies only the data.
    """
    if not all(hasattr(mesh, name) for name in ("vertices", "faces", "ray", "nearest")):
        raise TypeError(f"expected a Trimesh, not {type(mesh).__name__}; for a Scene, use Scene.from_trimesh")
    target: Any = mesh
    index = _Index(mesh)
    target.ray, target.nearest = RayMeshIntersector(mesh, index), ProximityQuery(mesh, index)
    return mesh


class _Index:
    """A mesh's scenes, each built when it is first needed after trimesh's hash of the mesh has changed."""

    def __init__(self, mesh: Any) -> None:
        self._mesh = mesh
        self._known: dict[str, tuple[int, Any]] = {}

    def _current(self, name: str, build: Callable[[], _T]) -> _T:
        revision, known = self._mesh.__hash__(), self._known.get(name)
        if known is None or known[0] != revision:
            known = self._known[name] = revision, build()
        return known[1]

    def faces(self) -> Scene:
        return self._current("faces", lambda: Scene.from_trimesh(self._mesh))

    def vertices(self) -> Scene:
        def build() -> Scene:
            scene = Scene()
            scene.add_points(self._mesh.vertices)
            return scene

        return self._current("vertices", build)

    def is_solid(self) -> bool:
        def ask() -> bool:
            # A solid contains its own vertices, and any other mesh contains nothing.
            corners = np.asarray(self._mesh.vertices)[np.asarray(self._mesh.faces, np.int64)[:64]].reshape(
                -1, 3
            )
            return bool(self.faces().contains(corners[np.isfinite(corners).all(axis=1)]).any())

        return self._current("is_solid", ask)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Index, (self._mesh,)


def _points(points: ArrayLike, what: str = "points") -> Floats:
    array = vectors(points, 3, what)
    if array.ndim != 2:
        raise ValueError(f"{what} must be (n, 3), not {array.shape}")
    return array


class RayMeshIntersector:
    """A mesh's `ray`. A ray with no direction, or that is not finite, hits nothing."""

    def __init__(self, mesh: Any, _index: _Index | None = None) -> None:
        self.mesh, self._index = mesh, _index or _Index(mesh)

    def _ask(
        self, query: Callable[[Floats, Floats], _T], origins: ArrayLike, directions: ArrayLike
    ) -> tuple[_T, Indices | None, int]:
        """The answer, which rays it is for if some had to be left out, and how many there were in all."""
        starts, ways = np.broadcast_arrays(
            _points(origins, "ray_origins"), _points(directions, "ray_directions")
        )
        try:
            return query(starts, ways), None, len(starts)
        except ValueError:
            # Looking for them first would cost a good part of what the rays do.
            kept = np.flatnonzero(
                np.isfinite(starts).all(axis=1) & np.isfinite(ways).all(axis=1) & ways.any(axis=1)
            )
            return query(starts[kept], ways[kept]), kept, len(starts)

    def intersects_id(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        max_hits: int | None = None,
        return_locations: bool = False,
        **_ignored: Any,
    ) -> Any:
        """`(index_tri, index_ray)`, and `locations` if asked for: sorted by ray, and then from near to far."""
        scene = self._index.faces()
        fields: list[Field] = ["face", "point"] if return_locations else ["face"]

        def query(origins: Floats, directions: Floats) -> tuple[Indices, Hits]:
            if multiple_hits:
                return scene.cast_all(origins, directions, fields=fields)
            hits = scene.cast(origins, directions, fields=fields)
            rays = np.flatnonzero(hits.face >= 0)
            return rays, hits[rays]

        (rays, hits), kept, _ = self._ask(query, ray_origins, ray_directions)
        if max_hits is not None and len(rays) > max_hits:
            is_early = np.arange(len(rays)) - np.searchsorted(rays, rays) < max_hits
            rays, hits = rays[is_early], hits[is_early]
        found = hits.face.astype(np.int64), rays if kept is None else kept[rays]
        return (*found, hits.point) if return_locations else found

    def intersects_location(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, multiple_hits: bool = True, **options: Any
    ) -> tuple[Floats, Indices, Indices]:
        """`(locations, index_ray, index_tri)`."""
        faces, rays, points = self.intersects_id(
            ray_origins, ray_directions, multiple_hits, return_locations=True, **options
        )
        return points, rays, faces

    def intersects_first(self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_ignored: Any) -> Indices:
        """The first triangle that each ray hits, or -1."""
        scene = self._index.faces()

        def query(origins: Floats, directions: Floats) -> Indices:
            hits = scene.cast(origins, directions, fields=["face"])
            # The faces are widened into the unwanted column of objects, since fresh pages are slow to get.
            np.copyto(hits.object, hits.face)
            return hits.object

        return _spread(*self._ask(query, ray_origins, ray_directions), missing=-1)

    def intersects_any(self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_ignored: Any) -> Mask:
        """Whether each ray hits the mesh."""
        return self.intersects_first(ray_origins, ray_directions) >= 0

    def contains_points(self, points: ArrayLike) -> Mask:
        """Whether each point is in the mesh or on it.

        For a mesh with holes or inconsistent winding, trimesh's own rule decides, on our rays.
        """
        given = _points(points)
        if len(self.mesh.faces) and not self._index.is_solid():
            from trimesh.ray.ray_util import contains_points

            return contains_points(self, given)  # type: ignore[no-any-return]
        kept = np.flatnonzero(np.isfinite(given).all(axis=1))
        return _spread(self._index.faces().contains(given[kept]), kept, len(given), missing=False)


def _spread(answers: NDArray[_Number], kept: Indices | None, count: int, missing: int) -> NDArray[_Number]:
    if kept is None:
        return answers
    spread = np.full(count, missing, answers.dtype)
    spread[kept] = answers
    return spread


class ProximityQuery:
    """A mesh's `nearest`."""

    def __init__(self, mesh: Any, _index: _Index | None = None) -> None:
        self._mesh, self._index = mesh, _index or _Index(mesh)

    def on_surface(self, points: ArrayLike) -> tuple[Floats, Floats, Indices]:
        """`(closest, distance, triangle_id)`."""
        hits = self._index.faces().nearest(_points(points), fields=["point", "distance", "face"])
        return hits.point, hits.distance, hits.face.astype(np.int64)

    def vertex(self, points: ArrayLike) -> tuple[Floats, Indices]:
        """`(distance, vertex_id)`."""
        hits = self._index.vertices().nearest(points, fields=["distance", "vertex"])
        return hits.distance, hits.vertex.astype(np.int64)

    def signed_distance(self, points: ArrayLike) -> Floats:
        """The distance to the surface, which is positive inside, as in trimesh."""
        given, scene = _points(points), self._index.faces()
        if self._index.is_solid():
            return 0.0 - scene.signed_distance(given)
        # trimesh's rule for an open mesh: straight above a face its normal decides, and elsewhere `contains`.
        hits = scene.nearest(given, fields=["point", "distance", "normal"])
        height = np.einsum("ij,ij->i", given - hits.point, hits.normal)
        is_inside, is_aside = height <= 0, ~np.isclose(abs(height), hits.distance, rtol=1e-12, atol=0)
        is_inside[is_aside] = RayMeshIntersector(self._mesh, self._index).contains_points(given[is_aside])
        return np.where(is_inside, hits.distance, -hits.distance)
