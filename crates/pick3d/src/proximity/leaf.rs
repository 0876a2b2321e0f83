//! A probe in one leaf of a mesh.
//!
//! WebAssembly has one SIMD level, so there a function with several callers need not be inlined, which saves room.

use std::hint::black_box;

use fearless_simd::prelude::*;
use glam::DVec3;

use super::element::is_sound;
use super::hit::{Site, Spot};
use super::prefilter::ProbePrefilter;
use super::search::InstanceSearch;
use crate::base::{count_visits, prefetch_bytes, set_bits};
use crate::bvh::Leaf;
use crate::geometry::{Blas, MAX_MESHLET_VERTICES, Meshlet, PrimCorners};
use crate::math::closest_when_placed;
use crate::traverse::Cull;

/// The best so far of an instance's *plain* triangles: those that a point probes, and that nothing cuts or culls.
pub(super) struct PlainTriangle {
    face: u32,
    pub(super) index: u32,
    /// In the geometry's space.
    pub(super) corners: [DVec3; 3],
}

impl InstanceSearch<'_> {
    #[inline(always)]
    pub(super) fn triangles<S: Simd>(
        &mut self,
        simd: S,
        blas: &Blas<3>,
        prefilter: &ProbePrefilter,
        leaf: &Leaf,
    ) {
        let Self { instance, probe, .. } = *self;
        let (kept, first) = (instance.kept_prims(leaf.prim_indices.clone()), leaf.prim_indices.start);
        let Some(meshlet) = &blas.meshlet(leaf).filter(|_| kept != 0) else { return };
        prefetch_bytes(blas.prim_ids.as_ptr().wrapping_add(first as usize), size_of::<[u32; 32]>());
        let triangles = &LeafTriangles { blas, meshlet, first, kept: kept & meshlet.all() };
        let is_plain = probe.ball.is_none()
            && instance.sections.is_empty()
            && !instance.has_cutouts
            && instance.cull == Cull::None;
        if let Some((nearest, front)) = prefilter.front_vertices(simd, meshlet, self.cutoff)
            && (front == 0 || is_plain && self.plain_vertex(simd, triangles, nearest, front).is_some())
        {
            return;
        }
        prefilter.visit(
            simd,
            meshlet,
            triangles.kept,
            self.cutoff,
            #[inline(always)]
            |at| {
                if is_plain {
                    self.plain_triangle(simd, triangles, at);
                } else {
                    self.primitive(triangles.index(at), PrimCorners::new(triangles.corners(at)));
                }
                self.cutoff
            },
        );
    }

    /// Settles a leaf if all its front vertices are in one place. The triangles there tie, so only the lowest counts.
    #[inline(always)]
    fn plain_vertex<S: Simd>(
        &mut self,
        simd: S,
        triangles: &LeafTriangles<'_>,
        nearest: usize,
        front: u128,
    ) -> Option<()> {
        let (local, mut others) = (triangles.point(nearest), front & !(1 << nearest));
        while others != 0 {
            (triangles.point(others.trailing_zeros() as usize) == local).then_some(())?;
            others &= others - 1;
        }
        count_visits(1);
        let [a, b, c] = triangles.meshlet.corners_among(simd, front);
        let rank = |at: u32| u64::from(triangles.face(at as usize)) << 32 | u64::from(at);
        let lowest = set_bits(((a | b | c) & triangles.kept).into()).map(rank).min()? as u32 as usize;
        let point = self.instance.transform.transform_point3(local);
        self.offer_plain(triangles, lowest, point, None)
    }

    /// What [`primitive`](Self::primitive) does for a plain triangle.
    #[inline(always)]
    fn plain_triangle<S: Simd>(&mut self, simd: S, triangles: &LeafTriangles<'_>, at: usize) {
        count_visits(1);
        let local = triangles.corners(at);
        self.offer_plain(
            triangles,
            at,
            closest_when_placed(simd, &self.instance.transform, local),
            Some(&local),
        );
    }

    /// `None` if the triangle would win, but is not sound.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn offer_plain(
        &mut self,
        triangles: &LeafTriangles<'_>,
        at: usize,
        point: DVec3,
        known_corners: Option<&[DVec3; 3]>,
    ) -> Option<()> {
        let (distance, face, index) = (point.length(), triangles.face(at), triangles.index(at));
        let wins_tie = self.plain.as_ref().is_none_or(|best| face <= best.face);
        if (distance < self.cutoff) | (distance == self.cutoff) & wins_tie {
            // The hit will name its vertices.
            prefetch_bytes(
                triangles.blas.indices.as_ptr().wrapping_add(index as usize),
                size_of::<[u32; 3]>(),
            );
            let corners = match known_corners {
                Some(&corners) => corners,
                None => triangles.corners(at),
            };
            is_sound(&corners).then_some(())?;
            self.plain = Some(PlainTriangle { face, index, corners });
            self.keep(distance, Spot { point, site: Site::Primitive(index) }, [face, index]);
        }
        Some(())
    }
}

/// They go by their index in the meshlet.
struct LeafTriangles<'a> {
    blas: &'a Blas<3>,
    meshlet: &'a Meshlet<'a>,
    /// The prim index of the first.
    first: u32,
    /// A bit for each that the query sees.
    kept: u32,
}

impl LeafTriangles<'_> {
    #[inline(always)]
    fn index(&self, at: usize) -> u32 {
        self.first.wrapping_add(at as u32)
    }

    #[inline(always)]
    fn face(&self, at: usize) -> u32 {
        self.blas.prim_ids.get(self.index(at) as usize).copied().unwrap_or(0)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn point(&self, local_index: usize) -> DVec3 {
        self.meshlet.point(local_index, &self.blas.positions)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn corners(&self, at: usize) -> [DVec3; 3] {
        let mut corners = [DVec3::ZERO; 3];
        for (corner, local_index) in corners.iter_mut().zip(self.meshlet.local_indices_of(at)) {
            // Otherwise the compiler merges the loads into gathers, which are slower.
            *corner = self.point(black_box(local_index) % MAX_MESHLET_VERTICES);
        }
        corners
    }
}
