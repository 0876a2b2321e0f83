//! The bone-weight heat map.

use glam::DVec3;
use pick3d::{Bone, Error, Geometry, ObjectId, ObjectRef, Weights};

use crate::document::{Document, is_marker, origin};

/// One bone's pull on each skin.
pub(crate) type BoneWeights = Vec<(ObjectId, Weights)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HeatMap {
    /// The joint whose bones are shown, if any are.
    pub(crate) joint: Option<ObjectId>,
    /// As a share of the scene's.
    pub(crate) radius: f64,
}

impl Default for HeatMap {
    fn default() -> Self {
        Self { joint: None, radius: 0.2 }
    }
}

impl HeatMap {
    pub(crate) fn weights(&self, document: &Document) -> Result<BoneWeights, Error> {
        let Some(joint) = self.joint else { return Ok(BoneWeights::new()) };
        let scene = document.scene();
        let radius = self.radius * document.bounding_sphere.radius;
        let bones = bones(document, scene.object(joint)?).map(|[head, tail]| Bone::new(head, tail, radius));
        let bones: Vec<_> = bones.collect::<Result<_, _>>()?;
        // A skin at rest has no pose to tell it by.
        let any_is_posed = document.objects().any(|object| object.pose().is_some());
        let skins = document.objects().filter(|object| {
            matches!(object.picked_geometry(), Some(Geometry::Mesh(_)))
                && object.pose().is_some() == any_is_posed
        });
        skins.map(|skin| Ok((skin.id(), scene.query_world().vertex_weights(skin.id(), &bones)?))).collect()
    }
}

/// The segments from a marker to the markers that are its children.
pub(crate) fn bones<'a>(document: &'a Document, joint: ObjectRef<'a>) -> impl Iterator<Item = [DVec3; 2]> {
    let children = joint.children().filter_map(|child| document.scene().object(child).ok());
    children
        .filter(move |&child| is_marker(joint) && is_marker(child))
        .map(move |child| [origin(joint), origin(child)])
}

/// The markers at which bones start.
pub(crate) fn joints(document: &Document) -> impl Iterator<Item = ObjectId> {
    document.objects().filter(|&object| bones(document, object).next().is_some()).map(|object| object.id())
}
