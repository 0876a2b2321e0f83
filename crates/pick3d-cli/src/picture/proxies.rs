//! Proxies answer queries, but a picture shows the meshes that they stand in for.

use pick3d::{ObjectId, Scene, Target};

use super::highlights::Highlights;

/// Takes the proxies out of `scene`. A proxy's faces are not drawn, so their highlights go to what it replaces.
pub(super) fn show_real_meshes(scene: &mut Scene, highlights: &mut Highlights) -> Result<(), pick3d::Error> {
    let has_proxy = |id: ObjectId| scene.object(id).is_ok_and(|object| object.proxy().is_some());
    let with_proxy: Vec<_> = scene.objects().filter(|&id| has_proxy(id)).collect();
    highlights.faces.retain(|&(id, _)| !has_proxy(id));
    if let Some(faces) = highlights.elements.as_ref().filter(|selection| selection.target() == Target::Face) {
        highlights.objects.extend(faces.objects().filter(|&id| has_proxy(id)));
    }

    let mut pending: Vec<_> = with_proxy.iter().map(|&id| (id, highlights.objects.contains(&id))).collect();
    while let Some((id, is_highlighted)) = pending.pop() {
        let object = scene.object(id)?;
        let is_covered = object.proxy().is_some() || !object.is_selectable();
        let has_no_proxy = |&child: &ObjectId| with_proxy.binary_search(&child).is_err();
        pending.extend(object.children().filter(has_no_proxy).map(|child| (child, is_highlighted)));
        if is_covered {
            highlights.objects.extend(is_highlighted.then_some(id));
            let mut object = scene.object_mut(id)?;
            object.set_proxy(None)?;
            object.set_selectable(true);
            object.set_occluding(true);
        }
    }
    Ok(())
}
