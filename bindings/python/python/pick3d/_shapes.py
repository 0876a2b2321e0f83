"""Analytic shapes in the world, and regions of the screen. They are checked where they are used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._arrays import Rows, batch, vector


@dataclass(frozen=True, eq=False)
class Sphere:
    """A solid ball."""

    center: ArrayLike
    radius: float


@dataclass(frozen=True, eq=False)
class Box:
    """A solid box along the axes, between its least and greatest corners."""

    min: ArrayLike
    max: ArrayLike


@dataclass(frozen=True, eq=False)
class Cylinder:
    """A solid cylinder, between the centres of its flat ends."""

    start: ArrayLike
    end: ArrayLike
    radius: float


@dataclass(frozen=True, eq=False)
class Capsule:
    """All that is within a radius of a segment."""

    start: ArrayLike
    end: ArrayLike
    radius: float


@dataclass(frozen=True, eq=False)
class Plane:
    """An endless plane. As a section, it keeps the side that its normal points to."""

    point: ArrayLike
    normal: ArrayLike


@dataclass(frozen=True, eq=False)
class Rectangle:
    """The part of the screen between two opposite corners."""

    start: ArrayLike
    end: ArrayLike


@dataclass(frozen=True, eq=False)
class Circle:
    """A disc on the screen."""

    center: ArrayLike
    radius: float


@dataclass(frozen=True, eq=False)
class Lasso:
    """An outline of (n, 2) points on the screen. It closes itself, and may cross itself."""

    points: ArrayLike


@dataclass(frozen=True, eq=False)
class Brush:
    """All of the screen that is within a radius of a stroke of (n, 2) points."""

    points: ArrayLike
    radius: float


Volume: TypeAlias = Sphere | Box | Cylinder | Capsule
Region: TypeAlias = Rectangle | Circle | Lasso | Brush


def shape_fields(shape: Volume | Plane) -> tuple[str, list[float], list[float], float]:
    match shape:
        case Sphere(center, radius):
            return "sphere", vector(center, "center"), [0.0] * 3, radius
        case Box(least, greatest):
            return "box", vector(least, "min"), vector(greatest, "max"), 0.0
        case Cylinder(start, end, radius):
            return "cylinder", vector(start, "start"), vector(end, "end"), radius
        case Capsule(start, end, radius):
            return "capsule", vector(start, "start"), vector(end, "end"), radius
        case Plane(point, normal):
            return "plane", vector(point, "point"), vector(normal, "normal"), 0.0
    raise TypeError(f"expected a shape such as a Sphere or a Box, not {type(shape).__name__}")


def region_fields(region: Region) -> tuple[str, Rows, float]:
    match region:
        case Rectangle(start, end):
            return "rectangle", batch([vector(start, "start", 2), vector(end, "end", 2)], 2, "")[0], 0.0
        case Circle(center, radius):
            return "circle", batch(vector(center, "center", 2), 2, "")[0], radius
        case Lasso(points):
            return "lasso", batch(points, 2, "points")[0], 0.0
        case Brush(points, radius):
            return "brush", batch(points, 2, "points")[0], radius
    raise TypeError(f"expected a Rectangle, Circle, Lasso or Brush, not {type(region).__name__}")
