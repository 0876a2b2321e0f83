//! What each pixel sees, found by picking at a grid of positions inside it.

use glam::DVec3;
use pick3d::{Hit, ObjectId, Query, Side};

const SAMPLES_A_SIDE: usize = 3;
pub(super) const SAMPLES: usize = SAMPLES_A_SIDE * SAMPLES_A_SIDE;

/// The surface at one sample: all that shading knows of the geometry.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) object: ObjectId,
    pub(super) face: Option<u32>,
    pub(super) point: DVec3,
    /// On the side that the camera sees.
    pub(super) normal: DVec3,
    pub(super) distance: f64,
}

impl From<Hit> for Seen {
    fn from(hit: Hit) -> Self {
        let front = DVec3::from(hit.normal);
        let normal = if hit.side == Side::Front { front } else { -front };
        Self { object: hit.object, face: hit.face, point: hit.point.into(), normal, distance: hit.distance }
    }
}

pub(super) struct Sight<'a> {
    query: Query<'a>,
}

impl<'a> Sight<'a> {
    pub(super) fn new(query: Query<'a>) -> Self {
        Self { query }
    }

    pub(super) fn pixel(&self, pixel: [usize; 2]) -> Result<[Option<Seen>; SAMPLES], pick3d::Error> {
        let mut samples = [None; SAMPLES];
        for (sample, position) in samples.iter_mut().zip(sample_positions(pixel)) {
            *sample = self.query.pick(position)?.map(Seen::from);
        }
        Ok(samples)
    }
}

pub(super) fn sample_positions([x, y]: [usize; 2]) -> [[f64; 2]; SAMPLES] {
    let inside = |pixel: usize, step: usize| pixel as f64 + (step as f64 + 0.5) / SAMPLES_A_SIDE as f64;
    std::array::from_fn(|i| [inside(x, i % SAMPLES_A_SIDE), inside(y, i / SAMPLES_A_SIDE)])
}
