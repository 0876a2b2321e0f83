"""The keyword arguments that every query takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, TypedDict, Union

from . import _pick3d
from ._arrays import unsigned

if TYPE_CHECKING:
    from ._object import Object

# An object, or its id as a result gives it.
ObjectLike: TypeAlias = Union["Object", SupportsIndex]


class Filters(TypedDict, total=False):
    """What a query sees. An object that is left out hides nothing.

    layers: a 64-bit mask. Only objects whose `layers` share a bit with it.
    within: only this object and its descendants.
    only, exclude: only these objects, or none of them. Their descendants are not included.
    cull: with "back", faces that are seen from behind are passed through.
    """

    layers: int | None
    within: ObjectLike | None
    only: ObjectLike | Iterable[ObjectLike] | None
    exclude: ObjectLike | Iterable[ObjectLike] | None
    cull: Literal["none", "back"]


class SceneBase:
    """What the parts of `Scene` share."""

    _native: _pick3d.SceneCell

    def _id(self, object: ObjectLike) -> int:
        if isinstance(object, SupportsIndex):
            if object.__index__() == -1:
                raise ValueError("-1 is a miss, and names no object")
            return unsigned(object, "an object's id", 64)
        if not hasattr(object, "_scene"):
            raise TypeError(f"expected an object or its id, not {type(object).__name__}")
        if object._scene is not self:
            raise ValueError("the object is from another scene")
        return object.id

    def _ids(self, objects: ObjectLike | Iterable[ObjectLike]) -> list[int]:
        return [self._id(object) for object in (objects if isinstance(objects, Iterable) else [objects])]

    def _settings(self, filters: Filters, **options: Any) -> _pick3d.Settings:
        for name in filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        layers, within = filters.get("layers"), filters.get("within")
        only, exclude = filters.get("only"), filters.get("exclude")
        return _pick3d.Settings(
            layers=None if layers is None else unsigned(layers, "layers", 64),
            within=None if within is None else self._id(within),
            only=None if only is None else self._ids(only),
            exclude=[] if exclude is None else self._ids(exclude),
            cull=filters.get("cull", "none"),
            **options,
        )
