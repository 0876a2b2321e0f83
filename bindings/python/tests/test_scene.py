import numpy as np
import pytest
from conftest import CORNERS, DOWN, QUADS, moved
from numpy.testing import assert_allclose, assert_array_equal

import pick3d


def height(scene, x=0.25, y=0.5):
    return 10 - scene.cast([x, y, 10], DOWN).distance


def test_instances_parents_and_moves(scene, cube):
    shelf = scene.add(transform=moved(10, 0, 0), name="shelf")
    copy = scene.add(cube, parent=shelf, transform=moved(0, 0, 2))
    assert height(scene, 10) == 3
    assert (copy.parent, shelf.children, shelf.kind, copy.kind) == (shelf, [copy], "empty", "mesh")
    assert_array_equal(copy.transform, moved(0, 0, 2))
    assert_array_equal(copy.world_transform, moved(10, 0, 2))
    assert_allclose(copy.bounds, [[9, -1, 1], [11, 1, 3]])
    assert_allclose(scene.bounds, [[-1, -1, -1], [11, 1, 3]])

    shelf.transform = moved(20, 0, 1)
    assert height(scene, 20) == 4
    scene.set_transforms([cube, copy], [moved(0, 0, 5), moved(0, 0, -2)])
    assert (height(scene), height(scene, 20)) == (6, 0)
    shelf.hidden = True
    assert height(scene, 20) == -np.inf
    copy.parent = None
    assert height(scene, 0, 0) == 6 and shelf.children == []


def test_properties_come_back(scene):
    options = {"name": "é", "tag": 2**64 - 1, "layers": 2**63, "selectable": False, "double_sided": True}
    thing = scene.add(**options, occluding=False, hidden=True)
    assert {name: getattr(thing, name) for name in options} == options
    assert thing.hidden and not thing.occluding
    with pytest.raises(ValueError, match="read-only"):
        thing.transform[0, 3] = 1


def test_a_removed_object_names_nothing(scene, cube):
    copy = scene.add(cube, transform=moved(0, 0, -1))
    scene.remove(cube)
    newcomer = scene.add()
    assert height(scene) == 0 and len(scene) == 2
    assert set(scene) == {copy, newcomer} and cube not in scene and -1 not in scene
    with pytest.raises(ValueError, match="not in this scene"):
        cube.hidden = True
    with pytest.raises(KeyError):
        scene["cube"]


def test_shapes():
    scene = pick3d.Scene()
    scene.add(pick3d.Plane([0, 0, -1], [0, 0, 1]))
    scene.add(pick3d.Sphere([0, 0, 0], 1))
    scene.add(pick3d.Box([9, -1, 0], [11, 1, 2]))
    scene.add(pick3d.Cylinder([20, 0, 0], [20, 0, 3], 1))
    scene.add(pick3d.Capsule([30, 0, 0], [30, 0, 3], 1))
    assert_allclose([height(scene, x, 0) for x in range(0, 50, 10)], [1, 2, 3, 4, -1])


def test_polygons_of_mixed_sizes_keep_their_numbers():
    scene = pick3d.Scene()
    mesh = scene.add_mesh(CORNERS, [[0, 2, 6], [1, 5, 7, 3]])
    assert scene.cast([[0.5, -0.5, 5], [-0.5, 0.5, 5]], DOWN).face.tolist() == [1, 1]
    assert mesh.triangle_faces.tolist() == [0, 1, 1]
    assert mesh.triangles[0].tolist() == [0, 2, 6]
    assert (len(mesh.edges), mesh.face_groups.tolist()) == (7, [-1, -1])


def test_hidden_groups(scene, cube):
    cube.hidden_groups = {4_000_000_000}
    assert height(scene) == -1
    assert cube.hidden_groups.tolist() == [4_000_000_000]


def test_sections_and_caps(scene):
    scene.set_sections(pick3d.Plane([0, 0, 0.5], DOWN))
    assert height(scene) == -1
    scene.set_sections([pick3d.Plane([0, 0, 0.5], DOWN)], caps=True)
    cap = scene.cast([0, 0, 10], DOWN)
    assert (cap.distance, cap.section, cap.face) == (9.5, 0, -1)


def test_moved_vertices_show_in_every_instance(scene, cube):
    scene.add(cube, transform=moved(10, 0, 0))
    cube.set_vertices(cube.vertices * [1, 1, 3])
    assert (height(scene), height(scene, 10)) == (3, 3)
    cube.set_vertices([[1, 1, 7]], first=7)
    assert cube.vertices[6:].tolist() == [[1, 1, -3], [1, 1, 7]]


def test_an_edit_raises_a_roof(scene, cube):
    roof = [[1, 5, 8], [5, 7, 8], [7, 3, 8], [3, 1, 8]]
    edited = cube.edit(add_vertices=[[0, 0, 3]], add_faces=roof, groups=[7] * 4, remove_faces=[5])
    assert (edited.vertices.added.tolist(), edited.faces.removed.tolist()) == ([8], [5])
    hit = scene.cast([0, -0.5, 10], DOWN)
    assert (hit.distance, hit.face, hit.group) == (8, edited.faces.added[0], 7)
    cube.edit(move_vertices=([8], [[0, 0, 5]]))
    assert height(scene, 0, 0) == 5
    assert cube.edit(remove_faces=[0]).faces.renumbered.tolist() == [[8, 0]]


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda s: s.add_mesh(CORNERS, [[0, 1, 8]]), ValueError, "names vertex 8"),
        (lambda s: s.add_mesh(CORNERS, [[0, 1, -1]]), ValueError, "names vertex -1"),
        (lambda s: s.add_mesh(CORNERS, [[0, 1, 2.5]]), ValueError, "whole numbers"),
        (lambda s: s.add_mesh(CORNERS, np.array([[0, 1, 2**63]], "u8")), ValueError, "whole numbers"),
        (lambda s: s.add_mesh(CORNERS, [0, 1, 2]), ValueError, "faces must have the shape"),
        (lambda s: s.add_mesh(CORNERS, [[0, 1, 2], [0, 1]]), ValueError, "face 1 has 2 corners"),
        (lambda s: s.add_mesh(CORNERS, [[]]), ValueError, "face 0 has 0 corners"),
        (lambda s: s.add_mesh(CORNERS, QUADS, groups=[1]), ValueError, "groups"),
        (lambda s: s.add_mesh(CORNERS, QUADS, groups=[-1] * 6), ValueError, "groups must be from 0"),
        (lambda s: s.add_mesh(CORNERS, QUADS, transform=np.full((4, 4), np.nan)), ValueError, "not finite"),
        (
            lambda s: s.add_mesh(CORNERS, QUADS, transform=np.transpose(moved(1, 2, 3))),
            ValueError,
            "transpose",
        ),
        (lambda s: s.add_mesh(CORNERS, QUADS, colour="red"), TypeError, "colour"),
        (lambda s: s.add_lines(CORNERS, [[0, 1, 2]]), ValueError, "segments must have the shape"),
        (lambda s: s.add(pick3d.Sphere([0, 0, 0], -1)), ValueError, "radius"),
        (lambda s: s.add("cube"), TypeError, "expected a shape"),
        (lambda s: s.add(tag=-1), ValueError, "tag must be from 0"),
        (lambda s: s.remove(-1), ValueError, "miss"),
        (lambda s: s.set_transforms([0], np.eye(4)), ValueError, r"\(1, 4, 4\)"),
        (lambda s: setattr(s[0], "parent", s[0]), ValueError, "parent"),
        (lambda s: s[0].set_vertices(CORNERS, first=1), ValueError, "vertices"),
        (lambda s: s[0].edit(remove_vertices=[0]), ValueError, "vertex 0"),
    ],
)
def test_a_bad_edit_changes_nothing(scene, cube, edit, error, message):
    with pytest.raises(error, match=message):
        edit(scene)
    assert scene.objects == [cube] and height(scene) == 1
