//! A caller who gives out the ids and draws them.

use pick3d::id_buffer::{Codec, IdBuffer, IdFormat, IdTable, Part, PixelLayout, Pixels};
use pick3d::intersect::Sphere;
use pick3d::{Geometry, Lens, Mesh, Object, ObjectId, Region, Scene, Side, Target, View, Viewport};
use pick3d_testkit::Random;

/// Down the z axis, with a logical pixel for each unit and the origin at (50, 50).
fn view(scale_factor: f64) -> View {
    let viewport = Viewport::new([100.0 * scale_factor; 2]).scale_factor(scale_factor);
    View::look_at([0.0, 0.0, 50.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::orthographic(100.0, 1.0, 99.0), viewport)
        .unwrap()
}

fn chunks(count: u32) -> IdTable {
    let mut table = IdTable::new();
    table.add_chunks(0, 0..count).unwrap();
    table
}

fn lone(geometry: impl Into<Geometry>) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(geometry);
    let object = scene.add(Object::new(geometry).tag(9)).unwrap();
    (scene, object)
}

/// Face 1 is a square from 0 to 10.
fn polygons() -> Mesh {
    let corners = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 10.0, 0.0], [0.0, 10.0, 0.0], [-20.0, 0.0, 0.0]];
    Mesh::from_polygons(&corners, [&[4, 0, 3][..], &[0, 1, 2, 3]]).unwrap()
}

fn filled(table: IdTable, id: u32) -> IdBuffer {
    IdBuffer::new(table, vec![id; 10_000], &view(1.0), [0, 0], [100, 100]).unwrap()
}

#[test]
fn ids_start_at_one_and_name_objects_chunks_and_faces() {
    let mut table = IdTable::new();
    let firsts =
        [table.add_object(7), table.add_faces(8, 3..3), table.add_chunks(9, 4..6), table.add_faces(10, 0..2)];
    assert_eq!(firsts.map(Result::unwrap), [1, 2, 2, 4]);
    let names =
        Vec::from_iter((1..=5).map(|id| table.name(id).map(|named| (named.tag, named.part)).unwrap()));
    let parts = [Part::Whole, Part::Chunk(4), Part::Chunk(5), Part::Face(0), Part::Face(1)];
    assert_eq!(names, Vec::from_iter([7, 9, 9, 10, 10].into_iter().zip(parts)));
    assert_eq!((table.name(0), table.name(6)), (None, None));
}

#[test]
fn ids_never_wrap_round() {
    let mut table = chunks(u32::MAX - 1);
    assert!(table.add_faces(1, 0..2).is_err());
    assert_eq!(table.add_object(2), Ok(u32::MAX));
    assert!(table.add_object(3).is_err() && table.add_chunks(3, 0..0).is_err());
    assert_eq!(table.name(u32::MAX).unwrap().tag, 2);

    let codec = Codec::new(IdFormat::Rgb565);
    let drawn = [0, 1].map(|pass| codec.bytes(65_537, pass));
    let passes = drawn.each_ref().map(|bytes| Pixels::new(bytes, [1, 1], PixelLayout::Rgba8).unwrap());
    let read = |count, passes| IdBuffer::from_pixels(chunks(count), codec, passes, &view(1.0), [0, 0]);
    assert_eq!(read(70_000, &passes).unwrap().ids(), [65_537]);
    assert!(read(70_000, &passes[..1]).is_err(), "a pass is missing");
    assert!(read(65_536, &passes).is_err(), "the id was not given out");
}

#[test]
fn an_id_that_comes_back_is_listed_once() {
    let buffer = IdBuffer::new(chunks(2), vec![2, 1, 2, 0], &view(1.0), [0, 0], [4, 1]).unwrap();
    assert_eq!(buffer.ids_in(&Region::rectangle([-1e300; 2], [1e300; 2]).unwrap()), [1, 2]);
}

#[test]
fn regions_and_radii_match_a_scan_of_every_pixel() {
    let mut random = Random::new(5);
    let ids =
        Vec::from_iter((0..70 * 50).map(|_| if random.chance(0.1) { random.below(900) as u32 } else { 0 }));
    let buffer = IdBuffer::new(chunks(900), ids.clone(), &view(2.0), [30, 11], [70, 50]).unwrap();
    let centre = |index: u32| [30.5 + f64::from(index % 70), 11.5 + f64::from(index / 70)].map(|at| at / 2.0);
    let drawn = || (0..).map(centre).zip(ids.iter().copied()).filter(|&(_, id)| id != 0);
    assert!(drawn().all(|(at, id)| buffer.id_at(at) == Ok(id)));
    assert!(
        [[14.9, 9.0], [50.0, 9.0], [20.0, 30.5], [-1e300; 2]].iter().all(|&at| buffer.id_at(at) == Ok(0))
    );
    for _ in 0..100 {
        let path = [(); 6].map(|()| [random.between(5.0, 60.0), random.between(-5.0, 40.0)]);
        let (cursor, radius) = (path[0], random.between(0.0, 12.0));
        let regions =
            [Region::lasso(&path), Region::brush(&path, radius), Region::rectangle(cursor, path[1])];
        for region in regions.map(Result::unwrap) {
            let inside = drawn().filter(|&(at, _)| region.contains(at)).map(|(_, id)| id);
            assert!(std::collections::BTreeSet::from_iter(inside).into_iter().eq(buffer.ids_in(&region)));
        }
        let gaps = drawn().map(|([x, y], id)| ((x - cursor[0]).hypot(y - cursor[1]), id));
        let nearest =
            gaps.filter(|&(gap, _)| gap <= radius).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id);
        let expected = buffer.id_at(cursor).ok().filter(|&id| id != 0).or(nearest);
        assert_eq!(buffer.nearest(cursor, radius).unwrap().map(|found| found.id), expected);
    }
}

#[test]
fn a_hit_is_on_the_named_face_or_at_its_nearest_point() {
    let ((scene, object), view) = (lone(polygons()), view(1.0));
    let mut table = IdTable::new();
    assert!(table.add_faces(scene.object(object).unwrap(), 0..3).is_err());
    let square = table.add_faces(scene.object(object).unwrap(), 0..2).unwrap() + 1;
    let whole = table.add_object(scene.object(object).unwrap()).unwrap();
    for buffer in [square, whole].map(|id| filled(table.clone(), id)) {
        for cursor in [[51.0, 45.0], [59.0, 45.0]] {
            assert_eq!(buffer.hit(cursor), scene.query(&view).pick(cursor));
        }
        let hit = buffer.hit([60.25, 47.0]).unwrap().unwrap();
        assert_eq!((hit.object, hit.tag, hit.face, hit.side), (object, 9, Some(1), Side::Front));
        let corners = Vec::from_iter((0..5).map(|vertex| polygons().position(vertex).unwrap()));
        for point in [hit.point, hit.interpolate(&corners).unwrap()] {
            assert!(glam::DVec3::from(point).distance([10.0, 3.0, 0.0].into()) < 1e-9, "{point:?}");
        }
        assert!((buffer.snapped([60.25, 47.0]).unwrap().unwrap().pixels - 0.25).abs() < 1e-9);
    }
}

#[test]
fn a_ray_that_just_misses_a_shape_gives_its_outline() {
    let (scene, ball) = lone(Sphere::new([0.0; 3], 20.0).unwrap());
    let mut table = IdTable::new();
    let id = table.add_object(scene.object(ball).unwrap()).unwrap();
    let hit = filled(table, id).hit([70.3, 50.0]).unwrap().unwrap();
    assert!((hit.point[0] - 20.0).abs() < 0.01 && hit.face.is_none(), "{hit:?}");
}

#[test]
fn a_late_buffer_is_stale_and_keeps_its_frame() {
    let (mut scene, old) = lone(polygons());
    let (mut table, hit) = (IdTable::new(), scene.query(&view(1.0)).pick([55.0, 44.0]));
    let first = table.add_faces(scene.object(old).unwrap(), 0..2).unwrap();
    assert!(!filled(table.clone(), 0).is_stale(&scene));
    scene.remove(old).unwrap();
    assert_eq!(scene.add(Object::group()).unwrap().index(), old.index());

    let buffer = filled(table, first + 1);
    assert!(buffer.is_stale(&scene));
    assert_eq!(buffer.hit([55.0, 44.0]), hit);
    let selection = buffer.select(&Region::circle([55.0, 44.0], 2.0).unwrap(), Target::Face).unwrap();
    assert!(selection.elements(old).eq([1]));
}

#[test]
fn what_the_ids_cannot_say_is_refused() {
    let ((scene, object), region) = (lone(polygons()), Region::circle([5.0; 2], 3.0).unwrap());
    let mut table = IdTable::new();
    let ids = [table.add_object(scene.object(object).unwrap()), table.add_object(4)];
    let [whole, tagged] = ids.map(|id| filled(table.clone(), id.unwrap()));
    assert!(whole.select(&region, Target::Object).unwrap().contains_object(object));
    assert!(whole.select(&region, Target::Face).is_err());
    assert!(tagged.select(&region, Target::Object).is_err() && tagged.hit([5.0; 2]).is_err());
    assert!(whole.id_at([f64::NAN; 2]).is_err() && whole.nearest([5.0; 2], -1.0).is_err());
    assert!(IdBuffer::new(table, vec![0; 3], &view(1.0), [0, 0], [2, 2]).is_err());
}
