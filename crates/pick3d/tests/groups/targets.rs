//! Groups as what is selected, against the faces that they are made of.

use std::collections::BTreeSet;

use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::{Plane, Sphere};
use pick3d::{Error, Mesh, Mode, ObjectId, Operation, Region, Scene, Selection, SelectionHistory, Target};
use pick3d_testkit::Random;

use crate::fixtures::{pixel_view, put, square};
use crate::scenes::{Twins, mesh_of, region};

type Groups = BTreeSet<(ObjectId, u32)>;

fn listed(selection: &Selection) -> Groups {
    selection.objects().flat_map(|id| selection.elements(id).map(move |group| (id, group))).collect()
}

fn groups_of(scene: &Scene, faces: &Selection) -> Groups {
    listed(faces).into_iter().map(|(id, face)| (id, mesh_of(scene, id).group_of(face).unwrap())).collect()
}

#[test]
fn a_group_is_touched_if_any_face_is_and_enclosed_if_all_that_are_kept_are() {
    let mut counts = [0; 2];
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let Twins { hiding: scene, view, .. } = &Twins::random(random);
        let (region, ball) = (region(random), Sphere::new(random.point(1.0), 1.8).unwrap());
        let query = scene.query(view);
        let kept = query.select_volume(Sphere::new([0.0; 3], 99.0).unwrap(), Target::Face);
        let in_region = |target, mode| query.mode(mode).select(&region, target).unwrap();
        let in_ball = |target, mode| query.mode(mode).select_volume(ball, target);
        for select in [&in_region as &dyn Fn(Target, Mode) -> Selection, &in_ball] {
            let touched = groups_of(scene, &select(Target::Face, Mode::Touch));
            assert_eq!(listed(&select(Target::Group, Mode::Touch)), touched, "seed {seed}");
            let mut outside = kept.clone();
            outside.combine(&select(Target::Face, Mode::Enclose), Operation::Subtract).unwrap();
            let enclosed = &touched - &groups_of(scene, &outside);
            assert_eq!(listed(&select(Target::Group, Mode::Enclose)), enclosed, "seed {seed}");
            counts = [counts[0] + touched.len(), counts[1] + enclosed.len()];
        }
        let visible = |target, mode| query.visible_only().mode(mode).select(&region, target).unwrap();
        let seen = groups_of(scene, &visible(Target::Face, Mode::Touch));
        assert_eq!(listed(&visible(Target::Group, Mode::Touch)), seen, "seed {seed}");
        let enclosed = listed(&in_region(Target::Group, Mode::Enclose));
        assert_eq!(listed(&visible(Target::Group, Mode::Enclose)), &seen & &enclosed, "seed {seed}");
    }
    assert!(counts[1] > 100 && counts[0] > 2 * counts[1], "{counts:?}");
}

/// A row of four quadrilaterals, each 100 pixels wide. The second has its own vertices, and the last stands apart.
fn row() -> (Scene, ObjectId) {
    let xs = [0, 1, 1, 2, 2, 3, 5, 6];
    let corners = Vec::from_iter(
        xs.iter().flat_map(|&x| [-200.0, -100.0].map(|y| [100.0 + 100.0 * f64::from(x), y, 0.0])),
    );
    let quads = [0, 4, 8, 12].map(|at| [at, at + 2, at + 3, at + 1]);
    let mut scene = Scene::new();
    let id = put(
        &mut scene,
        Mesh::from_polygons(&corners, quads).unwrap().with_groups(&[4_000_000_000, 7, 7, 30]).unwrap(),
    );
    put(&mut scene, square());
    (scene, id)
}

fn chosen(id: ObjectId, target: Target, elements: &[u32]) -> Selection {
    let mut selection = Selection::new(target);
    elements.iter().for_each(|&element| _ = selection.insert(id, element).unwrap());
    selection
}

#[test]
fn what_a_section_cuts_away_need_not_be_enclosed() {
    let ((mut scene, id), view) = (row(), pixel_view());
    let window = Region::rectangle([190.0, 90.0], [360.0, 210.0]).unwrap();
    let enclosed =
        |scene: &Scene| scene.query(&view).mode(Mode::Enclose).select(&window, Target::Group).unwrap();
    assert!(enclosed(&scene).is_empty());
    scene.set_sections(&[Plane::new([350.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).unwrap()]);
    assert_eq!(enclosed(&scene), chosen(id, Target::Group, &[7]));
}

#[test]
fn sets_of_groups_convert_spread_and_invert() {
    let (scene, id) = row();
    let groups = |groups: &[u32]| chosen(id, Target::Group, groups);
    let to = |selection: Selection, target, mode| selection.converted(&scene, target, mode);
    assert_eq!(Selection::all(&scene, Target::Group), groups(&[7, 30, 4_000_000_000]));
    assert_eq!(groups(&[7, 8]).pruned(&scene), groups(&[7]));
    assert_eq!(groups(&[7]).inverted(&scene), groups(&[30, 4_000_000_000]));
    assert_eq!(to(groups(&[7]), Target::Face, Mode::Enclose), chosen(id, Target::Face, &[1, 2]));
    assert_eq!(to(groups(&[30]), Target::Vertex, Mode::Touch), chosen(id, Target::Vertex, &[12, 13, 14, 15]));
    assert_eq!(to(to(groups(&[7]), Target::Edge, Mode::Touch), Target::Group, Mode::Enclose), groups(&[7]));
    assert_eq!(
        to(chosen(id, Target::Face, &[0, 1]), Target::Group, Mode::Touch),
        groups(&[7, 4_000_000_000])
    );
    assert_eq!(to(chosen(id, Target::Face, &[0, 1]), Target::Group, Mode::Enclose), groups(&[4_000_000_000]));
    assert!(to(groups(&[7]), Target::Object, Mode::Enclose).is_empty());
    let objects = Selection::all(&scene, Target::Object);
    assert_eq!(to(objects, Target::Group, Mode::Touch), Selection::all(&scene, Target::Group));
    assert_eq!(to(Selection::all(&scene, Target::Face), Target::Group, Mode::Touch).objects().len(), 1);
    assert_eq!(groups(&[7]).grown(&scene), groups(&[7, 4_000_000_000]));
    assert_eq!(groups(&[7, 30]).shrunk(&scene), groups(&[30]));
    assert_eq!(groups(&[4_000_000_000]).connected(&scene), groups(&[7, 4_000_000_000]));

    let mut history = SelectionHistory::new(groups(&[7]));
    history.combine(&groups(&[7, u32::MAX]), Operation::Toggle).unwrap();
    assert_eq!(*history.current(), groups(&[u32::MAX]));
    assert!(history.undo() && *history.current() == groups(&[7]));
}

#[cfg(feature = "serde")]
#[test]
fn a_set_of_groups_is_stored_by_their_own_numbers() {
    let selection = chosen(row().1, Target::Group, &[7, u32::MAX]);
    let text = serde_json::to_string(&selection).unwrap();
    assert!(
        text.contains(r#""target":"group""#) && text.contains("[[0,[128]],[134217727,[2147483648]]]"),
        "{text}"
    );
    assert_eq!(serde_json::from_str::<Selection>(&text).unwrap(), selection);
}

#[test]
fn an_id_buffer_needs_an_id_for_each_face() {
    let ((scene, id), view) = (row(), pixel_view());
    let window = Region::rectangle([190.0, 90.0], [360.0, 210.0]).unwrap();
    let select = |granularity| {
        let plan = scene.query(&view).plan(Area::Viewport, granularity).unwrap();
        CpuRenderer.render(plan).unwrap().select(&window, Target::Group)
    };
    assert_eq!(select(Granularity::Element), Ok(chosen(id, Target::Group, &[7, 4_000_000_000])));
    assert!(matches!(select(Granularity::Object), Err(Error::Invalid { what: "the ids", .. })));
}
