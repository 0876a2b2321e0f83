//! What the pointer acts on, and what a press there takes hold of.

use std::cell::RefCell;

use glam::DVec3;
use pick3d::interact::{Gizmo, Handle};
use pick3d::{ObjectId, Target, View};
use pick3d_wgpu::WgpuRenderer;

use crate::editor::Editor;
use crate::picking::Picker;
use crate::result::Result;
use crate::settings::Settings;

/// What a drag can take hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DragTarget {
    Handle(Handle),
    Object(ObjectId),
}

/// What the pointer acts on in one frame.
pub(super) struct GestureContext<'a> {
    pub(super) editor: &'a mut Editor,
    pub(super) settings: Settings,
    pub(super) view: &'a View,
    pub(super) ids: &'a RefCell<WgpuRenderer>,
}

impl GestureContext<'_> {
    pub(super) fn picker(&self) -> Result<Picker<'_>> {
        let target = self.editor.selection().target();
        Ok(Picker::new(&self.editor.document, self.view, self.settings, target, self.ids)?)
    }

    /// In the middle of the selected objects, with the first one's axes.
    pub(super) fn gizmo(&self) -> Result<Option<Gizmo>> {
        let (scene, selection) = (self.editor.document.scene(), self.editor.selection());
        let (Some(tool), Target::Object, Some(first)) =
            (self.settings.tool.gizmo(), selection.target(), selection.objects().next())
        else {
            return Ok(None);
        };
        Ok(Some(
            Gizmo::new(tool, scene.object(first)?.world_transform(), self.settings.space)?.at(self.pivot())?,
        ))
    }

    /// The middle of the selected objects.
    pub(super) fn pivot(&self) -> DVec3 {
        let (document, selection) = (&self.editor.document, self.editor.selection());
        let objects = selection.objects().filter_map(|id| document.scene().object(id).ok());
        objects.map(|object| document.pivot(object)).sum::<DVec3>() / selection.len() as f64
    }

    pub(super) fn handle_at(&self, cursor: [f64; 2]) -> Result<Option<Handle>> {
        Ok(self.gizmo()?.map(|gizmo| gizmo.handle_at(self.view, cursor)).transpose()?.flatten())
    }

    pub(super) fn drag_target_at(&self, cursor: [f64; 2]) -> Result<Option<DragTarget>> {
        if let Some(handle) = self.handle_at(cursor)? {
            return Ok(Some(DragTarget::Handle(handle)));
        }
        let picker = self.picker()?;
        if !self.settings.tool.moves_objects() || picker.target != Target::Object {
            return Ok(None);
        }
        Ok(picker.hover_info(cursor)?.part.map(|part| DragTarget::Object(part.object)))
    }
}
