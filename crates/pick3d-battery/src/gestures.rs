//! Clicks and marquees, by buffer and by ray.

use pick3d::id_buffer::IdRenderer;
use pick3d::{Cycler, Marker, Mode, ObjectId, PointCloud, Polylines, Region, Scene, Target};

use crate::scenes::{SIZE, add, add_at, ortho_view, quad_grid};

/// A marker on a stack of two sheets, another under it, and a locked one. Then two clouds on one pixel, and a line.
fn stacked_scene() -> (Scene, [ObjectId; 4]) {
    let mut scene = Scene::new();
    let back = add(&mut scene, quad_grid(2, [5.2, 5.3], [30.1, 30.4], -5.0));
    let front = add(&mut scene, quad_grid(3, [4.2, 4.3], [34.1, 34.4], 0.0));
    let [above, below] = [5.0, -9.0].map(|z| add_at(&mut scene, Marker::new(4.0).unwrap(), [15.0, 20.0, z]));
    let locked = add_at(&mut scene, Marker::new(4.0).unwrap(), [26.0, 11.0, 5.0]);
    scene.object_mut(locked).unwrap().set_selectable(false);
    for z in [0.0, 1.0] {
        add(&mut scene, PointCloud::new(&[[50.2 + z / 10.0, 10.3, z]]).unwrap());
    }
    add(&mut scene, Polylines::new(&[[45.0, 25.0, 0.0], [60.0, 40.0, 0.0]], [[0, 1]]).unwrap());
    (scene, [above, front, back, below])
}

/// What is drawn under the cursor first, then the nearest point, and with more clicks what is behind.
pub fn clicks_and_cycling_match_rays(renderer: &mut impl IdRenderer) {
    let ((scene, stack), view) = (stacked_scene(), ortho_view(SIZE));
    let (by_ray, by_buffer) = (scene.query(&view), scene.query(&view).by_buffer(renderer));
    for cursor in [[16.0, 28.3], [26.0, 38.1], [47.0, 38.0], [51.0, 15.0], [40.0, 3.0], [-9.0, 3.0]] {
        assert_eq!(by_buffer.click(cursor, 5.0).unwrap(), by_ray.click(cursor, 5.0).unwrap());
        assert_eq!(by_buffer.click_all(cursor, 5.0).unwrap(), by_ray.click_all(cursor, 5.0).unwrap());
    }
    let mut cycler = Cycler::new();
    for &expected in stack.iter().cycle().take(6) {
        assert_eq!(cycler.click(&by_buffer, [16.0, 28.3], 5.0).unwrap().unwrap().object, expected);
    }
}

/// Where everything is larger than a pixel the methods agree, and what a buffer cannot answer is refused.
pub fn marquees_select_what_is_visible(renderer: &mut impl IdRenderer) {
    let ((scene, _), view) = (stacked_scene(), ortho_view(SIZE));
    let query = scene.query(&view).visible_only();
    let regions = [
        Region::rectangle([90.0, 70.0], [-10.0, -10.0]),
        Region::circle([15.0, 29.0], 2.2),
        Region::lasso(&[[27.0, 37.0], [60.0, 30.0], [60.0, 46.0], [27.0, 46.0]]),
        Region::brush(&[[45.0, 10.0], [62.0, 22.0]], 2.0),
        Region::circle([-50.0, 20.0], 5.0),
    ];
    for region in &regions.map(Result::unwrap) {
        for target in [Target::Object, Target::Vertex, Target::Edge] {
            let expected = query.select(region, target).unwrap();
            assert_eq!(query.by_buffer(renderer).select(region, target).unwrap(), expected, "{region:?}");
        }
    }
    let all = Region::rectangle([0.0; 2], SIZE).unwrap();
    let faces = query.by_buffer(renderer).select(&all, Target::Face).unwrap();
    assert_eq!((faces.len(), &faces), (18, &query.select(&all, Target::Face).unwrap()));
    for refused in [scene.query(&view), query.x_ray(), query.mode(Mode::Enclose)] {
        assert!(refused.by_buffer(renderer).select(&all, Target::Face).is_err());
    }
}
