//! Proxies answer queries, but a picture shows the meshes that they stand in for.

use pick3d::{ObjectId, Scene, Target};

use super::marks::Marks;

/// Takes the proxies out of `scene`. A proxy's faces are not drawn, so their marks go to all that it stands in for.
pub(super) fn show_real_meshes(scene: &mut Scene, marks: &mut Marks) -> Result<(), pick3d::Error> {
    let has_proxy = |id: ObjectId| scene.object(id).is_ok_and(|object| object.proxy().is_some());
    let stood_in: Vec<_> = scene.objects().filter(|&id| has_proxy(id)).collect();
    marks.faces.retain(|&(id, _)| !has_proxy(id));
    if let Some(faces) = marks.elements.as_ref().filter(|selection| selection.target() == Target::Face) {
        marks.objects.extend(faces.objects().filter(|&id| has_proxy(id)));
    }

    let mut pending: Vec<_> = stood_in.iter().map(|&id| (id, marks.objects.contains(&id))).collect();
    while let Some((id, is_marked)) = pending.pop() {
        let object = scene.object(id)?;
        let is_covered = object.proxy().is_some() || !object.is_selectable();
        let has_no_proxy = |&child: &ObjectId| stood_in.binary_search(&child).is_err();
        pending.extend(object.children().filter(has_no_proxy).map(|child| (child, is_marked)));
        if is_covered {
            marks.objects.extend(is_marked.then_some(id));
            let mut object = scene.object_mut(id)?;
            object.set_proxy(None)?;
            object.set_selectable(true);
            object.set_occluding(true);
        }
    }
    Ok(())
}
