//! What each pixel sees, from an id buffer with a grid of samples inside it.

use std::ops::Range;

use glam::DVec3;
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdBuffer, IdRenderer, Part};
use pick3d::{Error, Geometry, Hit, ObjectId, ObjectRef, Query, Side};

pub(super) const SAMPLES_PER_SIDE: usize = 3;
pub(super) const SAMPLES: usize = SAMPLES_PER_SIDE * SAMPLES_PER_SIDE;

/// The surface at one sample: all that shading knows of the geometry.
#[derive(Clone, Copy)]
pub(super) struct SurfaceSample {
    pub(super) object: ObjectId,
    pub(super) face: Option<u32>,
    pub(super) point: DVec3,
    /// On the side that the camera sees.
    pub(super) normal: DVec3,
    pub(super) distance: f64,
}

impl From<Hit> for SurfaceSample {
    fn from(hit: Hit) -> Self {
        let front = DVec3::from(hit.normal);
        let normal = if hit.side == Side::Front { front } else { -front };
        Self { object: hit.object, face: hit.face, point: hit.point.into(), normal, distance: hit.distance }
    }
}

/// The ids of the surfaces in some rows of the picture. The query's view has a physical pixel for each sample.
pub(super) fn draw_rows(query: Query, width: usize, rows: Range<usize>) -> Result<IdBuffer, Error> {
    // Whatever is not drawn as sprites, so that a new kind of geometry shows.
    let is_surface = |object: ObjectRef| {
        !matches!(
            object.picked_geometry(),
            None | Some(Geometry::PointCloud(_) | Geometry::Polylines(_) | Geometry::Marker(_))
        )
    };
    let area = Area::Rectangle([[0.0, rows.start as f64], [width as f64, rows.end as f64]]);
    CpuRenderer.render(query.filter(&is_surface).plan(area, Granularity::Element)?)
}

/// Reads one row of the picture.
pub(super) struct SampleReader<'a> {
    query: Query<'a>,
    buffer: &'a IdBuffer,
    /// The latest triangle in each row of samples, by its id.
    recent: [Option<(u32, SurfaceSample)>; SAMPLES_PER_SIDE],
}

impl<'a> SampleReader<'a> {
    pub(super) fn new(query: Query<'a>, buffer: &'a IdBuffer) -> Self {
        Self { query, buffer, recent: [None; SAMPLES_PER_SIDE] }
    }

    pub(super) fn pixel(&mut self, pixel: [usize; 2]) -> Result<[Option<SurfaceSample>; SAMPLES], Error> {
        let mut samples = [None; SAMPLES];
        for (i, position) in sample_positions(pixel).into_iter().enumerate() {
            samples[i] = self.sample(position, i / SAMPLES_PER_SIDE)?;
        }
        Ok(samples)
    }

    /// One ray finds a triangle's plane, which then serves all the samples that follow with its id.
    fn sample(&mut self, position: [f64; 2], row: usize) -> Result<Option<SurfaceSample>, Error> {
        let id = self.buffer.id_at(position)?;
        if let Some(&(_, surface)) = self.recent.iter().flatten().find(|(known, _)| *known == id) {
            let ray = self.buffer.view().ray(position)?;
            let (origin, direction) = (DVec3::from(ray.origin()), DVec3::from(ray.direction()));
            let distance = (surface.point - origin).dot(surface.normal) / direction.dot(surface.normal);
            return Ok(Some(SurfaceSample { point: origin + direction * distance, distance, ..surface }));
        }
        let Some(named) = self.buffer.table().name(id) else { return Ok(None) };
        let surface = self.query.pick(position)?.map(SurfaceSample::from);
        let is_named = |surface: &SurfaceSample| {
            (Some(surface.object), surface.face.map(Part::Face)) == (named.object, Some(named.part))
        };
        self.recent[row] = surface.filter(is_named).map(|surface| (id, surface));
        Ok(surface)
    }
}

pub(super) fn sample_positions([x, y]: [usize; 2]) -> [[f64; 2]; SAMPLES] {
    let inside = |pixel: usize, step: usize| pixel as f64 + (step as f64 + 0.5) / SAMPLES_PER_SIDE as f64;
    std::array::from_fn(|i| [inside(x, i % SAMPLES_PER_SIDE), inside(y, i / SAMPLES_PER_SIDE)])
}
