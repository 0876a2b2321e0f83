//! Faces that are like the selected ones.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::paged_set::PagedSet;
use super::shown::{ShownGeometry, linear_to_world};
use super::{Selection, Target};
use crate::base::{Error, Threads, non_negative};
use crate::bvh::Child;
use crate::geometry::{Blas, Mesh, Positions};
use crate::math::{greatest_stretch, length, unit};
use crate::scene::Scene;

/// What makes a face [similar](Selection::similar) to a selected one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Similarity {
    /// Its front faces the same way in the world, to within this angle in radians.
    Normal(f64),
    /// Its area in the world differs by no more than this fraction of the selected one's.
    Area(f64),
    /// It is in the same [group](crate::Mesh::with_groups) of the same object.
    Group,
}

impl Selection {
    /// With the faces that are like any selected one, in all the objects that have selected faces.
    ///
    /// The rounding of the stored vertices is allowed for, so a tolerance may be 0. The selection must be of faces.
    /// Groups cost as much as the answer, and normals and areas a pass over those objects' faces.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Selection, Similarity, Target};
    ///
    /// let floor = |z| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]];
    /// let wall = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 3.0]];
    /// let mut scene = Scene::new();
    /// let house = scene.add_geometry(Mesh::unindexed(&[floor(0.0), wall, floor(3.0)].concat())?);
    /// let house = scene.add(Object::new(house))?;
    ///
    /// let mut ground = Selection::new(Target::Face);
    /// ground.insert(house, 0)?;
    /// assert!(ground.similar(&scene, Similarity::Normal(0.01))?.elements(house).eq([0, 2]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn similar(&self, scene: &Scene, similarity: Similarity) -> Result<Self, Error> {
        let measure_selected = || {
            let mut measures = Vec::new();
            self.mapped_where_shown(scene, [Target::Face; 2], |shown, faces| {
                measures.extend(measured(shown, faces.iter()).map(|(_, measure)| measure));
                faces
            })?;
            Ok(measures)
        };
        let with_those = |is_alike: &dyn Fn(Measure) -> bool| {
            self.mapped_where_shown(scene, [Target::Face; 2], |shown, faces| {
                let others = (0..shown.geometry.face_count() as u32).filter(|&face| !faces.contains(face));
                let alike = measured(shown, others).filter(|&(_, it)| is_alike(it)).map(|(face, _)| face);
                alike.chain(faces.iter().filter(|&face| !shown.is_hidden(face))).collect()
            })
        };
        match similarity {
            Similarity::Normal(angle) => {
                let normals = Normals::new(non_negative(angle, "the angle")?, measure_selected()?);
                with_those(&|measure| normals.has_one_near(measure))
            }
            Similarity::Area(fraction) => {
                let areas =
                    Areas::new(non_negative(fraction, "the fraction of the area")?, measure_selected()?);
                with_those(&|measure| areas.has_one_near(measure))
            }
            Similarity::Group => self.mapped_where_shown(scene, [Target::Face; 2], whole_groups),
        }
    }
}

fn whole_groups(shown: ShownGeometry, faces: PagedSet) -> PagedSet {
    let Some((mesh, groups)) = shown.geometry.as_mesh().zip(shown.geometry.group_table()) else {
        return faces;
    };
    let ranks: PagedSet =
        faces.iter().filter(|&it| !shown.is_hidden(it)).map(|it| groups.rank_of_face(it)).collect();
    ranks
        .iter()
        .flat_map(|rank| mesh.prims_of_rank(rank))
        .map(|prim_index| mesh.face_at(prim_index))
        .collect()
}

/// A face in the world.
#[derive(Clone, Copy)]
struct Measure {
    normal: Option<DVec3>,
    area: f64,
    /// How far rounding may have moved the normal, in radians, and the area, as a fraction.
    error: f64,
}

/// Those of some faces that are shown and finite.
fn measured(shown: ShownGeometry, faces: impl Iterator<Item = u32>) -> impl Iterator<Item = (u32, Measure)> {
    let to_world = linear_to_world(shown.object);
    // A mirroring transform keeps the front.
    let (front, stretch) =
        (if to_world.determinant() < 0.0 { -1.0 } else { 1.0 }, greatest_stretch(to_world));
    faces.filter(move |&face| !shown.is_hidden(face)).filter_map(move |face| {
        let measure = Measure::of(shown.geometry.as_mesh()?, face, &to_world, stretch);
        measure
            .area
            .is_finite()
            .then_some((face, Measure { normal: measure.normal.map(|it| it * front), ..measure }))
    })
}

impl Measure {
    fn of(mesh: &Mesh, face: u32, to_world: &DMat3, stretch: f64) -> Self {
        /// No more than this is put down to rounding, so a sliver is not like everything.
        const GREATEST_ERROR: f64 = 1.0 / 64.0;
        let blas = mesh.blas();
        let (mut sum, mut area, mut area_error) = (DVec3::ZERO, 0.0, 0.0);
        for &prim_index in mesh.prims_of_face(face) {
            let [a, b, c] = blas.points(prim_index);
            let [u, v] = [b - a, c - a].map(|side| *to_world * side);
            let reach = a.abs().max(b.abs()).max(c.abs()).max_element();
            sum += u.cross(v);
            area += length(u.cross(v)) / 2.0;
            area_error +=
                (blas.positions.epsilon() * reach + blas.precision) * stretch * (length(u) + length(v));
        }
        Self { normal: unit(sum), area, error: (area_error / area).min(GREATEST_ERROR) }
    }
}

/// The areas that are near one of some, as ranges that ascend at both ends.
struct Areas(Vec<[f64; 2]>);

impl Areas {
    fn new(fraction: f64, measures: Vec<Measure>) -> Self {
        let range = |it: Measure| [-1.0, 1.0].map(|sign| it.area * (1.0 + sign * (fraction + it.error)));
        let mut ranges: Vec<_> = measures.into_iter().map(range).collect();
        ranges.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        for at in 1..ranges.len() {
            ranges[at][1] = ranges[at][1].max(ranges[at - 1][1]);
        }
        Self(ranges)
    }

    fn has_one_near(&self, Measure { area, error, .. }: Measure) -> bool {
        let started = self.0.partition_point(|range| range[0] <= area * (1.0 + error));
        self.0[..started].last().is_some_and(|range| range[1] >= area * (1.0 - error))
    }
}

/// Some normals, as a tree of points on the unit sphere.
struct Normals {
    points: Blas<1>,
    /// By prim id.
    errors: Vec<f64>,
    greatest_error: f64,
    /// The distance between two points that are the angle apart.
    chord: f64,
}

impl Normals {
    fn new(angle: f64, measures: Vec<Measure>) -> Self {
        let (normals, errors): (Vec<_>, Vec<_>) =
            measures.iter().filter_map(|it| Some((it.normal?, it.error))).unzip();
        let each: Vec<_> = (0..normals.len() as u32).map(|at| [at]).collect();
        Self {
            points: Blas::new(Positions::new(&normals), &each, Threads::One),
            greatest_error: errors.iter().copied().fold(0.0, f64::max),
            errors,
            chord: 2.0 * (angle.min(PI) / 2.0).sin(),
        }
    }

    fn has_one_near(&self, Measure { normal, error, .. }: Measure) -> bool {
        normal.is_some_and(|normal| self.has_one_below(0, normal, self.chord + error))
    }

    fn has_one_below(&self, node: u32, normal: DVec3, reach: f64) -> bool {
        let is_near = |prim_index: u32| {
            let error = self.errors[self.points.prim_ids[prim_index as usize] as usize];
            self.points.points(prim_index)[0].distance(normal) <= reach + error
        };
        self.points.tree.children(node).any(|(child, bounds, _)| {
            normal.clamp(bounds.min, bounds.max).distance(normal) <= reach + self.greatest_error
                && match child {
                    Child::Node(child) => self.has_one_below(child, normal, reach),
                    Child::Leaf(mut prim_indices) => prim_indices.any(is_near),
                }
        })
    }
}
