//! Polygon meshes, the ways in which a file may store one, and answers in the model's own numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{PI, TAU};

use glam::{DMat4, DVec3};
use pick3d::{Geometry, Mesh, Object, ObjectId, Scene, Selection, Target};
use pick3d_testkit::Random;

use crate::fixtures::within;

/// Two of a model's points, lower first.
pub(crate) type Edge = [u32; 2];
pub(crate) type Edges = BTreeSet<Edge>;
pub(crate) type Faces = BTreeSet<u32>;

pub(crate) fn edge(a: u32, b: u32) -> Edge {
    [a.min(b), a.max(b)]
}

pub(crate) fn chain(points: impl IntoIterator<Item = u32>) -> Edges {
    Vec::from_iter(points).windows(2).map(|step| edge(step[0], step[1])).collect()
}

/// All that a relation leads to from some members.
pub(crate) fn closure<T: Ord + Copy>(
    seeds: impl IntoIterator<Item = T>,
    all: &BTreeSet<T>,
    leads: impl Fn(T, T) -> bool,
) -> BTreeSet<T> {
    let mut pending = Vec::from_iter(seeds);
    let mut reached = BTreeSet::from_iter(pending.iter().copied());
    while let Some(from) = pending.pop() {
        let found: Vec<_> = all.difference(&reached).copied().filter(|&to| leads(from, to)).collect();
        reached.extend(&found);
        pending.extend(found);
    }
    reached
}

/// No two of its points coincide.
#[derive(Clone, Default)]
pub(crate) struct Model {
    pub(crate) points: Vec<DVec3>,
    pub(crate) faces: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    Polygons,
    /// Each with its own vertices.
    SplitPolygons,
    Triangles,
    /// Each with its own vertices, and in any order.
    Soup,
}

pub(crate) const POLYGONS: [Storage; 2] = [Storage::Polygons, Storage::SplitPolygons];
pub(crate) const STORAGES: [Storage; 4] =
    [Storage::Polygons, Storage::SplitPolygons, Storage::Triangles, Storage::Soup];

impl Model {
    /// Quads over `columns` by `rows` points, numbered row by row, which may close up in each direction.
    pub(crate) fn lattice(
        [columns, rows]: [u32; 2],
        closed: [bool; 2],
        point: impl Fn(f64, f64) -> DVec3,
    ) -> Self {
        let at = |x, y| y % rows * columns + x % columns;
        let cells = (0..rows - u32::from(!closed[1]))
            .flat_map(|y| (0..columns - u32::from(!closed[0])).map(move |x| (x, y)));
        Self {
            points: (0..columns * rows)
                .map(|at| point((at % columns).into(), (at / columns).into()))
                .collect(),
            faces: cells.map(|(x, y)| vec![at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)]).collect(),
        }
    }

    pub(crate) fn grid(size: [u32; 2]) -> Self {
        Self::lattice(size, [false; 2], |x, y| DVec3::new(x, y, 0.0))
    }

    /// Twelve points round, and five along.
    pub(crate) fn tube() -> Self {
        Self::lattice([12, 5], [true, false], |x, y| around(x / 12.0, 1.0, y))
    }

    /// The tube, closed by two n-gons.
    pub(crate) fn can() -> Self {
        let mut can = Self::tube();
        can.faces.extend([(0..12).rev().collect(), (48..60).collect()]);
        can
    }

    /// Sixteen points round, and eight round the ring.
    pub(crate) fn torus() -> Self {
        Self::lattice([16, 8], [true; 2], |x, y| {
            around(x / 16.0, 3.0 + (y * TAU / 8.0).cos(), (y * TAU / 8.0).sin())
        })
    }

    /// Sixteen points on each of seven parallels, and then the poles, 112 and 113, with their fans of triangles.
    pub(crate) fn globe() -> Self {
        let point =
            |x: f64, y: f64| around(x / 16.0, ((y + 1.0) * PI / 8.0).sin(), -((y + 1.0) * PI / 8.0).cos());
        let mut globe = Self::lattice([16, 7], [true, false], point);
        globe.points.extend([DVec3::NEG_Z, DVec3::Z]);
        globe.faces.extend((0..16).map(|x| vec![112, (x + 1) % 16, x]));
        globe.faces.extend((0..16).map(|x| vec![113, 96 + x, 96 + (x + 1) % 16]));
        globe
    }

    /// The outside of some random cubes, with holes. It has poles, borders, and edges with three and four faces.
    pub(crate) fn blocks(random: &mut Random) -> Self {
        let cubes: BTreeSet<[i32; 3]> =
            (0..24).map(|_| [4, 3, 2].map(|size| random.below(size) as i32)).collect();
        let (mut model, mut numbers) = (Self::default(), BTreeMap::new());
        let holes = [0.0, 0.1][random.below(2)];
        for (cube, axis, far) in
            cubes.iter().flat_map(|cube| (0..6).map(move |at| (cube, at % 3, at as i32 / 3)))
        {
            let mut beyond = *cube;
            beyond[axis] += 2 * far - 1;
            if cubes.contains(&beyond) || random.chance(holes) {
                continue;
            }
            let corners = [[0, 0], [far, 1 - far], [1, 1], [1 - far, far]].map(|[u, v]| {
                let mut offset = [far, u, v];
                offset.rotate_right(axis);
                let point = glam::IVec3::from(*cube) + glam::IVec3::from(offset);
                *numbers.entry(point.to_array()).or_insert_with(|| {
                    model.points.push(point.as_dvec3());
                    model.points.len() as u32 - 1
                })
            });
            model.faces.push(corners.into());
        }
        model
    }

    pub(crate) fn sides(&self, face: u32) -> impl Iterator<Item = [u32; 2]> {
        let corners = &self.faces[face as usize];
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
    }

    pub(crate) fn all_faces(&self) -> Faces {
        (0..self.faces.len() as u32).collect()
    }

    /// The faces of each edge.
    pub(crate) fn edges(&self) -> BTreeMap<Edge, Faces> {
        let mut edges = BTreeMap::<_, Faces>::new();
        for face in self.all_faces() {
            self.sides(face).for_each(|[a, b]| _ = edges.entry(edge(a, b)).or_default().insert(face));
        }
        edges
    }

    pub(crate) fn stored(&self, storage: Storage) -> Stored {
        self.placed(storage, DMat4::from_scale(DVec3::new(-3.0, 0.5, 7.0)), Object::new, None)
    }

    /// `groups` has one for each of the model's faces.
    pub(crate) fn placed(
        &self,
        storage: Storage,
        transform: DMat4,
        object: impl FnOnce(pick3d::GeometryId) -> Object,
        groups: Option<&[u32]>,
    ) -> Stored {
        let mut faces: Vec<(u32, Vec<u32>)> = (0..).zip(self.faces.clone()).collect();
        if !POLYGONS.contains(&storage) {
            let fan = |(face, it): (u32, Vec<u32>)| {
                (2..it.len()).map(move |at| (face, vec![it[0], it[at - 1], it[at]]))
            };
            faces = faces.into_iter().flat_map(fan).collect();
        }
        if storage == Storage::Soup {
            let mut random = Random::new(1);
            (1..faces.len()).for_each(|at| faces.swap(at, random.below(at + 1)));
        }
        let (face_of, mut faces): (Vec<_>, Vec<_>) = faces.into_iter().unzip();
        let mut point_of: Vec<u32> = (0..self.points.len() as u32).collect();
        if [Storage::SplitPolygons, Storage::Soup].contains(&storage) {
            point_of = faces.concat();
            faces.iter_mut().flatten().zip(0..).for_each(|(vertex, own)| *vertex = own);
        }
        let positions: Vec<_> = point_of.iter().map(|&point| self.points[point as usize]).collect();
        let mut mesh = Mesh::from_polygons(&positions, &faces).unwrap();
        if let Some(groups) = groups {
            mesh = mesh.with_groups(&Vec::from_iter(face_of.iter().map(|&it| groups[it as usize]))).unwrap();
        }
        let (mut scene, geometry) = (Scene::new(), Geometry::from(mesh));
        let id = scene.add_geometry(geometry.clone());
        let object = scene.add(object(id).transform(transform.to_cols_array_2d())).unwrap();
        Stored { scene, object, geometry, point_of, face_of }
    }
}

fn around(turns: f64, radius: f64, z: f64) -> DVec3 {
    DVec3::new(radius * (turns * TAU).cos(), radius * (turns * TAU).sin(), z)
}

/// A model in a scene.
pub(crate) struct Stored {
    pub(crate) scene: Scene,
    pub(crate) object: ObjectId,
    geometry: Geometry,
    /// The model's number for each of the mesh's.
    pub(crate) point_of: Vec<u32>,
    face_of: Vec<u32>,
}

impl Stored {
    fn edge_of(&self, number: u32) -> Edge {
        let [a, b] = self.geometry.edge(number).unwrap().map(|vertex| self.point_of[vertex as usize]);
        edge(a, b)
    }

    pub(crate) fn copies_of(&self, edges: &Edges) -> impl Iterator<Item = u32> {
        (0..self.geometry.edge_count() as u32).filter(|&number| edges.contains(&self.edge_of(number)))
    }

    /// Just one copy of each.
    pub(crate) fn select_edges(&self, edges: impl IntoIterator<Item = Edge>) -> Selection {
        let last_copy = |edge| self.copies_of(&[edge].into()).last().unwrap();
        within(self.object, Target::Edge, edges.into_iter().map(last_copy))
    }

    pub(crate) fn select_faces(&self, faces: &Faces) -> Selection {
        within(
            self.object,
            Target::Face,
            (0..).zip(&self.face_of).filter(|it| faces.contains(it.1)).map(|it| it.0),
        )
    }

    /// Whether or not every copy is selected.
    pub(crate) fn touched_edges(&self, selection: &Selection) -> Edges {
        assert_eq!(selection.target(), Target::Edge);
        selection.elements(self.object).map(|number| self.edge_of(number)).collect()
    }

    /// It checks that every copy is selected.
    pub(crate) fn edges(&self, selection: Result<Selection, pick3d::Error>) -> Edges {
        let selection = selection.unwrap();
        let edges = self.touched_edges(&selection);
        assert_eq!(selection, within(self.object, Target::Edge, self.copies_of(&edges)));
        edges
    }

    /// It checks that all the triangles of each are selected.
    pub(crate) fn faces(&self, selection: Result<Selection, pick3d::Error>) -> Faces {
        let selection = selection.unwrap();
        let faces = selection.elements(self.object).map(|face| self.face_of[face as usize]).collect();
        assert_eq!(selection, self.select_faces(&faces));
        faces
    }
}
