"""Selections, recovered surfaces and images."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from . import _pick3d
from ._arrays import Floats, Indices, Mask
from ._object import Object
from ._options import ObjectLike

if TYPE_CHECKING:
    from ._options import SceneBase

Target: TypeAlias = Literal["object", "group", "face", "edge", "vertex"]


class Selection:
    """What a region or a volume holds. Only `Scene` makes one, and it is not updated when a mesh is edited."""

    def __init__(self, scene: SceneBase, target: Target, found: Iterable[tuple[int, Indices]]) -> None:
        self._scene, self._target, self._found = scene, target, dict(found)

    @property
    def target(self) -> Target:
        """What was asked for."""
        return self._target

    @property
    def objects(self) -> list[Object]:
        """Those that are selected, or have anything selected."""
        return [Object(self._scene, id) for id in self._found]

    def indices(self, object: ObjectLike) -> Indices:
        """The object's selected faces, vertices, groups or rows of `Object.edges`, in increasing order."""
        if self._target == "object":
            raise ValueError("a selection of objects has no indices; use .objects")
        return self._found.get(self._scene._id(object), np.empty(0, np.int64))

    def items(self) -> list[tuple[Object, Indices]]:
        """Each of `objects`, with its `indices`. A selection of objects has none, and raises ValueError."""
        return [(object, self.indices(object)) for object in self.objects]

    def mask(self, object: ObjectLike) -> Mask:
        """Whether each of the object's faces, edges or vertices is selected. For groups, it is over faces."""
        selected, id = self.indices(object), self._scene._id(object)
        if self._target == "group":
            return np.isin(Object(self._scene, id).face_groups, selected)
        mask = np.zeros(_pick3d.element_count(self._scene._native, id, self._target), np.bool_)
        mask[selected] = True
        return mask

    def __len__(self) -> int:
        return len(self._found) if self._target == "object" else sum(map(len, self._found.values()))

    def __repr__(self) -> str:
        return f"<Selection: target={self._target!r}, len={len(self)}, objects={len(self._found)}>"


@dataclass(frozen=True, eq=False)
class Surface:
    """The plane, cylinder, cone, sphere or torus that faces are on, in world space.

    `outline` is closed (n, 3) loops, the longest first. A dimension that its kind lacks is None: a plane has a
    `normal`, and a cylinder a `radius`, `axis`, `length` and `center`. A cone also has an `apex` and a
    `half_angle` in degrees, and a torus a `major_radius`. `is_concave` is true for a hole or an inside fillet.
    """

    kind: Literal["plane", "cylinder", "cone", "sphere", "torus", "free"]
    faces: Indices
    area: float
    centroid: Floats
    outline: list[Floats]
    normal: Floats | None
    center: Floats | None
    axis: Floats | None
    apex: Floats | None
    radius: float | None
    major_radius: float | None
    length: float | None
    half_angle: float | None
    is_concave: bool | None


@dataclass(frozen=True, eq=False)
class IdBuffer:
    """What each pixel shows, as (height, width) arrays with the top row first.

    `object` is an id. `face`, `edge` and `vertex` name the part of a mesh, of lines or of a cloud. All are -1
    where there is none. `depth` is along the view axis in world units, and infinite for the background.
    """

    object: Indices
    face: Indices
    edge: Indices
    vertex: Indices
    depth: Floats
