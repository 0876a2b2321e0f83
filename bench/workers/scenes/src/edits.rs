//! Editing the large mesh in place, with a pick and a snap after each edit.

use anyhow::{Context, Result, ensure};
use bench_protocol::message;
use glam::{Mat4, Vec3};
use pick3d::{Feature, MeshEdit, Scene, Snap, View};
use pick3d_testkit::Random;

use crate::model::{Model, rays_under};
use crate::real::cursors;
use crate::{report, seconds};

const EDITS: usize = 200;
const PASSES: usize = 3;
/// The mesh has about unit radius, and edges of about 0.005.
const EXTRUSION: f32 = 0.02;
const MOVE: f64 = 0.005;

/// One of the faces or vertices is under the cursor, and the others are anywhere.
#[derive(Default)]
struct Edit {
    cursor: [f64; 2],
    /// Each face, its corners and where their copies go.
    extruded: Vec<(u32, [u32; 3], [[f32; 3]; 3])>,
    moved: Vec<(u32, [f32; 3])>,
}

/// The face under the cursor, and what a snap finds.
type Answer = (Option<u32>, Option<(Feature, [f64; 3])>);

pub fn run() -> Result<()> {
    let mut input = std::io::stdin().lock();
    let mut next = || message::read(&mut input)?.context("the mesh is incomplete");
    let model = model_of((next()?.items()?, next()?.items()?));
    let (view, theirs) = (model.views()?[0], model.embree_build_seconds());
    for (name, face_count, vertex_count) in [("extrude", 10, 0), ("move", 0, 200)] {
        let edits = plan(&model, &view, face_count, vertex_count)?;
        for (case, has_features) in [("edit", false), ("edit-features", true)] {
            let trial = Trial { model: &model, view, edits: &edits, has_features };
            let times = trial.times(&trial.checked_answers()?)?;
            let (first, later) = (times[0], &times[1..]);
            report(case, name, [later.iter().sum::<f64>() / later.len() as f64, theirs]);
            report(&format!("{case}-worst"), name, [later.iter().copied().fold(0.0, f64::max), theirs]);
            if !has_features {
                report("edit-first", name, [first, theirs]);
            }
        }
    }
    Ok(())
}

fn model_of(mesh: embree::Mesh) -> Model {
    Model { name: String::new(), meshes: vec![mesh], instances: vec![(0, Mat4::IDENTITY)] }
}

/// A run of edits that each extrude and move so many faces and vertices.
fn plan(model: &Model, view: &View, face_count: usize, vertex_count: usize) -> Result<Vec<Edit>> {
    let (scene, mut mesh, mut random) = (model.scene()?, model.meshes[0].clone(), Random::new(6));
    let hit = |cursor| Some((cursor, scene.query(view).pick(cursor).ok()??.face?));
    let mut edits = Vec::new();
    for (cursor, face) in cursors(1080.0, 1000 * EDITS).into_iter().filter_map(hit).take(EDITS) {
        let (positions, triangles) = &mesh;
        let at = |vertex: u32| Vec3::from(positions[vertex as usize]);
        let mut edit = Edit { cursor, ..Edit::default() };
        for face in scattered(face, face_count, triangles.len(), &mut random) {
            let corners = triangles[face as usize];
            let [a, b, c] = corners.map(at);
            let lift = (b - a).cross(c - a).normalize_or_zero() * EXTRUSION;
            edit.extruded.push((face, corners, [a, b, c].map(|corner| (corner + lift).into())));
        }
        for vertex in scattered(triangles[face as usize][0], vertex_count, positions.len(), &mut random) {
            edit.moved.push((vertex, (at(vertex) + random.point(MOVE).as_vec3()).into()));
        }
        edit.apply_to_arrays(&mut mesh);
        edits.push(edit);
    }
    ensure!(edits.len() == EDITS, "too few cursors are on the mesh");
    Ok(edits)
}

/// So many different numbers below `end`, starting with `first`.
fn scattered(first: u32, count: usize, end: usize, random: &mut Random) -> Vec<u32> {
    let mut numbers = vec![first];
    while numbers.len() < count {
        numbers.extend(Some(random.below(end) as u32).filter(|number| !numbers.contains(number)));
    }
    numbers.truncate(count);
    numbers
}

fn walls([a, b, c]: [u32; 3], [d, e, f]: [u32; 3]) -> [[u32; 3]; 6] {
    [[a, b, e], [a, e, d], [b, c, f], [b, f, e], [c, a, d], [c, d, f]]
}

impl Edit {
    fn apply_to_arrays(&self, (positions, triangles): &mut embree::Mesh) {
        for &(face, corners, lifted) in &self.extruded {
            let top = [0, 1, 2].map(|corner| positions.len() as u32 + corner);
            positions.extend(lifted);
            triangles[face as usize] = top;
            triangles.extend(walls(corners, top));
        }
        self.moved.iter().for_each(|&(vertex, to)| positions[vertex as usize] = to);
    }

    fn apply(&self, scene: &mut Scene) -> Result<()> {
        let object = scene.objects().next().context("the scene is empty")?;
        let mesh = scene.object(object)?.geometry().context("the object is a group")?;
        let mut edit = MeshEdit::new(scene.geometry(mesh)?);
        for &(face, corners, lifted) in &self.extruded {
            let top = lifted.map(|position| edit.add_vertex(position));
            edit.set_face(face, &top);
            walls(corners, top).iter().for_each(|wall| _ = edit.add_face(wall));
        }
        self.moved.iter().for_each(|&(vertex, to)| edit.move_vertex(vertex, to));
        scene.edit_mesh(mesh, &edit)?;
        Ok(())
    }
}

struct Trial<'a> {
    model: &'a Model,
    view: View,
    edits: &'a [Edit],
    has_features: bool,
}

impl Trial<'_> {
    fn ask(&self, scene: &Scene, cursor: [f64; 2]) -> Result<Answer> {
        let query = scene.query(&self.view);
        let (query, kinds) = match self.has_features {
            true => (query.feature_edges(30_f64.to_radians())?, Snap::VERTEX | Snap::MIDPOINT | Snap::EDGE),
            false => (query, Snap::VERTEX),
        };
        let face = query.pick(cursor)?.and_then(|hit| hit.face);
        Ok((face, query.snap(cursor, 8.0, kinds)?.map(|found| (found.feature, found.point))))
    }

    /// A scene that has been asked before, as an editor's has.
    fn start(&self) -> Result<Scene> {
        let scene = self.model.scene()?;
        self.ask(&scene, self.edits[0].cursor)?;
        Ok(scene)
    }

    /// The answer after each edit. Now and then, a fresh build must agree at every cursor so far, and at last Embree.
    fn checked_answers(&self) -> Result<Vec<Answer>> {
        const CHECKS: usize = 4;
        // The share of rays that may name another face: Embree's round, and leak between faces.
        const STRAYS: f64 = 0.001;
        let (mut scene, mut mesh, mut answers) = (self.start()?, self.model.meshes[0].clone(), Vec::new());
        for edits in self.edits.chunks(EDITS / CHECKS) {
            for edit in edits {
                edit.apply(&mut scene)?;
                edit.apply_to_arrays(&mut mesh);
                answers.push(self.ask(&scene, edit.cursor)?);
            }
            let fresh = model_of(mesh.clone()).scene()?;
            for Edit { cursor, .. } in &self.edits[..answers.len()] {
                let (ours, theirs) = (self.ask(&scene, *cursor)?, self.ask(&fresh, *cursor)?);
                ensure!(
                    ours == theirs,
                    "at {cursor:?}, the edited mesh has {ours:?} and a fresh one {theirs:?}"
                );
            }
        }
        let (embree, cursors) = (model_of(mesh).embree(embree::QUALITY_MEDIUM), cursors(1080.0, 100_000));
        let mut strays = 0;
        for &cursor in &cursors {
            let (ours, theirs) = rays_under(&self.view, cursor)?;
            let ours = scene.query_world().cast(&ours).and_then(|hit| hit.face);
            strays += usize::from(ours != embree.cast(&theirs).map(|hit| hit.face));
        }
        ensure!(strays as f64 <= STRAYS * cursors.len() as f64, "{strays} rays differ from Embree's");
        Ok(answers)
    }

    /// The seconds of each edit with its answer: its best over several runs, each on a fresh scene.
    fn times(&self, answers: &[Answer]) -> Result<Vec<f64>> {
        let mut times = vec![f64::INFINITY; EDITS];
        for _ in 0..PASSES {
            let mut scene = self.start()?;
            for ((edit, time), expected) in self.edits.iter().zip(&mut times).zip(answers) {
                let mut answer = Ok((None, None));
                let work = || answer = edit.apply(&mut scene).and_then(|()| self.ask(&scene, edit.cursor));
                *time = time.min(seconds(work));
                ensure!(answer? == *expected, "the same edits gave another answer");
            }
        }
        Ok(times)
    }
}
