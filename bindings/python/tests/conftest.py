from pathlib import Path

import pytest

import pick3d

# From -1 to 1, with quads that face out: -x, +x, -y, +y, -z, +z.
CORNERS = [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
DOWN = [0, 0, -1]
CHESS = Path(__file__).parents[3] / "samples/chess.glb"


def moved(x, y, z):
    return [[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]]


@pytest.fixture
def scene():
    scene = pick3d.Scene()
    scene.add_mesh(CORNERS, QUADS, groups=[10, 10, 20, 20, 30, 4_000_000_000], name="cube", tag=42)
    return scene


@pytest.fixture
def cube(scene):
    return scene["cube"]


@pytest.fixture
def view():
    """Along -z, with 10 pixels to a unit and the origin at (50, 40)."""
    return pick3d.View.look_at([0, 0, 5], [0, 0, 0], orthographic_height=8, near=0, size=(100, 80))
