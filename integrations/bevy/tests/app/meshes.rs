//! Mesh assets: their arrival, edits and end, and every topology.

use bevy_asset::RenderAssetUsages;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_math::primitives::{Circle, Rectangle};
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use bevy_pick3d::Picker;
use bevy_pick3d::pick3d::{Feature, GeometryId, Hit, Snap};
use bevy_transform::components::Transform;

use crate::test_app::{TestApp, at};

fn geometry_of(entity: Entity) -> impl Fn(&Picker) -> Option<GeometryId> + Copy {
    move |picker| picker.scene().object(picker.object(entity)?).ok()?.geometry()
}

/// Two rows of four vertices, a unit apart: the upper one has the even numbers.
fn ladder(topology: PrimitiveTopology, indices: Indices) -> Mesh {
    let positions = Vec::from_iter((0..4).flat_map(|x| [[x as f32, 1.0, 0.0], [x as f32, 0.0, 0.0]]));
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(indices)
}

#[test]
fn a_mesh_is_followed_from_its_late_arrival_to_its_removal() {
    let mut test = TestApp::new();
    let handle = test.meshes().reserve_handle();
    let [left, right] =
        [-2.0, 2.0].map(|x| test.spawn((Mesh3d(handle.clone()), Transform::from_xyz(x, 0.0, 0.0))));
    assert_eq!(test.under(2.0, 0.0), []);

    test.meshes().insert(&handle, Rectangle::new(2.0, 2.0).into()).unwrap();
    assert_eq!([test.under(-2.0, 0.0), test.under(2.9, 0.9)], [[left], [right]]);
    let (first, object) = (test.ask(geometry_of(left)), test.ask(move |picker| picker.object(left)));
    assert_eq!(test.ask(geometry_of(right)), first, "instances share an index");

    test.meshes().get_mut(&handle).unwrap().translate_by(Vec3::Y * 3.0);
    assert_eq!([test.under(2.0, 0.0), test.under(2.0, 3.0)], [vec![], vec![right]]);
    assert_eq!(test.ask(geometry_of(left)), first, "a move refits it");

    test.meshes().get_mut(&handle).unwrap().invert_winding().unwrap();
    assert_eq!(test.under(2.0, 3.0), []);

    test.meshes().insert(&handle, Circle::new(1.0).into()).unwrap();
    assert_eq!([test.under(2.9, 0.9), test.under(2.0, 0.5)], [vec![], vec![right]]);
    assert_eq!(test.ask(move |picker| picker.object(left)), object);

    test.meshes().remove(&handle);
    assert_eq!(test.under(2.0, 0.5), []);
}

#[test]
fn an_index_is_freed_with_the_last_handle() {
    let mut test = TestApp::new();
    let quad = test.quad(0.0);
    let geometry = test.ask(geometry_of(quad)).unwrap();
    test.entity(quad).despawn();
    assert!(test.ask(move |picker| picker.scene().geometry(geometry).is_err()));
}

#[test]
fn meshes_that_cannot_be_picked_let_the_pointer_through_until_they_are_mended() {
    let quad = || Mesh::from(Rectangle::new(2.0, 2.0));
    let mut for_the_gpu = quad();
    for_the_gpu.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mut extracted = quad();
    extracted.take_gpu_data().unwrap();
    for bad in [
        for_the_gpu,
        extracted,
        quad().with_removed_attribute(Mesh::ATTRIBUTE_POSITION),
        quad().with_inserted_indices(Indices::U16(vec![0, 1, 9])),
        quad().with_morph_targets(vec![Default::default(); 3]),
    ] {
        let mut test = TestApp::new();
        let (handle, behind) = (test.mesh(bad), test.quad(-1.0));
        let entity = test.spawn(Mesh3d(handle.clone()));
        assert_eq!(test.under(0.3, 0.1), [behind]);
        test.meshes().insert(&handle, quad()).unwrap();
        assert_eq!(test.under(0.3, 0.1), [entity]);
    }
}

#[test]
fn a_strip_keeps_its_winding_and_restarts() {
    let short = Indices::U16(vec![0, 1, 2, 3, u16::MAX, 4, 5, 6, 7]);
    for indices in [short, Indices::U32(vec![0, 1, 2, 3, u32::MAX, 4, 5, 6, 7])] {
        let mut test = TestApp::new();
        let strip = test.mesh(ladder(PrimitiveTopology::TriangleStrip, indices));
        test.spawn(Mesh3d(strip));
        let face = |x| test.hits(x, 0.5).first().and_then(|(_, hit)| hit.extra_as::<Hit>()?.face);
        assert_eq!([0.2, 0.8, 1.5, 2.2, 2.8].map(face), [Some(0), Some(1), None, Some(2), Some(3)]);
    }
}

#[test]
fn lines_and_points_can_be_snapped_to() {
    use PrimitiveTopology::{LineList, LineStrip, PointList};
    let (vertex, edge) = (|vertex| Some(Feature::Vertex(vertex)), |ends| Some(Feature::Edge(ends)));
    for (topology, expected) in [
        (LineList, [vertex(1), edge([1, 3]), None, None]),
        (LineStrip, [vertex(1), edge([1, 3]), edge([3, 5]), None]),
        (PointList, [vertex(1), None, None, None]),
    ] {
        let mut test = TestApp::new();
        let (mesh, camera) = (test.mesh(ladder(topology, Indices::U32(vec![1, 3, 5]))), test.camera);
        test.spawn(Mesh3d(mesh));
        let found = test.ask(move |picker| {
            let camera = picker.through(camera).unwrap();
            let snap = |x| camera.query().snap(at(x, 0.02), 5.0, Snap::VERTEX | Snap::EDGE).unwrap();
            [0.0, 0.5, 1.5, 3.0].map(|x| snap(x).map(|found| found.feature))
        });
        assert_eq!(found, expected, "{topology:?}");
    }
}
