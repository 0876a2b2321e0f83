//! Objects, and the groups that they hide.

use std::ffi::c_char;

use pick3d::{Error, ObjectMut, ObjectRef};

use crate::convert::{self, flat};
use crate::failure::Outcome;
use crate::ffi::{Array, Bool, Geometry, List, Object, ObjectDef, ObjectInfo, Out, Scene};
use crate::handles::Handle;
use crate::results::set_bounds;

pub(crate) fn scene_add_object(scene: Scene, def: ObjectDef, added: Option<Out<Object>>) -> Outcome {
    let mut object = (def.geometry.optional().map_or_else(pick3d::Object::group, pick3d::Object::new))
        .name(def.name()?)
        .tag(def.tag)
        .layers64(def.layers)
        .line_width(def.line_width)
        .click_size(def.click_size)
        .priority(def.priority)
        .hidden(def.hidden != 0)
        .selectable(def.selectable != 0)
        .occluding(def.occluding != 0)
        .double_sided(def.double_sided != 0)
        .on_top(def.on_top != 0);
    if let Some(transform) = def.transform.present() {
        object = object.transform(transform.matrix("transform")?);
    }
    if let Some(proxy) = def.proxy.optional() {
        object = object.proxy(proxy);
    }
    if let Some(parent) = def.parent.optional() {
        object = object.parent(parent);
    }
    let id = scene.write(|scene| Ok(scene.add(object)?))?;
    added.map_or(Ok(()), |added| added.set(id))
}

pub(crate) fn object_remove(scene: Scene, object: Object) -> Outcome {
    scene.write(|scene| Ok(scene.remove(object.into())?))
}

fn write(
    scene: Scene,
    object: Object,
    body: impl FnOnce(&mut ObjectMut<'_>) -> Result<(), Error>,
) -> Outcome {
    scene.write(|scene| Ok(body(&mut scene.object_mut(object.into())?)?))
}

fn change(scene: Scene, object: Object, body: impl FnOnce(&mut ObjectMut<'_>)) -> Outcome {
    scene.write(|scene| Ok(scene.object_mut(object.into()).map(|mut object| body(&mut object))?))
}

/// Each takes one value, and passes it to a method of `ObjectMut`.
macro_rules! setters {
    ($($function:ident($value:ident: $type:ty) => $how:ident $method:ident($argument:expr);)*) => {$(
        pub(crate) fn $function(scene: Scene, object: Object, $value: $type) -> Outcome {
            let argument = $argument;
            $how(scene, object, |object| object.$method(argument))
        }
    )*};
}

setters! {
    object_set_transform(transform: Array) => write set_transform(transform.matrix("transform")?);
    object_set_geometry(geometry: Geometry) => write set_geometry(geometry.optional());
    object_set_proxy(proxy: Geometry) => write set_proxy(proxy.optional());
    object_set_parent(parent: Object) => write set_parent(parent.optional());
    object_set_name(name: String) => change set_name(name);
    object_set_tag(tag: u64) => change set_tag(tag);
    object_set_layers(layers: u64) => change set_layers64(layers);
    object_set_line_width(pixels: f64) => write set_line_width(pixels);
    object_set_click_size(pixels: f64) => write set_click_size(pixels);
    object_set_priority(priority: i32) => change set_priority(priority);
    object_set_hidden(hidden: Bool) => change set_hidden(hidden != 0);
    object_set_selectable(selectable: Bool) => change set_selectable(selectable != 0);
    object_set_occluding(occluding: Bool) => change set_occluding(occluding != 0);
    object_set_double_sided(double_sided: Bool) => change set_double_sided(double_sided != 0);
    object_set_on_top(on_top: Bool) => change set_on_top(on_top != 0);
    object_set_sections(planes: Array) => change set_sections(&convert::planes(&planes)?);
    object_set_hidden_groups(groups: Vec<u32>) => change set_hidden_groups(groups);
    object_set_isolated_groups(groups: Vec<u32>) => change set_isolated_groups(groups);
}

pub(crate) fn object_set_group_hidden(scene: Scene, object: Object, group: u32, hidden: Bool) -> Outcome {
    change(scene, object, |object| object.set_group_hidden(group, hidden != 0))
}

fn read(scene: Scene, object: Object, body: impl FnOnce(ObjectRef<'_>) -> Outcome) -> Outcome {
    scene.read(|scene| body(scene.object(object.into())?))
}

pub(crate) fn object_get_info(scene: Scene, object: Object, info: Out<ObjectInfo>) -> Outcome {
    read(scene, object, |object| {
        info.set(ObjectInfo {
            geometry: object.geometry().map(Into::into).unwrap_or_default(),
            proxy: object.proxy().map(Into::into).unwrap_or_default(),
            parent: object.parent().map(Into::into).unwrap_or_default(),
            transform: flat(&object.transform()),
            world_transform: flat(&object.world_transform()),
            tag: object.tag(),
            layers: object.layers64(),
            line_width: object.line_width(),
            click_size: object.click_size(),
            priority: object.priority(),
            hidden: object.is_hidden().into(),
            selectable: object.is_selectable().into(),
            occluding: object.is_occluding().into(),
            double_sided: object.is_double_sided().into(),
            on_top: object.is_on_top().into(),
            ..ObjectInfo::defaults()
        })
    })
}

pub(crate) fn object_name(scene: Scene, object: Object, name: List<c_char>) -> Outcome {
    read(scene, object, |object| {
        let text = object.name();
        let end = (0..name.capacity().min(text.len() + 1)).rfind(|&end| text.is_char_boundary(end));
        let kept = text.bytes().take(end.unwrap_or(0)).chain(std::iter::repeat(0));
        name.fill(kept.take(text.len() + 1).map(|byte| byte as c_char))
    })
}

pub(crate) fn object_children(scene: Scene, object: Object, children: List<Object>) -> Outcome {
    read(scene, object, |object| children.fill(object.children()))
}

pub(crate) fn object_bounds(scene: Scene, object: Object, min: Out<[f64; 3]>, max: Out<[f64; 3]>) -> Outcome {
    read(scene, object, |object| set_bounds(object.bounds(), min, max))
}

pub(crate) fn object_hidden_groups(scene: Scene, object: Object, groups: List<u32>) -> Outcome {
    read(scene, object, |object| groups.fill(object.hidden_groups()))
}
