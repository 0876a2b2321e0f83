use std::collections::BTreeSet;

use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::Sphere;
use pick3d::*;
use pick3d_testkit::{Random, meshes};

use crate::fixtures::{ELEMENTS, OPERATIONS, selection, within};

/// A grid in two objects, as the proxy of a third, and behind the proxy of a fourth.
pub(crate) struct Editor {
    pub(crate) scene: Scene,
    mesh: GeometryId,
    pub(crate) objects: [ObjectId; 4],
}

impl Editor {
    pub(crate) fn new() -> Self {
        let (mut scene, grid) = (Scene::new(), meshes::grid(4));
        let [mesh, other] =
            [(); 2].map(|()| scene.add_geometry(Mesh::new(&grid.positions, &grid.indices).unwrap()));
        let objects = [
            Object::new(mesh),
            Object::new(mesh),
            Object::new(other).proxy(mesh),
            Object::new(mesh).proxy(other),
        ];
        let objects = objects.map(|object| scene.add(object).unwrap());
        Self { scene, mesh, objects }
    }

    fn edit(&mut self, make: impl FnOnce(&mut MeshEdit)) -> Edited {
        let mut edit = MeshEdit::new(self.scene.geometry(self.mesh).unwrap());
        make(&mut edit);
        self.apply(&edit)
    }

    pub(crate) fn apply(&mut self, edit: &MeshEdit) -> Edited {
        self.scene.edit_mesh(self.mesh, edit).unwrap()
    }

    pub(crate) fn remove_face(&mut self, face: u32) -> Edited {
        self.edit(|edit| edit.remove_face(face))
    }

    /// Removes a vertex with its faces, and adds faces with vertices of their own.
    fn random_edit(&mut self, random: &mut Random) -> Edited {
        let Geometry::Mesh(mesh) = self.scene.geometry(self.mesh).unwrap() else { unreachable!() };
        let vertex = random.below(mesh.vertex_count()) as u32;
        let faces: Vec<_> = mesh.triangles().filter(|it| it.vertices.contains(&vertex)).collect();
        self.edit(|edit| {
            faces.iter().for_each(|triangle| edit.remove_face(triangle.face));
            edit.remove_vertex(vertex);
            for _ in 0..random.below(3) {
                let corners = [(); 3].map(|()| edit.add_vertex(random.point(1.0)));
                edit.add_face(&corners);
            }
        })
    }

    /// An element as the positions of its corners, which no renumbering changes.
    fn corners(&self, target: Target, object: ObjectId, element: u32) -> Named {
        let geometry = self.scene.object(object).unwrap().picked_geometry().unwrap();
        let vertices = match (target, geometry) {
            (Target::Face, Geometry::Mesh(mesh)) => {
                mesh.triangles().nth(element as usize).unwrap().vertices.to_vec()
            }
            (Target::Edge, _) => geometry.edge(element).unwrap().to_vec(),
            _ => vec![element],
        };
        (
            object,
            vertices.iter().map(|&vertex| geometry.position(vertex).unwrap().map(f64::to_bits)).collect(),
        )
    }

    fn named(&self, selection: &Selection) -> BTreeSet<Named> {
        assert_eq!(selection.check(&self.scene), Ok(()));
        let listed = crate::fixtures::listed(selection).into_iter();
        listed.map(|(object, element)| self.corners(selection.target(), object, element)).collect()
    }

    /// Made by hand, or by a method that takes the scene.
    fn random_selection(&self, target: Target, random: &mut Random) -> Selection {
        let (all, share) = (Selection::all(&self.scene, target), [0.0, 0.02, 0.5, 1.0][random.below(4)]);
        let made =
            selection(target, crate::fixtures::listed(&all).into_iter().filter(|_| random.chance(share)));
        if random.chance(0.5) { made.pruned(&self.scene) } else { made }
    }

    /// Face 7 of the first object, both ways.
    fn both_kinds(&self) -> [Selection; 2] {
        let made = within(self.objects[0], Target::Face, [7]);
        [made.pruned(&self.scene), made]
    }
}

type Named = (ObjectId, BTreeSet<[u64; 3]>);

#[track_caller]
pub(crate) fn assert_stale<T: std::fmt::Debug>(result: Result<T, Error>) {
    assert!(matches!(result, Err(Error::StaleSelection { object: 0, .. })), "{result:?}");
}

#[test]
fn a_selection_keeps_the_elements_that_an_edit_keeps() {
    let (mut editor, mut random) = (Editor::new(), Random::new(1));
    for target in ELEMENTS.repeat(15) {
        let mut selection = editor.random_selection(target, &mut random);
        let before = editor.named(&selection);
        selection.follow(&editor.random_edit(&mut random).mapping).unwrap();
        assert_eq!(editor.named(&selection), &before & &editor.named(&Selection::all(&editor.scene, target)));
    }
}

#[test]
fn a_history_agrees_with_a_list_of_copies_through_edits_and_their_inverses() {
    for seed in 0..6 {
        let (mut editor, mut random) = (Editor::new(), Random::new(seed));
        let mut history = SelectionHistory::new(Selection::new(Target::Face));
        // Each copy keeps the elements that are gone for now.
        let (mut copies, mut now) = (vec![(Target::Face, BTreeSet::new())], 0_usize);
        let mut edits: [Vec<MeshEdit>; 2] = Default::default();
        for _ in 0..150 {
            let was_recorded = match random.below(12) {
                0 | 1 => {
                    now -= usize::from(history.undo());
                    false
                }
                2 => {
                    now += usize::from(history.redo());
                    false
                }
                3 => history.record(editor.random_selection(ELEMENTS[random.below(3)], &mut random)),
                4..7 => {
                    let other = editor.random_selection(copies[now].0, &mut random);
                    history.combine(&other, OPERATIONS[random.below(5)]).unwrap()
                }
                7 | 8 => {
                    let edited = editor.random_edit(&mut random);
                    history.follow(&edited.mapping).unwrap();
                    edits[0].push(edited.inverse);
                    edits[1].clear();
                    false
                }
                way => {
                    if let Some(edit) = edits[usize::from(way == 11)].pop() {
                        let edited = editor.apply(&edit);
                        history.follow(&edited.mapping).unwrap();
                        edits[usize::from(way != 11)].push(edited.inverse);
                    }
                    false
                }
            };
            let (target, named) = (history.current().target(), editor.named(history.current()));
            if was_recorded {
                now += 1;
                copies.splice(now.., [(target, named.clone())]);
            }
            let existing = editor.named(&Selection::all(&editor.scene, target));
            assert_eq!((target, named), (copies[now].0, &copies[now].1 & &existing), "seed {seed}");
            assert_eq!((history.can_undo(), history.can_redo()), (now > 0, now + 1 < copies.len()));
        }
    }
}

#[test]
fn every_method_with_a_scene_notices_a_missed_edit() {
    let mut editor = Editor::new();
    let [edited, .., untouched] = editor.objects;
    for _ in 0..2 {
        let selections = editor.both_kinds();
        editor.remove_face(0);
        let scene = &editor.scene;
        for mut stale in selections {
            stale.insert(untouched, 7).unwrap();
            assert_stale(stale.check(scene));
            assert_stale(stale.flooded(scene, 0.1));
            let targets = [Target::Object, Target::Face, Target::Edge, Target::Vertex];
            let converted = targets.map(|target| stale.converted(scene, target, Mode::Touch));
            let others =
                [stale.grown(scene), stale.shrunk(scene), stale.connected(scene), stale.inverted(scene)];
            for made in converted.into_iter().chain(others) {
                assert!(!made.contains_object(edited));
                assert_stale(made.check(scene));
                assert_stale(made.grown(scene).check(scene));
                assert_stale(Selection::new(made.target()).combine(&made, Operation::Add));
                assert_eq!(made.pruned(scene).check(scene), Ok(()));
            }
            assert_eq!(stale.pruned(scene), within(untouched, Target::Face, [7]));
        }
    }
}

#[test]
fn edits_are_followed_once_and_in_order() {
    let mut editor = Editor::new();
    let selections = editor.both_kinds();
    let [first, second] = [7, 0].map(|face| editor.remove_face(face).mapping);
    for mut selection in editor.both_kinds() {
        assert_stale(selection.follow(&second));
    }
    for mut selection in selections {
        let mut late = selection.clone();
        late.insert(editor.objects[0], 3).unwrap();
        assert_stale(late.follow(&first));

        selection.combine(&selection.clone(), Operation::Add).unwrap();
        assert_stale(selection.follow(&second));
        assert!(selection.contains(editor.objects[0], 7));
        selection.follow(&first).unwrap();
        assert!(selection.is_empty());
    }
    let mut all = Selection::all(&Editor::new().scene, Target::Face);
    all.follow(&first).unwrap();
    assert_stale(all.follow(&first));
    assert_stale(all.check(&editor.scene));
    all.follow(&second).unwrap();
    assert_eq!((all.check(&editor.scene), all), (Ok(()), Selection::all(&editor.scene, Target::Face)));
}

#[test]
fn selections_from_either_side_of_an_edit_do_not_combine() {
    let mut editor = Editor::new();
    let earlier = editor.both_kinds();
    editor.remove_face(0);
    let later =
        [within(editor.objects[0], Target::Face, [7, 8]), Selection::all(&editor.scene, Target::Face)];
    for (earlier, later) in earlier.iter().flat_map(|earlier| later.iter().map(move |later| (earlier, later)))
    {
        for (mut ours, theirs) in [(earlier.clone(), later), (later.clone(), earlier)] {
            assert_stale(ours.combine(theirs, Operation::Intersect).and_then(|()| ours.check(&editor.scene)));
            ours.combine(later, Operation::Replace).unwrap();
            assert_eq!(ours.check(&editor.scene), Ok(()));
        }
    }
    for mut earlier in earlier {
        assert_stale(later[1].changes_since(&earlier));
        OPERATIONS[1..].iter().for_each(|&operation| assert_stale(earlier.combine(&later[1], operation)));
    }
}

#[test]
fn a_history_that_missed_an_edit_gives_back_stale_selections() {
    let mut editor = Editor::new();
    let mut history = SelectionHistory::new(Selection::new(Target::Face));
    history.record(editor.both_kinds()[0].clone());
    editor.remove_face(0);
    let [fresh, _] = editor.both_kinds();
    assert_stale(history.combine(&fresh, Operation::Add));
    assert!(history.record(fresh), "the same number is another face now");
    assert!(history.undo());
    assert_stale(history.current().check(&editor.scene));

    let mapping = editor.remove_face(1).mapping;
    assert_stale(history.follow(&mapping));
    assert!(history.redo());
    history.follow(&mapping).unwrap();
    assert_eq!((history.current().check(&editor.scene), history.can_undo()), (Ok(()), false));

    history.record(Selection::new(Target::Face));
    assert_stale(history.follow(&mapping));
    assert!(history.undo() && history.current().check(&editor.scene).is_ok());
}

#[test]
fn what_an_edit_cannot_renumber_is_never_stale() {
    let mut editor = Editor::new();
    let faces = editor.both_kinds();
    let moved = editor.edit(|edit| edit.move_vertex(0, [-2.0, -2.0, 0.0])).mapping;
    for mut faces in faces {
        assert_eq!([faces.check(&editor.scene), faces.follow(&moved)], [Ok(()), Ok(())]);
    }
    let wholes = [Target::Object, Target::Group].map(|target| within(editor.objects[0], target, [0]));
    let [faces, _] = editor.both_kinds();
    let edited = editor.remove_face(0);
    for mut whole in wholes {
        assert_eq!([whole.check(&editor.scene), whole.follow(&edited.mapping)], [Ok(()), Ok(())]);
        assert_eq!(whole.len(), 1);
    }
    editor.apply(&edited.inverse);
    assert_eq!(faces.check(&editor.scene), Ok(()), "the inverse edit gave the numbers back");
}

#[test]
fn queries_stamp_what_they_select() -> Result<(), Error> {
    let mut editor = Editor::new();
    let flat = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0; 4], [2.0, 0.0, 0.0, 1.0]];
    editor.scene.object_mut(editor.objects[1])?.set_transform(flat)?;
    editor.remove_face(0);
    let view = View::look_at(
        [0.0, 0.0, 9.0],
        [0.0; 3],
        [0.0, 1.0, 0.0],
        Lens::perspective(1.0, 0.1, 99.0),
        [64.0; 2],
    )?;
    let (query, corners) = (editor.scene.query(&view), [[0.0; 2], [64.0; 2]]);
    let region = Region::rectangle(corners[0], corners[1])?;
    let buffer = CpuRenderer.render(query.plan(Area::Rectangle(corners), Granularity::Element)?)?;
    let mut selections = vec![
        query.select(&region, Target::Face)?,
        query.visible_only().select(&region, Target::Edge)?,
        query.select_volume(Sphere::new([0.0; 3], 9.0)?, Target::Vertex),
    ];
    let mapping = editor.remove_face(0).mapping;
    // The buffer is read after the edit, but was drawn before it.
    selections.push(buffer.select(&region, Target::Face)?);
    for mut selection in selections {
        assert!(selection.contains_object(editor.objects[1]));
        assert_stale(selection.check(&editor.scene));
        selection.follow(&mapping)?;
        selection.check(&editor.scene)?;
    }
    Ok(())
}
