//! Caps and outlines: what section planes leave where they cut an object.
//!
//! Each is an instance of flat geometry with its object's id, so that queries meet it as they meet anything else. It is
//! made when a query first reaches the object, and its slot comes after those of all the objects.

use std::sync::OnceLock;

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use super::bounded_geometry::BoundedGeometry;
use super::record::InstanceRecord;
use super::tlas::Tlas;
use crate::geometry::{Geometry, Slice, Slicer};
use crate::intersect::Plane;
use crate::math::{ROUNDING, WorldToObject};

/// A cap or an outline.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) record: InstanceRecord,
    pub(crate) to_world: DAffine3,
    pub(crate) bounded: BoundedGeometry,
}

/// What is known of one object's cuts.
#[derive(Clone, Debug)]
pub(super) struct Sliced {
    slices: Vec<PlacedSlice>,
    cuts: OnceLock<Box<[Cut]>>,
}

/// By the object's slot.
pub(super) type CutCache = OnceLock<Vec<OnceLock<Box<Sliced>>>>;

impl Tlas {
    /// The caps and outlines of the object in a slot, each with its own slot.
    pub(crate) fn cuts<'a>(&'a self, scene: &'a Scene, slot: u32) -> impl Iterator<Item = (u32, &'a Cut)> {
        let count = self.records.len() as u32;
        let cuts = self.sliced(scene, slot).cuts.get_or_init(|| self.make_cuts(scene, slot));
        std::iter::successors(slot.checked_add(count), move |slot| slot.checked_add(count)).zip(cuts)
    }

    /// For a slot that [`cuts`](Self::cuts) has given.
    #[cold]
    pub(super) fn cut(&self, slot: u32) -> &Cut {
        let (slot, count) = (slot as usize, self.records.len());
        let cuts = self.cuts.get().and_then(|cache| cache[slot % count].get()?.cuts.get());
        &cuts.expect("a cut is made before its slot is known")[slot / count - 1]
    }

    fn make_cuts(&self, scene: &Scene, slot: u32) -> Box<[Cut]> {
        let groups = self.unposed(scene, slot).and_then(|it| it.as_mesh()?.parts());
        let mut cuts = Vec::new();
        for &PlacedSlice { section, to_world, precision, ref parts } in self.slices(scene, slot) {
            let Some(world_to_object) = WorldToObject::of(&to_world) else { continue };
            let record = self.record(scene, slot).of_cut(section, world_to_object);
            let cap = Slice::cap_of(parts, groups).map(Geometry::from);
            let outline =
                Slice::outline_of(parts).and_then(|it| Geometry::from(it).with_precision(precision).ok());
            let geometries = cap.into_iter().chain(outline);
            cuts.extend(geometries.map(|it| Cut { record, to_world, bounded: BoundedGeometry::new(it) }));
        }
        cuts.into()
    }

    /// What each plane that cuts an object leaves of it, within all the others.
    pub(crate) fn slices(&self, scene: &Scene, slot: u32) -> &[PlacedSlice] {
        &self.sliced(scene, slot).slices
    }

    fn sliced(&self, scene: &Scene, slot: u32) -> &Sliced {
        let cache = self.cuts.get_or_init(|| vec![OnceLock::new(); self.records.len()]);
        cache[slot as usize]
            .get_or_init(|| Box::new(Sliced { slices: self.slice(scene, slot), cuts: OnceLock::new() }))
    }

    fn slice(&self, scene: &Scene, slot: u32) -> Vec<PlacedSlice> {
        let planes: Vec<&Plane> = scene.sections().iter().chain(scene.own_sections(slot)).collect();
        let Some(bounded) = self.bounded(scene, slot).filter(|it| it.geometry.is_surface()) else {
            return Vec::new();
        };
        let (transform, object) = (self.geometry_to_world(scene, slot), &scene.objects[slot].object);
        let reach = bounded.reach();
        let error_bound =
            ROUNDING * (transform.matrix3.abs() * reach + transform.translation.abs()).max_element();
        let precision = bounded.geometry.precision_within(&transform.matrix3, reach).length();
        let slice_by = |(section, plane): (u32, &&Plane)| {
            let (to_world, height) = frame_of(plane, transform.translation);
            let others = (0..).zip(&planes).filter(|&(other, _)| other != section);
            let limits: Vec<DVec3> = others.map(|(_, other)| line_in(&to_world, other)).collect();
            let slicer = Slicer {
                to_plane: DAffine3::from_mat3_translation(
                    to_world.matrix3.transpose() * transform.matrix3,
                    DVec3::Z * height,
                ),
                error_bound: error_bound + plane.over(DVec3::ZERO).1,
                precision: 2.0 * (precision + error_bound),
                limits: &limits,
                is_hidden: &|group| object.extras().hidden_groups.contains(group),
            };
            let parts = slicer.slice(&bounded.geometry);
            (!parts.is_empty()).then_some(PlacedSlice {
                section,
                to_world,
                precision: slicer.precision,
                parts,
            })
        };
        (0..).zip(&planes).filter_map(slice_by).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedSlice {
    /// The plane's number: the scene's come first, and then the object's own.
    pub(crate) section: u32,
    pub(crate) to_world: DAffine3,
    precision: f64,
    pub(crate) parts: Vec<Slice>,
}

/// A plane's own space, with z to the side that is cut away and the origin under a point, and that point's z.
fn frame_of(plane: &Plane, near: DVec3) -> (DAffine3, f64) {
    let up = -DVec3::from(plane.normal());
    let (height, (x, y)) = (up.dot(near - DVec3::from(plane.origin())), up.any_orthonormal_pair());
    (DAffine3::from_mat3_translation(DMat3::from_cols(x, y, up), near - up * height), height)
}

/// Where a plane crosses z = 0 of a frame, positive on its kept side. If it lies in that, it keeps all.
fn line_in(frame: &DAffine3, plane: &Plane) -> DVec3 {
    let (equation, rounding) = plane.over(frame.translation);
    let slope = frame.matrix3.transpose_mul_vec3(equation.truncate()).truncate();
    if slope.length() > ROUNDING { slope.extend(equation.w) } else { DVec3::Z * (equation.w + rounding) }
}
