"""Reading a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import BinaryIO

from . import _pick3d
from ._arrays import unsigned
from ._scene import Scene


class LoadWarning(UserWarning):
    """Something in a file was skipped or assumed."""


def load(
    source: str | os.PathLike[str] | bytes | BinaryIO,
    *,
    cutouts: bool = True,
    proxies: bool = False,
    separate_parts: bool = False,
    markers: float | None = None,
    columns: Sequence[str | int] | None = None,
    limits: Mapping[str, int] | None = None,
    verify: bool = False,
    mmap: bool = False,
) -> Scene:
    """Reads OBJ, STL, PLY, glTF, GLB, 3MF, CSV, XYZ, LAS, LAZ, PCD, E57 or a baked scene.

    `source` is a path, a file's bytes, or an open binary file. Files that the model refers to, such as .bin or
    .mtl, are found only if it is a path. It raises OSError if a file cannot be read, ValueError if it is
    wrong and MemoryError if it is too large, and issues a `LoadWarning` for what it skips.

    cutouts: whether the alpha of masked materials cuts holes.
    proxies: a mesh named X_collision, UCX_X or the like stands in for X.
    separate_parts: each group is a separate body, which is not welded to the others.
    markers: glTF's cameras, lights and joints become markers of this radius in pixels.
    columns: those of a point list that hold x, y and z, by name or by number from 1.
    limits: changes limits on the file's size, such as {"vertices": 10**9}. A refusal names its limit.
    verify: checks every byte of a baked file.
    mmap: maps a baked file instead of reading it. Writing into it while the scene lives may end the process.
    """
    if columns is not None and (isinstance(columns, str) or len(columns) != 3):
        raise ValueError("columns must be three names or numbers")
    options = {
        "masks": bool(cutouts),
        "proxies": bool(proxies),
        "separate_parts": bool(separate_parts),
        "markers": markers,
        "columns": None if columns is None else [str(column) for column in columns],
        "limits": {
            name: unsigned(int(min(most, 2**64 - 1)), name, 64) for name, most in (limits or {}).items()
        },
        "verify": bool(verify),
        "mmap": bool(mmap),
    }
    if isinstance(source, str | os.PathLike):
        name, data = os.fsdecode(source), None
    elif isinstance(source, bytes | bytearray | memoryview):
        name, data = "the bytes", bytes(source)
    elif hasattr(source, "read") and isinstance(data := source.read(), bytes):
        name = str(getattr(source, "name", "the file"))
    else:
        raise TypeError(f"expected a path, bytes or a binary file, not {type(source).__name__}")
    scene = Scene()
    scene._native, messages = _pick3d.load(name, data, options)
    for message in messages:
        warnings.warn(f"{name}: {message}", LoadWarning, stacklevel=2)
    return scene
