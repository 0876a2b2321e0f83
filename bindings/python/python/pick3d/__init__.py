"""Rays, snaps, lassos, nearest points and depth images on 3D models, with no GPU.

    scene = pick3d.load("engine.glb")        # or Scene(), and add_mesh(vertices, faces)
    hits = scene.cast(origins, directions)   # arrays in, arrays out

Matrices are 4 x 4 with the translation in the last column, angles are in degrees, and pixels count from the
top left. `pick3d.trimesh.accelerate` makes trimesh's own queries go through pick3d.
"""

import os as _os

from . import _pick3d, trimesh
from ._hits import Field, Hits, Separation, Snaps
from ._load import LoadWarning, load
from ._object import Edited, Object, ObjectOptions, Renumbering
from ._options import Filters, ObjectLike
from ._scene import Scene
from ._selection import IdBuffer, Selection, Surface, Target
from ._shapes import Box, Brush, Capsule, Circle, Cylinder, Lasso, Plane, Rectangle, Region, Sphere, Volume
from ._view import View
from ._view_queries import SnapKind

__all__ = [
    "Box",
    "Brush",
    "Capsule",
    "Circle",
    "Cylinder",
    "Edited",
    "Field",
    "Filters",
    "Hits",
    "IdBuffer",
    "Lasso",
    "LoadWarning",
    "Object",
    "ObjectLike",
    "ObjectOptions",
    "Plane",
    "Rectangle",
    "Region",
    "Renumbering",
    "Scene",
    "Selection",
    "Separation",
    "SnapKind",
    "Snaps",
    "Sphere",
    "Surface",
    "Target",
    "View",
    "Volume",
    "load",
    "trimesh",
]
__version__: str = _pick3d.__version__

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(
        before=_pick3d.before_fork,
        after_in_parent=_pick3d.after_fork_in_parent,
        after_in_child=_pick3d.after_fork_in_child,
    )
