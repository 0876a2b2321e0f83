"""The queries about what a view shows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _pick3d
from ._arrays import Indices, batch, reserve, vector
from ._hits import LISTED_HIT_BYTES, RAY_FIELDS, SNAP_BYTES, Field, Hits, Snaps, allocate, chosen
from ._options import Filters, SceneBase
from ._selection import IdBuffer, Selection, Target
from ._shapes import Rectangle, Region, region_fields
from ._view import View
from ._world_queries import encloses

if TYPE_CHECKING:
    from typing_extensions import Unpack

SnapKind: TypeAlias = Literal[
    "vertex",
    "midpoint",
    "edge",
    "face",
    "corner",
    "intersection",
    "apparent_intersection",
    "center",
    "face_center",
    "perpendicular",
]


def _camera(view: View) -> _pick3d.Camera:
    if not isinstance(view, View):
        raise TypeError(f"expected a View, not {type(view).__name__}")
    return view._native


class ViewQueries(SceneBase):
    """Picks, snaps, regions and images. They see what is in the viewport, between the near and far planes."""

    def pick(
        self,
        view: View,
        cursors: ArrayLike,
        *,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """The surface under each of (..., 2) cursors."""
        camera, (given, shape) = _camera(view), batch(cursors, 2, "cursors")
        columns = allocate(shape, fields, RAY_FIELDS)
        _pick3d.pick(self._native, self._settings(filters), camera, given, columns)
        return Hits._filled(shape, columns)

    def pick_all(
        self,
        view: View,
        cursors: ArrayLike,
        *,
        fields: Iterable[Field] | None = None,
        **filters: Unpack[Filters],
    ) -> tuple[Indices, Hits]:
        """Every surface under each cursor, as `cast_all` lists them."""
        camera, (given, shape), names = (
            _camera(view),
            batch(cursors, 2, "cursors"),
            chosen(fields, RAY_FIELDS),
        )
        reserve(shape, LISTED_HIT_BYTES)
        cursor, columns = _pick3d.pick_all(self._native, self._settings(filters), camera, given, names)
        return cursor, Hits._filled(cursor.shape, columns)

    def snap(
        self,
        view: View,
        cursors: ArrayLike,
        kinds: SnapKind | Iterable[SnapKind] = "vertex",
        *,
        radius: float = 8.0,
        x_ray: bool = False,
        feature_angle: float | None = None,
        perpendicular_from: ArrayLike | None = None,
        point_size: float | None = None,
        **filters: Unpack[Filters],
    ) -> Snaps:
        """The nearest visible vertex, edge or the like within `radius` pixels of each cursor.

        x_ray: also what is hidden.
        feature_angle: only boundaries and creases of more than this many degrees, with straight runs joined.
        perpendicular_from: the point in the world that the kind "perpendicular" needs.
        point_size: a cloud's points are discs this many pixels across, which hide what is behind them.
        """
        camera, (given, shape) = _camera(view), batch(cursors, 2, "cursors")
        start = None if perpendicular_from is None else vector(perpendicular_from, "perpendicular_from")
        settings = self._settings(
            filters,
            visible_only=False if x_ray else None,
            feature_angle=feature_angle,
            perpendicular_from=start,
            point_size=point_size,
        )
        names: list[str] = [kinds] if isinstance(kinds, str) else list(kinds)
        reserve(shape, SNAP_BYTES)
        return Snaps._filled(shape, _pick3d.snap(self._native, settings, camera, given, radius, names))

    def click(
        self,
        view: View,
        cursors: ArrayLike,
        *,
        radius: float = 8.0,
        point_size: float | None = None,
        **filters: Unpack[Filters],
    ) -> Snaps:
        """The surface under each cursor, or else the nearest point, line or marker within `radius` pixels."""
        camera, (given, shape) = _camera(view), batch(cursors, 2, "cursors")
        settings = self._settings(filters, point_size=point_size)
        reserve(shape, SNAP_BYTES)
        return Snaps._filled(shape, _pick3d.snap(self._native, settings, camera, given, radius, None))

    def select(
        self,
        view: View,
        region: Region | None = None,
        target: Target = "face",
        *,
        visible_only: bool = False,
        mode: Literal["touch", "enclose"] = "touch",
        point_size: float | None = None,
        **filters: Unpack[Filters],
    ) -> Selection:
        """What a `Rectangle`, `Circle`, `Lasso` or `Brush` touches or encloses. By default, the whole view.

        It sees through everything, unless `visible_only` keeps what has a visible part in the region. That is
        exact: a face counts though it is smaller than a pixel. `point_size` is as for `snap`.
        """
        camera, enclose = _camera(view), encloses(mode)
        area = region_fields(Rectangle((0, 0), view.size) if region is None else region)
        settings = self._settings(
            filters, enclose=enclose, visible_only=True if visible_only else None, point_size=point_size
        )
        return Selection(self, target, _pick3d.select(self._native, settings, camera, area, target, enclose))

    def id_buffer(
        self, view: View, *, point_size: float | None = None, **filters: Unpack[Filters]
    ) -> IdBuffer:
        """Images of the ids and the depths, drawn on the CPU. Lines and points are at least 1.5 pixels wide."""
        camera, settings = _camera(view), self._settings(filters, point_size=point_size)
        width, height = view.size
        ids, depth = np.empty((height, width, 4), np.int64), np.empty((height, width))
        _pick3d.render(self._native, settings, camera, ids.reshape(-1), depth.reshape(-1))
        return IdBuffer(ids[..., 0], ids[..., 1], ids[..., 2], ids[..., 3], depth)
