//! How clouds are shown, and the ranges that their ramps span.

use glam::{DMat4, DVec3, DVec4};
use pick3d::Geometry;

use super::vertices::Point;
use crate::document::Document;

/// About how many points a range is estimated from.
const SAMPLE_SIZE: usize = 20_000;

/// What gives a cloud's points their colours, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coloring {
    Color,
    Intensity,
    Height,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CloudStyle {
    /// A cloud that lacks it shows the best that it has.
    pub(crate) coloring: Coloring,
    /// In logical pixels, as drawn and as picked.
    pub(crate) point_size: f64,
    pub(crate) has_depth_shading: bool,
}

impl Default for CloudStyle {
    fn default() -> Self {
        Self { coloring: Coloring::Color, point_size: 3.0, has_depth_shading: true }
    }
}

impl CloudStyle {
    /// The one to show, of those that there are.
    pub(crate) fn coloring_among(self, colorings: &[Coloring]) -> Option<Coloring> {
        colorings.iter().copied().min_by_key(|&coloring| (coloring != self.coloring, coloring))
    }
}

/// Puts the points' intensities on their ramp, and lists the colourings that have something to show.
pub(super) fn apply_intensities(points: &mut [Point], intensities: &[f32]) -> Vec<Coloring> {
    let sample = intensities.iter().step_by(intensities.len() / SAMPLE_SIZE + 1);
    let range = ramp_range(sample.map(|&intensity| intensity.into()).collect());
    if let Some([low, high]) = range {
        for (point, &intensity) in points.iter_mut().zip(intensities) {
            point.intensity = ((f64::from(intensity) - low) / (high - low) * 255.0).round() as u8;
        }
    }
    // Scanners without a camera still fill the fields, with black or white.
    let has_colors = [0, 255].iter().all(|&blank| points.iter().any(|point| point.color != [blank; 3]));
    let found = [has_colors.then_some(Coloring::Color), range.map(|_| Coloring::Intensity)];
    found.into_iter().flatten().chain([Coloring::Height]).collect()
}

/// For each axis, the equation that takes a point in the world to its place on the height ramp. All clouds share it.
pub(super) fn height_ramps(document: &Document) -> [DVec4; 3] {
    let clouds = || {
        let all = document.objects().filter_map(|object| Some((object, object.picked_geometry()?)));
        all.filter(|(_, geometry)| matches!(geometry, Geometry::PointCloud(_)))
    };
    let step = clouds().map(|(_, cloud)| cloud.vertex_count()).sum::<usize>() / SAMPLE_SIZE + 1;
    let mut sample = Vec::new();
    for (object, cloud) in clouds() {
        let to_world = DMat4::from_cols_array_2d(&object.world_transform());
        let points = (0..cloud.vertex_count() as u32).step_by(step).filter_map(|point| cloud.position(point));
        sample.extend(points.map(|point| to_world.transform_point3(point.into())));
    }
    [0, 1, 2].map(|axis| match ramp_range(sample.iter().map(|point| point[axis]).collect()) {
        Some([low, high]) => DVec3::AXES[axis].extend(-low) / (high - low),
        None => DVec4::W * 0.5,
    })
}

/// From the 2nd to the 98th percentile, so that outliers do not squeeze the rest into one colour. If those are
/// equal it is the whole range, and `None` if all are.
fn ramp_range(mut values: Vec<f64>) -> Option<[f64; 2]> {
    values.retain(|value| value.is_finite());
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    let ranges = [values.len() / 50, 0].map(|tail| [values[tail], values[last - tail]]);
    ranges.into_iter().find(|[low, high]| low < high)
}
