"""Scenes from trimesh's and PyVista's objects. They are known by their attributes, and neither is imported."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._object import Object, ObjectOptions
    from ._scene import Scene


def add_trimesh(scene: Scene, source: Any) -> None:
    if not hasattr(source, "graph"):
        _add_trimesh_geometry(scene, source, {})
        return
    originals: dict[str, Object] = {}
    for node in source.graph.nodes_geometry:
        transform, key = source.graph[node]
        options: ObjectOptions = {"name": str(node), "transform": transform}
        if key in originals:
            scene.add(originals[key], **options)
        else:
            originals[key] = _add_trimesh_geometry(scene, source.geometry[key], options)


def _add_trimesh_geometry(scene: Scene, geometry: Any, options: ObjectOptions) -> Object:
    if hasattr(geometry, "faces") and hasattr(geometry, "vertices"):
        return scene.add_mesh(geometry.vertices, geometry.faces, **options)
    if hasattr(geometry, "entities"):
        # Arcs and splines have no vertices along them until they are made discrete.
        lines = [entity.discrete(geometry.vertices) for entity in geometry.entities]
        ends = np.array([pair for line in lines for pair in pairwise(line)]).reshape(
            -1, geometry.vertices.shape[1]
        )
        ends = np.pad(ends, [(0, 0), (0, 3 - ends.shape[1])])
        return scene.add_lines(ends, np.arange(len(ends)).reshape(-1, 2), **options)
    if hasattr(geometry, "vertices"):
        return scene.add_points(geometry.vertices, **options)
    raise TypeError(f"expected a trimesh Scene, Trimesh, PointCloud or Path, not {type(geometry).__name__}")


def add_pyvista(scene: Scene, source: Any, options: ObjectOptions) -> None:
    if hasattr(source, "window_size"):
        for name, actor in source.renderer.actors.items():
            dataset = getattr(getattr(actor, "mapper", None), "dataset", None)
            if dataset is not None and hasattr(actor, "GetMatrix"):
                matrix = actor.GetMatrix()
                placed: ObjectOptions = {
                    "name": name,
                    "transform": [
                        [matrix.GetElement(row, column) for column in range(4)] for row in range(4)
                    ],
                    "hidden": not actor.GetVisibility(),
                }
                add_pyvista(scene, dataset, placed)
    elif hasattr(source, "n_blocks"):
        parent = scene.add(**options)
        for name, block in zip(source.keys(), source, strict=True):
            if block is not None:
                add_pyvista(scene, block, {"name": name or "", "parent": parent})
    elif hasattr(source, "GetPolys"):
        _add_poly_data(scene, source, np.arange(source.n_cells), options)
    elif not hasattr(source, "n_cells"):
        raise TypeError(f"expected a PyVista data set, MultiBlock or Plotter, not {type(source).__name__}")
    elif source.n_cells == 0:
        scene.add_points(source.points, **options)
    else:
        surface = _surface(source)
        _add_poly_data(scene, surface, np.asarray(surface.cell_data["vtkOriginalCellIds"]), options)


def _surface(dataset: Any) -> Any:
    try:
        return dataset.extract_surface(algorithm="dataset_surface")
    except TypeError:
        # Older releases have no choice of algorithm.
        return dataset.extract_surface()


def _cells(padded: Any) -> list[list[int]]:
    """From VTK's layout, in which each cell is its size and then its points."""
    numbers, cells, at = padded.tolist(), [], 0
    while at < len(numbers):
        cells.append(numbers[at + 1 : at + 1 + numbers[at]])
        at += 1 + numbers[at]
    return cells


def _add_poly_data(scene: Scene, data: Any, cell_ids: Any, options: ObjectOptions) -> None:
    """Faces, lines and points are each an object. The first of them is the parent of the others."""
    # VTK numbers the vertex cells first, and then the lines, polygons and strips.
    first, count, padded = data.n_verts + data.n_lines, data.GetNumberOfPolys(), data.faces
    groups = cell_ids[first : first + count]
    size = padded[0] if count else 0
    is_regular = count > 0 and len(padded) == count * (size + 1) and (padded[:: size + 1] == size).all()
    faces = padded.reshape(count, -1)[:, 1:] if is_regular else _cells(padded)
    if strips := _cells(data.strips):
        # Every other triangle of a strip is wound backwards.
        triangles = [
            [it[at + at % 2], it[at + 1 - at % 2], it[at + 2]] for it in strips for at in range(len(it) - 2)
        ]
        faces = [*faces, *triangles]
        groups = np.append(
            groups, np.repeat(cell_ids[first + count :], [max(len(it) - 2, 0) for it in strips])
        )

    def below(parent: Object) -> ObjectOptions:
        return {"name": parent.name, "parent": parent}

    main = scene.add_mesh(data.points, faces, groups=groups, **options) if len(faces) else None
    if data.n_lines:
        segments = [pair for line in _cells(data.lines) for pair in pairwise(line)]
        lines = scene.add_lines(data.points, segments, **(below(main) if main else options))
        main = main or lines
    if main is None:
        scene.add_points(data.points, **options)
    elif data.n_verts:
        used = np.unique([point for cell in _cells(data.verts) for point in cell])
        scene.add_points(data.points[used], **below(main))
