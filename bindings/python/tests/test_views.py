import pickle

import numpy as np
import pytest
from conftest import moved
from numpy.testing import assert_allclose, assert_array_equal

import pick3d
from pick3d import View


def test_projection_and_back():
    view = View.look_at([0, 0, 5], [0, 0, 0], fov=90, size=(200, 100))
    positions, depths = view.project([[5, 2.5, 0], [0, 0, 9]])
    assert_allclose(positions, [[150, 25], [np.nan] * 2])
    assert_allclose(depths, [5, np.nan])
    assert_allclose(view.unproject([150, 25], [5, np.inf]), [[5, 2.5, 0], [np.nan] * 3], atol=1e-12)
    origin, direction = view.rays([150, 25])
    assert_allclose(direction, np.array([2, 1, -2]) / 3)
    assert_allclose(origin, view.eye, atol=1e-4)
    assert view.pixel_centers()[99, 199].tolist() == [199.5, 99.5]
    assert_array_equal(pickle.loads(pickle.dumps(view)).rays([1, 2]), view.rays([1, 2]))


def test_from_straight_above_the_front_is_at_the_bottom():
    assert_allclose(
        View.look_at([0, 5, 0], [0, 0, 0], fov=90, size=(100, 100)).project([1, 0, 2])[0], [60, 70]
    )


def test_opengl_matrices():
    projection = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -2, -3], [0, 0, -1, 0]]
    view = View.from_matrices(moved(0, 0, -2), projection, (100, 100))
    assert_allclose(view.project([1, 1, 0])[0], [75, 25])
    assert_allclose(view.rays([50, 50])[0], [0, 0, 1], atol=1e-12)


def test_opencv_intrinsics(scene):
    intrinsics = np.array([[500, 2, 300], [0, 400, 250], [0, 0, 1]])
    view = View.from_intrinsics(intrinsics, moved(0, 0, 5), (640, 480))
    expected = intrinsics @ [0.5, 0.25, 4] / 4
    assert_allclose(view.project([0.5, 0.25, -1])[0], expected[:2] + 0.5)
    assert_allclose(scene.pick(view, expected[:2] + 0.5).point, [0.5, 0.25, -1])
    for near, far, face in [(3.9, 4.1, 4), (4.1, 6.1, 5), (1, 3.9, -1)]:
        clipped = View.from_intrinsics(intrinsics, moved(0, 0, 5), (640, 480), near=near, far=far)
        assert scene.pick(clipped, [300, 240]).face == face


@pytest.mark.parametrize("size", [(100, 30), (30, 100)])
def test_framing_shows_everything(scene, cube, size):
    positions, _ = View.fit(scene, size=size).project(cube.vertices)
    assert (positions >= 0).all() and (positions <= size).all()
    assert np.ptp(positions, axis=0).max() > 15


def test_picks(scene, view):
    assert_allclose(scene.pick(view, [[55, 35], [5, 5]]).point, [[0.5, 0.5, 1], [np.nan] * 3])
    cursors, hits = scene.pick_all(view, [[5, 5], [55, 38]])
    assert (cursors.tolist(), hits.face.tolist()) == ([1, 1], [5, 4])


def test_snaps(scene, cube, view):
    snaps = scene.snap(view, [[62, 30], [55, 29], [5, 5]], ["vertex", "edge"], radius=3)
    assert snaps.kind.tolist() == ["vertex", "edge", ""]
    assert snaps.object.tolist() == [cube.id, cube.id, -1]
    assert snaps.vertex.tolist() == [7, -1, -1]
    assert snaps.edge[1].tolist() == [3, 7]
    assert_allclose(snaps.point[:2], [[1, 1, 1], [0.5, 1, 1]])
    assert_allclose(snaps.position[:2], [[60, 30], [55, 30]])
    assert_allclose(snaps.pixels, [2, 1, np.inf])
    assert snaps.length[1] == 2
    assert snaps.tag.tolist() == [42, 42, 0]


@pytest.mark.parametrize(
    ("kind", "cursor", "point"),
    [
        ("midpoint", [51, 29], [0, 1, 1]),
        ("corner", [61, 29], [1, 1, 1]),
        ("face", [55, 35], [0.5, 0.5, 1]),
        ("face_center", [51, 41], [0, 0, 1]),
        ("perpendicular", [53, 29], [0.25, 1, 1]),
    ],
)
def test_each_kind_of_snap_has_its_name(scene, view, kind, cursor, point):
    snap = scene.snap(view, cursor, kind, feature_angle=30, perpendicular_from=[0.25, 0, 1])
    assert snap.kind == kind
    assert_allclose(snap.point, point, atol=1e-12)


def test_x_ray_and_clicks(scene, view):
    cloud = scene.add_points([[0, 0, -3], [3, 0, 0]])
    assert not scene.snap(view, [50, 40])
    assert scene.snap(view, [50, 40], x_ray=True).object == cloud.id
    assert scene.click(view, [[50, 42], [82, 40]]).kind.tolist() == ["face", "vertex"]
    assert scene.click(view, [[50, 42], [82, 40]]).group.tolist() == [4_000_000_000, -1]


@pytest.mark.parametrize(
    "region",
    [
        pick3d.Rectangle([45, 35], [55, 45]),
        pick3d.Circle([50, 40], 5),
        pick3d.Lasso([[45, 35], [55, 35], [50, 45]]),
        pick3d.Brush([[47, 40], [53, 40]], 2),
    ],
)
def test_regions(scene, cube, view, region):
    assert scene.select(view, region).indices(cube).tolist() == [4, 5]
    visible = scene.select(view, region, visible_only=True)
    assert visible.mask(cube).tolist() == [False] * 5 + [True]
    assert (len(visible), visible.objects) == (1, [cube])
    assert [(object, faces.tolist()) for object, faces in visible.items()] == [(cube, [5])]
    assert not scene.select(view, region, mode="enclose")


def test_targets(scene, cube, view):
    outside, right = scene.add(cube, transform=moved(50, 0, 0)), pick3d.Rectangle([55, 0], [99, 79])
    assert scene.select(view, target="object", mode="enclose").objects == [cube]
    assert scene.select(view, right, "vertex").mask(cube).tolist() == [False] * 4 + [True] * 4
    assert scene.select(view, right, "vertex").mask(outside).tolist() == [False] * 8
    edges = scene.select(view, right, "edge", mode="enclose")
    assert cube.edges[edges.mask(cube)].tolist() == [[4, 5], [4, 6], [5, 7], [6, 7]]
    groups = scene.select(view, pick3d.Circle([50, 40], 2), "group")
    assert groups.indices(cube).tolist() == [30, 4_000_000_000]
    assert groups.mask(cube).tolist() == [False] * 4 + [True] * 2


def test_images(scene, cube, view):
    cloud = scene.add_points([[9, 9, 9], [3.05, 0.05, 2]])
    wire = scene.add_lines([[9, 9, 9], [-2.95, 3, -1], [-2.95, -3, -1]], [[1, 2]])
    images = scene.id_buffer(view)
    hits = scene.pick(view, view.pixel_centers())
    assert hits.found.sum() == 400
    assert_array_equal(images.face, hits.face)
    assert_allclose(images.depth[hits.found], 4)
    assert_array_equal(np.isfinite(images.depth), images.object >= 0)
    assert (images.object[39, 80], images.vertex[39, 80], images.depth[39, 80]) == (cloud.id, 1, 3)
    assert (images.object[39, 20], images.edge[39, 20], images.depth[39, 20]) == (wire.id, 0, 6)
    assert (scene.id_buffer(view, exclude=[cube]).face == -1).all()


def test_depth_is_along_the_view_axis(scene):
    view = View.look_at([0, 0, 3], [0, 0, 0], fov=40, size=(40, 40))
    assert_allclose(scene.id_buffer(view).depth, 2)


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda s, v: View.look_at([0, 0, 0], [0, 0, 0]), ValueError, "eye|target"),
        (lambda s, v: View.look_at([0, 0, 1], [0, 0, 0], fov=180), ValueError, "field of view"),
        (lambda s, v: View.look_at([0, 0, 1], [0, 0, 0], size=(0, 5)), ValueError, "size"),
        (lambda s, v: View.from_matrices(np.eye(4), np.zeros((4, 4)), (5, 5)), ValueError, "projection"),
        (lambda s, v: View.fit(pick3d.Scene()), ValueError, "no bounds"),
        (lambda s, v: View.from_trimesh(s), TypeError, "expected a trimesh Scene"),
        (lambda s, v: View.from_pyvista(s), TypeError, "expected a PyVista Plotter"),
        (lambda s, v: s.from_trimesh(s), TypeError, "expected a trimesh Scene"),
        (lambda s, v: s.pick([1, 2], v), TypeError, "expected a View"),
        (lambda s, v: s.pick(v, [[1, 2], [np.nan, 2]]), ValueError, "row 1: the cursor"),
        (lambda s, v: s.snap(v, [1, 2], "middle"), ValueError, "choose from vertex"),
        (lambda s, v: s.snap(v, [1, 2], radius=-1), ValueError, "radius"),
        (lambda s, v: s.select(v, [[1, 2], [3, 4]]), TypeError, "expected a Rectangle"),
        (lambda s, v: s.select(v, target="faces"), ValueError, "choose from object"),
        (lambda s, v: s.select(v, mode="inside"), ValueError, "choose from touch"),
        (lambda s, v: s.select(v, target="object").mask(0), ValueError, "no indices"),
    ],
)
def test_bad_input(scene, view, ask, error, message):
    with pytest.raises(error, match=message):
        ask(scene, view)
