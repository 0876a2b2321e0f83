//! Long random runs of edits in place, compared every few steps with a fresh build.

mod model;
mod questions;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::{Geometry, GeometryId, Mesh, MeshEdit, MeshMapping, Object, Scene, Selection, Target};
use pick3d_testkit::meshes::Triangles;
use pick3d_testkit::{Random, meshes};

use self::model::{Draft, Grouping, Model, Outcome, Style};
use self::questions::Questions;

/// An edit that takes a step back or forward, and the model and edges that it must lead to.
type Way = (MeshEdit, Model, Vec<[u32; 2]>);

struct Run {
    seed: u64,
    random: Random,
    scene: Scene,
    mesh: GeometryId,
    model: Model,
    /// The ends of each edge, kept up by the mappings alone, so that the mesh need not number its edges.
    edges: Vec<[u32; 2]>,
    undo: Vec<Way>,
    redo: Vec<Way>,
    places: Vec<DVec3>,
    /// What has been done, for the message of a failure.
    log: Vec<&'static str>,
}

/// The mesh alone or in several objects, one of them flattened, with hidden groups, sections and caps, as the seed has it.
fn scene_round(mesh: Mesh, seed: u64) -> (Scene, GeometryId) {
    let (mut scene, mut random) = (Scene::new(), Random::new(seed));
    let mesh = scene.add_geometry(mesh);
    scene.add(Object::new(mesh)).unwrap();
    if random.chance(0.6) {
        let moved = DMat4::from_translation(DVec3::X * 3.0) * random.transform(0.5);
        scene.add(Object::new(mesh).transform(moved.to_cols_array_2d()).hidden_groups([10, 15])).unwrap();
    }
    if random.chance(0.2) {
        let flat = DMat4::from_translation(DVec3::Y * -4.0) * DMat4::from_scale(DVec3::new(1.0, 0.0, 1.0));
        let flat = flat * DMat4::from_quat(random.rotation());
        scene.add(Object::new(mesh).transform(flat.to_cols_array_2d())).unwrap();
    }
    if random.chance(0.4) {
        scene.set_sections(&[Plane::new(random.direction() * 0.3, random.direction()).unwrap()]);
        scene.set_caps(random.chance(0.7));
    }
    (scene, mesh)
}

fn edges_of(geometry: &Geometry) -> Vec<[u32; 2]> {
    (0..geometry.edge_count() as u32).map(|edge| geometry.edge(edge).unwrap()).collect()
}

fn triangles_by_face(geometry: &Geometry) -> BTreeMap<u32, BTreeSet<[u32; 3]>> {
    let Geometry::Mesh(mesh) = geometry else { panic!("it is not a mesh") };
    let mut faces = BTreeMap::<_, BTreeSet<_>>::new();
    mesh.triangles()
        .for_each(|triangle| _ = faces.entry(triangle.face).or_default().insert(triangle.vertices));
    faces
}

impl Run {
    fn new(model: Model, seed: u64) -> Self {
        let ((scene, mesh), edges) = (scene_round(model.build(), seed), edges_of(&model.build().into()));
        let (undo, redo, places, log) = Default::default();
        Self { seed, random: Random::new(!seed), scene, mesh, model, edges, undo, redo, places, log }
    }

    fn geometry(&self) -> &Geometry {
        self.scene.geometry(self.mesh).unwrap()
    }

    fn step(&mut self) {
        match self.random.below(20) {
            0..3 => (0..1 + self.random.below(4)).for_each(|_| self.retrace(true)),
            3 | 4 => (0..1 + self.random.below(4)).for_each(|_| self.retrace(false)),
            5 => self.reopen(),
            6 => self.set_vertex(),
            _ => {
                let count = 1 + self.random.below(2) * self.random.below(4);
                self.edit("edit", |draft| (0..count).for_each(|_| draft.add_operation()));
            }
        }
    }

    fn edit(&mut self, name: &'static str, make: impl FnOnce(&mut Draft<'_>)) {
        self.log.push(name);
        let mut draft = Draft::new(&self.model, self.scene.geometry(self.mesh).unwrap(), &mut self.random);
        make(&mut draft);
        let Outcome { model, vertices, faces } = draft.finish();
        self.places.extend(draft.places.into_iter().filter(|place| place.is_finite()));
        let edited = self.scene.edit_mesh(self.mesh, &draft.edit).unwrap();
        for (renumbering, numbers) in [(&edited.mapping.vertices, vertices), (&edited.mapping.faces, faces)] {
            assert_eq!(renumbering.new_count(), numbers.len());
            assert!(numbers.into_iter().zip(0..).all(|(old, new)| renumbering.get(old) == Some(new)));
        }
        self.undo.push((edited.inverse, std::mem::replace(&mut self.model, model), self.edges.clone()));
        self.redo.clear();
        self.follow_edges(&edited.mapping);
    }

    fn follow_edges(&mut self, MeshMapping { vertices, edges, .. }: &MeshMapping) {
        if edges.old_count() + edges.new_count() > 0 {
            let added: Vec<_> =
                edges.added().iter().map(|&edge| self.geometry().edge(edge).unwrap()).collect();
            for ends in &mut self.edges {
                *ends = ends.map(|vertex| vertices.get(vertex).unwrap_or(u32::MAX));
                ends.sort_unstable();
            }
            let removed = edges.apply(&mut self.edges, added.clone()).unwrap();
            assert!(
                removed.iter().all(|ends| !added.contains(ends)),
                "an edge that stays must keep its identity"
            );
        }
    }

    fn retrace(&mut self, is_back: bool) {
        let [from, to] =
            if is_back { [&mut self.undo, &mut self.redo] } else { [&mut self.redo, &mut self.undo] };
        let Some((edit, model, edges)) = from.pop() else { return };
        self.log.push(if is_back { "undo" } else { "redo" });
        let edited = self.scene.edit_mesh(self.mesh, &edit).unwrap();
        to.push((edited.inverse, std::mem::replace(&mut self.model, model), self.edges.clone()));
        self.follow_edges(&edited.mapping);
        assert!(self.edges == edges, "an inverse edit must give edges their numbers back");
    }

    fn reopen(&mut self) {
        self.log.push("reopen");
        let (mut bytes, faces) = (Vec::new(), Selection::all(&self.scene, Target::Face));
        self.scene.bake(&mut bytes).unwrap();
        self.scene = Scene::from_baked(bytes).unwrap();
        assert_eq!(faces.check(&self.scene), Ok(()));
    }

    /// `set_vertices` welds nothing anew, so it gets a vertex that is alone at its position.
    fn set_vertex(&mut self) {
        let vertex = self.random.below(self.model.positions.len().max(1));
        let Some(&from) = self.model.positions.get(vertex) else { return };
        if self.model.positions.iter().filter(|&&at| at == from).count() == 1 {
            self.log.push("set_vertices");
            let to = self.model.rounded(from + self.random.point(0.05));
            self.scene.set_vertices(self.mesh, vertex, &[to]).unwrap();
            self.model.positions[vertex] = to;
            self.places.push(to);
            (self.undo, self.redo) = Default::default();
        }
    }

    /// A polygon keeps its triangles when its corners move, where a fresh build may choose others. Setting it again
    /// makes that choice.
    fn triangulate_as_fresh(&mut self) {
        let [ours, theirs] = [self.geometry(), &self.model.build().into()].map(triangles_by_face);
        let differing = (0..self.model.faces.len() as u32).filter(|face| ours.get(face) != theirs.get(face));
        let faces: Vec<_> = differing.map(|face| (face, self.model.faces[face as usize].clone())).collect();
        if !faces.is_empty() {
            for (face, corners) in &faces {
                let is_of_corners = ours[face].iter().flatten().all(|vertex| corners.contains(vertex));
                assert!(
                    corners.len() > 3 && is_of_corners,
                    "face {face} is {:?}, not {corners:?}",
                    ours[face]
                );
            }
            self.edit("triangulate", |draft| {
                faces.into_iter().for_each(|(face, it)| draft.set_face(face, it))
            });
        }
    }

    fn compare(&mut self) {
        self.triangulate_as_fresh();
        self.log.push("compare");
        let (fresh, mesh) = scene_round(self.model.build(), self.seed);
        let [ours, theirs] = [self.geometry(), fresh.geometry(mesh).unwrap()];
        let [our_data, their_data] = [ours, theirs].map(|geometry| {
            let Geometry::Mesh(mesh) = geometry else { panic!("it is not a mesh") };
            let positions = (0..).map_while(|vertex| mesh.position(vertex)).map(|at| at.map(f64::to_bits));
            let groups = (0..mesh.face_count() as u32).map(|face| mesh.group_of(face));
            (
                Vec::from_iter(positions),
                triangles_by_face(geometry),
                Vec::from_iter(groups),
                mesh.groups().to_vec(),
            )
        });
        assert!(our_data == their_data, "the vertices, triangles or groups differ");
        if self.undo.len() > 1 {
            assert!(edges_of(ours) == self.edges, "the mappings do not say what became of the edges");
            assert!(self.edges.iter().zip(0..).all(|(&ends, edge)| ours.edge_between(ends) == Some(edge)));
            assert!(self.edges.iter().copied().collect::<BTreeSet<_>>().into_iter().eq(edges_of(theirs)));
            assert_eq!(self.edges.len(), theirs.edge_count());
        }
        let place = self.places.get(self.random.below(self.places.len().max(1))).copied().unwrap_or(DVec3::X);
        let seed = self.random.below(1 << 30) as u64;
        let [ours, theirs] = [&self.scene, &fresh].map(|scene| Questions::ask(scene, place, seed).unwrap());
        for ((question, ours), (_, theirs)) in ours.iter().zip(&theirs) {
            assert!(ours == theirs, "{question}\nedited: {ours}\n fresh: {theirs}");
        }
        self.places.clear();
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, {:?}, after {:?}", self.seed, self.model.style, self.log);
        }
    }
}

fn run(source: &Triangles, style: Style, seed: u64, steps: usize) {
    let mut run = Run::new(Model::new(source, style), seed);
    for _ in 0..steps {
        if run.random.chance(0.3) {
            run.compare();
        }
        run.step();
    }
    run.compare();
    // A copy shares the mesh, and must not notice what follows.
    let (copy, seed) = (run.scene.clone(), run.seed);
    let answers = Questions::ask(&copy, DVec3::X, seed);
    (0..run.undo.len()).for_each(|_| run.retrace(true));
    run.compare();
    assert!(Questions::ask(&copy, DVec3::X, seed) == answers, "an edit changed a copy of the scene");
}

fn runs(has_polygons: bool, is_unwelded: bool, seeds: std::ops::Range<u64>, steps: usize) {
    for seed in seeds {
        let grouping = [Grouping::None, Grouping::Labels, Grouping::Parts][seed as usize % 3];
        let style = Style { has_polygons, is_unwelded, is_single: seed % 2 == 0, grouping };
        let source = [meshes::cube(4), meshes::bumpy_ball(6, seed), meshes::cube(1), meshes::grid(8)];
        run(&source[seed as usize / 2 % 4], style, seed, steps);
    }
}

#[test]
fn triangles_agree_with_a_fresh_build() {
    runs(false, false, 0..6, 25);
}

#[test]
fn polygons_agree_with_a_fresh_build() {
    runs(true, false, 6..12, 25);
}

#[test]
fn unwelded_triangles_agree_with_a_fresh_build() {
    runs(false, true, 12..18, 25);
}

#[test]
fn unwelded_polygons_agree_with_a_fresh_build() {
    runs(true, true, 18..24, 25);
}
