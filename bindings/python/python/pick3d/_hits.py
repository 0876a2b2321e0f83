"""The answers of batches: an array for each field, with the leading shape of the input."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Indices, Mask, Shape, empty

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._object import Object

Field: TypeAlias = Literal[
    "object",
    "tag",
    "distance",
    "point",
    "normal",
    "face",
    "vertices",
    "barycentric",
    "group",
    "section",
    "edge",
    "vertex",
]

# The type that the extension writes, and the shape of one answer.
_LAYOUTS: dict[str, tuple[type[np.generic], Shape]] = {
    "object": (np.uint64, ()),
    "tag": (np.uint64, ()),
    "distance": (np.float64, ()),
    "point": (np.float64, (3,)),
    "normal": (np.float64, (3,)),
    "face": (np.uint32, ()),
    "vertices": (np.uint32, (3,)),
    "barycentric": (np.float64, (3,)),
    "group": (np.uint32, ()),
    "section": (np.uint32, ()),
    "edge": (np.uint32, (2,)),
    "vertex": (np.uint32, ()),
}
ALL_FIELDS = tuple(_LAYOUTS)
RAY_FIELDS = tuple(name for name in _LAYOUTS if name not in ("edge", "vertex"))
POINT_FIELDS = ("object", "tag", "distance", "point", "vertex")
# The extension holds answers in lists before it makes the arrays. A hit takes more with each field.
LISTED_HIT_BYTES, SNAP_BYTES = 32, 480

# In the order of `KINDS` in `snap.rs`.
_KINDS = np.array(
    [
        *("vertex", "midpoint", "edge", "face", "corner", "intersection", "apparent_intersection"),
        *("center", "face_center", "perpendicular", "marker", ""),
    ]
)


def chosen(fields: Iterable[Field] | None, known: tuple[str, ...]) -> list[str]:
    names: list[str] = list(known if fields is None else [fields] if isinstance(fields, str) else fields)
    for name in names:
        if name not in known:
            raise ValueError(f"there is no field {name!r}; choose from {', '.join(known)}")
    # It says what was found.
    return [*names, "object"]


def allocate(shape: Shape, fields: Iterable[Field] | None, known: tuple[str, ...]) -> dict[str, Any]:
    """Arrays for the extension to fill, and None for the fields that are not wanted."""
    wanted = chosen(fields, known)
    return {
        name: empty(shape + own, kind) if name in wanted else None for name, (kind, own) in _LAYOUTS.items()
    }


class _Answers:
    """Arrays that share a leading shape. Indexing takes some of the answers, with all their fields."""

    def __init__(self, shape: Shape, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._shape, self._arrays = shape, dict(arrays)

    def _field(self, name: str) -> Any:
        if name not in self._arrays:
            raise AttributeError(f"these answers have no {name!r}, only {', '.join(self._arrays)}")
        array = self._arrays[name]
        return array if array.ndim else array[()]

    @property
    def shape(self) -> Shape:
        """The leading shape of every field. For a single ray, point or cursor it is (), and the fields are scalars."""
        return self._shape

    @property
    def found(self) -> Mask:
        """Whether anything was found."""
        found: Mask = self.object != -1
        return found

    @property
    def object(self) -> Indices:
        """The object's id, for `scene[id]`. -1 for a miss."""
        return self._indices("object")

    @property
    def tag(self) -> NDArray[np.uint64]:
        """The object's tag. 0 for a miss."""
        return self._field("tag")  # type: ignore[no-any-return]

    @property
    def distance(self) -> Floats:
        """In world units. For a cursor it is from the near plane. Infinity for a miss."""
        return self._floats("distance")

    @property
    def point(self) -> Floats:
        """(..., 3), in world space. NaN for a miss."""
        return self._floats("point")

    @property
    def normal(self) -> Floats:
        """(..., 3): the unit normal of the face's front, whichever side was met. NaN where there is none."""
        return self._floats("normal")

    @property
    def face(self) -> Indices:
        """The face of the object's mesh, or -1."""
        return self._indices("face")

    @property
    def group(self) -> Indices:
        """The face's group, or -1."""
        # A group may be too great for an int32.
        return (self._field("group").astype(np.int64) + 1) % 2**32 - 1  # type: ignore[no-any-return]

    @property
    def edge(self) -> Indices:
        """(..., 2): the vertices of the edge or line, or -1. Only from nearness, sweeps and snaps."""
        return self._indices("edge")

    @property
    def vertex(self) -> Indices:
        """The vertex, or the point of a cloud, or -1. Only from nearness, sweeps and snaps."""
        return self._indices("vertex")

    def _floats(self, name: str) -> Floats:
        return self._field(name)  # type: ignore[no-any-return]

    def _indices(self, name: str) -> Indices:
        # The greatest unsigned number marks a miss, and reads as -1.
        array = self._field(name)
        return array.view(f"i{array.itemsize}")  # type: ignore[no-any-return]

    def __getitem__(self, key: Any) -> Self:
        key = key if isinstance(key, tuple) else (key,)
        shape = np.broadcast_to(False, self._shape)[key].shape
        own = {name: (slice(None),) * (array.ndim - len(self._shape)) for name, array in self._arrays.items()}
        return type(self)(shape, {name: np.asarray(it[key + own[name]]) for name, it in self._arrays.items()})

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("a single answer has no length")
        return self._shape[0]

    def __bool__(self) -> bool:
        if self._shape:
            raise ValueError("only a single answer is true or false; use .found.any() or .found.all()")
        return bool(self.found)

    def __repr__(self) -> str:
        if self._shape:
            return f"<{type(self).__name__} of shape {self._shape}: {', '.join(self._arrays)}>"
        fields = ", ".join(f"{name}={getattr(self, name).tolist()!r}" for name in self._arrays)
        return f"{type(self).__name__}({fields})"


class Hits(_Answers):
    """What rays hit, or what is nearest to points: an array for each field, with the leading shape of the input.

    `hits[hits.found]` drops the misses. A single answer is true if it is a hit.
    """

    @classmethod
    def _filled(cls, shape: Shape, columns: Mapping[str, Any]) -> Hits:
        arrays = {
            name: it.reshape(shape + _LAYOUTS[name][1]) for name, it in columns.items() if it is not None
        }
        return cls(shape, arrays)

    @property
    def vertices(self) -> Indices:
        """(..., 3): the corners of the triangle that the point is in, or -1."""
        return self._indices("vertices")

    @property
    def barycentric(self) -> Floats:
        """(..., 3): the weight of each of those vertices in the point, or NaN."""
        return self._floats("barycentric")

    @property
    def section(self) -> Indices:
        """On the cap of a cut, the number of the section plane. Otherwise -1."""
        return self._indices("section")


class Snaps(_Answers):
    """What cursors snap to or click: an array for each field, in the shape of the cursors."""

    @classmethod
    def _filled(cls, shape: Shape, columns: Mapping[str, Any]) -> Snaps:
        own = {"point": (3,), "normal": (3,), "edge": (2,), "position": (2,)}
        return cls(shape, {name: it.reshape(shape + own.get(name, ())) for name, it in columns.items()})

    @property
    def kind(self) -> NDArray[np.str_]:
        """One of the kinds that `Scene.snap` takes, or "marker". Empty for a miss."""
        return _KINDS[self._indices("kind")]

    @property
    def position(self) -> Floats:
        """(..., 2): where the point is on the screen."""
        return self._floats("position")

    @property
    def pixels(self) -> Floats:
        """How far that is from the cursor."""
        return self._floats("pixels")

    @property
    def length(self) -> Floats:
        """Of the edge, straight run or arc that the point is on, or NaN."""
        return self._floats("length")

    @property
    def radius(self) -> Floats:
        """Of that arc, or NaN."""
        return self._floats("radius")


@dataclass(frozen=True, eq=False)
class Separation:
    """The gap between two objects: its length, what is at each end, and the ends as a (2, 3) array."""

    distance: float
    objects: tuple[Object, Object]
    points: Floats
