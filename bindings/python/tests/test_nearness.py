import numpy as np
import pytest
import trimesh
from conftest import DOWN, moved
from numpy.testing import assert_allclose, assert_array_equal

import pick3d


def test_distances_match_the_formula_for_a_box(scene):
    points = np.random.default_rng(1).uniform(-2, 2, (20, 30, 3))
    beyond = abs(points) - 1
    expected = np.linalg.norm(beyond.clip(min=0), axis=-1) + beyond.max(axis=-1).clip(max=0)
    assert_allclose(scene.signed_distance(points), expected, atol=1e-12)
    assert_array_equal(scene.contains(points), expected <= 0)
    hits = scene.nearest(points)
    assert_allclose(np.linalg.norm(hits.point - points, axis=-1), abs(expected), atol=1e-12)
    assert_array_equal(scene.nearest(points, max_distance=0.3).found, abs(expected) <= 0.3)
    assert scene.contains([0, 0, 0]) is np.True_


def test_nearest_points_match_brute_force():
    random, scene = np.random.default_rng(2), pick3d.Scene()
    cloud, points = random.random((200, 3)), random.random((50, 3))
    scene.add_points(cloud)
    expected = np.linalg.norm(points[:, None] - cloud, axis=-1).argsort(axis=1)
    assert_array_equal(scene.nearest_points(points, 4).vertex, expected[:, :4])
    assert scene.nearest_points(points[0], 202).vertex[-3:].tolist() == [expected[0, -1], -1, -1]
    assert scene.nearest_points(points, 0).shape == (50, 0)


def test_a_ball_meets_a_line():
    scene = pick3d.Scene()
    scene.add_lines([[0, -9, 0], [0, -1, 0], [0, 1, 0]])
    hit = scene.sweep([3, 0, 10], DOWN, 5)
    assert (hit.distance, hit.edge.tolist()) == (6, [1, 2])
    assert [bool(scene.sweep([3, 0, 10], DOWN, 0, half_angle=angle)) for angle in (16, 17)] == [False, True]


def test_the_gap_between_objects(scene, cube):
    ball = scene.add(pick3d.Sphere([0, 0, 0], 1), transform=moved(5, 0, 0))
    gap = scene.distance(cube, ball)
    assert (gap.distance, gap.objects) == (3, (cube, ball))
    assert_allclose(gap.points, [[1, 0, 0], [4, 0, 0]], atol=1e-9)
    assert scene.distance(cube, ball, max_distance=2) is None


def test_volumes(scene, cube):
    assert scene.select_volume(pick3d.Sphere([1, 1, 1], 0.1)).indices(cube).tolist() == [1, 3, 5]
    top = pick3d.Box([-2, -2, 0], [2, 2, 2])
    assert scene.select_volume(top, mode="enclose").indices(cube).tolist() == [5]
    with pytest.raises(ValueError, match="not a volume"):
        scene.select_volume(pick3d.Plane([0, 0, 0], DOWN))


def test_a_bore_is_a_cylinder_with_a_centre():
    scene = pick3d.Scene.from_trimesh(trimesh.creation.annulus(r_min=1, r_max=2, height=3, sections=24))
    hit = scene.cast([0, 0, 0], [1, 0.1, 0])
    bore = scene.surface(hit.object, hit.face)
    assert (bore.kind, bore.is_concave, len(bore.faces), bore.normal) == ("cylinder", True, 48, None)
    assert_allclose([bore.radius, bore.length, abs(bore.axis[2])], [1, 3, 1])
    assert [loop.shape[1] for loop in bore.outline] == [3, 3]
    view = pick3d.View.look_at([0, 0, 9], [0, 0, 0])
    center = scene.snap(view, [401, 301], "center", feature_angle=30)
    assert center.kind == "center"
    assert_allclose(center.point, [0, 0, 1.5], atol=1e-9)
    with pytest.raises(ValueError, match="face"):
        scene.surface(hit.object, 10_000)
