//! Finds the nodes that deform, and reads the animations that drive them and the others.

use std::collections::HashMap;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::hierarchy::{self, Placed};
use super::schema::{self, Whole, given};
use super::skins::Skins;
use crate::description::motion::{Channel, Deformed, Interpolation, Mover, Property, Track};
use crate::description::{Animation, Description, Motion};
use crate::error::{Result, fault};
use crate::limits::Limit;
use crate::text::quote;
use crate::warning::Warnings;

pub(super) fn read(
    buffers: &Buffers,
    placed: &[Placed],
    description: &mut Description,
    warnings: &mut Warnings,
) -> Result<()> {
    let document = buffers.document;
    let mut places = vec![None; document.nodes.len()];
    placed.iter().enumerate().for_each(|(place, placed)| places[placed.node] = Some(place));
    let mut targets: Vec<_> =
        places.iter().map(|&place| Target { movable: place, mover: None, deformed: None }).collect();

    let mut skins = Skins::new(buffers, placed, &places, description)?;
    for (node, &Placed { node: index, .. }) in placed.iter().enumerate() {
        let (own, Some(mesh)) = (&document.nodes[index], description.nodes[node].mesh) else { continue };
        let bound = skins.bind(node, description, warnings);
        let bound = bound.map_err(|fault| fault.at(format_args!("node {index}")))?;
        let target_count = description.meshes[mesh].attributes.morph_targets.len();
        if bound.is_none() && target_count == 0 {
            continue;
        }
        let skeleton = bound.as_ref().map(|bound| &description.motion.skeletons[bound.skeleton]);
        // Each node has its own pose, so a small file could ask for billions.
        let joint_count = skeleton.map_or(0, |skeleton| skeleton.joints.len());
        buffers.budget().spend(Limit::PoseValues, target_count + joint_count)?;
        let defaults = own.weights.as_ref().or(own.mesh.map(|mesh| &document.meshes[mesh.0].weights));
        let mut weights: Vec<f64> = defaults.into_iter().flatten().copied().take(target_count).collect();
        weights.resize(target_count, 0.0);

        let deformed = &mut description.motion.deformed;
        targets[index].deformed = (target_count > 0).then_some(deformed.len());
        targets[index].movable.take_if(|_| bound.as_ref().is_some_and(|bound| bound.node == node));
        let (node, skeleton) = bound.map_or((node, None), |bound| (bound.node, Some(bound.skeleton)));
        deformed.push(Deformed { node, skeleton, weights });
    }

    for (index, animation) in document.animations.iter().enumerate() {
        let place = format!("animation {index}");
        let read = read_animation(buffers, animation, &place, &mut targets, &mut description.motion);
        description.animations.push(read.map_err(|fault| fault.at(&place))?);
    }
    Ok(())
}

/// What an animation can do to one of the document's nodes.
struct Target {
    /// The node that takes its transform. There is none outside the scene, or where a skin ignores it.
    movable: Option<usize>,
    mover: Option<usize>,
    deformed: Option<usize>,
}

fn read_animation(
    buffers: &Buffers,
    animation: &schema::Animation,
    unnamed: &str,
    targets: &mut [Target],
    motion: &mut Motion,
) -> Result<Animation> {
    let (mut channels, mut tracks, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (number, channel) in animation.channels.iter().enumerate() {
        let mut read = || {
            let Some((node, property)) = driven(&channel.target) else { return Ok(()) };
            node.find(targets, "node")?;
            let Some((target, width)) = find_target(buffers, node, property, &mut targets[node.0], motion)?
            else {
                return Ok(());
            };
            let sampler = channel.sampler.find(&animation.samplers, "sampler")?;
            let track = *known.entry((channel.sampler.0, property, width)).or_insert(tracks.len());
            if track == tracks.len() {
                tracks.push(read_track(buffers, sampler, property, width)?);
            }
            channels.push(Channel { property, target, track });
            Result::<()>::Ok(())
        };
        read().map_err(|fault| fault.at(format_args!("channel {number}")))?;
    }
    let duration = animation.samplers.iter().try_fold(0.0, |longest: f64, sampler| {
        let times = Accessor::<1>::open(buffers, sampler.input)?;
        Result::<f64>::Ok(times.len().checked_sub(1).map_or(longest, |last| longest.max(times.get(last)[0])))
    })?;
    Ok(Animation {
        name: given(&animation.name).unwrap_or_else(|| unnamed.into()),
        duration,
        channels,
        tracks,
    })
}

/// Gives nothing for what does not move geometry, such as a pointer to a colour.
fn driven(target: &schema::ChannelTarget) -> Option<(Whole, Property)> {
    let (node, path) = match &target.extensions.pointer {
        Some(extension) => {
            let (node, path) = extension.pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (Whole(node.parse().ok()?), path)
        }
        None => (target.node?, &*target.path),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::Weights,
        _ => return None,
    };
    Some((node, property))
}

/// A channel's target, and how many numbers make one of its values.
fn find_target(
    buffers: &Buffers,
    index: Whole,
    property: Property,
    target: &mut Target,
    motion: &mut Motion,
) -> Result<Option<(usize, usize)>> {
    if property == Property::Weights {
        return Ok(target.deformed.map(|deformed| (deformed, motion.deformed[deformed].weights.len())));
    }
    let Some(node) = target.movable else { return Ok(None) };
    let mover = *target.mover.get_or_insert(motion.movers.len());
    if mover == motion.movers.len() {
        let own = &buffers.document.nodes[index.0];
        motion.movers.push(Mover { node, rest: hierarchy::transform(own)?, parts: hierarchy::parts(own)? });
    }
    Ok(Some((mover, if property == Property::Rotation { 4 } else { 3 })))
}

fn read_track(
    buffers: &Buffers,
    sampler: &schema::Sampler,
    property: Property,
    width: usize,
) -> Result<Track> {
    let (interpolation, values_for_each_time) = match sampler.interpolation.as_deref() {
        Some("STEP") => (Interpolation::Step, 1),
        Some("LINEAR") | None => (Interpolation::Linear, 1),
        Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
        Some(other) => return Err(fault!("{} is not a glTF interpolation", quote(other.as_bytes()))),
    };
    let times = numbers::<1>(buffers, sampler.input)?;
    if times.is_empty() || !times.is_sorted() {
        return Err(fault!("its times, in accessor {}, are missing or out of order", sampler.input));
    }
    let output = sampler.output.ok_or_else(|| fault!("its sampler has no `output`"))?;
    let values = match property {
        Property::Weights => numbers::<1>(buffers, output),
        Property::Translation | Property::Scale => numbers::<3>(buffers, output),
        Property::Rotation => numbers::<4>(buffers, output),
    }?;
    let needed = times.len().saturating_mul(values_for_each_time * width);
    if values.len() != needed {
        let (times, found) = (times.len(), values.len());
        return Err(fault!("its {times} times need {needed} numbers, but accessor {output} has {found}"));
    }
    Ok(Track { interpolation, times, values })
}

fn numbers<const N: usize>(buffers: &Buffers, index: Whole) -> Result<Vec<f64>> {
    let accessor = Accessor::<N>::open(buffers, index)?;
    buffers.budget().decode(accessor.len(), size_of::<[f64; N]>())?;
    let numbers: Vec<f64> = (0..accessor.len()).flat_map(|element| accessor.get(element)).collect();
    match numbers.iter().position(|number| !number.is_finite()) {
        Some(at) => Err(fault!("accessor {index}: element {} is not finite", at / N)),
        None => Ok(numbers),
    }
}
