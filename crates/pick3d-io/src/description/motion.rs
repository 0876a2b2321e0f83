//! What moves and deforms in a model. A `node` is an index into the description's list of them.
//!
//! These types are part of the baked format, field by field. Such a file may be damaged, so
//! no number here is trusted to be in range.

use glam::{DMat4, DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub(crate) animated_nodes: Vec<AnimatedNode>,
    pub(crate) skeletons: Vec<Skeleton>,
    pub(crate) deformed: Vec<DeformedNode>,
}

/// A node whose transform some animation drives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnimatedNode {
    pub(crate) node: usize,
    /// Its transform in the file.
    pub(crate) rest: [[f64; 4]; 4],
    /// The same as translation, rotation and scale, which an animation replaces.
    pub(crate) trs: Trs,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trs {
    pub(crate) translation: [f64; 3],
    /// A unit quaternion.
    pub(crate) rotation: [f64; 4],
    pub(crate) scale: [f64; 3],
}

impl Trs {
    /// Files write a quaternion with a few digits, so it is normalised. Gives nothing if it cannot be.
    pub(crate) fn new(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Option<Self> {
        Some(Self { translation, rotation: DVec4::from(rotation).try_normalize()?.into(), scale })
    }

    pub(crate) fn matrix(&self) -> [[f64; 4]; 4] {
        let (scale, translation) = (DVec3::from(self.scale), DVec3::from(self.translation));
        DMat4::from_scale_rotation_translation(scale, DQuat::from_array(self.rotation), translation)
            .to_cols_array_2d()
    }
}

/// A skin's joints, in the space of an ancestor that they share with their mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skeleton {
    /// The nodes on the way from that ancestor down to the joints, parents first.
    pub(crate) links: Vec<SkeletonNode>,
    pub(crate) joints: Vec<Joint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkeletonNode {
    pub(crate) node: usize,
    /// An earlier link, or else the ancestor.
    pub(crate) parent: Option<usize>,
}

impl SkeletonNode {
    /// Stands for a transform of [`MIRROR`] that has no node. A further object would shift the ids of others.
    pub(crate) const MIRROR: usize = u32::MAX as usize;
}

pub(crate) const MIRROR: DMat4 = DMat4::from_diagonal(DVec4::new(-1.0, 1.0, 1.0, 1.0));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Joint {
    /// With none, the joint is the ancestor itself.
    pub(crate) link: Option<usize>,
    pub(crate) inverse_bind: [[f64; 4]; 4],
}

/// A node whose mesh has a skin or morph targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DeformedNode {
    pub(crate) node: usize,
    pub(crate) skeleton: Option<usize>,
    /// The file's default for each morph target.
    pub(crate) weights: Vec<f64>,
}

/// An animation that a file holds. [`Model::animate`](crate::Model::animate) plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub(crate) name: String,
    pub(crate) duration: f64,
    pub(crate) channels: Vec<Channel>,
    pub(crate) tracks: Vec<Track>,
}

impl Animation {
    /// Its name in the file, or `animation N` if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key frame, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Channel {
    pub(crate) property: Property,
    /// One of [`Motion::deformed`] for weights, and otherwise of [`Motion::animated_nodes`].
    pub(crate) target: usize,
    pub(crate) track: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// That of one morph target.
    Weight(usize),
}

impl Property {
    pub(crate) fn is_morph(self) -> bool {
        matches!(self, Self::Weights | Self::Weight(_))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) interpolation: Interpolation,
    /// In seconds, never decreasing.
    pub(crate) times: Vec<f64>,
    /// A value for each time. A cubic spline has three: the tangent in, the value and the tangent out.
    pub(crate) values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}
