"""A handle to an object of a scene."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _pick3d
from ._arrays import Faces, Floats, Indices, affine, indices, integers, matrix, polygons, positions, unsigned
from ._options import ObjectLike, SceneBase

if TYPE_CHECKING:
    from typing_extensions import Self

_T = TypeVar("_T")
_Number = TypeVar("_Number", bound=np.generic)


class ObjectOptions(TypedDict, total=False):
    """The properties that an object can be given as it is added. `Object` describes them."""

    name: str
    transform: ArrayLike
    parent: ObjectLike | None
    tag: int
    layers: int
    hidden: bool
    selectable: bool
    occluding: bool
    double_sided: bool
    hidden_groups: ArrayLike


def native_option(scene: SceneBase, name: str, value: Any) -> Any:
    match name:
        case "transform":
            return affine(matrix(value, name)).T.tolist()
        case "parent":
            return None if value is None else scene._id(value)
        case "tag" | "layers":
            return unsigned(value, name, 64)
        case "hidden_groups":
            return indices(value, name).tolist()
    return value


class _Property(Generic[_T]):
    """One that is read as it is written."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, object: None, owner: type) -> Self: ...
    @overload
    def __get__(self, object: Object, owner: type) -> _T: ...
    def __get__(self, object: Object | None, owner: type) -> Any:
        return self if object is None else object._get(self._name)

    def __set__(self, object: Object, value: _T) -> None:
        object._set(self._name, value)


@dataclass(frozen=True, eq=False)
class Renumbering:
    """What an edit did to the numbers of vertices or faces. Each gap is filled by the last of them.

    `added` has the new numbers in the order given, `removed` old ones, and `renumbered` (n, 2) old and new.
    """

    added: Indices
    removed: Indices
    renumbered: Indices


@dataclass(frozen=True, eq=False)
class Edited:
    """What `Object.edit` did to a mesh's numbers."""

    vertices: Renumbering
    faces: Renumbering


class Object:
    """An object of a scene, which only `Scene` makes: see its `add` methods, and `scene[id]`.

    Setting a property changes the scene, and the next query is right. Arrays that it gives are copies. Once it
    is removed, using it is a ValueError.
    """

    __slots__ = ("_id", "_scene")

    name = _Property[str]("Any text. It need not be unique.")
    tag = _Property[int]("A number of your own, from 0 to 2**64 - 1, which hits give back.")
    layers = _Property[int]("The layers that it is in, as 64 bits.")
    hidden = _Property[bool]("Whether it and its descendants are absent from every query.")
    selectable = _Property[bool](
        "If false, no result names it, but it still blocks rays and hides what is behind it."
    )
    occluding = _Property[bool]("Whether it hides what is behind it from snaps and visible selections.")
    double_sided = _Property[bool]('Whether its back faces count even with `cull="back"`.')

    def __init__(self, scene: SceneBase, id: int) -> None:
        self._scene, self._id = scene, id

    def _get(self, name: str) -> Any:
        return _pick3d.properties(self._scene._native, self._id)[name]

    def _set(self, name: str, value: Any) -> None:
        _pick3d.set(self._scene._native, self._id, name, native_option(self._scene, name, value))

    def _table(self, name: str) -> Indices:
        return _pick3d.indices(self._scene._native, self._id, name)

    @property
    def id(self) -> int:
        """Its number in results. No other object of the scene ever has it, and baking and pickling keep it."""
        return self._id

    @property
    def kind(self) -> Literal["mesh", "lines", "points", "marker", "shape", "empty"]:
        """What its geometry is."""
        return self._get("kind")  # type: ignore[no-any-return]

    @property
    def transform(self) -> Floats:
        """The 4 x 4 matrix from its own space to its parent's. To move the object, assign a whole matrix."""
        return _read_only(np.array(self._get("transform")).T)

    @transform.setter
    def transform(self, value: ArrayLike) -> None:
        self._set("transform", value)

    @property
    def world_transform(self) -> Floats:
        """The matrix from its own space to the world."""
        return _read_only(np.array(self._get("world_transform")).T)

    @property
    def parent(self) -> Object | None:
        """The object that it moves and hides with."""
        id = self._get("parent")
        return None if id is None else Object(self._scene, id)

    @parent.setter
    def parent(self, value: ObjectLike | None) -> None:
        self._set("parent", value)

    @property
    def children(self) -> list[Object]:
        """Those that have it as their parent."""
        return [Object(self._scene, id) for id in _pick3d.objects(self._scene._native, self._id, None)]

    @property
    def owner(self) -> Object:
        """The file's object that it is a piece of. One that mixes faces, lines and points loads as several."""
        return Object(self._scene, self._get("owner"))

    @property
    def bounds(self) -> Floats | None:
        """The least and greatest corners of a box round its geometry in the world, as (2, 3)."""
        bounds = _pick3d.bounds(self._scene._native, self._id)
        return None if bounds is None else np.array(bounds)

    @property
    def vertices(self) -> Floats:
        """(n, 3), in its own space and as posed. `set_vertices` changes them."""
        return _read_only(_pick3d.vertices(self._scene._native, self._id).reshape(-1, 3))

    @property
    def triangles(self) -> Indices:
        """(n, 3) vertices, in the order of the faces. If every face is a triangle, row i is face i."""
        return self._triangles()[:, 1:].copy()

    @property
    def triangle_faces(self) -> Indices:
        """The face that each of `triangles` is part of."""
        return self._triangles()[:, 0].copy()

    def _triangles(self) -> Indices:
        table = self._table("triangles").reshape(-1, 4)
        return table[np.argsort(table[:, 0], kind="stable")]

    @property
    def edges(self) -> Indices:
        """(n, 2): the vertices of each edge or line. A polygon's diagonals are not edges."""
        return self._table("edges").reshape(-1, 2)

    @property
    def face_groups(self) -> Indices:
        """The group of each face, or -1 if the mesh has none."""
        return self._table("groups")

    @property
    def hidden_groups(self) -> Indices:
        """The groups that are absent from every query. Each instance of a mesh has its own."""
        return _read_only(_pick3d.hidden_groups(self._scene._native, self._id))

    @hidden_groups.setter
    def hidden_groups(self, value: ArrayLike) -> None:
        self._set("hidden_groups", value)

    def group_name(self, group: int) -> str | None:
        """The name that the file gives to one of its groups."""
        return _pick3d.group_name(self._scene._native, self._id, unsigned(group, "group"))

    def file_face_numbers(self, faces: ArrayLike) -> Indices:
        """The numbers that the file and the command give to these faces. OBJ counts through the whole file."""
        return self._file_numbers(True, integers(faces, "faces"))

    def file_vertex_numbers(self, vertices: ArrayLike) -> Indices:
        """The same for vertices. In both, -1 stays -1."""
        return self._file_numbers(False, integers(vertices, "vertices"))

    def _file_numbers(self, are_faces: bool, own: Indices) -> Indices:
        target = "face" if are_faces else "vertex"
        count = _pick3d.element_count(self._scene._native, self._id, target)
        if len(wrong := own[(own < -1) | (own >= count)]):
            raise ValueError(f"the object has no {target} {wrong[0]}")
        return _pick3d.file_numbers(self._scene._native, self._id, are_faces, own.reshape(-1)).reshape(
            own.shape
        )

    def set_vertices(self, vertices: ArrayLike, first: int = 0) -> None:
        """Moves a run of its vertices or points, in every object that shares its geometry."""
        moved = positions(vertices, "vertices")
        _pick3d.set_vertices(self._scene._native, self._id, unsigned(first, "first"), moved)

    def edit(
        self,
        *,
        add_vertices: ArrayLike = (),
        add_faces: Faces = (),
        groups: ArrayLike | None = None,
        move_vertices: tuple[ArrayLike, ArrayLike] = ((), ()),
        remove_vertices: ArrayLike = (),
        remove_faces: ArrayLike = (),
    ) -> Edited:
        """Changes its mesh in place, in every object that shares it, in time proportional to the edit.

        All numbers are those from before the edit, and the added vertices are numbered from `len(vertices)`.
        `groups` has one for each added face. `move_vertices` is their numbers and their new positions. An
        error changes nothing.
        """
        corners, sizes = polygons(add_faces)
        moved, targets = indices(move_vertices[0], "move_vertices"), positions(move_vertices[1], "positions")
        if len(moved) != targets[2]:
            raise ValueError("move_vertices must have a position for each vertex")
        new_groups = indices(() if groups is None else groups, "groups")
        if groups is not None and len(new_groups) != len(sizes):
            raise ValueError("groups must have a number for each added face")
        changes = {
            "add_vertices": positions(add_vertices, "add_vertices"),
            "corners": indices(corners, "add_faces").tolist(),
            "sizes": sizes.tolist(),
            "groups": new_groups.tolist(),
            "move_vertices": moved.tolist(),
            "positions": targets,
            "remove_vertices": indices(remove_vertices, "remove_vertices").tolist(),
            "remove_faces": indices(remove_faces, "remove_faces").tolist(),
        }
        vertices, faces = (
            Renumbering(added, removed, pairs.reshape(-1, 2))
            for added, removed, pairs in _pick3d.edit(self._scene._native, self._id, changes)
        )
        return Edited(vertices, faces)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._scene is other._scene and self._id == other._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[Any, ...]:
        return Object, (self._scene, self._id)

    def __repr__(self) -> str:
        try:
            return f"<Object {self._id}: {self.kind} {self.name!r}>"
        except ValueError:
            return f"<Object {self._id}: removed>"


def _read_only(copy: NDArray[_Number]) -> NDArray[_Number]:
    """Writing into the copy would seem to change the scene, and would not."""
    copy.flags.writeable = False
    return copy
