//! Rigs and poses in a baked file.

use super::fitted::FittedRig;
use super::pose::Pose;
use super::rig::{MAX_JOINTS, MorphTarget, Rig, Skin};
use crate::base::Error;
use crate::format::{Input, Output, stored_fields};
use crate::geometry::Geometry;

stored_fields!(Rig { skin, targets });
stored_fields!(Skin { joint_count, starts, joints, weights }
    if |skin| skin.joint_count <= MAX_JOINTS, else "a skin has too many joints");
stored_fields!(MorphTarget { vertex_count, vertices, offsets });
stored_fields!(Pose { joints, morph_weights }
    if |pose| pose.morph_weights.iter().all(|weight| weight.is_finite()), else "a morph weight is not finite");

impl FittedRig {
    pub(crate) fn write(&self, out: &mut Output) {
        out.source.put(&self.rig);
        out.acceleration.put(&self.by_joint).put(&self.unskinned).put(&self.by_target);
    }

    pub(crate) fn read(input: &mut Input<'_>, geometry: &Geometry) -> Result<Self, Error> {
        let rig: Rig = input.source.take()?;
        input.source.require(rig.check_fit(geometry).is_ok(), "a rig does not fit its geometry")?;
        let Some(boxes) = &mut input.acceleration else { return rig.fitted(geometry) };
        Ok(Self { rig, by_joint: boxes.take()?, unskinned: boxes.take()?, by_target: boxes.take()? })
    }
}
