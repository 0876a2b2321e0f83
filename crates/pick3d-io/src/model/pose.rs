//! Puts a model in the pose that an animation has at some time.

use std::collections::HashSet;
use std::fmt;

use glam::DMat4;
use pick3d::{ObjectId, Pose};

use super::Model;
use crate::description::Animation;
use crate::description::motion::{MIRROR, Property, Skeleton, SkeletonNode, Trs};

/// Why a model cannot take a pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PoseError {
    /// There is no animation of this index.
    #[non_exhaustive]
    UnknownAnimation {
        /// The one that was asked for.
        index: usize,
        /// How many the model has.
        count: usize,
    },
    /// The time is NaN.
    TimeIsNotANumber,
    /// The scene refused the pose: a transform overflows, or a rig was replaced by one that does not fit.
    Refused(pick3d::Error),
}

impl fmt::Display for PoseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownAnimation { index, count } => {
                write!(f, "there is no animation {index}; the model has {count}")
            }
            Self::TimeIsNotANumber => f.write_str("the time is not a number"),
            Self::Refused(error) => write!(f, "cannot be posed: {error}"),
        }
    }
}

impl std::error::Error for PoseError {}

impl Model {
    /// Takes the pose of one of the [animations](Self::animations), `time` seconds in. Before its first key and
    /// after its last, it stands still. `None` is the pose in which the model was loaded: the file's own node
    /// transforms and default morph weights.
    ///
    /// The result does not depend on earlier calls. No vertex is moved until a query reaches its mesh, so this can
    /// follow a slider. Objects that have been removed from the scene are passed over.
    ///
    /// ```no_run
    /// let mut model = pick3d_io::load("fox.glb")?;
    /// let run = model.animations().iter().position(|animation| animation.name() == "Run");
    /// model.animate(run, 0.4)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn animate(&mut self, animation: Option<usize>, time: f64) -> Result<(), PoseError> {
        animation.map(|_| self.read_tracks()).transpose().map_err(PoseError::Refused)?;
        let count = self.animations.len();
        let find = |index| self.animations.get(index).ok_or(PoseError::UnknownAnimation { index, count });
        let animation = animation.map(find).transpose()?;
        if time.is_nan() {
            return Err(PoseError::TimeIsNotANumber);
        }
        let trs;
        (trs, self.morph_weights) = self.sample(animation, time);
        self.move_nodes(&trs).and_then(|()| self.deform_meshes()).map_err(PoseError::Refused)
    }

    /// Bends the skins to where their joints now are, after you have moved some in the [scene](Self::scene_mut).
    pub fn follow_joints(&mut self) -> Result<(), PoseError> {
        self.deform_meshes().map_err(PoseError::Refused)
    }

    /// Names what moves or bends some of these objects of the file, or what they are besides geometry.
    pub(crate) fn motion_of(&self, objects: &HashSet<ObjectId>) -> impl Iterator<Item = &'static str> {
        let is_chosen = |node: usize| self.nodes.get(node).is_some_and(|id| objects.contains(id));
        let deformed = || self.motion.deformed.iter().filter(|deformed| is_chosen(deformed.node));
        let is_marker =
            |piece| self.scene.object(piece).is_ok_and(|it| it.geometry() != self.non_marker_geometry(piece));
        let has_marker = self.pending_markers.iter().any(|id| objects.contains(id))
            || objects.iter().flat_map(|&id| self.pieces(id)).any(is_marker);
        [
            (!self.animations.is_empty(), "animations"),
            (deformed().any(|it| it.skeleton.is_some()), "skins (meshes are written as posed)"),
            (deformed().any(|it| !it.weights.is_empty()), "morph targets (meshes are written as posed)"),
            (has_marker, "cameras, lights and joints"),
        ]
        .into_iter()
        .filter_map(|(is_there, name)| is_there.then_some(name))
    }

    /// The transform of each node that the animation drives, and the weights of each deformed node.
    fn sample(&self, animation: Option<&Animation>, time: f64) -> (Vec<Option<Trs>>, Vec<Vec<f64>>) {
        let mut driven = vec![None; self.motion.animated_nodes.len()];
        let mut weights: Vec<_> = self.motion.deformed.iter().map(|node| node.weights.clone()).collect();
        let Some(Animation { channels, tracks, .. }) = animation else { return (driven, weights) };
        for channel in channels {
            let Some(track) = tracks.get(channel.track) else { continue };
            if channel.property.is_morph() {
                let driven = weights.get_mut(channel.target).and_then(|all| match channel.property {
                    Property::Weight(index) => all.get_mut(index).map(std::slice::from_mut),
                    _ => Some(all),
                });
                driven.into_iter().for_each(|weights| track.sample(time, weights));
            } else if let Some(animated_node) = self.motion.animated_nodes.get(channel.target) {
                let trs = driven[channel.target].get_or_insert(animated_node.trs);
                match channel.property {
                    Property::Translation => track.sample(time, &mut trs.translation),
                    Property::Scale => track.sample(time, &mut trs.scale),
                    _ => trs.rotation = track.sample_rotation(time).unwrap_or(trs.rotation),
                }
            }
        }
        (driven, weights)
    }

    fn move_nodes(&mut self, trs: &[Option<Trs>]) -> Result<(), pick3d::Error> {
        let transforms = self.motion.animated_nodes.iter().zip(trs).filter_map(|(animated_node, trs)| {
            Some((self.object_of(animated_node.node)?, trs.map_or(animated_node.rest, |trs| trs.matrix())))
        });
        let transforms: Vec<_> = transforms.collect();
        self.scene.set_transforms(transforms)
    }

    pub(super) fn deform_meshes(&mut self) -> Result<(), pick3d::Error> {
        let skeletons =
            self.motion.skeletons.iter().map(|skeleton| Pose::new().joints(&self.joints(skeleton)));
        let skeletons = skeletons.collect::<Result<Vec<_>, _>>()?;
        for (index, deformed) in self.motion.deformed.iter().enumerate() {
            let Some(object) = self.object_of(deformed.node) else { continue };
            let joints = deformed.skeleton.and_then(|skeleton| skeletons.get(skeleton).cloned());
            let weights = self.morph_weights.get(index).unwrap_or(&deformed.weights);
            let is_at_rest = joints.is_none() && weights.iter().all(|&weight| weight == 0.0);
            let pose = joints.unwrap_or_default().morph_weights(weights)?;
            let pieces: Vec<_> =
                self.pieces(object).filter(|&piece| self.non_marker_geometry(piece).is_some()).collect();
            for piece in pieces {
                self.scene.object_mut(piece)?.set_pose((!is_at_rest).then(|| pose.clone()))?;
            }
        }
        Ok(())
    }

    /// From the transforms that are in the scene, so a joint that no animation drives can be moved by hand.
    fn joints(&self, Skeleton { links, joints }: &Skeleton) -> Vec<[[f64; 4]; 4]> {
        let mut frames: Vec<DMat4> = Vec::with_capacity(links.len());
        let frame = |frames: &[DMat4], link: Option<usize>| {
            link.and_then(|link| frames.get(link).copied()).unwrap_or(DMat4::IDENTITY)
        };
        for link in links {
            let object = self.nodes.get(link.node).and_then(|&id| self.scene.object(id).ok());
            let own = match object {
                Some(object) => DMat4::from_cols_array_2d(&object.transform()),
                None if link.node == SkeletonNode::MIRROR => MIRROR,
                None => DMat4::IDENTITY,
            };
            frames.push(frame(&frames, link.parent) * own);
        }
        let joints = joints
            .iter()
            .map(|joint| frame(&frames, joint.link) * DMat4::from_cols_array_2d(&joint.inverse_bind));
        joints.map(|matrix| matrix.to_cols_array_2d()).collect()
    }

    fn object_of(&self, node: usize) -> Option<ObjectId> {
        self.nodes.get(node).copied().filter(|&id| self.scene.object(id).is_ok())
    }
}
