//! Scenes to draw, and the comparison with the CPU's picture.

use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer, Plan};
use pick3d::intersect::Plane;
use pick3d::{
    AlphaMask, Cull, Cutout, Geometry, Lens, Mesh, Object, PointCloud, Polylines, Scene, View, Wrap,
};
use pick3d_gl::GlRenderer;
use pick3d_testkit::{Random, meshes};

pub(super) fn scene_of(geometry: impl Into<Geometry>) -> Scene {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(geometry);
    scene.add(Object::new(geometry)).unwrap();
    scene
}

/// Shows x and y from 0 to the size, with a pixel for each unit.
pub(super) fn ortho_view(size: [u32; 2]) -> View {
    let [width, height] = size.map(f64::from);
    let [x, y] = [width / 2.0, height / 2.0];
    let lens = Lens::orthographic(height, 1.0, 20.0);
    View::look_at([x, y, 10.0], [x, y, 0.0], [0.0, 1.0, 0.0], lens, [width, height]).unwrap()
}

pub(super) fn viewport_plan(scene: &Scene, view: &View) -> Plan {
    scene.query(view).plan(Area::Viewport, Granularity::Element).unwrap()
}

/// A triangle round the centre of each pixel of the flat view.
pub(super) fn triangle_per_pixel([width, height]: [u32; 2], count: u32) -> Mesh {
    let corners = (0..count.min(width * height)).flat_map(|pixel| {
        let [x, y] = [pixel % width, pixel / width].map(f64::from);
        [[x, y + 0.2, 0.0], [x + 1.0, y + 0.2, 0.0], [x + 0.5, y + 1.0, 0.0]]
    });
    Mesh::unindexed(&corners.collect::<Vec<_>>()).unwrap()
}

pub(super) fn square(side: f64) -> Mesh {
    let corners = [[0.0, 0.0, 0.0], [side, 0.0, 0.0], [side, side, 0.0], [0.0, side, 0.0]];
    Mesh::from_polygons(&corners, [[0, 1, 2, 3]]).unwrap()
}

pub(super) fn random_mask(size: [u32; 2], random: &mut Random) -> AlphaMask {
    let alpha: Vec<u8> = (0..size[0] * size[1]).map(|_| if random.chance(0.6) { 255 } else { 0 }).collect();
    AlphaMask::new(size, &alpha, 0.5).unwrap()
}

/// Every kind of draw at once, in rows of an odd length: cut, culled and masked triangles, lines and points.
pub(super) fn mixed_plan() -> Plan {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    let ball = meshes::bumpy_ball(4, 1);
    let mesh = Mesh::new(&ball.positions, &ball.indices).unwrap();
    let [plain, masked] = [(); 2].map(|()| scene.add_geometry(mesh.clone()));
    let uvs: Vec<_> = ball.positions.iter().map(|&[x, y, z]| [x + z / 3.0, y - z / 5.0]).collect();
    let mut cutout = Cutout::new(&uvs).unwrap();
    for (faces, wrap) in [(0..70, Wrap::Repeat), (100..170, Wrap::Mirror)] {
        cutout =
            cutout.mask(faces, random_mask([11, 5], &mut random).wrap(wrap, wrap), Cutout::IDENTITY).unwrap();
    }
    scene.set_cutout(masked, Some(cutout)).unwrap();
    let points: Vec<[f64; 3]> = (0..60).map(|_| random.point(5.0).into()).collect();
    let lines = scene.add_geometry(Polylines::new(&points[..20], [Vec::from_iter(0..20_u32)]).unwrap());
    let cloud = scene.add_geometry(PointCloud::new(&points[20..]).unwrap());
    for (geometry, x) in [(plain, -1.0), (masked, 0.8), (plain, 2.0), (lines, 0.0), (cloud, 0.0)] {
        let placed =
            [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, 0.1, -x / 2.0, 1.0]];
        scene.add(Object::new(geometry).transform(placed)).unwrap();
    }
    scene.set_sections(&[Plane::new([0.0, 0.7, 0.0], [0.1, -1.0, 0.0]).unwrap()]);
    let lens = Lens::perspective(0.9, 0.5, 50.0);
    let view = View::look_at([0.3, 0.4, 4.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [131.0, 97.0]).unwrap();
    let query = scene.query(&view).cull(Cull::Back).point_size(7.0).unwrap();
    query.plan(Area::Viewport, Granularity::Element).unwrap()
}

/// A GPU rounds corners to a fraction of a pixel, so a few pixels on edges may differ.
#[track_caller]
pub(super) fn assert_matches_cpu(renderer: &mut GlRenderer, plan: Plan) {
    let (theirs, ours) = (CpuRenderer.render(plan.clone()).unwrap(), renderer.render(plan).unwrap());
    let covered = theirs.ids().iter().filter(|&&id| id != 0).count();
    let differing = ours.ids().iter().zip(theirs.ids()).filter(|(ours, theirs)| ours != theirs).count();
    assert!(covered > 0 && differing <= covered / 100, "{differing} of {covered} pixels differ");
}
