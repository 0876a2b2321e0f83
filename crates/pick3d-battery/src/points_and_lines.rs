//! What has a size in pixels: points, markers and lines.

use glam::{DVec2, DVec3};
use pick3d::id_buffer::{IdRenderer, Part};
use pick3d::intersect::Plane;
use pick3d::{Feature, Lens, Marker, PointCloud, Polylines, Region, Scene, Target};

use crate::compare::{centres, owner_at, render};
use crate::scenes::{SIZE, add, add_at, look_at, ortho_view, quad_grid};

/// Each is round, has its size, and is hidden by what is in front of it, at any depth.
pub fn points_and_markers_are_discs(renderer: &mut impl IdRenderer) {
    let view = look_at([0.0, 0.0, 5.0], [0.0; 3], Lens::perspective(0.8, 0.1, 100.0), SIZE);
    let at = |position: [f64; 2], depth| view.unproject(position, depth).unwrap();
    let positions = [[8.3, 9.1], [25.7, 30.2], [1.2, 40.4], [55.1, 10.3]];
    let mut scene = Scene::new();
    let points = Vec::from_iter(
        positions.into_iter().zip([2.0, 30.0, 4.0, 9.0]).map(|(position, depth)| at(position, depth)),
    );
    let cloud = add(&mut scene, PointCloud::new(&points).unwrap());
    let marker = add_at(&mut scene, Marker::new(7.0).unwrap(), at([50.2, 35.6], 3.0));
    let wall = add(&mut scene, quad_grid(1, [0.7, -9.0], [9.0, 9.0], 0.0));
    let discs = [(cloud, 0, positions[0], 3.0), (cloud, 1, positions[1], 3.0), (cloud, 2, positions[2], 3.0)];
    let discs = [&discs[..], &[(marker, 0, [50.2, 35.6], 7.0)]].concat();

    let query = scene.query(&view).point_size(6.0).unwrap();
    let buffer = render(renderer, query);
    for centre in centres(SIZE) {
        let gaps = discs.iter().map(|&(object, vertex, position, radius)| {
            (centre.distance(position.into()) - radius, (object, Part::Vertex(vertex)))
        });
        let (gap, disc) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let seen = owner_at(&buffer, centre).filter(|&(object, _)| object != wall);
        assert!(gap.abs() < 0.1 || seen == (gap < 0.0).then_some(disc), "at {centre}: {seen:?}");
    }
    let point = buffer.snapped([26.5, 31.5]).unwrap().unwrap();
    assert_eq!((point.object, point.feature, point.point), (cloud, Feature::Vertex(1), points[1]));
    let vertices = buffer.select(&Region::rectangle([0.0; 2], SIZE).unwrap(), Target::Vertex).unwrap();
    assert!(vertices.elements(cloud).eq([0, 1, 2]) && vertices.contains(marker, 0));
    assert_eq!(query.by_buffer(renderer).pick([50.2, 35.6]).unwrap().unwrap().object, wall);
}

/// A line owns the pixels along it and no others, up to where a surface or a section ends it.
pub fn lines_have_no_gaps(renderer: &mut impl IdRenderer) {
    let (view, mut scene) = (ortho_view(SIZE), Scene::new());
    let ends =
        [[3.2, 4.1], [80.0, 12.7], [5.3, 15.0], [9.9, 45.2], [15.0, 20.3], [64.0, 44.1]].map(DVec2::from);
    let lines = Polylines::new(&ends.map(|end| end.extend(0.0)), [[0, 1], [2, 3], [4, 5]]).unwrap();
    let lines = add(&mut scene, lines);
    scene.object_mut(lines).unwrap().set_sections(&[Plane::new([60.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).unwrap()]);
    add(&mut scene, quad_grid(1, [30.0, -5.0], [40.0, 60.0], 5.0));
    add(&mut scene, quad_grid(1, [45.0, -5.0], [50.0, 60.0], -5.0));

    let buffer = render(renderer, scene.query(&view));
    for centre in centres(SIZE) {
        let point = DVec2::new(centre.x, SIZE[1] - centre.y);
        let seen = owner_at(&buffer, centre).filter(|&(object, _)| object == lines);
        for (edge, &[a, b]) in (0..).zip(ends.as_chunks::<2>().0) {
            let share = (point - a).dot(b - a) / a.distance_squared(b);
            let (gap, is_drawn) =
                (point.distance(a.lerp(b, share.clamp(0.0, 1.0))), seen == Some((lines, Part::Edge(edge))));
            let is_covered = (30.0..40.0).contains(&point.x);
            let must = gap < 0.65 && (0.02..0.98).contains(&share) && !is_covered && point.x < 59.0;
            let may = gap < 1.2 && !is_covered && point.x < 61.0;
            assert!(if is_drawn { may } else { !must }, "edge {edge} at {centre}: {seen:?}");
        }
    }
    let on_line = buffer.nearest([7.0, 20.0], 3.0).unwrap().unwrap();
    let snapped = buffer.snapped(on_line.position).unwrap().unwrap();
    assert_eq!(snapped.feature, Feature::Edge([2, 3]));
    assert!((DVec3::from(snapped.point).truncate() - ends[2]).perp_dot(ends[3] - ends[2]).abs() < 1e-9);
    let edges = buffer.select(&Region::rectangle([0.0; 2], [20.0, 36.0]).unwrap(), Target::Edge).unwrap();
    assert!(edges.elements(lines).eq([1, 2]));
}
