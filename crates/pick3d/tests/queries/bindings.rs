//! What other languages need: plain numbers, owned settings, strided input and batches.

use std::ops::ControlFlow;

use pick3d::*;
use pick3d_testkit::Random;

use crate::fixtures::*;

/// Squares at z = 0, -1 and -2.
fn stack() -> (Scene, [ObjectId; 3]) {
    let mut scene = Scene::new();
    let ids = [0.0, -1.0, -2.0].map(|z| add(&mut scene, square(), shift(0.0, 0.0, z)));
    (scene, ids)
}

fn seen(query: Query<'_, ()>) -> Vec<ObjectId> {
    query.cast_all(&down(0.25, 0.5)).iter().map(|hit| hit.object).collect()
}

#[test]
fn handles_survive_being_numbers() {
    let (mut scene, [old, ..]) = stack();
    scene.remove(old).unwrap();
    let new = scene.add(Object::group()).unwrap();
    assert_eq!([old, new].map(ObjectId::to_bits), [0, 1 << 32]);
    assert_eq!(ObjectId::from_bits(new.to_bits()), new);
    assert_eq!(scene.object(ObjectId::from_bits(u64::MAX)).err(), Some(Error::UnknownObject));
    assert!(scene.geometry(GeometryId::from_bits(2)).is_ok());
    assert_eq!(scene.geometry(GeometryId::from_bits(3)).err(), Some(Error::UnknownGeometry));
}

#[test]
fn error_codes_keep_their_numbers_and_names() {
    let code = Ray::new([f64::NAN; 3], [1.0; 3]).unwrap_err().code();
    assert_eq!((code as u32, code.as_str()), (1, "not_finite"));
    assert_eq!((Error::Cancelled.code() as u32, Error::Cancelled.code().as_str()), (10, "cancelled"));
}

#[test]
fn the_upper_layers_are_seen_by_default_and_are_baked() {
    let (mut scene, [a, b, c]) = stack();
    scene.object_mut(a).unwrap().set_layers64(1 << 40);
    scene.object_mut(b).unwrap().set_layers(0);
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    let scene = Scene::from_baked(bytes).unwrap();
    assert_eq!((scene.object(a).unwrap().layers(), scene.object(a).unwrap().layers64()), (0, 1 << 40));
    assert_eq!(seen(scene.query_world()), [a, b, c]);
    assert_eq!(seen(scene.query_world().layers(u32::MAX)), [b, c]);
    assert_eq!(seen(scene.query_world().layers64(1 << 40)), [a]);
}

#[test]
fn settings_take_and_leave_objects() {
    let (mut scene, [a, b, c]) = stack();
    let with = |scene: &Scene, settings: QuerySettings| scene.query_world().settings(&settings).map(seen);
    assert_eq!(with(&scene, QuerySettings::new().except([b])), Ok(vec![a, c]));
    assert_eq!(with(&scene, QuerySettings::new().only([c, b]).except([b])), Ok(vec![c]));
    assert_eq!(with(&scene, QuerySettings::new().only([])), Ok(vec![]));
    scene.object_mut(a).unwrap().set_selectable(false);
    assert_eq!(with(&scene, QuerySettings::new()), Ok(vec![]));
    assert_eq!(with(&scene, QuerySettings::new().x_ray().within(b)), Ok(vec![b]));
    scene.remove(b).unwrap();
    assert_eq!(with(&scene, QuerySettings::new().within(b)), Err(Error::UnknownObject));
}

#[test]
fn strided_numbers_are_read_as_a_gpu_reads_them() {
    let bytes: Vec<u8> =
        [9].into_iter().chain([i16::MIN, 32767, 0, 7].map(i16::to_ne_bytes).concat()).collect();
    let plain = Strided::new(&bytes[1..], Component::I16, 2, 4);
    assert_eq!(plain.to_vec(), Ok(vec![[-32768.0, 32767.0], [0.0, 7.0]]));
    assert_eq!(plain.normalized().to_vec(), Ok(vec![[-1.0, 1.0], [0.0, 7.0 / 32767.0]]));
    assert_eq!(Strided::new(&[255], Component::U8, 2, 0).normalized().to_vec(), Ok(vec![[1.0]; 2]));
    for short in [
        Strided::new(&bytes, Component::I16, 3, 4),
        Strided::new(&bytes, Component::F32, usize::MAX, 8),
        Strided::new(&bytes, Component::I16, 2, 2),
    ] {
        assert!(matches!(short.to_vec::<2>(), Err(Error::Invalid { what: "the array", .. })));
    }
}

#[test]
fn strided_geometry_is_checked_and_keeps_its_precision() {
    let points = [[0.1, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let mesh = |indices: &[u8], component| {
        Mesh::from_strided(points[..].into(), Some(Strided::new(indices, component, indices.len(), 1)))
    };
    assert_eq!(mesh(&[2, 1, 0], Component::U8).unwrap().triangles().next().unwrap().vertices, [2, 1, 0]);
    assert!(matches!(
        mesh(&[0, 1, 2, 0, 1, 255], Component::I8),
        Err(Error::VertexOutOfRange { element: 1, vertex: -1, .. })
    ));
    assert!(matches!(
        mesh(&[0, 1], Component::U8),
        Err(Error::Invalid { what: "the number of indices", .. })
    ));
    assert_eq!(
        Geometry::from(Polylines::from_strided(points[..2].into(), None).unwrap()).edge(0),
        Some([0, 1])
    );

    let mut scene = Scene::new();
    let cloud = scene.add_geometry(PointCloud::from_strided(points[..].into()).unwrap());
    scene.set_vertices_strided(cloud, 2, Strided::new(&[1, 2, 3], Component::U8, 1, 3)).unwrap();
    let position = |vertex| scene.geometry(cloud).unwrap().position(vertex);
    assert_eq!([position(0), position(2)], [Some(points[0]), Some([1.0, 2.0, 3.0])]);
}

#[test]
fn batches_give_what_single_queries_do() {
    let random = &mut Random::new(1);
    let (scene, view) = (random_scene(random, 12).0, wide_view(100.0));
    scene.prepare();
    let rays: Vec<[[f64; 3]; 2]> =
        (0..1000).map(|_| [random.point(3.0).into(), random.direction().into()]).collect();
    let bytes: &[u8] =
        &rays.as_flattened().as_flattened().iter().flat_map(|it| it.to_ne_bytes()).collect::<Vec<_>>();
    let [origins, directions] = [0, 24].map(|start| Strided::new(&bytes[start..], Component::F64, 1000, 48));
    let (mut objects, mut faces, mut distances) = (vec![0; 1000], vec![0; 1000], vec![0.0; 1000]);
    let mut columns = HitColumns::default();
    (columns.object, columns.face) = (Some(&mut objects[..]), Some(&mut faces[..]));
    scene.query_world().cast_into(origins, directions, 4.0, columns).unwrap();
    for (row, &[origin, direction]) in rays.iter().enumerate() {
        let hit = scene.query_world().cast(&Ray::new(origin, direction).unwrap().with_length(4.0).unwrap());
        assert_eq!(
            (objects[row], faces[row]),
            hit.map_or((u64::MAX, u32::MAX), |hit| (hit.object.to_bits(), hit.face.unwrap()))
        );
    }
    assert!(objects.iter().filter(|&&object| object != u64::MAX).count() > 100);

    let cursors: Vec<[f64; 2]> =
        (0..1000).map(|_| [random.between(0.0, 800.0), random.between(0.0, 600.0)]).collect();
    let mut columns = HitColumns::default();
    columns.distance = Some(&mut distances);
    scene.query(&view).pick_into(cursors[..].into(), columns).unwrap();
    let singly = cursors
        .iter()
        .map(|&at| scene.query(&view).pick(at).unwrap().map_or(f64::INFINITY, |hit| hit.distance));
    assert!(singly.eq(distances));
}

#[test]
fn a_batch_names_its_bad_row_and_can_be_cancelled() {
    let (scene, mut directions) = (stack().0, vec![[0.0, 0.0, -1.0]; 600]);
    let cast = |query: Query<'_, ()>, directions: &[[f64; 3]], columns: HitColumns<'_>| {
        query.cast_into(directions.into(), directions.into(), 1.0, columns)
    };
    let cancelling = scene.query_world().progress(&|_| ControlFlow::Break(()));
    assert_eq!(cast(cancelling, &directions, HitColumns::default()), Err(Error::Cancelled));
    let (mut short, mut columns) = ([0; 599], HitColumns::default());
    columns.face = Some(&mut short);
    assert!(matches!(
        cast(scene.query_world(), &directions, columns),
        Err(Error::Invalid { what: "a column", .. })
    ));
    directions[300] = [0.0; 3];
    let error = cast(scene.query_world(), &directions, HitColumns::default()).unwrap_err();
    assert_eq!(error.to_string(), "row 300: the ray's direction is zero");
}
