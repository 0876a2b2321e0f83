"""A camera, with the size of its picture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _pick3d
from ._arrays import Floats, batch, integers, matrix, numbers, reserve, rows, vector, vectors

if TYPE_CHECKING:
    from ._scene import Scene

# The near plane's distance as a share of the target's.
_NEAR_RATIO = 1e-6
# The angle within which a view counts as straight up or down.
_VERTICAL = 1e-6


def _size(size: ArrayLike) -> tuple[int, int]:
    sides = integers(size, "size")
    if sides.shape != (2,) or sides.min() < 1:
        raise ValueError(f"size must be a positive width and height, not {sides.tolist()}")
    return int(sides[0]), int(sides[1])


def _default_up(eye: list[float], target: list[float]) -> list[float]:
    x, y, z = (start - end for start, end in zip(eye, target, strict=True))
    is_vertical = math.hypot(x, z) <= _VERTICAL * abs(y)
    return [0, 0, -math.copysign(1, y)] if is_vertical else [0, 1, 0]


class View:
    """A camera. Make one with `look_at`, `fit` or a `from_` method. Its constructor is private.

    Cursors are (x, y) in pixels from the top left, and the first pixel's centre is (0.5, 0.5).
    """

    def __init__(self, constructor: str, arguments: tuple[Any, ...], size: tuple[int, int]) -> None:
        self._native: _pick3d.Camera = getattr(_pick3d.Camera, constructor)(*arguments, size)
        self._recipe = constructor, arguments, size

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike | None = None,
        *,
        fov: float = 45.0,
        orthographic_height: float | None = None,
        near: float | None = None,
        far: float = math.inf,
        size: ArrayLike = (800, 600),
    ) -> View:
        """A camera at `eye` that looks at `target`, in a right-handed world.

        `fov` is vertical, in degrees. With `orthographic_height`, it is orthographic and shows that height in world
        units. `near` is by default a millionth of the way to the target. `size` is (width, height).
        `up` is by default +y, or -z for a camera that looks straight down.
        """
        pose = [vector(eye, "eye"), vector(target, "target")]
        pose.append(_default_up(*pose) if up is None else vector(up, "up"))
        if near is None:
            reach = math.dist(pose[0], pose[1])
            # Without a distance, the extension should blame the eye or the target, and not the near plane.
            near = _NEAR_RATIO * (reach if 0 < reach < math.inf else 1)
        return cls("look_at", (pose, fov, orthographic_height, near, far), _size(size))

    @classmethod
    def fit(
        cls,
        scene: Scene,
        eye_direction: ArrayLike = (0.5, 0.6, 1),
        up: ArrayLike | None = None,
        *,
        fov: float = 45.0,
        size: ArrayLike = (800, 600),
    ) -> View:
        """A camera that shows all of a scene, where `eye_direction` points from the scene to the eye."""
        bounds, (width, height), side = (
            scene.bounds,
            _size(size),
            np.array(vector(eye_direction, "eye_direction")),
        )
        if bounds is None:
            raise ValueError("the scene has no bounds to fit")
        if not side.any():
            raise ValueError("eye_direction must not be zero")
        if not 0 < fov < 180:
            raise ValueError("the field of view must be between 0 and 180 degrees")
        half_angle = math.atan(math.tan(math.radians(fov) / 2) * min(1, width / height))
        center, radius = bounds.mean(axis=0), math.dist(*bounds) / 2 or 1
        eye = center + side / math.hypot(*side) * radius / math.sin(half_angle)
        return cls.look_at(eye, center, up, fov=fov, size=size)

    @classmethod
    def from_matrices(
        cls,
        view: ArrayLike,
        projection: ArrayLike,
        size: ArrayLike,
        depth_range: Literal["minus_one_to_one", "zero_to_one", "reversed_z"] = "minus_one_to_one",
    ) -> View:
        """From a renderer's matrices, where `projection @ view @ point` is in clip space.

        `depth_range` says what the projection gives to the near and far planes. The default is OpenGL's.
        """
        columns = matrix(view, "view").T.tolist(), matrix(projection, "projection").T.tolist()
        return cls("from_matrices", (*columns, depth_range), _size(size))

    @classmethod
    def from_intrinsics(
        cls,
        intrinsics: ArrayLike,
        extrinsics: ArrayLike,
        size: ArrayLike,
        *,
        near: float = 1e-6,
        far: float = math.inf,
    ) -> View:
        """From a pinhole camera's 3 x 3 matrix and its 4 x 4 one from the world, as OpenCV calibrates them.

        The camera looks along +z, with y down. In `intrinsics`, the first pixel's centre is (0, 0).
        """
        if not 0 < near < far:
            raise ValueError("near must be positive, and far beyond it")
        width, height = _size(size)
        to_clip = np.array([[2 / width, 0, 1 / width - 1], [0, -2 / height, 1 - 1 / height], [0, 0, 1]])
        projection = np.zeros((4, 4))
        projection[[0, 1, 3], :3] = to_clip @ matrix(intrinsics, "intrinsics", 3)
        projection[2, 2:] = np.array([-near / far, near]) / (1 - near / far) * projection[3, 2]
        return cls.from_matrices(extrinsics, projection, size, "reversed_z")

    @classmethod
    def from_trimesh(cls, scene: Any) -> View:
        """The camera of a `trimesh.Scene`, with its resolution and its near and far planes."""
        if not hasattr(scene, "camera_transform"):
            raise TypeError(f"expected a trimesh Scene, not {type(scene).__name__}")
        camera = scene.camera
        (width, height), (across, down) = camera.resolution, np.tan(np.radians(camera.fov) / 2)
        intrinsics = [
            [width / 2 / across, 0, (width - 1) / 2],
            [0, height / 2 / down, (height - 1) / 2],
            [0, 0, 1],
        ]
        extrinsics = np.diag([1, -1, -1, 1]) @ np.linalg.inv(scene.camera_transform)
        # Inverting may leave rounding in the last row.
        extrinsics[3] = 0, 0, 0, 1
        return cls.from_intrinsics(
            intrinsics, extrinsics, (width, height), near=camera.z_near, far=camera.z_far
        )

    @classmethod
    def from_pyvista(cls, source: Any, size: ArrayLike | None = None) -> View:
        """The camera of a `pyvista.Plotter`'s active renderer, or a `pyvista.Camera` with a `size`.

        It has the camera's clipping range. VTK counts pixels from the bottom: its y is `height - y` here.
        """
        camera = source.camera if hasattr(source, "window_size") else source
        if not hasattr(camera, "GetProjectionTransformMatrix"):
            raise TypeError(f"expected a PyVista Plotter or Camera, not {type(source).__name__}")
        if size is None:
            if camera is source:
                raise ValueError("a camera without its plotter needs a size")
            left, bottom, right, top = source.renderer.GetViewport()
            size = np.round(np.multiply(source.window_size, (right - left, top - bottom)))
        width, height = _size(size)
        view, projection = (
            [[it.GetElement(row, column) for column in range(4)] for row in range(4)]
            for it in (
                camera.GetModelViewTransformMatrix(),
                camera.GetProjectionTransformMatrix(width / height, -1, 1),
            )
        )
        return cls.from_matrices(view, projection, size)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        return self._recipe[2]

    @property
    def eye(self) -> Floats:
        """Where the camera is."""
        return np.array(self._native.eye())

    @property
    def forward(self) -> Floats:
        """The unit vector along the view axis."""
        return np.array(self._native.forward())

    def pixel_centers(self) -> Floats:
        """The centre of every pixel, as (height, width, 2) cursors."""
        return np.stack(np.meshgrid(*(np.arange(side) + 0.5 for side in self.size)), axis=-1)

    def rays(self, cursors: ArrayLike) -> tuple[Floats, Floats]:
        """The origin, on the near plane, and the unit direction of the ray under each of (..., 2) cursors."""
        given, shape = batch(cursors, 2, "cursors")
        reserve(shape, 96)
        found = self._native.rays(given).reshape(*shape, 6)
        return found[..., :3], found[..., 3:]

    def project(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """Where each of (..., 3) points appears, and its depth along the view axis. NaN behind the eye."""
        given, shape = batch(points, 3, "points")
        reserve(shape, 48)
        found = self._native.project(given).reshape(*shape, 3)
        return found[..., :2], found[..., 2][()]

    def unproject(self, cursors: ArrayLike, depths: ArrayLike) -> Floats:
        """The points that appear at these cursors and depths. NaN where a depth is not finite."""
        at = vectors(cursors, 2, "cursors")
        shown = np.stack(np.broadcast_arrays(at[..., 0], at[..., 1], numbers(depths, "depths")), axis=-1)
        return self._native.unproject(rows(shown)).reshape(shown.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._recipe

    def __repr__(self) -> str:
        return f"<View of {self.size[0]} x {self.size[1]}, from {self.eye} along {self.forward}>"
