//! Holding a renderer's pictures against rays.

use glam::{DVec2, DVec3};
use pick3d::id_buffer::{Area, Granularity, IdBuffer, IdRenderer, Part};
use pick3d::{Hit, ObjectId, Query};

use crate::scenes::SIZE;

/// How far from a pixel's centre an outline may be misplaced, in physical pixels.
const EDGE_TOLERANCE: f64 = 0.15;
/// Surfaces tie if their distances differ by this share. A depth buffer may have only 16 bits.
const DEPTH_TOLERANCE: f64 = 1e-3;

pub(crate) type PixelOwner = Option<(ObjectId, Part)>;

pub(crate) fn render(renderer: &mut impl IdRenderer, query: Query<'_>) -> IdBuffer {
    renderer.render(query.plan(Area::Viewport, Granularity::Element).unwrap()).unwrap()
}

pub(crate) fn owner_at(buffer: &IdBuffer, position: impl Into<[f64; 2]>) -> PixelOwner {
    buffer.name_at(position).unwrap().map(|named| (named.object.unwrap(), named.part))
}

/// The centres of a picture's pixels, in rows from the top.
pub(crate) fn centres([width, height]: [f64; 2]) -> impl Iterator<Item = DVec2> + Clone {
    (0..height as u32).flat_map(move |y| (0..width as u32).map(move |x| DVec2::new(x.into(), y.into()) + 0.5))
}

/// A whole picture, a part of one with an id for each object, and single picks, in a view of the usual size.
pub(crate) fn matches_rays(renderer: &mut impl IdRenderer, query: Query<'_>) {
    ViewportPlacement { corner: DVec2::ZERO, scale_factor: 1.0 }.matches_rays(renderer, query);
}

/// Where the viewport's physical pixels are.
pub(crate) struct ViewportPlacement {
    pub(crate) corner: DVec2,
    pub(crate) scale_factor: f64,
}

impl ViewportPlacement {
    pub(crate) fn matches_rays(&self, renderer: &mut impl IdRenderer, query: Query<'_>) {
        let logical = |physical: DVec2| (self.corner + physical) / self.scale_factor;
        let whole = render(renderer, query);
        assert_eq!(whole.size(), SIZE.map(|side| side as u32));
        self.check(&whole, query, Granularity::Element, centres(SIZE).map(logical));
        let covered = whole.ids().iter().filter(|&&id| id != 0).count();
        assert!(covered > 100, "only {covered} pixels show anything");

        let (first, size) = (DVec2::new(21.0, 9.0), DVec2::new(30.0, 25.0));
        let area = Area::Rectangle([first + 0.25, first + size - 0.25].map(|corner| logical(corner).into()));
        let part = renderer.render(query.plan(area, Granularity::Object).unwrap()).unwrap();
        assert_eq!(part.size(), [30, 25]);
        self.check(&part, query, Granularity::Object, centres(size.into()).map(|at| logical(first + at)));

        let by_buffer = query.by_buffer(renderer);
        for cursor in centres(SIZE).skip(100).step_by(271).map(|at| logical(at + DVec2::new(0.31, -0.43))) {
            let (found, expected) = (by_buffer.pick(cursor).unwrap(), query.pick(cursor).unwrap());
            let seen = found.map(|hit| name(&hit, Granularity::Element));
            if seen == expected.map(|hit| name(&hit, Granularity::Element)) {
                assert_eq!(found, expected, "at {cursor}");
            } else {
                let is_within_tolerance = self.is_within_tolerance(query, Granularity::Element, cursor, seen);
                assert!(is_within_tolerance, "at {cursor}: {found:?}, not {expected:?}");
            }
        }
    }

    fn check(
        &self,
        buffer: &IdBuffer,
        query: Query<'_>,
        granularity: Granularity,
        centres: impl Iterator<Item = DVec2>,
    ) {
        let mut tolerated = 0;
        for (index, centre) in centres.enumerate() {
            let (seen, expected) = (owner_at(buffer, centre), query.pick(centre).unwrap());
            if seen != expected.map(|hit| name(&hit, granularity)) {
                let is_within_tolerance = self.is_within_tolerance(query, granularity, centre, seen);
                assert!(is_within_tolerance, "at {centre}: {seen:?}, not {expected:?}");
                tolerated += 1;
            } else if index % 37 == 0 {
                let point = |hit: Option<Hit>| hit.map(|hit| DVec3::from(hit.point));
                assert_eq!(point(buffer.hit(centre).unwrap()), point(expected), "at {centre}");
            }
        }
        assert!(tolerated <= buffer.ids().len() / 40, "{tolerated} pixels differ from their rays");
    }

    /// Whether a ray very close by meets what was seen first, or in a tie with the first.
    fn is_within_tolerance(
        &self,
        query: Query<'_>,
        granularity: Granularity,
        centre: DVec2,
        seen: PixelOwner,
    ) -> bool {
        let directions =
            (0..16).map(|step| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0));
        let offsets = directions
            .flat_map(|direction| [0.0, 0.02, 0.1, 0.3, 1.0].map(|share| direction * share * EDGE_TOLERANCE));
        offsets.map(|offset| centre + offset / self.scale_factor).any(|position| {
            let first = query.pick(position).unwrap();
            let ties = |hit: &&Hit| {
                first.is_some_and(|first| hit.distance <= first.distance * (1.0 + DEPTH_TOLERANCE))
            };
            let hits = query.pick_all(position).unwrap();
            (seen.is_none() && first.is_none())
                || hits.iter().filter(ties).any(|hit| seen == Some(name(hit, granularity)))
        })
    }
}

fn name(hit: &Hit, granularity: Granularity) -> (ObjectId, Part) {
    (hit.object, hit.face.filter(|_| granularity == Granularity::Element).map_or(Part::Whole, Part::Face))
}
