import numpy as np
import pytest
import pyvista
from conftest import DOWN
from numpy.testing import assert_allclose

import pick3d


@pytest.mark.parametrize(
    "make",
    [
        lambda: pyvista.Sphere(theta_resolution=9, phi_resolution=9),
        lambda: pyvista.Sphere(theta_resolution=9, phi_resolution=9).strip(),
        lambda: pyvista.Cube(),
        lambda: pyvista.Cylinder(resolution=9),
        lambda: pyvista.Cube().append_polydata(pyvista.Line([5, 5, 5], [6, 6, 6])),
        lambda: pyvista.ImageData(dimensions=(4, 4, 4), spacing=[0.3] * 3, origin=[-0.45] * 3),
    ],
)
def test_a_group_is_the_cell(make):
    data = make()
    scene, directions = pick3d.Scene.from_pyvista(data), np.random.default_rng(0).normal(size=(30, 3))
    hits = scene.cast([0, 0, 0], directions)
    assert (np.sum(hits.normal * directions, axis=1) > 0).all()
    assert hits.group.tolist() == data.find_closest_cell(hits.point).tolist()


def test_blocks_of_lines_and_points():
    inner = pyvista.MultiBlock({"dots": pyvista.PolyData(np.eye(3)), "nothing": None})
    scene = pick3d.Scene.from_pyvista(
        pyvista.MultiBlock({"wire": pyvista.Line(resolution=3), "inner": inner})
    )
    assert scene["wire"].edges.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert (scene["dots"].kind, scene["dots"].parent.name) == ("points", "inner")


@pytest.mark.parametrize("parallel", [False, True])
def test_a_plotter_and_its_camera(parallel):
    plotter = pyvista.Plotter(off_screen=True, window_size=[400, 200])
    plotter.add_mesh(pyvista.Cube(), name="crate").position = (0, 0, 2)
    plotter.add_mesh(pyvista.Cube(center=(0, 0, 5)), name="lid").visibility = False
    plotter.camera_position = [(3, 4, 12), (0, 0, 2), (0, 1, 0)]
    plotter.camera.parallel_projection = parallel
    plotter.reset_camera_clipping_range()
    scene, view = pick3d.Scene.from_pyvista(plotter), pick3d.View.from_pyvista(plotter)
    hit = scene.cast([0, 0, 9], DOWN)
    assert (scene[hit.object].name, hit.distance) == ("crate", 6.5)

    point = [0.3, 0.2, 2.5]
    x, y, _ = display(plotter.renderer, point)
    assert_allclose(scene.pick(view, [x, 200 - y]).point, point, atol=1e-6)
    with pytest.raises(ValueError, match="needs a size"):
        pick3d.View.from_pyvista(plotter.camera)


def display(renderer, point):
    renderer.SetWorldPoint(*point, 1)
    renderer.WorldToDisplay()
    return renderer.GetDisplayPoint()
