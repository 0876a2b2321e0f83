//! A scene's objects.

use pick3d::{Error, GeometryId, Object, ObjectId, ObjectMut, ObjectRef, Pose, Scene};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::Reply;
use crate::results::halves;

export!(add_object, set_object, remove_object, describe_object, children, object_bounds);

fn add_object(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let scene = args.scene_mut();
    let id = scene.add(Object::group())?;
    reply.put(&halves(id.to_bits()));
    set(scene, id, args).or_else(|error| scene.remove(id).and(Err(error)))
}

fn set_object(args: &mut Arguments, _: &mut Reply) -> Outcome {
    set(args.scene_mut(), args.object(), args)
}

/// Makes all the changes, or none.
fn set(scene: &mut Scene, id: ObjectId, args: &mut Arguments) -> Outcome {
    let (changes, sections) = (Refusable::read(args)?, args.optional(Arguments::planes).transpose()?);
    let undo = changes.undo(scene.object(id)?);
    let mut object = scene.object_mut(id)?;
    changes.apply(&mut object).or_else(|error| undo.apply(&mut object).and(Err(error)))?;

    sections.inspect(|planes| object.set_sections(planes));
    args.optional(|args| object.set_hidden(args.flag()));
    args.optional(|args| object.set_selectable(args.flag()));
    args.optional(|args| object.set_occluding(args.flag()));
    args.optional(|args| object.set_double_sided(args.flag()));
    args.optional(|args| object.set_on_top(args.flag()));
    args.optional(|args| object.set_layers(args.integer()));
    args.optional(|args| object.set_priority(args.number() as i32));
    args.optional(|args| object.set_tag(args.number() as u64));
    args.optional(|args| object.set_name(str::from_utf8(args.bytes()).unwrap_or_default()));
    args.optional(|args| object.set_hidden_groups(args.array::<u32>().iter().copied()));
    args.optional(|args| object.set_isolated_groups(args.array::<u32>().iter().copied()));
    Ok(())
}

/// The changes that the core may refuse.
struct Refusable {
    geometry: Option<Option<GeometryId>>,
    proxy: Option<Option<GeometryId>>,
    parent: Option<Option<ObjectId>>,
    transform: Option<[[f64; 4]; 4]>,
    line_width: Option<f64>,
    click_size: Option<f64>,
    pose: Option<Option<Pose>>,
}

impl Refusable {
    fn read(args: &mut Arguments) -> Result<Self, Error> {
        Ok(Self {
            geometry: args.optional(|args| args.optional(Arguments::geometry)),
            proxy: args.optional(|args| args.optional(Arguments::geometry)),
            parent: args.optional(|args| args.optional(Arguments::object)),
            transform: args.optional(Arguments::matrix),
            line_width: args.optional(Arguments::number),
            click_size: args.optional(Arguments::number),
            pose: args.optional(|args| args.optional(pose).transpose()).transpose()?,
        })
    }

    fn undo(&self, object: ObjectRef) -> Self {
        Self {
            geometry: self.geometry.map(|_| object.geometry()),
            proxy: self.proxy.map(|_| object.proxy()),
            parent: self.parent.map(|_| object.parent()),
            transform: self.transform.map(|_| object.transform()),
            line_width: self.line_width.map(|_| object.line_width()),
            click_size: self.click_size.map(|_| object.click_size()),
            pose: self.pose.as_ref().map(|_| object.pose().cloned()),
        }
    }

    #[inline(never)]
    fn apply(self, object: &mut ObjectMut) -> Outcome {
        // The old pose need not fit the new geometry.
        if self.pose.is_some() && (self.geometry.is_some() || self.proxy.is_some()) {
            object.set_pose(None)?;
        }
        self.parent.map_or(Ok(()), |parent| object.set_parent(parent))?;
        self.transform.map_or(Ok(()), |transform| object.set_transform(transform))?;
        self.geometry.map_or(Ok(()), |geometry| object.set_geometry(geometry))?;
        self.proxy.map_or(Ok(()), |proxy| object.set_proxy(proxy))?;
        self.line_width.map_or(Ok(()), |pixels| object.set_line_width(pixels))?;
        self.click_size.map_or(Ok(()), |pixels| object.set_click_size(pixels))?;
        self.pose.map_or(Ok(()), |pose| object.set_pose(pose))
    }
}

fn pose(args: &mut Arguments) -> Result<Pose, Error> {
    Pose::new().joints(args.array::<[[f64; 4]; 4]>())?.morph_weights(args.array::<f64>())
}

/// Replies with the object and its descendants.
fn remove_object(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let (scene, mut removed, mut next) = (args.scene_mut(), vec![args.object()], 0);
    while let Some(&id) = removed.get(next) {
        removed.extend(scene.object(id)?.children());
        next += 1;
    }
    reply.put(&removed);
    scene.remove(removed[0])
}

fn describe_object(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let object = args.scene().object(args.object())?;
    reply.text(object.name()).put(&(object.tag() as f64)).put(&object.parent()).put(&object.is_hidden());
    reply.array(object.transform().to_vec()).array(object.world_transform().to_vec());
    Ok(())
}

fn children(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&Vec::from_iter(args.scene().object(args.object())?.children()));
    Ok(())
}

fn object_bounds(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&args.scene().object(args.object())?.bounds());
    Ok(())
}
