//! An [`Sbvh`] over all that a query with no settings sees, and what the exact tests of its triangles need.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3A};

use super::Scene;
use super::record::{InstanceRecord, Role};
use crate::base::prefetch;
use crate::bvh::BvhFrame;
use crate::geometry::{Mesh, Triangle};
use crate::math::{Bounds, ROUNDING, greatest_stretch};
use crate::sbvh::{Candidate, FARTHEST_ORIGIN, ObjectTriangle, Sbvh, VERTEX_ERROR};

/// A larger one would take long to build, and lose in cache misses what it saves.
const MOST_TRIANGLES: usize = 1 << 18;

#[derive(Debug)]
pub(crate) struct SceneSbvh {
    pub(crate) tree: Sbvh,
    /// What leads back from the frame, if no object is transformed and the leaves round no vertex. `points` is then empty.
    pub(crate) unscale: Option<f64>,
    /// The vertices of every mesh, in its own space. Going through the scene for them takes longer than the exact test.
    points: Vec<[f64; 3]>,
    /// By slot, where its mesh's vertices start.
    first_points: Vec<u32>,
    /// By slot.
    worlds: Vec<DAffine3>,
    has_groups: bool,
}

/// `None` if there are too many, or there is anything but plain meshes.
pub(super) fn triangle_count(scene: &Scene) -> Option<usize> {
    selectable_slots(scene).try_fold(0, |count, slot| {
        let (_, mesh) = scene.tlas().plain_mesh(scene, slot)?;
        // Vertices that no triangle uses are copied too.
        Some(count + mesh.triangle_count().max(mesh.vertex_count() / 3))
            .filter(|&count| count <= MOST_TRIANGLES)
    })
}

fn selectable_slots(scene: &Scene) -> impl Iterator<Item = u32> {
    let is_selectable =
        |record: &InstanceRecord| record.role.is_among(Role::SELECTABLE) && record.has_geometry();
    (0..).zip(&scene.tlas().records).filter(move |(_, record)| is_selectable(record)).map(|(slot, _)| slot)
}

impl SceneSbvh {
    /// The tree, and the centres of a sample of its triangles. `None` if the scene has no [`triangle_count`], or if
    /// rounding or damage could make an answer differ from that of the objects' own trees.
    pub(crate) fn of(scene: &Scene) -> Option<(Self, Vec<DVec3>)> {
        const SAMPLES: usize = 256;
        let tlas = scene.tlas();
        let (count, slots) = (triangle_count(scene)?, selectable_slots(scene).last()? as usize + 1);
        let (mut worlds, mut bounds) = (vec![DAffine3::IDENTITY; slots], Bounds::EMPTY);
        for slot in selectable_slots(scene) {
            worlds[slot as usize] = tlas.world(scene, slot);
            bounds = bounds.union(tlas.bounded(scene, slot)?.bounds?.transformed(&worlds[slot as usize]));
        }
        let is_untransformed = worlds.iter().all(|world| *world == DAffine3::IDENTITY);
        let frame = frame_for(&bounds, is_untransformed)?;

        let (mut triangles, mut corners) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut points, mut first_points, mut by_geometry) = (Vec::new(), vec![0; slots], HashMap::new());
        let mut has_groups = false;
        for slot in selectable_slots(scene) {
            let ((record, mesh), world) = (tlas.plain_mesh(scene, slot)?, &worlds[slot as usize]);
            is_precise(record, world, &frame).then_some(())?;
            has_groups |= mesh.group_table().is_some();
            let first = *by_geometry.entry(record.geometry_entry).or_insert_with(|| {
                points.extend((0..).map_while(|vertex| mesh.position(vertex)));
                points.len() - mesh.vertex_count()
            });
            first_points[slot as usize] = first as u32;
            let own = &points[first..][..mesh.vertex_count()];
            let to_frame = |point: DVec3| frame.local(world.transform_point3(point)).as_vec3a();
            add_object(slot, mesh, own, to_frame, &mut triangles, &mut corners)?;
        }
        let is_exact =
            |&part: &f64| f64::from((part * frame.scale) as f32) == part * frame.scale || part.is_nan();
        let are_exact =
            is_untransformed && frame.anchor == DVec3::ZERO && points.as_flattened().iter().all(is_exact);
        let centre = |&[a, b, c]: &[Vec3A; 3]| frame.anchor + ((a + b + c) / 3.0).as_dvec3() / frame.scale;
        let centres =
            (0..SAMPLES).filter_map(|nth| corners.get(nth * corners.len() / SAMPLES)).map(centre).collect();
        let sbvh = Self {
            unscale: are_exact.then(|| frame.scale.recip()),
            tree: Sbvh::build(frame, &triangles, &corners)?,
            points: if are_exact { Vec::new() } else { points },
            first_points,
            worlds,
            has_groups,
        };
        Some((sbvh, centres))
    }

    /// In its object's space.
    #[inline(always)]
    pub(crate) fn corners(&self, candidate: Candidate<'_>) -> [DVec3; 3] {
        let Some(unscale) = self.unscale else {
            let [&a, &b, &c] = self.points(candidate.triangle());
            return [a.into(), b.into(), c.into()];
        };
        let corner = |nth| {
            DVec3::new(
                candidate.coordinate(nth, 0),
                candidate.coordinate(nth, 1),
                candidate.coordinate(nth, 2),
            )
        };
        [corner(0) * unscale, corner(1) * unscale, corner(2) * unscale]
    }

    /// The same, if there is no `unscale`.
    #[inline(always)]
    pub(crate) fn points(&self, triangle: &ObjectTriangle) -> [&[f64; 3]; 3] {
        let (first, [a, b, c]) = (self.first_points[triangle.slot as usize] as usize, triangle.vertices);
        [&self.points[first + a as usize], &self.points[first + b as usize], &self.points[first + c as usize]]
    }

    /// Starts to fetch its [`points`](Self::points).
    #[inline(always)]
    pub(crate) fn prefetch(&self, triangle: &ObjectTriangle) {
        if self.unscale.is_some() {
            return;
        }
        let first = self.points.as_ptr().wrapping_add(self.first_points[triangle.slot as usize] as usize);
        triangle.vertices.iter().for_each(|&vertex| prefetch(first.wrapping_add(vertex as usize)));
    }

    /// From its object's space to the world.
    #[inline(always)]
    pub(crate) fn world(&self, triangle: &ObjectTriangle) -> &DAffine3 {
        &self.worlds[triangle.slot as usize]
    }

    #[inline(always)]
    pub(crate) fn group(&self, scene: &Scene, triangle: &ObjectTriangle) -> Option<u32> {
        self.has_groups.then_some(())?;
        Some(scene.tlas().plain_mesh(scene, triangle.slot)?.1.group_table()?.of_face(triangle.face))
    }
}

/// `None` at sizes where squares of lengths could overflow or underflow.
fn frame_for(bounds: &Bounds, is_untransformed: bool) -> Option<BvhFrame> {
    // From zero, `f32` vertices need no rounding. That is worth three bits of the frame's precision.
    let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
    let is_near_zero = reach < 8.0 * bounds.half_size().max_element();
    let frame =
        BvhFrame::new(bounds, if is_near_zero && is_untransformed { DVec3::ZERO } else { bounds.centre() });
    (bounds.is_proper() && (1e-50..1e50).contains(&frame.scale)).then_some(frame)
}

/// Appends an object's triangles and their corners in the frame, but for those with a repeated or non-finite corner.
/// `None` if a damaged file has given the mesh wrong numbers or bounds.
fn add_object(
    slot: u32,
    mesh: &Mesh,
    points: &[[f64; 3]],
    to_frame: impl Fn(DVec3) -> Vec3A,
    triangles: &mut Vec<ObjectTriangle>,
    corners: &mut Vec<[Vec3A; 3]>,
) -> Option<()> {
    let placed = Vec::from_iter(points.iter().map(|&point| to_frame(point.into())));
    for (prim_index, triangle @ Triangle { face, vertices }) in mesh.prim_triangles() {
        mesh.has(&triangle).then_some(())?;
        let [a, b, c] = vertices.map(|vertex| DVec3::from(points[vertex as usize]));
        if a.is_finite() && b.is_finite() && c.is_finite() && a != b && b != c && c != a {
            let own = vertices.map(|vertex| placed[vertex as usize]);
            let reach = Vec3A::splat(BvhFrame::REACH as f32);
            own.iter().all(|corner| corner.abs().cmple(reach).all()).then_some(())?;
            triangles.push(ObjectTriangle { slot, prim_index, face, vertices });
            corners.push(own);
        }
    }
    Some(())
}

/// An exact test sees a ray that has been rounded into the object's space, by an inverse that is rounded too. This says
/// whether that moves it less than the tree allows for.
fn is_precise(record: &InstanceRecord, world: &DAffine3, frame: &BvhFrame) -> bool {
    let distortion = greatest_stretch(world.matrix3) * record.world_to_object.greatest_stretch();
    let reach = (world.translation.abs() + frame.anchor.abs()).element_sum() * frame.scale
        + f64::from(FARTHEST_ORIGIN);
    4.0 * ROUNDING * distortion * distortion * reach < f64::from(VERTEX_ERROR) / 2.0
}
