"""The queries that need no camera."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _pick3d
from ._arrays import Floats, Indices, Mask, batch, limit, rays, reserve, unsigned
from ._hits import (
    ALL_FIELDS,
    LISTED_HIT_BYTES,
    POINT_FIELDS,
    RAY_FIELDS,
    Field,
    Hits,
    Separation,
    allocate,
    chosen,
)
from ._object import Object
from ._options import Filters, ObjectLike, SceneBase
from ._selection import Selection, Surface, Target
from ._shapes import Volume, shape_fields

if TYPE_CHECKING:
    from typing_extensions import Unpack


def encloses(mode: str) -> bool:
    if mode not in ("touch", "enclose"):
        raise ValueError(f"mode cannot be {mode!r}; choose from touch, enclose")
    return mode == "enclose"


class WorldQueries(SceneBase):
    """Rays, nearness, volumes and surfaces."""

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: float = inf,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """The first hit along each ray.

        `origins` and `directions` are (..., 3) and broadcast together. Directions need not be unit vectors,
        and distances are in world units. `fields` names the arrays of `Hits` to fill besides `object`.
        """
        given, shape = rays(origins, directions, max_distance)
        columns = allocate(shape, fields, RAY_FIELDS)
        _pick3d.cast(self._native, self._settings(filters), given, columns)
        return Hits._filled(shape, columns)

    def cast_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: float = inf,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> tuple[Indices, Hits]:
        """One hit for each crossing of a surface, sorted by ray and then from near to far.

        With `rays, hits = scene.cast_all(...)`, `rays[i]` is the flat index of the ray that made `hits[i]`.
        """
        given, shape = rays(origins, directions, max_distance)
        reserve(shape, LISTED_HIT_BYTES)
        ray, columns = _pick3d.cast_all(
            self._native, self._settings(filters), given, chosen(fields, RAY_FIELDS)
        )
        return ray, Hits._filled(ray.shape, columns)

    def cast_any(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: float = inf,
        **filters: Unpack[Filters],
    ) -> Mask:
        """Whether each ray hits anything, as a test of a line of sight. A locked wall counts."""
        given, shape = rays(origins, directions, max_distance)
        reserve(shape, 3)
        return _pick3d.cast_any(self._native, self._settings(filters), given).reshape(shape)[()]

    def sweep(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        radius: float,
        *,
        half_angle: float = 0.0,
        max_distance: float = inf,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """What a ball first touches as its centre moves along each ray. It meets lines and points too.

        `distance` is how far the centre travelled, and `point` is the contact. With a `half_angle` in degrees,
        the ball grows to fill a cone.
        """
        given, shape = rays(origins, directions, max_distance)
        columns = allocate(shape, fields, ALL_FIELDS)
        _pick3d.sweep(self._native, self._settings(filters), given, radius, half_angle, columns)
        return Hits._filled(shape, columns)

    def nearest(
        self,
        points: ArrayLike,
        *,
        max_distance: float = inf,
        signed: bool = False,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """The point of the scene's surfaces, lines and clouds that is nearest to each of (..., 3) points.

        With `signed`, the distance is negative where a solid `contains` the point.
        """
        given, shape = batch(points, 3, "points")
        columns = allocate(shape, fields, ALL_FIELDS)
        _pick3d.nearest(
            self._native, self._settings(filters), given, limit(max_distance), bool(signed), columns
        )
        return Hits._filled(shape, columns)

    def signed_distance(
        self, points: ArrayLike, *, max_distance: float = inf, **filters: Unpack[Filters]
    ) -> Floats:
        """How far each point is from the scene: negative inside a solid, and +inf beyond `max_distance`."""
        return self.nearest(
            points, max_distance=max_distance, signed=True, fields=["distance"], **filters
        ).distance

    def nearest_points(
        self,
        points: ArrayLike,
        count: int,
        *,
        max_distance: float = inf,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """The `count` points of clouds that are nearest to each point, as hits of shape (..., count).

        The nearest comes first, and misses fill up a list that is short.
        """
        given, shape = batch(points, 3, "points")
        shape += (unsigned(count, "count", 31),)
        columns = allocate(shape, fields, POINT_FIELDS)
        _pick3d.nearest_points(
            self._native, self._settings(filters), given, count, limit(max_distance), columns
        )
        return Hits._filled(shape, columns)

    def contains(self, points: ArrayLike, **filters: Unpack[Filters]) -> Mask:
        """Whether each point is in a solid or on its surface.

        A solid is a shape, or a mesh that is closed and consistently wound once equal positions are welded.
        An open mesh contains nothing.
        """
        given, shape = batch(points, 3, "points")
        is_inside = np.zeros(shape, np.bool_)
        _pick3d.contains(self._native, self._settings(filters), given, is_inside.reshape(-1))
        return is_inside[()]

    def distance(
        self, first: ObjectLike, second: ObjectLike, *, max_distance: float = inf, **filters: Unpack[Filters]
    ) -> Separation | None:
        """The gap between two objects, each with its descendants, or None if it is over `max_distance`.

        Surfaces that touch or cross are 0 apart.
        """
        ids = self._id(first), self._id(second)
        gap = _pick3d.distance(self._native, self._settings(filters), ids, limit(max_distance))
        if gap is None:
            return None
        distance, (start, end), points = gap
        return Separation(distance, (Object(self, start), Object(self, end)), np.array(points))

    def select_volume(
        self,
        volume: Volume,
        target: Target = "face",
        *,
        mode: Literal["touch", "enclose"] = "touch",
        **filters: Unpack[Filters],
    ) -> Selection:
        """What a `Sphere`, `Box`, `Cylinder` or `Capsule` touches, or wholly encloses."""
        settings = self._settings(filters, enclose=encloses(mode))
        return Selection(
            self, target, _pick3d.select_volume(self._native, settings, shape_fields(volume), target)
        )

    def surface(self, object: ObjectLike, face: int | Indices) -> Surface | None:
        """The plane, cylinder, cone, sphere or torus that one face of a mesh is on. None if it is hidden."""
        found = _pick3d.surface(self._native, self._id(object), unsigned(face, "face"))
        if found is None:
            return None
        outline = [loop.reshape(-1, 3) for loop in found.pop("outline")]
        fields = {name: np.array(it) if isinstance(it, list) else it for name, it in found.items()}
        return Surface(outline=outline, **fields)  # type: ignore[arg-type]
