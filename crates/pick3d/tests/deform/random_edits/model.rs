//! A mesh as plain arrays, and random edits that are made both to those and to a `MeshEdit`.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::DVec3;
use pick3d::{Geometry, Mesh, MeshEdit};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::Triangles;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grouping {
    None,
    Labels,
    Parts,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub(super) has_polygons: bool,
    /// Each face has its own vertices.
    pub(super) is_unwelded: bool,
    pub(super) is_single: bool,
    pub(super) grouping: Grouping,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) style: Style,
    pub(super) positions: Vec<DVec3>,
    pub(super) faces: Vec<Vec<u32>>,
    pub(super) groups: Vec<u32>,
}

impl Model {
    /// With polygons, consecutive triangles that share a side become a quad.
    pub(super) fn new(source: &Triangles, style: Style) -> Self {
        let mut model = Self { style, positions: Vec::new(), faces: Vec::new(), groups: Vec::new() };
        for triangle in &source.indices {
            match model
                .faces
                .last_mut()
                .filter(|_| style.has_polygons)
                .and_then(|last| joined(last, triangle))
            {
                Some(()) => {}
                None => model.faces.push(triangle.to_vec()),
            }
        }
        model.positions = source.positions.iter().map(|&at| model.rounded(at.into())).collect();
        if style.is_unwelded {
            let shared = std::mem::take(&mut model.positions);
            for vertex in model.faces.iter_mut().flatten() {
                model.positions.push(shared[*vertex as usize]);
                *vertex = model.positions.len() as u32 - 1;
            }
        }
        model.groups =
            (0..model.faces.len()).map(|face| (3 * face / model.faces.len()) as u32 * 10).collect();
        model
    }

    pub(super) fn rounded(&self, point: DVec3) -> DVec3 {
        if self.style.is_single { point.as_vec3().as_dvec3() } else { point }
    }

    pub(super) fn build(&self) -> Mesh {
        fn build<S: pick3d::Scalar>(model: &Model, positions: &[[S; 3]]) -> Result<Mesh, pick3d::Error> {
            if model.style.has_polygons {
                return Mesh::from_polygons(positions, &model.faces);
            }
            Mesh::new(positions, &Vec::from_iter(model.faces.iter().map(|face| [face[0], face[1], face[2]])))
        }
        let mesh = match self.style.is_single {
            true => build(self, &Vec::from_iter(self.positions.iter().map(|at| at.as_vec3().to_array()))),
            false => build(self, &Vec::from_iter(self.positions.iter().map(DVec3::to_array))),
        };
        let grouped = mesh.and_then(|mesh| match self.style.grouping {
            Grouping::None => Ok(mesh),
            Grouping::Labels => mesh.with_groups(&self.groups),
            Grouping::Parts => mesh.with_separate_parts(&self.groups),
        });
        grouped.unwrap()
    }

    fn corners(&self, face: u32) -> Vec<DVec3> {
        self.faces[face as usize].iter().map(|&vertex| self.positions[vertex as usize]).collect()
    }

    pub(super) fn centre(&self, face: u32) -> DVec3 {
        self.corners(face).iter().sum::<DVec3>() / self.faces[face as usize].len() as f64
    }
}

fn joined(face: &mut Vec<u32>, triangle: &[u32; 3]) -> Option<()> {
    let sides = (0..3).flat_map(|ours| (0..3).map(move |theirs| (ours, theirs)));
    let (ours, theirs) = sides.filter(|_| face.len() == 3).find(|&(ours, theirs)| {
        [face[ours], face[(ours + 1) % 3]] == [triangle[(theirs + 1) % 3], triangle[theirs]]
    })?;
    face.insert(ours + 1, triangle[(theirs + 2) % 3]);
    Some(())
}

/// An edit in the making.
pub(super) struct Draft<'a> {
    random: &'a mut Random,
    pub(super) edit: MeshEdit,
    /// With what was added, and what is to be removed.
    model: Model,
    old_counts: [usize; 2],
    changed_faces: BTreeSet<u32>,
    moved_vertices: BTreeSet<u32>,
    removed_faces: BTreeSet<u32>,
    /// Where something changed.
    pub(super) places: Vec<DVec3>,
}

/// The model after an edit, and the number that each vertex and face had in the edit.
pub(super) struct Outcome {
    pub(super) model: Model,
    pub(super) vertices: Vec<u32>,
    pub(super) faces: Vec<u32>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(model: &Model, geometry: &Geometry, random: &'a mut Random) -> Self {
        Self {
            random,
            edit: MeshEdit::new(geometry),
            model: model.clone(),
            old_counts: [model.positions.len(), model.faces.len()],
            changed_faces: BTreeSet::new(),
            moved_vertices: BTreeSet::new(),
            removed_faces: BTreeSet::new(),
            places: Vec::new(),
        }
    }

    /// Does one kind of thing, mostly a few times and seldom to much of the mesh.
    pub(super) fn add_operation(&mut self) {
        let is_large = self.random.chance(0.04);
        let count = if is_large { self.old_counts[1].min(900) / 3 } else { 1 + self.random.below(4) };
        match self.random.below(12) {
            0 | 1 => (0..count).for_each(|_| self.with_face(Self::extrude)),
            2 => (0..count).for_each(|_| self.with_face(Self::poke)),
            3..6 => (0..2 * count).for_each(|_| self.with_face(Self::remove_face)),
            6 => (0..count).for_each(|_| self.with_face(Self::flip)),
            7 => (0..count).for_each(|_| self.with_face(Self::regroup)),
            8 => self.with_face(Self::add_fin),
            9 => self.add_prism(),
            _ => (0..3 * count).for_each(|_| self.move_vertex()),
        }
    }

    /// May remove the vertices that no face uses.
    pub(super) fn finish(&mut self) -> Outcome {
        let mut model = self.model.clone();
        let mut faces = Vec::from_iter(0..model.faces.len() as u32);
        for face in self.removed_faces.iter().rev().map(|&face| face as usize) {
            _ = (faces.swap_remove(face), model.faces.swap_remove(face), model.groups.swap_remove(face));
        }
        let mut vertices = Vec::from_iter(0..model.positions.len() as u32);
        let mut is_kept = vec![self.random.chance(0.4); vertices.len()];
        model.faces.iter().flatten().chain(&self.moved_vertices).for_each(|&it| is_kept[it as usize] = true);
        for vertex in (0..self.old_counts[0]).rev().filter(|&vertex| !is_kept[vertex]) {
            self.edit.remove_vertex(vertex as u32);
            _ = (vertices.swap_remove(vertex), model.positions.swap_remove(vertex));
        }
        let mut new_numbers = vec![0; is_kept.len()];
        vertices.iter().zip(0..).for_each(|(&old, new)| new_numbers[old as usize] = new);
        model.faces.iter_mut().flatten().for_each(|vertex| *vertex = new_numbers[*vertex as usize]);
        Outcome { model, vertices, faces }
    }

    /// Changes a face that the edit has not yet, often one that is new or near the last.
    fn with_face(&mut self, change: fn(&mut Self, u32)) {
        let Some(last) = self.old_counts[1].checked_sub(1) else { return };
        let face = match (self.random.below(3), self.changed_faces.last()) {
            (0, _) => last.saturating_sub(self.random.below(8)),
            (1, Some(&other)) => (other as usize + 1).min(last),
            _ => self.random.below(last + 1),
        } as u32;
        if self.changed_faces.insert(face) {
            self.places.push(self.model.centre(face));
            change(self, face);
        }
    }

    fn add_vertex(&mut self, at: DVec3) -> u32 {
        let at = self.model.rounded(at);
        self.model.positions.push(at);
        if self.model.style.is_single { self.edit.add_vertex(at.as_vec3()) } else { self.edit.add_vertex(at) }
    }

    /// As one polygon or a fan, with these vertices or copies, as the style is.
    fn add_face(&mut self, corners: &[u32], group: u32) {
        let fan = corners[1..].windows(2).map(|side| vec![corners[0], side[0], side[1]]);
        for mut corners in if self.model.style.has_polygons { vec![corners.to_vec()] } else { fan.collect() }
        {
            if self.model.style.is_unwelded {
                corners.iter_mut().for_each(|it| *it = self.add_vertex(self.model.positions[*it as usize]));
            }
            let face = self.edit.add_face(&corners);
            self.model.faces.push(corners);
            self.model.groups.push(0);
            self.set_group(face, group);
        }
    }

    pub(super) fn set_face(&mut self, face: u32, corners: Vec<u32>) {
        self.edit.set_face(face, &corners);
        self.model.faces[face as usize] = corners;
    }

    fn set_group(&mut self, face: u32, group: u32) {
        self.model.groups[face as usize] = group;
        if self.model.style.grouping != Grouping::None {
            self.edit.set_group(face, group);
        }
    }

    fn remove_face(&mut self, face: u32) {
        self.edit.remove_face(face);
        self.removed_faces.insert(face);
    }

    fn add_walls(&mut self, base: &[u32], top: &[u32], group: u32) {
        for (from, to) in (0..base.len()).map(|from| (from, (from + 1) % base.len())) {
            self.add_face(&[base[from], base[to], top[to], top[from]], group);
        }
    }

    fn extrude(&mut self, face: u32) {
        let (base, points) = (self.model.faces[face as usize].clone(), self.model.corners(face));
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(DVec3::Z);
        // An editor first extrudes by nothing, and then moves the top.
        let lift = normal * [0.0, 0.125, 0.25, -0.125][self.random.below(4)];
        let top: Vec<u32> = points.iter().map(|&at| self.add_vertex(at + lift)).collect();
        self.add_walls(&base, &top, self.model.groups[face as usize]);
        self.set_face(face, top);
    }

    fn poke(&mut self, face: u32) {
        let offset = self.random.point(0.1) * self.random.below(2) as f64;
        let (rim, hub) =
            (self.model.faces[face as usize].clone(), self.add_vertex(self.model.centre(face) + offset));
        for from in 0..rim.len() {
            self.add_face(&[rim[from], rim[(from + 1) % rim.len()], hub], self.model.groups[face as usize]);
        }
        self.remove_face(face);
    }

    fn flip(&mut self, face: u32) {
        self.set_face(face, self.model.faces[face as usize].iter().rev().copied().collect());
    }

    fn regroup(&mut self, face: u32) {
        let group = self.random.below(8) as u32 * 5;
        self.set_group(face, group);
    }

    /// One more face on a side of this one. It may repeat a corner, or the face.
    fn add_fin(&mut self, face: u32) {
        let corners = self.model.faces[face as usize].clone();
        let (choice, offset) = (self.random.below(5), self.random.point(0.3));
        let tip = match choice {
            0 => corners[0],
            1 => corners[2],
            _ => self.add_vertex(self.model.centre(face) + offset),
        };
        self.add_face(&[corners[0], corners[1], tip], self.model.groups[face as usize]);
    }

    /// A closed solid, which may be well outside the mesh's bounds.
    fn add_prism(&mut self) {
        let (sides, reach) = ([4, 6, 16][self.random.below(3)], [1.0, 1.0, 4.0][self.random.below(3)]);
        let (centre, turn, group) =
            (self.random.point(reach), self.random.rotation(), self.random.below(50) as u32);
        let [mut base, top] = [0.0, 0.3].map(|z| {
            let angles = (0..sides).map(|side| (TAU * f64::from(side) / f64::from(sides)).sin_cos());
            Vec::from_iter(
                angles.map(|(y, x)| self.add_vertex(centre + turn * DVec3::new(x / 4.0, y / 4.0, z))),
            )
        });
        self.add_walls(&base, &top, group);
        base.reverse();
        [base, top].iter().for_each(|end| self.add_face(end, group));
        self.places.push(centre);
    }

    /// A little, far, onto another vertex or out of existence; alone, or with all that are at its position.
    fn move_vertex(&mut self) {
        if self.old_counts[0] == 0 {
            return;
        }
        let [vertex, other] = [(); 2].map(|()| self.random.below(self.old_counts[0]));
        let from = self.model.positions[vertex];
        let to = self.model.rounded(match self.random.below(40) {
            0 => DVec3::NAN,
            1 => self.random.point(2.0),
            2..6 => self.model.positions[(vertex + other % 3 + 1) % self.old_counts[0]],
            _ => from + self.random.point(0.08),
        });
        let is_alone = self.random.chance(0.2);
        for moved in 0..self.old_counts[0] {
            let follows = moved == vertex || !is_alone && self.model.positions[moved] == from;
            if follows && self.moved_vertices.insert(moved as u32) {
                self.model.positions[moved] = to;
                match self.model.style.is_single {
                    true => self.edit.move_vertex(moved as u32, to.as_vec3()),
                    false => self.edit.move_vertex(moved as u32, to),
                }
            }
        }
        self.places.push(to);
    }
}
