//! Finds the nodes that deform, and reads the animations that drive them and the others.

use std::collections::HashMap;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::hierarchy::{self, FlatNode};
use super::pointer::{animated_property, is_unfollowed};
use super::schema::{self, Uint, non_empty};
use super::skins::SkinBinder;
use crate::description::motion::{AnimatedNode, Channel, DeformedNode, Interpolation, Property, Track};
use crate::description::{Animation, Description, Motion};
use crate::error::{Result, diagnostic};
use crate::limits::Limit;
use crate::text::quote;
use crate::warning::Warnings;

pub(super) fn read(
    buffers: &Buffers,
    flat_nodes: &[FlatNode],
    description: &mut Description,
    warnings: &mut Warnings,
) -> Result<()> {
    let document = buffers.document;
    let mut flat_indices = vec![None; document.nodes.len()];
    flat_nodes.iter().enumerate().for_each(|(index, flat)| flat_indices[flat.node] = Some(index));
    let mut targets: Vec<_> = flat_indices
        .iter()
        .map(|&index| AnimationTarget { transform_node: index, animated_node: None, deformed: None })
        .collect();

    let mut skins = SkinBinder::new(buffers, flat_nodes, &flat_indices, description)?;
    for (node, &FlatNode { node: index, .. }) in flat_nodes.iter().enumerate() {
        let (own, Some(mesh)) = (&document.nodes[index], description.nodes[node].mesh) else { continue };
        let binding = skins.bind(node, description, warnings);
        let binding = binding.map_err(|diagnostic| diagnostic.at(format_args!("node {index}")))?;
        let target_count = description.meshes[mesh].attributes.morph_targets.len();
        if binding.is_none() && target_count == 0 {
            continue;
        }
        let skeleton = binding.as_ref().map(|binding| &description.motion.skeletons[binding.skeleton]);
        // Each node has its own pose, so a small file could ask for billions.
        let joint_count = skeleton.map_or(0, |skeleton| skeleton.joints.len());
        buffers.budget().spend(Limit::PoseValues, target_count + joint_count)?;
        let defaults = own.weights.as_ref().or(own.mesh.map(|mesh| &document.meshes[mesh.0].weights));
        let mut weights: Vec<f64> = defaults.into_iter().flatten().copied().take(target_count).collect();
        weights.resize(target_count, 0.0);

        let deformed = &mut description.motion.deformed;
        targets[index].deformed = (target_count > 0).then_some(deformed.len());
        targets[index]
            .transform_node
            .take_if(|_| binding.as_ref().is_some_and(|binding| binding.node == node));
        let (node, skeleton) = binding.map_or((node, None), |binding| (binding.node, Some(binding.skeleton)));
        deformed.push(DeformedNode { node, skeleton, weights });
    }

    let mut mesh_users = vec![Vec::new(); document.meshes.len()];
    for (index, node) in document.nodes.iter().enumerate().filter(|it| targets[it.0].deformed.is_some()) {
        node.mesh.filter(|_| node.weights.is_none()).inspect(|mesh| mesh_users[mesh.0].push(Uint(index)));
    }
    for (index, animation) in document.animations.iter().enumerate() {
        let location = format!("animation {index}");
        let pointers = animation.channels.iter().filter_map(|it| it.target.extensions.pointer.as_ref());
        for pointer in pointers.map(|it| &it.pointer).filter(|it| is_unfollowed(document, it)) {
            warnings.add("pointer", || {
                diagnostic!("picking does not follow its change of {}", quote(pointer.as_bytes()))
                    .at(&location)
            });
        }
        let read =
            read_animation(buffers, animation, &location, &mesh_users, &mut targets, &mut description.motion);
        description.animations.push(read.map_err(|diagnostic| diagnostic.at(&location))?);
    }
    Ok(())
}

/// What an animation can do to one of the document's nodes.
struct AnimationTarget {
    /// The node that takes its transform. There is none outside the scene, or where a skin ignores it.
    transform_node: Option<usize>,
    animated_node: Option<usize>,
    deformed: Option<usize>,
}

fn read_animation(
    buffers: &Buffers,
    animation: &schema::Animation,
    unnamed: &str,
    mesh_users: &[Vec<Uint>],
    targets: &mut [AnimationTarget],
    motion: &mut Motion,
) -> Result<Animation> {
    let (mut channels, mut tracks, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (number, channel) in animation.channels.iter().enumerate() {
        let Some((nodes, property)) = animated_property(&channel.target, mesh_users) else { continue };
        buffers.budget().spend(Limit::PoseValues, nodes.len().saturating_sub(1))?;
        let read = |node: Uint| {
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
        nodes
            .into_iter()
            .try_for_each(read)
            .map_err(|diagnostic| diagnostic.at(format_args!("channel {number}")))?;
    }
    let duration = animation.samplers.iter().try_fold(0.0, |longest: f64, sampler| {
        let times = Accessor::<1>::open(buffers, sampler.input)?;
        Result::<f64>::Ok(times.len().checked_sub(1).map_or(longest, |last| longest.max(times.get(last)[0])))
    })?;
    Ok(Animation {
        name: non_empty(&animation.name).unwrap_or_else(|| unnamed.into()),
        duration,
        channels,
        tracks,
    })
}

/// A channel's target, and how many numbers make one of its values.
fn find_target(
    buffers: &Buffers,
    index: Uint,
    property: Property,
    target: &mut AnimationTarget,
    motion: &mut Motion,
) -> Result<Option<(usize, usize)>> {
    if property.is_morph() {
        let width = |all: &[f64]| if property == Property::Weights { all.len() } else { 1 };
        return Ok(target.deformed.map(|deformed| (deformed, width(&motion.deformed[deformed].weights))));
    }
    let Some(node) = target.transform_node else { return Ok(None) };
    let animated_node = *target.animated_node.get_or_insert(motion.animated_nodes.len());
    if animated_node == motion.animated_nodes.len() {
        let own = &buffers.document.nodes[index.0];
        motion.animated_nodes.push(AnimatedNode {
            node,
            rest: hierarchy::transform(own)?,
            trs: hierarchy::trs(own)?,
        });
    }
    Ok(Some((animated_node, if property == Property::Rotation { 4 } else { 3 })))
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
        Some(other) => return Err(diagnostic!("{} is not a glTF interpolation", quote(other.as_bytes()))),
    };
    let times = numbers::<1>(buffers, sampler.input, 0)?;
    if times.is_empty() || !times.is_sorted() {
        return Err(diagnostic!("its times, in accessor {}, are missing or out of order", sampler.input));
    }
    let output = sampler.output.ok_or_else(|| diagnostic!("its sampler has no `output`"))?;
    let needed = times.len().saturating_mul(values_for_each_time * width);
    let values = match property {
        Property::Weights | Property::Weight(_) => numbers::<1>(buffers, output, needed),
        Property::Translation | Property::Scale => numbers::<3>(buffers, output, needed),
        Property::Rotation => numbers::<4>(buffers, output, needed),
    }?;
    if values.len() != needed {
        let (times, found) = (times.len(), values.len());
        return Err(diagnostic!(
            "its {times} times need {needed} numbers, but accessor {output} has {found}"
        ));
    }
    Ok(Track { interpolation, times, values })
}

/// As many as are `expected` may be the zeros of a sparse accessor.
fn numbers<const N: usize>(buffers: &Buffers, index: Uint, expected: usize) -> Result<Vec<f64>> {
    let count = index.find(&buffers.document.accessors, "accessor")?.count.0;
    let accessor = Accessor::<N>::open_at_least(buffers, index, count.min(expected / N))?;
    buffers.budget().spend_decoded(accessor.len(), size_of::<[f64; N]>())?;
    let numbers: Vec<f64> = (0..accessor.len()).flat_map(|element| accessor.get(element)).collect();
    match numbers.iter().position(|number| !number.is_finite()) {
        Some(at) => Err(diagnostic!("accessor {index}: element {} is not finite", at / N)),
        None => Ok(numbers),
    }
}
