import copy
import pickle

import numpy as np
import pytest
import trimesh
from conftest import DOWN, moved
from numpy.testing import assert_allclose, assert_array_equal

import pick3d
from pick3d.trimesh import accelerate


def torus():
    mesh = trimesh.creation.torus(1, 0.4, major_sections=14, minor_sections=9)
    mesh.vertices += np.random.default_rng(0).normal(0, 0.01, mesh.vertices.shape)
    return mesh


def holed():
    mesh = torus()
    mesh.update_faces(np.arange(len(mesh.faces)) != 7)
    return mesh


def miswound():
    mesh = torus()
    mesh.faces[::3] = mesh.faces[::3, ::-1]
    return mesh


def unwelded():
    mesh = torus()
    mesh.unmerge_vertices()
    return mesh


def hollow():
    cavity = trimesh.creation.icosphere(1, 0.6)
    cavity.invert()
    return trimesh.creation.icosphere(1, 1.2) + cavity


@pytest.fixture(params=[torus, holed, miswound, unwelded, hollow])
def pair(request):
    """Ours, and trimesh's own in f64."""
    theirs = request.param()
    theirs.ray = trimesh.ray.ray_triangle.RayMeshIntersector(theirs)
    return accelerate(request.param()), theirs


POINTS, DIRECTIONS = np.random.default_rng(1).uniform(-1, 1, (2, 200, 3)) * [1.5, 1.5, 0.6]


def in_order(faces, rays, *locations):
    order = np.lexsort([faces, rays])
    return np.column_stack([faces, rays, *locations])[order]


def test_rays(pair):
    ours, theirs = (mesh.ray for mesh in pair)
    for multiple_hits in [True, False]:
        for return_locations in [True, False]:
            options = {"multiple_hits": multiple_hits, "return_locations": return_locations}
            found, expected = (it.intersects_id(POINTS, DIRECTIONS, **options) for it in (ours, theirs))
            assert len(found[0]) > 50
            assert [it.dtype for it in found] == [it.dtype for it in expected]
            assert_allclose(in_order(*found), in_order(*expected), atol=1e-9)
        found, expected = (
            it.intersects_location(ray_origins=POINTS, ray_directions=DIRECTIONS, multiple_hits=multiple_hits)
            for it in (ours, theirs)
        )
        assert_allclose(in_order(*found[::-1]), in_order(*expected[::-1]), atol=1e-9)
    assert_array_equal(ours.intersects_first(POINTS, DIRECTIONS), theirs.intersects_first(POINTS, DIRECTIONS))
    assert_array_equal(ours.intersects_any(POINTS, DIRECTIONS), theirs.intersects_any(POINTS, DIRECTIONS))


def test_contains(pair):
    ours, theirs = (mesh.contains(POINTS) for mesh in pair)
    assert 20 < ours.sum() < 180
    assert_array_equal(ours, theirs)


def test_nearest(pair):
    ours, theirs = (mesh.nearest for mesh in pair)
    closest, distance, faces = ours.on_surface(POINTS)
    assert_allclose(closest, theirs.on_surface(POINTS)[0], atol=1e-9)
    assert_allclose(distance, theirs.on_surface(POINTS)[1], atol=1e-9)
    # On an edge, either face is right.
    assert_allclose(trimesh.triangles.closest_point(pair[1].triangles[faces], POINTS), closest, atol=1e-9)
    assert_allclose(ours.vertex(POINTS)[0], theirs.vertex(POINTS)[0])
    assert_array_equal(*(pair[1].vertices[it.vertex(POINTS)[1]] for it in (ours, theirs)))
    assert ours.vertex(POINTS[0])[0] == pytest.approx(theirs.vertex(POINTS[0])[0])
    assert_allclose(ours.signed_distance(POINTS), theirs.signed_distance(POINTS), atol=1e-9)


def test_trimeshs_own_functions_use_it():
    ours, theirs = accelerate(torus()), torus()
    points = theirs.triangles_center[:20] - theirs.face_normals[:20] * 1e-3
    assert_allclose(
        *(trimesh.proximity.longest_ray(it, points, -it.face_normals[:20]) for it in (ours, theirs))
    )


def test_overlapping_bodies_contain_what_they_share():
    mesh = accelerate(trimesh.creation.box() + trimesh.creation.box(transform=moved(0.5, 0.1, 0.1)))
    assert mesh.contains([[0.25, 0, 0], [3, 0, 0], [np.nan, 0, 0]]).tolist() == [True, False, False]


def test_max_hits_and_rays_without_a_direction():
    ray = accelerate(torus()).ray
    origins, directions = [[-3, 0.1, 0.1]] * 3, [[1, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert ray.intersects_id(origins, directions)[1].tolist() == [0] * 4 + [2] * 4
    assert ray.intersects_id(origins, directions, max_hits=3)[1].tolist() == [0] * 3 + [2] * 3
    assert ray.intersects_id(origins, directions, multiple_hits=False)[1].tolist() == [0, 2]
    assert ray.intersects_first(origins, directions)[1] == -1
    assert ray.intersects_any(origins, directions).tolist() == [True, False, True]


def test_no_hits_and_no_faces():
    for mesh in [torus(), trimesh.Trimesh()]:
        found = accelerate(mesh).ray.intersects_location([[9, 9, 9]], [DOWN])
        assert [it.shape for it in found] == [(0, 3), (0,), (0,)]
        assert mesh.contains([[9, 9, 9]]).tolist() == [False]


def test_it_follows_the_mesh():
    mesh = accelerate(trimesh.creation.box())

    def top():
        assert mesh.nearest.vertex([[0, 0, 99]])[1] in np.flatnonzero(
            mesh.vertices[:, 2] == mesh.vertices[:, 2].max()
        )
        return mesh.ray.intersects_location([[0.1, 0.2, 99]], [DOWN], multiple_hits=False)[0][0, 2]

    assert top() == 0.5
    mesh.apply_translation([0, 0, 1])
    assert top() == 1.5 and mesh.contains([[0, 0, 1]]).all()
    mesh.vertices[:, 2] *= -2
    assert top() == -1
    mesh.vertices = mesh.vertices - 0.25
    assert top() == -1.25
    mesh.update_faces(mesh.triangles_center[:, 2] < -1.3)
    assert top() == -3.25


def test_it_copies_and_pickles():
    mesh = accelerate(trimesh.creation.box())
    assert mesh.contains([[0, 0, 0]]).all()
    pickled = pickle.loads(pickle.dumps(mesh))
    assert isinstance(pickled.ray, pick3d.trimesh.RayMeshIntersector)
    for twin in [pickled, mesh.copy(), copy.copy(mesh), copy.deepcopy(mesh)]:
        twin.apply_translation([5, 0, 0])
        assert twin.contains([[0, 0, 0], [5, 0, 0]]).tolist() == [False, True]
    assert mesh.contains([[0, 0, 0], [5, 0, 0]]).tolist() == [True, False]


def test_a_scene_and_its_camera():
    theirs = trimesh.Scene()
    theirs.add_geometry(torus(), node_name="ring", geom_name="torus")
    theirs.graph.update("link", frame_from="ring", matrix=np.array(moved(1, 0.5, 1)), geometry="torus")
    theirs.set_camera(angles=[0.5, 0.2, 0.1], resolution=(24, 16), fov=(60, 50))
    scene, view = pick3d.Scene.from_trimesh(theirs), pick3d.View.from_trimesh(theirs)
    assert {it.name for it in scene} == {"ring", "link"}

    origins, directions, pixels = theirs.camera_rays()
    # trimesh counts its pixels from the bottom.
    cursors = np.column_stack([pixels[:, 0] + 0.5, 15.5 - pixels[:, 1]])
    assert_allclose(view.rays(cursors)[1], directions, atol=1e-9)
    points, rays, _ = theirs.to_mesh().ray.intersects_location(origins, directions, multiple_hits=False)
    hits = scene.pick(view, cursors)
    assert hits.found.sum() == len(rays) > 20
    assert_allclose(hits.point[rays], points, atol=1e-6)


def test_clouds_and_paths():
    [cloud] = pick3d.Scene.from_trimesh(trimesh.PointCloud(POINTS))
    assert_array_equal(cloud.vertices, POINTS)
    outline = pick3d.Scene.from_trimesh(trimesh.path.creation.circle(radius=2))
    assert outline.nearest([0, 3, 0]).distance == pytest.approx(1, abs=0.01)
    with pytest.raises(TypeError, match="expected a Trimesh"):
        accelerate(trimesh.Scene())
