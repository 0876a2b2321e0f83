"""A scene: building, editing and baking it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _pick3d
from ._arrays import (
    Faces,
    Floats,
    affine,
    indices,
    integers,
    numbers,
    polygons,
    positions,
    reserve_elements,
    rows,
    unsigned,
)
from ._object import Object, ObjectOptions, native_option
from ._options import ObjectLike
from ._shapes import Plane, Volume, shape_fields
from ._view_queries import ViewQueries
from ._world_queries import WorldQueries

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Scene(WorldQueries, ViewQueries):
    """Objects to query. After any edit the next query is right, with nothing to commit.

    Any number of threads may query it at once, and an edit waits for them. It pickles with its BVHs.
    Every query takes the keyword arguments of `Filters`, and every `add` those of `ObjectOptions`.
    """

    def __init__(self) -> None:
        self._native = _pick3d.SceneCell()

    @classmethod
    def from_trimesh(cls, source: Any) -> Scene:
        """From a trimesh `Scene`, `Trimesh`, `PointCloud` or `Path3D`. Faces and vertices keep their numbers.

        Each node with geometry becomes an object of that name, and instances share their geometry.
        """
        scene = cls()
        _convert.add_trimesh(scene, source)
        return scene

    @classmethod
    def from_pyvista(cls, source: Any) -> Scene:
        """From a PyVista data set, a `MultiBlock`, or the actors of a `Plotter`'s active renderer.

        A face's `group` is its cell's id. A volume gives its surface. The points of a `PolyData` keep their
        numbers.
        """
        scene = cls()
        _convert.add_pyvista(scene, source, {})
        return scene

    def _add(self, source: _pick3d.Geometry | int | None, options: ObjectOptions) -> Object:
        given = {name: native_option(self, name, value) for name, value in options.items()}
        return Object(self, _pick3d.add(self._native, source, given))

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: Faces,
        *,
        groups: ArrayLike | None = None,
        separate_parts: bool = False,
        **options: Unpack[ObjectOptions],
    ) -> Object:
        """Adds an object with a new mesh. The arrays are copied, and float32 stays float32.

        `faces` is (n, 3), or (n, k) or a list of lists for polygons. `groups` is a number for each face, such
        as a part or a material. With `separate_parts`, each group is a separate body, not welded to others.
        """
        if separate_parts and groups is None:
            raise ValueError("separate_parts needs groups")
        given, (corners, sizes) = positions(vertices, "vertices"), polygons(faces)
        reserve_elements(given, corners.size)
        labels = None if groups is None else indices(groups, "groups")
        mesh = _pick3d.mesh(
            given, corners, sizes if (sizes != 3).any() else None, labels, bool(separate_parts)
        )
        return self._add(mesh, options)

    def add_lines(
        self, vertices: ArrayLike, segments: ArrayLike | None = None, **options: Unpack[ObjectOptions]
    ) -> Object:
        """Adds (n, 2) segments between vertices, or by default one line through them all."""
        given = positions(vertices, "vertices")
        ends = (
            np.arange(given[2] - 1)[:, None] + [0, 1] if segments is None else integers(segments, "segments")
        )
        if ends.size and ends.shape[-1:] != (2,):
            raise ValueError(f"segments must have the shape (..., 2), not {ends.shape}")
        reserve_elements(given, ends.size)
        return self._add(_pick3d.lines(given, rows(integers(ends, "segments").reshape(-1, 1))), options)

    def add_points(self, points: ArrayLike, **options: Unpack[ObjectOptions]) -> Object:
        """Adds a cloud of (..., 3) points. Rays pass through it; snaps, regions and `nearest` find it."""
        return self._add(_pick3d.points(positions(points, "points")), options)

    def add(
        self, source: ObjectLike | Volume | Plane | None = None, **options: Unpack[ObjectOptions]
    ) -> Object:
        """Adds an instance of another object's geometry, or a shape, or with neither an empty parent.

        An instance shares the geometry and its BVH, and takes none of that object's other properties.
        """
        if source is None:
            return self._add(None, options)
        if isinstance(source, Object | SupportsIndex):
            return self._add(self._id(source), options)
        return self._add(_pick3d.analytic(shape_fields(source)), options)

    def remove(self, object: ObjectLike) -> None:
        """Removes an object and its descendants. Geometry is freed with its last object."""
        _pick3d.remove(self._native, self._id(object))

    def set_transforms(self, objects: Iterable[ObjectLike], transforms: ArrayLike) -> None:
        """Gives many objects their (n, 4, 4) matrices at once. On an error none moves."""
        ids, matrices = self._ids(objects), numbers(transforms, "transforms")
        if matrices.shape != (len(ids), 4, 4) and (ids or matrices.size):
            raise ValueError(f"transforms must have the shape ({len(ids)}, 4, 4), not {matrices.shape}")
        columns = np.array(affine(matrices.reshape(-1, 4, 4)).swapaxes(1, 2), np.float64, order="C")
        _pick3d.set_transforms(self._native, ids, columns.reshape(-1))

    def set_sections(self, planes: Plane | Iterable[Plane], *, caps: bool = False) -> None:
        """Cuts every object open with these planes, in place of any earlier ones. `caps` closes cut solids."""
        fields = [shape_fields(plane) for plane in ([planes] if isinstance(planes, Plane) else planes)]
        if any(kind != "plane" for kind, *_ in fields):
            raise TypeError("a section must be a Plane")
        _pick3d.set_sections(self._native, [(point, normal) for _, point, normal, _ in fields], bool(caps))

    @property
    def animations(self) -> list[tuple[str, float]]:
        """The name and the duration in seconds of each of the file's animations."""
        return _pick3d.animations(self._native)

    def animate(self, animation: int | str | None, time: float = 0.0) -> None:
        """Poses the scene by an animation's number or name, at a time in seconds. None is the rest pose."""
        if isinstance(animation, str):
            names = [name for name, _ in self.animations]
            if animation not in names:
                raise ValueError(f"there is no animation {animation!r}; the scene has {names}")
            animation = names.index(animation)
        _pick3d.animate(self._native, None if animation is None else unsigned(animation, "animation"), time)

    def bake(self, path: str | os.PathLike[str]) -> None:
        """Writes the scene with its BVHs, for `load` to open at once. The file is replaced atomically."""
        _pick3d.bake(self._native, path)

    @property
    def objects(self) -> list[Object]:
        """All of them, empty parents included."""
        return [Object(self, id) for id in _pick3d.objects(self._native, None, None)]

    @property
    def bounds(self) -> Floats | None:
        """The least and greatest corners of a box round the scene, as (2, 3). None if it is empty."""
        bounds = _pick3d.bounds(self._native, None)
        return None if bounds is None else np.array(bounds)

    def __getitem__(self, key: ObjectLike | str) -> Object:
        """The object with an id that a result gave, or the first with a name."""
        try:
            if isinstance(key, str):
                return Object(self, _pick3d.objects(self._native, None, key)[0])
            id = self._id(key)
            _pick3d.properties(self._native, id)
        except (IndexError, ValueError):
            raise KeyError(key) from None
        return Object(self, id)

    def __contains__(self, key: ObjectLike | str) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def __len__(self) -> int:
        return len(_pick3d.objects(self._native, None, None))

    def __iter__(self) -> Iterator[Object]:
        return iter(self.objects)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": _pick3d.baked_bytes(self._native)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native, _ = _pick3d.load("the pickled scene", state["_native"], None)

    def __repr__(self) -> str:
        return f"<Scene: objects={len(self)}>"
