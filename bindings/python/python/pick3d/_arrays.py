"""From whatever the caller gives to the arrays that the extension reads."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Set
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.signedinteger[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Shape: TypeAlias = tuple[int, ...]
# The bytes, the type of a number, the count of rows and their stride.
Rows: TypeAlias = tuple[NDArray[np.uint8], str, int, int]
Faces: TypeAlias = ArrayLike | Iterable[ArrayLike]

MOST_ROWS = 2**31 - 1
# About the most that the extension holds for each vertex and each corner while it builds a geometry.
_VERTEX_BYTES, _CORNER_BYTES = 128, 64
_HUGE_PAGE = 2**21
# Arrays of more bytes are not aligned to huge pages, since their ends are too small a part to matter.
_MOST_ALIGNED = 2**28
# What rounding may leave in an affine matrix. Below this, the core decides.
_LAST_ROW_ERROR = 1e-6


def _array(value: ArrayLike) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype != object:
        return array
    # Such as pandas gives for a table of mixed types. An empty one would lose its shape as a list.
    return np.array(array.tolist()) if array.size else np.empty(array.shape)


def numbers(value: ArrayLike, what: str) -> NDArray[Any]:
    """As float32 if it is that, and otherwise as float64."""
    array = _array(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}")
    is_single = array.dtype.kind == "f" and array.dtype.itemsize <= 4
    return array.astype(np.float32 if is_single else np.float64, copy=False)


def vectors(value: ArrayLike, width: int, what: str) -> NDArray[Any]:
    """With any leading shape."""
    array = numbers(value, what)
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise ValueError(f"{what} must have the shape (..., {width}), not {array.shape}")
    return array


def vector(value: ArrayLike, what: str, width: int = 3) -> list[float]:
    array = numbers(value, what)
    if array.shape != (width,):
        raise ValueError(f"{what} must be {width} numbers, not an array of shape {array.shape}")
    return [float(number) for number in array]


def matrix(value: ArrayLike, what: str, size: int = 4) -> Floats:
    array = numbers(value, what)
    if array.shape != (size, size):
        raise ValueError(f"{what} must have the shape ({size}, {size}), not {array.shape}")
    return array.astype(np.float64)


def affine(matrices: NDArray[Any]) -> NDArray[Any]:
    """The core's own refusal speaks of four columns, which misleads those who have rows."""
    last_rows = matrices[..., 3, :]
    if np.isfinite(last_rows).all() and abs(last_rows[..., :3]).max(initial=0) > _LAST_ROW_ERROR:
        raise ValueError(
            "a transform's last row must be 0, 0, 0, 1; transpose it if the translation is there"
        )
    return matrices


def rows(array: NDArray[Any]) -> Rows:
    """An array of vectors, which is copied only if no single stride leads from each to the next."""
    count, size = math.prod(array.shape[:-1]), array.shape[-1] * array.itemsize
    if count > MOST_ROWS:
        raise ValueError(f"an array has {count} rows, and the limit is {MOST_ROWS}")
    flat = array.reshape(count, array.shape[-1])
    stride = flat.strides[0]
    if flat.flags.c_contiguous or flat.strides[1] != flat.itemsize or not (stride == 0 or stride >= size):
        data, stride = np.ascontiguousarray(flat).reshape(-1).view(np.uint8), size
    else:
        data = as_strided(flat[0].view(np.uint8), ((count - 1) * stride + size,), (1,), writeable=False)
    return data, flat.dtype.str[1:], count, stride


def batch(value: ArrayLike, width: int, what: str) -> tuple[Rows, Shape]:
    """The rows, and the leading shape that their answers take."""
    array = vectors(value, width, what)
    return rows(array), array.shape[:-1]


def empty(shape: Shape, kind: type[np.generic]) -> NDArray[Any]:
    """`np.empty`, but a large array starts at a huge page and ends within one.

    Filling the small pages at its ends would otherwise take a tenth of a batch of rays. It reserves two
    huge pages more than it needs, and touches at most one of them.
    """
    size = math.prod(shape) * np.dtype(kind).itemsize
    if not _HUGE_PAGE <= size <= _MOST_ALIGNED:
        return np.empty(shape, kind)
    room = np.empty(size + 2 * _HUGE_PAGE, np.uint8)
    return room[-room.ctypes.data % _HUGE_PAGE :][:size].view(kind).reshape(shape)


def reserve(shape: Shape, row_bytes: int) -> None:
    """Raises MemoryError if the extension could not allocate about this much, where that would abort."""
    try:
        np.empty((*shape, row_bytes), np.uint8)
    except MemoryError:
        raise MemoryError(f"this needs about {math.prod(shape) * row_bytes >> 20} MiB of memory") from None


def limit(max_distance: float) -> float:
    if np.ndim(max_distance):
        raise TypeError("max_distance must be one number for the whole batch")
    if not max_distance >= 0:
        raise ValueError(f"max_distance must be zero or more, not {max_distance}")
    return max_distance


def positions(value: ArrayLike, what: str) -> Rows:
    # A broadcast array that is too large for memory fails here, where that is an exception.
    array = np.ascontiguousarray(vectors(value, 3, what))
    reserve(array.shape[:-1], _VERTEX_BYTES)
    return rows(array)


def reserve_elements(vertices: Rows, corners: int) -> None:
    """Raises MemoryError if faces or lines with this many corners in all could not be built."""
    reserve((), _VERTEX_BYTES * vertices[2] + _CORNER_BYTES * corners)


def rays(origins: ArrayLike, directions: ArrayLike, length: float) -> tuple[tuple[Rows, Rows, float], Shape]:
    starts, ways = vectors(origins, 3, "origins"), vectors(directions, 3, "directions")
    if starts.shape != ways.shape:
        try:
            starts, ways = np.broadcast_arrays(starts, ways)
        except ValueError:
            raise ValueError(f"origins {starts.shape} and directions {ways.shape} do not broadcast") from None
    return (rows(starts), rows(ways), limit(length)), starts.shape[:-1]


def integers(value: ArrayLike, what: str) -> NDArray[np.int64]:
    """In one aligned block. Floats are taken if they are whole."""
    array = _array(list(value) if isinstance(value, Set) else value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be integers, not {array.dtype}")
    with np.errstate(invalid="ignore"):
        whole: NDArray[np.int64] = np.require(array, np.int64, ["C", "A"])
    is_exact = array.dtype.kind == "i" or (np.array_equal(whole, array) and not np.isinf(array).any())
    if not is_exact:
        raise ValueError(f"{what} must be whole numbers below 2**63")
    return whole


def indices(value: ArrayLike, what: str) -> NDArray[np.uint32]:
    """Flat."""
    array = integers(value, what).reshape(-1)
    if array.size and not 0 <= array.min() <= array.max() < 2**32:
        raise ValueError(f"{what} must be from 0 to {2**32 - 1}")
    return array.astype(np.uint32)


def unsigned(value: SupportsIndex, what: str, bits: int = 32) -> int:
    number = operator.index(value)
    if not 0 <= number < 2**bits:
        raise ValueError(f"{what} must be from 0 to {2**bits - 1}, not {number}")
    return number


def polygons(faces: Any) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """The corners of all the faces, one face after another, and how many each has."""
    if not hasattr(faces, "__array__") or np.asarray(faces).dtype == object:
        faces = list(faces)
        sizes = [len(face) if hasattr(face, "__len__") else 0 for face in faces]
        if len(set(sizes)) > 1:
            corners = [corner for face in faces for corner in face]
            return integers(corners, "faces").reshape(-1), np.array(sizes, np.uint32)
    array = integers(faces, "faces")
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.ndim < 2:
        raise ValueError(f"faces must have the shape (..., 3), or more corners, not {array.shape}")
    return array.reshape(-1), np.full(math.prod(array.shape[:-1]), array.shape[-1], np.uint32)
