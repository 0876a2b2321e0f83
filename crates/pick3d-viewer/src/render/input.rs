//! What a picture is drawn from, and the uniforms that all its draws share.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4};
use pick3d::Selection;

use crate::camera::CameraFrame;
use crate::document::Document;
use crate::heat::BoneWeights;
use crate::picking::ElementRef;

/// All that a picture depends on.
pub(crate) struct RenderInput<'a> {
    pub(crate) document: &'a Document,
    pub(crate) camera_frame: &'a CameraFrame,
    pub(crate) selection: &'a Selection,
    pub(crate) hover: Option<ElementRef>,
    pub(crate) heat: &'a BoneWeights,
    pub(crate) x_ray: bool,
    pub(crate) z_up: bool,
}

impl RenderInput<'_> {
    /// The shaders measure in radii of the scene, so that `f32` holds a model of any size.
    fn unit(&self) -> DMat4 {
        DMat4::from_scale(DVec3::splat(self.document.bounding_sphere.radius))
    }

    pub(super) fn world_to_view(&self) -> DMat4 {
        DMat4::from_scale(DVec3::splat(self.document.bounding_sphere.radius.recip()))
            * self.camera_frame.world_to_view
    }

    pub(super) fn frame(&self) -> FrameUniforms {
        let projection = self.camera_frame.projection * self.unit();
        let section = self.document.scene().sections().first().map_or(DVec4::W, |plane| {
            let in_view =
                self.camera_frame.world_to_view.inverse().transpose() * DVec4::from(plane.equation());
            in_view.with_w(in_view.w / self.document.bounding_sphere.radius)
        });
        FrameUniforms {
            projection: (projection / (projection.w_axis.w - projection.z_axis.w))
                .as_mat4()
                .to_cols_array_2d(),
            section: section.as_vec4().into(),
            size: self.camera_frame.size.map(|side| side as f32),
            opacity: if self.x_ray { 0.4 } else { 1.0 },
            padding: 0.0,
        }
    }
}

/// The shader's `FrameUniforms`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    projection: [[f32; 4]; 4],
    section: [f32; 4],
    size: [f32; 2],
    pub(super) opacity: f32,
    padding: f32,
}
