//! What a picture is drawn from, and the uniforms that all its draws share.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3, DVec4, UVec2};
use pick3d::{Selection, Target};

use super::clouds::CloudStyle;
use super::geometry_cache::Layer;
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
    /// Further faces to show as hovered, such as those of a recovered surface.
    pub(crate) hovered_faces: Option<&'a Selection>,
    pub(crate) heat: &'a BoneWeights,
    pub(crate) clouds: CloudStyle,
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
            scale_factor: self.camera_frame.scale_factor,
        }
    }

    pub(super) fn composition(&self) -> ComposeUniforms {
        let CameraFrame { projection, size, scale_factor, .. } = *self.camera_frame;
        let is_perspective = projection.w_axis.w == 0.0;
        let pixels_per_unit = projection.y_axis.y * f64::from(size[1]) / 2.0;
        let depth_scale =
            if is_perspective { pixels_per_unit } else { pixels_per_unit / projection.z_axis.z };
        let point_radius = self.clouds.point_size as f32 / 2.0 * scale_factor;
        let vertex = self.hovered_vertex();
        ComposeUniforms {
            vertex: vertex.map_or([0.0; 2], |(pixel, _)| pixel.as_vec2().into()),
            vertex_radius: vertex.map_or(0.0, |_| point_radius.max(3.0 * scale_factor)),
            is_vertex_selected: vertex.is_some_and(|(_, is_selected)| is_selected).into(),
            depth_scale: if self.clouds.has_depth_shading { depth_scale as f32 } else { 0.0 },
            is_perspective: is_perspective.into(),
            scale_factor,
            point_radius,
        }
    }

    /// Where it is in the picture, and whether it is selected.
    fn hovered_vertex(&self) -> Option<(DVec2, bool)> {
        let hover = self.hover.filter(|_| self.selection.target() == Target::Vertex)?;
        let (object, vertex) = (self.document.scene().object(hover.object).ok()?, hover.element?);
        let position = Layer::of(object).and(object.picked_geometry()?.position(vertex))?;
        let CameraFrame { projection, world_to_view, size, .. } = *self.camera_frame;
        let to_view = world_to_view * DMat4::from_cols_array_2d(&object.world_transform());
        let on_screen = projection.project_point3(to_view.transform_point3(position.into()));
        let pixel = DVec2::new(1.0 + on_screen.x, 1.0 - on_screen.y) / 2.0 * UVec2::from(size).as_dvec2();
        Some((pixel, self.selection.contains(hover.object, vertex)))
    }
}

/// The shader's `FrameUniforms`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    projection: [[f32; 4]; 4],
    section: [f32; 4],
    size: [f32; 2],
    opacity: f32,
    scale_factor: f32,
}

/// The shader's `ComposeUniforms`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct ComposeUniforms {
    vertex: [f32; 2],
    vertex_radius: f32,
    is_vertex_selected: u32,
    depth_scale: f32,
    is_perspective: u32,
    scale_factor: f32,
    point_radius: f32,
}
