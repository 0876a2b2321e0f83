//! What moves each vertex, with the zeros left out.

use glam::{DAffine3, DVec3};

use crate::base::{Buffer, Error, Index, Scalar, check_count, index_below, vec3};
use crate::geometry::positions::Positions;

/// A box is kept for every joint up to the highest, so one wild number must not ask for billions.
pub(super) const MAX_JOINTS: usize = 1 << 20;

/// The skin and morph targets of a mesh, of lines or of points. Cloning one is cheap, and shares its data.
///
/// Give it to the geometry with [`Scene::set_rig`](crate::Scene::set_rig), and give each object a
/// [`Pose`](crate::Pose). Morph targets apply first, and then the skin.
///
/// ```
/// let joints = [[0_u16, 1], [0, 1], [1, 0]];
/// let weights = [[1.0_f32, 0.0], [0.5, 0.5], [1.0, 0.0]];
/// let smile = [[0.0_f32, 0.0, 0.0], [0.0, 0.1, 0.0], [0.0, 0.0, 0.0]];
/// let rig = pick3d::Rig::new().skin(&joints, &weights)?.morph_target(&smile)?;
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub(crate) skin: Option<Skin>,
    pub(crate) targets: Vec<MorphTarget>,
}

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    /// Where each vertex's influences start, and then where the last one's end.
    pub(crate) starts: Buffer<u32>,
    pub(crate) joints: Buffer<u32>,
    /// Those of a vertex sum to 1.
    pub(crate) weights: Buffer<f64>,
    /// One more than the highest joint.
    pub(crate) joint_count: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct MorphTarget {
    /// Of the geometry that it is for.
    pub(crate) vertex_count: usize,
    /// Those that it moves.
    pub(crate) vertices: Buffer<u32>,
    pub(crate) offsets: Positions,
}

impl Rig {
    /// A rig that moves nothing.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.skin.is_none() && self.targets.is_empty()
    }

    /// Sets the joints that move each vertex, and their weights: arrays or slices of any length.
    ///
    /// Weights must be finite and not negative. A vertex's weights are divided by their sum, and a vertex with no
    /// weight stays where it is. A joint of weight zero is ignored, whatever its number.
    pub fn skin<I: Index, S: Scalar>(
        mut self,
        joints: &[impl AsRef<[I]>],
        weights: &[impl AsRef<[S]>],
    ) -> Result<Self, Error> {
        let is_paired = joints.len() == weights.len()
            && joints
                .iter()
                .zip(weights)
                .all(|(joints, weights)| joints.as_ref().len() == weights.as_ref().len());
        Error::unless(is_paired, "the skin", "must have one weight for each joint of each vertex")?;
        let (mut starts, mut kept_joints, mut kept_weights) = (vec![0], Vec::new(), Vec::new());
        for (joints, weights) in joints.iter().zip(weights) {
            let weights = weights.as_ref().iter().map(|&weight| weight.into());
            let sum: f64 = weights.clone().sum();
            Error::unless_finite(sum.is_finite(), "a skin weight")?;
            for (&joint, weight) in joints.as_ref().iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                Error::unless(weight > 0.0, "a skin weight", "is negative")?;
                let why = "must be from 0 to 1,048,575";
                kept_joints.push(
                    index_below(joint, MAX_JOINTS).ok_or(Error::Invalid { what: "a joint's number", why })?,
                );
                kept_weights.push(weight / sum);
            }
            check_count(kept_joints.len(), "the skin's weights")?;
            starts.push(kept_joints.len() as u32);
        }
        self.skin = Some(Skin {
            joint_count: kept_joints.iter().max().map_or(0, |&highest| highest as usize + 1),
            starts: starts.into(),
            joints: kept_joints.into(),
            weights: kept_weights.into(),
        });
        Ok(self)
    }

    /// Adds a morph target: a finite offset for each vertex. Offsets of zero take no memory and no time.
    pub fn morph_target<S: Scalar>(mut self, offsets: &[impl Copy + Into<[S; 3]>]) -> Result<Self, Error> {
        check_count(offsets.len(), "a morph target's offsets")?;
        let moving =
            (0_u32..).zip(offsets.iter().copied()).filter(|&(_, offset)| vec3(offset) != DVec3::ZERO);
        let (vertices, moving): (Vec<_>, Vec<_>) = moving.unzip();
        let target = MorphTarget {
            vertex_count: offsets.len(),
            vertices: vertices.into(),
            offsets: Positions::new(&moving),
        };
        Error::unless_finite(target.offsets.is_finite(), "a morph target's offset")?;
        self.targets.push(target);
        Ok(self)
    }
}

impl Skin {
    /// In a damaged file the influences of these vertices may overlap, which would take quadratic time.
    pub(super) fn is_in_order(&self, vertices: std::ops::Range<usize>) -> bool {
        self.starts.get(vertices.start..=vertices.end).is_some_and(<[u32]>::is_sorted)
    }

    /// The joints of a vertex, and their weights.
    #[inline]
    pub(super) fn influences(&self, vertex: usize) -> (&[u32], &[f64]) {
        let Some(&[start, end, ..]) = self.starts.get(vertex..) else { return (&[], &[]) };
        let range = start as usize..end as usize;
        self.joints.get(range.clone()).zip(self.weights.get(range)).unwrap_or_default()
    }

    #[inline]
    pub(super) fn blend(&self, vertex: usize, point: DVec3, matrices: &[DAffine3]) -> DVec3 {
        let moved =
            |joint: u32| matrices.get(joint as usize).map_or(point, |matrix| matrix.transform_point3(point));
        let ([first, joints @ ..], [_, weights @ ..]) = self.influences(vertex) else { return point };
        // Only differences are weighted, so that the weights' rounding is not multiplied by the way to the origin.
        let base = moved(*first);
        base + joints
            .iter()
            .zip(weights)
            .map(|(&joint, &weight)| (moved(joint) - base) * weight)
            .sum::<DVec3>()
    }
}
