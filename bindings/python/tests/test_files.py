import base64
import copy
import errno
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from conftest import CHESS, DOWN, moved

import pick3d

OBJ = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\no left\nf 1 2 3\no right\nf 2 4 3\nl 1 4\n"


def test_the_sample_answers_as_the_command_does():
    scene = pick3d.load(CHESS)
    hit = scene.cast([1.25, 5, 0], [0, -1, 0])
    board = scene[hit.object]
    assert (board.name, board.id, hit.face, hit.distance) == ("board", 0, 10, 4.75)
    assert hit.vertices.tolist() == [20, 21, 22]
    assert board.group_name(hit.group) == "dark squares"
    assert scene["white queen"].parent.name == "white"


@pytest.mark.parametrize("kind", ["obj", "stl", "ply", "glb"])
def test_formats_from_paths_bytes_and_files(tmp_path, kind):
    path = tmp_path / f"box.{kind}"
    trimesh.creation.box().export(path)
    for source in [path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())]:
        assert pick3d.load(source).cast([0, 0, 2], DOWN).distance == 1.5


def test_3mf_is_built_in():
    corners = "".join(f'<vertex x="{x}" y="{y}" z="1"/>' for x, y in [(0, 0), (1, 0), (0, 1)])
    mesh = (
        f'<mesh><vertices>{corners}</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>'
    )
    model = f'<resources><object id="1">{mesh}</object></resources><build><item objectid="1"/></build>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
        relationship = f'<Relationship Target="/3D/3dmodel.model" Type="{kind}"/>'
        package.writestr("_rels/.rels", f"<Relationships>{relationship}</Relationships>")
        package.writestr("3D/3dmodel.model", f"<model>{model}</model>")
    assert pick3d.load(file.getvalue()).cast([0.2, 0.2, 3], DOWN).distance == 2


def test_the_columns_of_a_point_list():
    [cloud] = pick3d.load(b"id,e,n,h\n7,5000.25,1000.5,12.5\n", columns=["e", "n", 4])
    assert (cloud.kind, cloud.vertices.tolist()) == ("points", [[5000.25, 1000.5, 12.5]])


def test_the_files_own_numbers():
    scene = pick3d.load(OBJ)
    hit = scene.cast([0.9, 0.8, 1], DOWN)
    right = scene[hit.object]
    assert (hit.face, right.file_face_numbers([hit.face, -1]).tolist()) == (0, [1, -1])
    assert right.file_vertex_numbers(hit.vertices).tolist() == [1, 3, 2]
    with pytest.raises(ValueError, match="no face 1"):
        right.file_face_numbers(1)
    assert [(piece.kind, piece.owner) for piece in right.children] == [("lines", right)]


def test_animation():
    data = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 4], "<f4").tobytes()
    accessors = [(0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3")]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    gltf = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 68, "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126}
            for offset, count, kind in accessors
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "animations": [{"name": "rise", "samplers": [{"input": 1, "output": 2}], "channels": [channel]}],
    }
    scene = pickle.loads(pickle.dumps(pick3d.load(json.dumps(gltf).encode())))
    assert scene.animations == [("rise", 2)]
    scene.animate("rise", 1)
    assert scene.cast([0.2, 0.2, 9], DOWN).distance == 7
    scene.animate(None)
    assert scene.cast([0.2, 0.2, 9], DOWN).distance == 9
    with pytest.raises(ValueError, match="no animation 'fall'"):
        scene.animate("fall")


def test_warnings_point_at_the_caller():
    with pytest.warns(pick3d.LoadWarning, match="vertex 0 is not finite") as caught:
        pick3d.load(b"v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert caught[0].filename == __file__


def test_errors_name_the_file_and_the_cause(tmp_path, scene):
    with pytest.raises(FileNotFoundError, match=r"cannot be read: No such file.*missing\.obj") as caught:
        pick3d.load(tmp_path / "missing.obj")
    assert (caught.value.errno, caught.value.filename) == (errno.ENOENT, str(tmp_path / "missing.obj"))
    with pytest.raises(OSError, match="is a folder"):
        pick3d.load(tmp_path)
    with pytest.raises(FileNotFoundError, match="cannot be written"):
        scene.bake(tmp_path / "no/such.baked")
    (tmp_path / "bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match=r"bad\.obj: line 2"):
        pick3d.load(tmp_path / "bad.obj")
    with pytest.raises(ValueError, match="vertices"):
        pick3d.load(OBJ, limits={"vertices": 2})
    with pytest.raises(ValueError, match="choose from file-bytes"):
        pick3d.load(OBJ, limits={"corners": 2})
    with pytest.raises(TypeError, match="binary file"):
        pick3d.load(io.StringIO("v 0 0 0"))


@pytest.mark.parametrize("mmap", [False, True])
def test_baking_keeps_ids(tmp_path, scene, cube, mmap):
    scene.remove(scene.add())
    high = scene.add(cube, transform=moved(0, 0, 3), tag=7)
    scene.bake(tmp_path / "cubes.baked")
    hit = pick3d.load(tmp_path / "cubes.baked", mmap=mmap, verify=True).cast([0, 0, 9], DOWN)
    assert (hit.object, hit.tag, hit.distance) == (high.id, 7, 5)


def test_a_baked_file_may_be_overwritten_in_use(tmp_path, scene):
    path = tmp_path / "cube.baked"
    scene.bake(path)
    opened = pick3d.load(path)
    path.write_bytes(path.read_bytes()[:100])
    assert opened.cast([0, 0, 9], DOWN).distance == 8
    with pytest.raises(ValueError, match="truncated"):
        pick3d.load(path)


def test_pickles_and_copies_are_independent(scene, cube, view):
    things = scene, cube, scene.select(view, visible_only=True), scene.cast([0, 0, 9], DOWN)
    twin, twin_cube, selection, hit = pickle.loads(pickle.dumps(things))
    assert twin[hit.object] == twin_cube != cube
    assert selection.mask(twin_cube)[5]
    for other in [twin, copy.copy(scene), copy.deepcopy(scene)]:
        other["cube"].hidden = True
        assert not other.cast([0, 0, 9], DOWN)
    assert scene.cast([0, 0, 9], DOWN)


def test_a_pickle_of_the_first_release_opens():
    # It names private modules and attributes, so those must stay readable. Never write the file again.
    stored = pickle.loads(Path(__file__).with_name("release-1.pickle").read_bytes())
    scene, sail, view, hits = stored
    assert scene["sail"] == sail
    assert scene.pick(view, [50, 50]).distance == pytest.approx(hits.distance)
    assert (hits.face, hits.point.tolist()) == (0, [0, 0, 0])
