//! A skinned arm, which bends as its joints are moved.

use std::f64::consts::{PI, TAU};

use glam::DMat4;
use pick3d::{Error, Marker, ObjectId, Pose, Rig, Scene};

use super::placement::{at, named_object};
use super::shapes;
use crate::settings::MARKER_RADIUS;

pub(crate) const WAVE_SECONDS: f64 = 2.4;
const JOINTS: [&str; 4] = ["shoulder", "elbow", "wrist", "fingertip"];
/// How high each joint is while the arm is straight.
const HEIGHTS: [f64; 4] = [0.1, 1.3, 2.35, 2.9];

pub(crate) struct Arm {
    pub(super) skin: ObjectId,
    joints: Vec<ObjectId>,
}

impl Arm {
    pub(super) fn add(scene: &mut Scene, transform: DMat4) -> Result<Self, Error> {
        let radius = |y: f64| 0.36 - 0.055 * y + 0.03 * (y * 5.0).sin();
        let shaft = (0..36).map(|ring| f64::from(ring) * 0.08).map(|y| [radius(y), y]);
        let tip = (1..6)
            .map(|ring| f64::from(ring) * PI / 11.0)
            .map(|arc| [radius(2.8) * arc.cos(), 2.8 + 0.24 * arc.sin()]);
        let mesh = shapes::lathe(&shaft.chain(tip).collect::<Vec<_>>(), 24)?;

        let past = |y: f64, joint: usize| ((y - HEIGHTS[joint]) / 0.9 + 0.5).clamp(0.0, 1.0);
        let heights = (0..).map_while(|vertex| mesh.position(vertex)).map(|[_, y, _]| y);
        let weights: Vec<_> =
            heights.map(|y| [1.0 - past(y, 1), past(y, 1) - past(y, 2), past(y, 2)]).collect();
        let geometry = scene.add_geometry(mesh);
        scene.set_rig(geometry, Rig::new().skin(&vec![[0_u32, 1, 2]; weights.len()], &weights)?)?;

        let marker = scene.add_geometry(Marker::new(MARKER_RADIUS)?);
        let mut arm = Self { skin: scene.add(named_object("arm", geometry, transform))?, joints: Vec::new() };
        for name in JOINTS {
            let parent = arm.joints.last().copied().unwrap_or(arm.skin);
            arm.joints.push(scene.add(named_object(name, marker, DMat4::IDENTITY).parent(parent))?);
        }
        arm.wave(scene, 0.0)?;
        Ok(arm)
    }

    pub(crate) fn wave(&self, scene: &mut Scene, seconds: f64) -> Result<(), Error> {
        let phase = TAU * seconds / WAVE_SECONDS;
        let bends = [0.0, 0.55 * phase.cos(), 0.6 * (phase - 0.7).cos(), 0.0];
        scene.set_transforms(self.joints.iter().enumerate().map(|(joint, &id)| {
            let length = HEIGHTS[joint] - joint.checked_sub(1).map_or(0.0, |below| HEIGHTS[below]);
            (id, (at(0.0, length, 0.0) * DMat4::from_rotation_z(bends[joint])).to_cols_array_2d())
        }))?;
        self.follow_joints(scene)
    }

    pub(crate) fn follow_joints(&self, scene: &mut Scene) -> Result<(), Error> {
        let (mut to_skin, mut matrices) = (DMat4::IDENTITY, Vec::new());
        for (&joint, height) in self.joints.iter().zip(HEIGHTS) {
            to_skin *= DMat4::from_cols_array_2d(&scene.object(joint)?.transform());
            matrices.push((to_skin * at(0.0, -height, 0.0)).to_cols_array_2d());
        }
        scene.object_mut(self.skin)?.set_pose(Some(Pose::new().joints(&matrices)?))
    }
}
