//! A scene with one of everything. The stored files were made of it, so add to it only in a function of its own.

use glam::{DMat4, DVec3};
use pick3d::intersect::{Aabb, Capsule, Cylinder, OrientedBox, Plane, Rectangle, Sphere};
use pick3d::*;

/// The exhibits stand in a square of this many each way, 3 apart, and each is about 2 wide.
pub(crate) const ROW: usize = 5;

pub(crate) fn spot(index: usize) -> DVec3 {
    DVec3::new((index % ROW) as f64 * 3.0, (index / ROW) as f64 * 3.0, 0.0)
}

/// A ridged sheet from -1 to 1, of `cells` by `cells` quadrilaterals.
fn sheet(cells: u32) -> (Vec<[f64; 3]>, Vec<[u32; 4]>) {
    let along = |step: u32| f64::from(2 * step) / f64::from(cells) - 1.0;
    let points =
        (0..=cells).flat_map(|y| (0..=cells).map(move |x| [along(x), along(y), f64::from(x * y % 3) / 16.0]));
    let firsts = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    (points.collect(), firsts.map(|a| [a, a + 1, a + cells + 2, a + cells + 1]).collect())
}

/// The sample with groups, a mesh that was edited in place, and things that are drawn in pixels.
pub(crate) fn sample_with_edits(cells: u32) -> Result<Scene, Error> {
    let (mut scene, (points, quads)) = (sample_with_groups(cells)?, sheet(4));
    let at = |geometry, index| {
        Object::new(geometry).transform(DMat4::from_translation(spot(index)).to_cols_array_2d())
    };
    let edited = scene.add_geometry(Mesh::from_polygons(&points, &quads)?);
    let mut edit = MeshEdit::new(scene.geometry(edited)?);
    let tip = edit.add_vertex([-0.75, -0.75, 1.0]);
    (0..4).for_each(|side| _ = edit.add_face(&[quads[0][side], quads[0][(side + 1) % 4], tip]));
    [0, 6, 7].into_iter().for_each(|face| edit.remove_face(face));
    scene.edit_mesh(edited, &edit)?;
    scene.add(at(edited, 5).priority(-2))?;

    let label = scene.add_geometry(Marker::rectangle([40.0, 20.0], [15.0, -5.0])?);
    let (lines, cloud) = (Polylines::new(&points, &quads[..2])?, PointCloud::new(&points[..5])?);
    let (lines, cloud) = (scene.add_geometry(lines), scene.add_geometry(cloud));
    for object in
        [at(label, 1).on_top(true), at(lines, 2).line_width(30.0).priority(1), at(cloud, 7).click_size(40.0)]
    {
        scene.add(object)?;
    }
    Ok(scene)
}

/// The sample, and two objects that hide groups of a mesh whose separate parts share vertices.
pub(crate) fn sample_with_groups(cells: u32) -> Result<Scene, Error> {
    let (mut scene, (points, quads)) = (sample(cells)?, sheet(cells / 2));
    let groups: Vec<u32> = (0..quads.len() as u32).map(|face| face / 3 % 5 * 1000).collect();
    let parts = scene.add_geometry(Mesh::from_polygons(&points, &quads)?.with_separate_parts(&groups)?);
    let uvs: Vec<[f64; 2]> = points.iter().map(|&[x, y, _]| [x, y]).collect();
    let cutout = Cutout::new(&uvs)?.corner_uvs(quads[0].map(|vertex| (0, vertex, [0.1, 0.1])))?;
    scene.set_cutout(
        parts,
        Some(cutout.mask(0..4, AlphaMask::new([2, 1], &[0, 255], 0.5)?, Cutout::IDENTITY)?),
    )?;
    let at = |index| Object::new(parts).transform(DMat4::from_translation(spot(index)).to_cols_array_2d());
    scene.add(at(5).hidden_groups([1000]))?;
    scene.add(at(16).isolated_groups([0, 3000]))?;
    Ok(scene)
}

/// `cells` sets the size of its largest mesh.
pub(crate) fn sample(cells: u32) -> Result<Scene, Error> {
    let mut scene = Scene::new();
    let (fine, quads) = sheet(cells);
    let fine: Vec<[f32; 3]> = fine.iter().map(|point| point.map(|value| value as f32)).collect();
    let triangles: Vec<_> = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let (points, quads) = sheet(cells / 3);
    let polygons = Mesh::from_polygons(&points, &quads)?;
    let ball = Sphere::new([0.0; 3], 1.0)?;

    let gone = scene.add_geometry(ball);
    let geometries: [Geometry; 12] = [
        Mesh::new(&fine, &triangles)?.into(),
        polygons.clone().into(),
        polygons.into(),
        Polylines::new(&points, &quads)?.into(),
        PointCloud::new(&points)?.into(),
        Marker::new(8.0)?.into(),
        ball.into(),
        Aabb::new([-1.0; 3], [1.0, 0.5, 0.25])?.into(),
        OrientedBox::new([0.0; 3], [[3.0, 4.0, 0.0], [-4.0, 3.0, 0.0], [0.0, 0.0, 1.0]], [0.5; 3])?.into(),
        Cylinder::new([-1.0, 0.0, 0.0], [1.0, 0.25, 0.0], 0.5)?.into(),
        Capsule::new([0.0, -0.5, 0.0], [0.0, 0.5, 0.0], 0.5)?.into(),
        Rectangle::new([-1.0, -1.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.5])?.into(),
    ];
    let geometries = geometries.map(|geometry| scene.add_geometry(geometry));
    let [mesh, polygons, leaf, _, _, _, ball, ..] = geometries;
    let uvs: Vec<[f64; 2]> = points.iter().map(|&[x, y, _]| [x, y]).collect();
    let mask = AlphaMask::new([3, 2], &[0, 255, 255, 255, 255, 0], 0.5)?.wrap(Wrap::Mirror, Wrap::Clamp);
    let stretch = [[2.0, 0.0], [0.0, 1.0], [0.25, 0.5]];
    scene.set_cutout(leaf, Some(Cutout::new(&uvs)?.mask(1..quads.len() as u32, mask, stretch)?))?;

    let skinned = scene.add_geometry(Mesh::from_polygons(&points, &quads)?);
    let weights: Vec<[f64; 2]> = points.iter().map(|&[x, ..]| [1.0 - x, 1.0 + x]).collect();
    let lift: Vec<[f64; 3]> = points.iter().map(|&[_, y, _]| [0.0, 0.0, y.max(0.0)]).collect();
    scene.set_rig(skinned, Rig::new().skin(&vec![[0, 1]; points.len()], &weights)?.morph_target(&lift)?)?;
    let joints = [DMat4::IDENTITY, DMat4::from_translation(DVec3::Z)].map(|joint| joint.to_cols_array_2d());
    scene.set_vertices(polygons, 1, &[points[0]])?;

    // Vacant slots, a slot in its second use, and a parent that comes after its children.
    let removed = [scene.add(Object::group())?, scene.add(Object::group())?];
    scene.remove(removed[1])?;
    let mut objects = geometries.map(Object::new).to_vec();
    objects.extend([
        Object::new(mesh).proxy(ball),
        Object::new(polygons).sections(&[Plane::new([0.0, 0.0, 0.0], [0.0, 0.1, 1.0])?]),
        Object::new(polygons).selectable(false),
        Object::new(polygons).occluding(false).layers(6),
        Object::new(ball).hidden(true),
        Object::new(skinned).pose(Pose::new().joints(&joints)?.morph_weights(&[0.5])?),
    ]);
    let mut ids = Vec::new();
    for (index, object) in objects.into_iter().enumerate() {
        let object = object.transform(DMat4::from_translation(spot(index)).to_cols_array_2d());
        ids.push(scene.add(object.name(format!("pièce {index}")).tag(u64::MAX - index as u64))?);
    }
    let flat = DMat4::from_translation(spot(ids.len())) * DMat4::from_scale(DVec3::new(1.0, 1.0, 0.0));
    scene.add(Object::new(polygons).transform(flat.to_cols_array_2d()))?;
    let floor = scene.add_geometry(Plane::new([0.0, 0.0, -4.0], [0.0, 0.0, 1.0])?);
    scene.add(Object::new(floor).name("floor"))?;
    let stand = scene.add(Object::group().transform(DMat4::from_translation(DVec3::Z).to_cols_array_2d()))?;
    ids[..2].iter().try_for_each(|&id| scene.object_mut(id)?.set_parent(Some(stand)))?;
    scene.remove(removed[0])?;
    scene.remove_geometry(gone)?;
    scene.set_sections(&[Plane::new([0.0, 9.5, 0.0], [0.0, -1.0, 0.0])?]);
    Ok(scene)
}
