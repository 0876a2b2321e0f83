//! Lines with a width, labels, objects on top and priorities. A click with no radius is the reference.

use glam::{DMat4, DVec2, DVec3};
use pick3d::id_buffer::{Area, Granularity, IdRenderer, Part};
use pick3d::{
    Feature, Lens, Marker, Object, ObjectId, PointCloud, Polylines, Region, Scene, Target, View, Viewport,
};

use crate::compare::{centres, matches_rays, owner_at, render};
use crate::scenes::{SIZE, add, add_at, look_at, ortho_view, quad_grid, random_instances, views};

/// A wall, and around it a zigzag, a cloud and labels: one behind it, one locked, and one anchored out of view.
fn annotated_wall(view: &View, scale_factor: f64) -> (Scene, [ObjectId; 5]) {
    let at = |x: f64, y: f64, depth| view.unproject(DVec2::new(x, y) / scale_factor, depth).unwrap();
    let mut scene = Scene::new();
    add(&mut scene, quad_grid(1, [0.1, -9.0], [9.0, 9.0], 0.0));
    let zigzag = [at(6.2, 6.3, 3.0), at(20.4, 20.1, 3.0), at(25.3, 5.2, 3.5), at(60.0, 8.4, 7.0)];
    let lines = scene.add_geometry(Polylines::new(&zigzag, [[0, 1, 2, 3]]).unwrap());
    let lines = scene.add(Object::new(lines).line_width(7.0 / scale_factor)).unwrap();
    let points = PointCloud::new(&[at(45.3, 20.2, 4.0), at(33.1, 22.4, 8.0)]).unwrap();
    let points = scene.add_geometry(points);
    let points = scene.add(Object::new(points).click_size(9.0 / scale_factor)).unwrap();
    let mut label = |anchor, offset: [f64; 2]| {
        let [size, offset] = [[24.0, 8.0], offset].map(|it| DVec2::from(it) / scale_factor);
        add_at(&mut scene, Marker::rectangle(size, offset).unwrap(), anchor)
    };
    let behind = label(at(30.2, 40.3, 9.0), [4.0, -8.0]);
    let outside = label(at(-9.8, 55.2, 2.0), [18.0, -12.0]);
    let on_top = label(at(55.1, 42.2, 20.0), [0.0; 2]);
    let locked = label(at(50.0, 30.0, 1.0), [0.0; 2]);
    scene.object_mut(on_top).unwrap().set_on_top(true);
    scene.object_mut(locked).unwrap().set_selectable(false);
    (scene, [lines, points, behind, outside, on_top])
}

/// Each pixel belongs to what a click there takes, at any scale factor.
pub fn wide_lines_and_labels_match_clicks(renderer: &mut impl IdRenderer) {
    for (lens, scale_factor) in
        [(Lens::perspective(0.8, 0.1, 100.0), 1.0), (Lens::orthographic(4.0, 0.1, 100.0), 2.0)]
    {
        let view = look_at([0.0, 0.0, 5.0], [0.0; 3], lens, Viewport::new(SIZE).scale_factor(scale_factor));
        let (scene, drawn) = annotated_wall(&view, scale_factor);
        let (query, mut seen) = (scene.query(&view), Vec::new());
        let clicked = |at: DVec2| query.click(at / scale_factor, 0.0).unwrap().map(|it| it.object);
        let buffer = render(renderer, query);
        for centre in centres(SIZE) {
            let object = owner_at(&buffer, centre / scale_factor).map(|(object, _)| object);
            let mut around = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
            assert!(around.any(|step| clicked(centre + 0.15 * step) == object), "at {centre}: {object:?}");
            seen.extend(object);
        }
        assert!(drawn.iter().all(|object| seen.contains(object)));
        let [lines, .., outside, _] = drawn;
        let [cap, on_label] = [[4.5, 4.5], [8.5, 43.5]].map(|at| DVec2::from(at) / scale_factor);
        assert_eq!(owner_at(&buffer, cap), Some((lines, Part::Edge(0))));
        assert_eq!(owner_at(&buffer, on_label), Some((outside, Part::Vertex(0))));
        assert_eq!(
            buffer.snapped(on_label).unwrap().map(|it| (it.object, it.feature)),
            Some((outside, Feature::Marker))
        );
        for cursor in centres(SIZE).step_by(97).map(|centre| (centre + 0.2) / scale_factor) {
            let finger = query.prefer_small(10.0).unwrap();
            assert_eq!(
                finger.by_buffer(renderer).click(cursor, 3.0).unwrap(),
                finger.click(cursor, 3.0).unwrap()
            );
            let pixel = query.plan(Area::Around { cursor: cursor.into(), radius: 0.0 }, Granularity::Object);
            let object =
                owner_at(&renderer.render(pixel.unwrap()).unwrap(), cursor).map(|(object, _)| object);
            let mut around = [DVec2::ZERO, DVec2::ONE, DVec2::NEG_ONE].into_iter();
            assert!(around.any(|step| clicked(cursor * scale_factor + 0.15 * step) == object), "at {cursor}");
        }
    }
}

/// They cover all others, and among themselves go by depth. A locked one covers with background.
pub fn objects_on_top_match_rays(renderer: &mut impl IdRenderer) {
    let mut scene = random_instances(3, DVec3::ZERO);
    for (number, id) in Vec::from_iter(scene.objects()).into_iter().enumerate() {
        scene.object_mut(id).unwrap().set_on_top(number % 2 == 1);
        scene.object_mut(id).unwrap().set_selectable(number != 3);
    }
    views().iter().for_each(|view| matches_rays(renderer, scene.query(view)));
}

/// Of two faces in one place the higher priority owns the pixels, and a click size hides no face from a marquee.
pub fn priorities_break_ties(renderer: &mut impl IdRenderer) {
    let (view, mut scene) = (ortho_view(SIZE), Scene::new());
    let sheet = scene.add_geometry(quad_grid(1, [10.2, 10.3], [20.1, 20.4], 0.0));
    let [_, higher, _] = [0, 1, -1].map(|priority| scene.add(Object::new(sheet).priority(priority)).unwrap());
    assert_eq!(owner_at(&render(renderer, scene.query(&view)), [13.5, 31.5]).unwrap().0, higher);

    let point = scene.add_geometry(PointCloud::new(&[[15.0, 15.0, 0.0]]).unwrap());
    let in_front = DMat4::from_translation(DVec3::Z * 9.0).to_cols_array_2d();
    scene.add(Object::new(point).transform(in_front).click_size(30.0)).unwrap();
    let query = scene.query(&view).visible_only().point_size(2.0).unwrap();
    let faces = query.by_buffer(renderer).select(&Region::rectangle([0.0; 2], SIZE).unwrap(), Target::Face);
    assert_eq!(faces.unwrap().elements(higher).count(), 2);
}
