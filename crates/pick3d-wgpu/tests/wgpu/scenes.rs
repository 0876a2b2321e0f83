//! Small scenes in front of one camera.

use pick3d::id_buffer::{Area, Granularity, Plan};
use pick3d::{AlphaMask, Cutout, GeometryId, Lens, Mesh, Object, ObjectId, Scene, View, Wrap};
use pick3d_testkit::Random;

pub(crate) fn view(size: [f64; 2]) -> View {
    View::look_at([0.3, 0.2, 3.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), size)
        .unwrap()
}

pub(crate) fn plan(scene: &Scene, area: Area) -> Plan {
    scene.query(&view([90.0, 70.0])).plan(area, Granularity::Element).unwrap()
}

pub(crate) fn hover(scene: &Scene, x: f64) -> Plan {
    plan(scene, Area::Around { cursor: [x, 35.0], radius: 2.0 })
}

/// Adds a square from -1 to 1 of `2 * cells * cells` triangles.
pub(crate) fn add_grid(scene: &mut Scene, cells: u32) -> (ObjectId, GeometryId) {
    let grid = pick3d_testkit::meshes::grid(cells);
    let geometry = scene.add_geometry(Mesh::new(&grid.positions, &grid.indices).unwrap());
    (scene.add(Object::new(geometry).tag(7)).unwrap(), geometry)
}

/// Random masks, one for each way to wrap, on three quarters of a sheet.
pub(crate) fn cutout(cells: u32, mask_side: u32) -> Cutout {
    let uvs: Vec<_> =
        pick3d_testkit::meshes::grid(cells).positions.iter().map(|at| [2.3 * at[0], 2.3 * at[1]]).collect();
    let (mut cutout, mut random, quarter) = (Cutout::new(&uvs).unwrap(), Random::new(1), cells * cells / 2);
    let wraps = [[Wrap::Repeat, Wrap::Mirror], [Wrap::Mirror, Wrap::Clamp], [Wrap::Clamp, Wrap::Repeat]];
    for (part, [u, v]) in (0..).zip(wraps) {
        let size = [mask_side + part, mask_side];
        let alpha: Vec<_> = (0..size[0] * size[1]).map(|_| random.below(256) as u8).collect();
        let mask = AlphaMask::new(size, &alpha, 0.5).unwrap().wrap(u, v);
        cutout = cutout
            .mask(part * quarter..(part + 1) * quarter, mask, [[1.0, 0.0], [0.0, 1.0], [0.0; 2]])
            .unwrap();
    }
    cutout
}
