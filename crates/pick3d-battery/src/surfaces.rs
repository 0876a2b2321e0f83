//! Meshes and shapes, and all that decides which parts of them show.

use glam::{DMat4, DVec3};
use pick3d::id_buffer::IdRenderer;
use pick3d::intersect::{Aabb, Capsule, Cylinder, Plane, Rectangle, Sphere};
use pick3d::{AlphaMask, Cull, Cutout, Lens, Mesh, Object, Pose, Rig, Scene, View, Viewport, Wrap};
use pick3d_testkit::{Random, meshes};

use crate::compare::{matches_rays, owner_at, render};
use crate::scenes::{SIZE, add, add_at, instance, look_at, mesh, quad_grid, random_instances, views};

fn matches_in_both_views(renderer: &mut impl IdRenderer, scene: &Scene) {
    views().iter().for_each(|view| matches_rays(renderer, scene.query(view)));
}

/// Instances, polygons and a flattened object, also where the near and far planes cut them.
pub fn instances_match_rays(renderer: &mut impl IdRenderer) {
    let mut scene = random_instances(1, DVec3::ZERO);
    let corners = [[-2.0, -1.5, 1.0], [0.0, -1.5, 1.0], [-0.5, -0.9, 1.0], [0.0, 0.0, 1.0], [-2.0, 0.0, 1.0]];
    add(&mut scene, Mesh::from_polygons(&corners, [[0, 1, 2, 3, 4]]).unwrap());
    let quad_grid = scene.add_geometry(quad_grid(2, [1.0, 0.5], [2.5, 2.0], 3.0));
    scene.add(instance(quad_grid, DMat4::from_scale(DVec3::new(1.0, 1.0, 0.0)))).unwrap();
    matches_in_both_views(renderer, &scene);
    let narrow_depth_range = look_at([1.3, 1.1, 5.0], [0.0; 3], Lens::perspective(0.8, 4.3, 5.9), SIZE);
    matches_rays(renderer, scene.query(&narrow_depth_range));
}

/// Culling drops backs, whichever way a transform or the viewport turns them.
pub fn mirrors_keep_their_fronts(renderer: &mut impl IdRenderer) {
    let mut scene = random_instances(2, DVec3::ZERO);
    let quad_grid = scene.add_geometry(quad_grid(1, [0.3, -0.5], [1.5, 0.5], 2.0));
    for scale in [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [-0.2, 3.0, -1.0]] {
        scene.add(instance(quad_grid, DMat4::from_scale(scale.into()))).unwrap();
    }
    scene.add(instance(quad_grid, DMat4::from_translation(DVec3::Y)).double_sided(true)).unwrap();
    let upside_down: View = look_at(
        [-1.0, 0.5, -5.0],
        [0.0; 3],
        Lens::perspective(0.8, 0.1, 100.0),
        Viewport::new(SIZE).y_down(),
    );
    for view in views().iter().chain([&upside_down]) {
        matches_rays(renderer, scene.query(view).cull(Cull::Back));
    }
}

/// One geometry at rest and in two poses.
pub fn poses_are_drawn(renderer: &mut impl IdRenderer) {
    let (mut scene, bar) = (Scene::new(), meshes::cube(3).map(|point| point * DVec3::new(0.3, 1.5, 0.3)));
    let geometry = scene.add_geometry(mesh(&bar));
    let weights = Vec::from_iter(bar.positions.iter().map(|[_, y, _]| [2.0 - y, 2.0 + y]));
    let swelling = Vec::from_iter(bar.positions.iter().map(|&[x, _, z]| [x, 0.0, z]));
    let rig =
        Rig::new().skin(&vec![[0, 1]; weights.len()], &weights).unwrap().morph_target(&swelling).unwrap();
    scene.set_rig(geometry, rig).unwrap();
    scene.add(Object::new(geometry)).unwrap();
    for (x, swell) in [(-1.4, 0.0), (1.4, 0.8)] {
        let joints = [DMat4::IDENTITY, DMat4::from_rotation_z(x)].map(|joint| joint.to_cols_array_2d());
        let pose = Pose::new().joints(&joints).unwrap().morph_weights(&[swell]).unwrap();
        scene.add(instance(geometry, DMat4::from_translation(DVec3::X * x)).pose(pose)).unwrap();
    }
    matches_in_both_views(renderer, &scene);
}

/// Masks of odd sizes with each way of wrapping, beside faces that have none.
pub fn cutouts_are_holes(renderer: &mut impl IdRenderer) {
    let (mut scene, mut random) = (Scene::new(), Random::new(3));
    add(&mut scene, quad_grid(1, [-1.0; 2], [3.0; 2], -1.0));
    let fence = meshes::grid(2).map(|point| point * 1.8);
    let uvs = Vec::from_iter(fence.positions.iter().map(|&[x, y, _]| [x, y]));
    let mut cutout = Cutout::new(&uvs).unwrap();
    let wraps = [(Wrap::Repeat, Wrap::Mirror), (Wrap::Clamp, Wrap::Repeat), (Wrap::Mirror, Wrap::Clamp)];
    for (faces, (u, v)) in [0..2, 2..4, 5..8].into_iter().zip(wraps) {
        let alpha = [(); 15].map(|()| if random.chance(0.5) { 255 } else { 0 });
        let mask = AlphaMask::new([5, 3], &alpha, 0.5).unwrap().wrap(u, v);
        cutout = cutout.mask(faces, mask, [[0.9, 0.2], [-0.1, 1.1], [0.3, 0.4]]).unwrap();
    }
    let fence = scene.add_geometry(mesh(&fence));
    scene.set_cutout(fence, Some(cutout)).unwrap();
    scene.add(Object::new(fence)).unwrap();
    matches_in_both_views(renderer, &scene);
}

/// The scene's planes and an object's own, and more of them than a GPU has clip distances.
pub fn any_number_of_sections_cut(renderer: &mut impl IdRenderer) {
    let mut scene = random_instances(4, DVec3::ZERO);
    let backdrop = add(&mut scene, quad_grid(1, [-3.0; 2], [3.0; 2], -1.0));
    let own = Plane::new([0.0, -0.7, 0.0], [0.2, 1.0, 0.0]).unwrap();
    scene.object_mut(backdrop).unwrap().set_sections(&[own]);
    for count in [1, 9, 21] {
        let planes = (0..count).map(|step| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / f64::from(count)).sin_cos();
            Plane::new([1.6 * cos, 1.6 * sin, 0.0], [-cos, -sin, -0.1]).unwrap()
        });
        scene.set_sections(&Vec::from_iter(planes));
        matches_rays(renderer, scene.query(&views()[0]));
    }
}

/// A locked occluder is background that hides things. A locked non-occluder, a hidden object and another layer are
/// not there.
pub fn locked_occluders_hide_and_non_occluders_do_not(renderer: &mut impl IdRenderer) {
    let mut scene = Scene::new();
    let behind = add(&mut scene, quad_grid(3, [-2.0; 2], [2.0; 2], -1.0));
    let pane = scene.add_geometry(quad_grid(1, [-0.4, -1.5], [0.4, 1.5], 0.0));
    let at = |x| instance(pane, DMat4::from_translation(DVec3::X * x)).layers(1);
    let wall = at(-1.2).selectable(false);
    for object in [wall, at(-0.3).selectable(false).occluding(false), at(0.6).hidden(true), at(1.5).layers(2)]
    {
        scene.add(object).unwrap();
    }
    scene.object_mut(behind).unwrap().set_layers(1);
    for view in &views() {
        let (query, on_wall) =
            (scene.query(view).layers(1), view.project([-1.2, 0.0, 0.0]).unwrap().position);
        matches_rays(renderer, query);
        assert_eq!(owner_at(&render(renderer, query), on_wall), None);
        assert_eq!(owner_at(&render(renderer, query.x_ray()), on_wall).unwrap().0, behind);
    }
}

/// Every kind of shape, one of them cut open.
pub fn shapes_match_rays(renderer: &mut impl IdRenderer) {
    let mut scene = Scene::new();
    add(&mut scene, Plane::new([0.0, -1.5, 0.0], [0.0, 1.0, 0.0]).unwrap());
    add(&mut scene, Aabb::new([-2.3, -1.0, -0.5], [-1.4, 0.0, 0.5]).unwrap());
    add(&mut scene, Rectangle::new([-2.0, 0.6, -1.0], [1.5, 0.2, 0.0], [0.0, 1.0, 0.3]).unwrap());
    add(&mut scene, Cylinder::new([1.5, -1.0, 0.0], [2.0, 0.5, 1.0], 0.4).unwrap());
    add(&mut scene, Capsule::new([0.0, 1.4, 0.0], [1.2, 1.6, -1.0], 0.3).unwrap());
    let bowl = add_at(&mut scene, Sphere::new([0.0; 3], 0.9).unwrap(), [0.0, -0.2, 0.0]);
    scene.object_mut(bowl).unwrap().set_sections(&[Plane::new([0.0, 0.0, 0.4], [0.0, -0.3, -1.0]).unwrap()]);
    matches_in_both_views(renderer, &scene);
    matches_rays(renderer, scene.query(&views()[0]).cull(Cull::Back));
}

/// An empty plan clears what the one before it drew.
pub fn nothing_is_background(renderer: &mut impl IdRenderer) {
    let [view, _] = views();
    assert!(render(renderer, random_instances(5, DVec3::ZERO).query(&view)).ids().iter().any(|&id| id != 0));
    assert!(render(renderer, Scene::new().query(&view)).ids().iter().all(|&id| id == 0));
}
