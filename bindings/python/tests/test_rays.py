import numpy as np
import pytest
from conftest import CORNERS, DOWN, QUADS, moved
from numpy.testing import assert_allclose, assert_array_equal

import pick3d


def test_a_hit_and_a_miss_have_every_field(scene, cube):
    hits = scene.cast([[0.5, 0.25, 5], [3, 0, 5]], [0, 0, -2])
    assert hits.found.tolist() == [True, False]
    assert hits.object.tolist() == [cube.id, -1]
    assert hits.tag.tolist() == [42, 0]
    assert hits.distance.tolist() == [4, np.inf]
    assert hits.face.tolist() == [5, -1]
    assert hits.group.tolist() == [4_000_000_000, -1]
    assert hits.section.tolist() == [-1, -1]
    assert_array_equal(hits.point, [[0.5, 0.25, 1], [np.nan] * 3])
    assert_array_equal(hits.normal, [[0, 0, 1], [np.nan] * 3])
    assert_allclose(hits.barycentric[0] @ cube.vertices[hits.vertices[0]], hits.point[0])


def test_one_ray_gives_scalars(scene, cube):
    hit = scene.cast([0, 0.5, 5], DOWN)
    assert hit and hit.shape == () and isinstance(hit.distance, float)
    assert (scene[hit.object], hit.face, hit.group) == (cube, 5, 4_000_000_000)
    assert "distance=4.0" in repr(hit)
    assert not scene.cast([9, 0, 5], DOWN)


def test_hits_are_indexed_by_their_leading_shape(scene):
    hits = scene.cast([[[0, 0, 5], [9, 0, 5]], [[9, 0, 5], [0, 0, 7]]], DOWN)
    assert hits[hits.found].distance.tolist() == [4, 6]
    assert hits[..., 1].point.shape == (2, 3)
    assert hits[1, 1].distance == 6
    assert [row.shape for row in hits] == [(2,), (2,)]
    with pytest.raises(ValueError, match="only a single answer"):
        bool(hits)


ORIGINS = np.array([[0, 0, 5], [3, 0, 5], [0, 0, 7], [0, 0, 9]] * 10)
DISTANCES = [4, np.inf, 6, 8] * 10


@pytest.mark.parametrize(
    "dtype", ["f2", "f4", "f8", "g", ">f8", ">f4", "i1", "u1", "O", "i2", "u4", "i8", ">u8"]
)
def test_any_type_of_number(dtype):
    scene = pick3d.Scene()
    scene.add_mesh((np.array(CORNERS) + 1).astype(dtype), np.array(QUADS, dtype), transform=moved(-1, -1, -1))
    assert scene.cast(ORIGINS.astype(dtype), DOWN).distance.tolist() == DISTANCES


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(len(array), [("flag", "u1"), ("at", "f8", 3)])
    records["at"] = array
    return records["at"]


@pytest.mark.parametrize(
    "lay_out",
    [
        np.asfortranarray,
        unaligned,
        in_records,
        lambda it: np.hstack([it + 1, it])[:, 3:],
        lambda it: np.repeat(it, 2, axis=0)[::2],
        lambda it: np.repeat(it, 2, axis=1)[:, ::2],
        lambda it: it[::-1].copy()[::-1],
        lambda it: it[:, ::-1].copy()[:, ::-1],
        lambda it: it.tolist(),
    ],
)
def test_any_stride(scene, lay_out):
    origins = lay_out(ORIGINS.astype(float))
    assert scene.cast(origins, DOWN).distance.tolist() == DISTANCES
    assert scene.cast_any(origins, DOWN).tolist() == np.isfinite(DISTANCES).tolist()
    assert_array_equal(scene.add_points(origins).vertices, ORIGINS)


def test_origins_and_directions_broadcast(scene):
    hits = scene.cast([[[0, 0, 5]], [[0, 0, -7]]], [DOWN, [0, 0, 1], [1, 0, 0]])
    assert hits.distance.tolist() == [[4, np.inf, np.inf], [np.inf, 6, np.inf]]
    assert hits.point.shape == (2, 3, 3)


@pytest.mark.parametrize("empty", [[], np.empty((0, 3)), np.empty((2, 0, 3))])
def test_no_rays(scene, empty):
    shape = np.shape(empty)[:-1] or (0,)
    assert scene.cast(empty, DOWN).point.shape == (*shape, 3)
    assert scene.cast_any(empty, DOWN).shape == shape
    assert scene.cast_all(empty, DOWN)[1].point.shape == (0, 3)
    assert scene.contains(empty).shape == shape


def test_every_crossing_in_order_over_many_jobs(scene):
    origins = np.tile([[0.5, 0.25, 5], [9, 0, 5], [0.5, 0.25, 0]], (300, 1))
    rays, hits = scene.cast_all(origins, DOWN)
    assert rays.tolist() == [3 * i + ray for i in range(300) for ray in (0, 0, 2)]
    assert hits.distance.tolist() == [4, 6, 1] * 300
    assert hits.face.tolist() == [5, 4, 4] * 300
    first = scene.cast(origins[0], DOWN)
    assert repr(hits[0]) == repr(first)


def test_a_large_batch_gives_the_answers_of_its_parts(scene):
    origins = np.random.default_rng(1).uniform([-2, -2, 3], [2, 2, 7], (300, 300, 3))
    part = scene.cast(origins[-1], DOWN)
    hits = scene.cast(origins, DOWN)
    assert hits.point.flags.c_contiguous
    assert hits.point.flags.writeable
    assert_array_equal(hits.point[-1], part.point)
    assert_array_equal(hits.face[-1], part.face)


def test_only_the_fields_asked_for(scene):
    hits = scene.cast([[0, 0, 5]], DOWN, fields=["face"])
    assert hits.found.tolist() == [True]
    with pytest.raises(AttributeError, match="no 'point'"):
        _ = hits.point


def test_filters(scene, cube):
    ball = scene.add(pick3d.Sphere([0, 0, -5], 1), layers=2)
    cube.layers = 1

    def distance(**options):
        return scene.cast([0, 0, 5], DOWN, **options).distance

    assert distance() == 4
    assert (
        distance(layers=2) == distance(within=ball) == distance(only=[ball.id]) == distance(exclude=cube) == 9
    )
    assert distance(max_distance=3.9) == distance(only=[]) == np.inf
    assert scene.cast([0, 0, 0], DOWN, cull="back").distance == 4
    assert not scene.cast_any([0, 0, 5], DOWN, max_distance=3.9)


def test_far_from_the_origin_nothing_is_lost():
    scene, far = pick3d.Scene(), np.array([5e6, 4e6, 100])
    scene.add_mesh(np.array(CORNERS) * 1e-3 + far, QUADS)
    assert scene.cast(far, np.array(CORNERS)).found.all()


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda s: s.cast([0, 0], DOWN), ValueError, r"origins must have the shape \(..., 3\)"),
        (lambda s: s.cast(np.zeros((2, 3)), np.ones((3, 3))), ValueError, "do not broadcast"),
        (lambda s: s.cast([0, 0, 0], [DOWN, [0, 0, 0]]), ValueError, "row 1: .*direction"),
        (
            lambda s: s.cast_any([0, 0, 0], [DOWN] * 600 + [[0, 0, np.nan]]),
            ValueError,
            "row 600: .*not finite",
        ),
        (lambda s: s.cast([1j, 0, 0], DOWN), TypeError, "real numbers"),
        (lambda s: s.cast(None, DOWN), TypeError, "real numbers"),
        (lambda s: s.cast([0, 0, 0], DOWN, max_distance=-1), ValueError, "max_distance must be zero"),
        (lambda s: s.cast([0, 0, 0], DOWN, max_distance=[1, 2]), TypeError, "max_distance must be one"),
        (lambda s: s.cast([0, 0, 0], DOWN, cull="front"), ValueError, "choose from none, back"),
        (lambda s: s.cast([0, 0, 0], DOWN, fields=["uv"]), ValueError, "no field 'uv'"),
        (lambda s: s.cast([0, 0, 0], DOWN, visible_only=True), TypeError, "visible_only"),
        (lambda s: s.cast([0, 0, 0], DOWN, within=7), ValueError, "not in this scene"),
        (lambda s: s.cast([0, 0, 0], DOWN, within=pick3d.Scene().add()), ValueError, "another scene"),
        (lambda s: s.cast_any(np.broadcast_to(0.0, (2**40, 3)), DOWN), ValueError, "the limit is"),
    ],
)
def test_bad_input(scene, ask, error, message):
    with pytest.raises(error, match=message):
        ask(scene)
