//! What a picture is drawn from, and the uniforms that all its draws share.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4};
use pick3d::Selection;

use crate::camera::Shot;
use crate::document::Document;
use crate::heat::Heat;
use crate::picking::Part;

/// All that a picture depends on.
pub(crate) struct Look<'a> {
    pub(crate) document: &'a Document,
    pub(crate) shot: &'a Shot,
    pub(crate) selection: &'a Selection,
    pub(crate) hover: Option<Part>,
    pub(crate) heat: &'a Heat,
    pub(crate) x_ray: bool,
    pub(crate) z_up: bool,
}

impl Look<'_> {
    /// The shaders measure in radii of the scene, so that `f32` holds a model of any size.
    fn unit(&self) -> DMat4 {
        DMat4::from_scale(DVec3::splat(self.document.extent.radius))
    }

    pub(super) fn world_to_view(&self) -> DMat4 {
        DMat4::from_scale(DVec3::splat(self.document.extent.radius.recip())) * self.shot.world_to_view
    }

    pub(super) fn frame(&self) -> Frame {
        let projection = self.shot.projection * self.unit();
        let section = self.document.scene().sections().first().map_or(DVec4::W, |plane| {
            let in_view = self.shot.world_to_view.inverse().transpose() * DVec4::from(plane.equation());
            in_view.with_w(in_view.w / self.document.extent.radius)
        });
        Frame {
            projection: (projection / (projection.w_axis.w - projection.z_axis.w))
                .as_mat4()
                .to_cols_array_2d(),
            section: section.as_vec4().into(),
            size: self.shot.size.map(|side| side as f32),
            opacity: if self.x_ray { 0.4 } else { 1.0 },
            padding: 0.0,
        }
    }
}

/// The shader's `Frame`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Frame {
    projection: [[f32; 4]; 4],
    section: [f32; 4],
    size: [f32; 2],
    pub(super) opacity: f32,
    padding: f32,
}
