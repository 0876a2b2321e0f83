//! Lists what to draw, and in what colours.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec3};
use pick3d::{ObjectRef, Target};

use super::geometry_cache::{Batch, GeometryCache, Layer, base_layer};
use super::highlights::HighlightBits;
use super::input::RenderInput;
use crate::document::Document;
use crate::picking::POINT_SIZE;

const NONE: u32 = u32::MAX;
const SELECTED: u32 = 1;
const HOVERED: u32 = 2;
const GRID: u32 = 4;

/// The shader's `DrawUniforms`, padded to the alignment of uniform offsets.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct DrawUniforms {
    view_from_vertex: [[f32; 4]; 4],
    view_from_normal: [[f32; 4]; 4],
    color: [f32; 4],
    bits: u32,
    heat: u32,
    hovered_element: u32,
    flags: u32,
    width: f32,
    padding: [u32; 23],
}

impl DrawUniforms {
    fn new(input: &RenderInput<'_>, to_world: DMat4, color: [f32; 4], width: f32) -> Self {
        let to_view = input.world_to_view() * to_world;
        // The cofactors turn normals, and exist even where the transform flattens.
        let [x, y, z] = [to_view.x_axis, to_view.y_axis, to_view.z_axis].map(|axis| axis.truncate());
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest = cofactors.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        let normals = cofactors * (x.dot(y.cross(z)).signum() / largest);
        Self {
            view_from_vertex: to_view.as_mat4().to_cols_array_2d(),
            view_from_normal: DMat4::from_mat3(normals).as_mat4().to_cols_array_2d(),
            color,
            bits: NONE,
            heat: NONE,
            hovered_element: NONE,
            flags: 0,
            width: width * input.camera_frame.scale_factor,
            padding: [0; 23],
        }
    }

    pub(super) fn is_outlined(&self) -> bool {
        self.flags & (SELECTED | HOVERED) != 0
    }

    /// The ground, under the scene as it was loaded.
    pub(super) fn grid(input: &RenderInput<'_>) -> Self {
        let Document { bounding_sphere, lowest, .. } = *input.document;
        let (position, turn) = match input.z_up {
            true => (bounding_sphere.center.with_z(lowest.z), std::f64::consts::FRAC_PI_2),
            false => (bounding_sphere.center.with_y(lowest.y), 0.0),
        };
        let size = DMat4::from_scale(DVec3::splat(bounding_sphere.radius * 2.5));
        let to_world = DMat4::from_translation(position) * DMat4::from_rotation_x(turn) * size;
        Self { flags: GRID, ..Self::new(input, to_world, [0.5, 0.55, 0.65, 0.2], 1.0) }
    }
}

/// The layers of one object: its own, and its wires and dots while elements are being selected.
pub(super) fn of_object(
    input: &RenderInput<'_>,
    object: ObjectRef<'_>,
    highlights: &HighlightBits,
    geometry_cache: &mut GeometryCache,
) -> Vec<(DrawUniforms, Vec<Batch>)> {
    let Some(own) = object.picked_geometry().and_then(base_layer) else { return Vec::new() };
    let (id, target) = (object.id(), input.selection.target());
    let selectable = match target {
        Target::Face => Some(Layer::Faces),
        Target::Edge => Some(Layer::Edges),
        Target::Vertex => Some(Layer::Points),
        _ => None,
    };
    let shows_elements = selectable.is_some() && object.is_selectable();
    let hover = input.hover.filter(|hover| hover.object == id);
    let [red, green, blue] = input.document.tint(id);
    let [wire, dot] = wire_strength(input, object);

    let mut items = Vec::new();
    for layer in [Layer::Faces, Layer::Edges, Layer::Points] {
        let (color, width) = match layer {
            _ if layer == own => {
                ([red, green, blue, 1.0], if own == Layer::Points { POINT_SIZE as f32 } else { 1.5 })
            }
            Layer::Edges if shows_elements && (wire > 0.0 || target == Target::Edge) => {
                ([0.0, 0.0, 0.0, wire], 1.0)
            }
            Layer::Points if shows_elements && target == Target::Vertex => {
                ([0.0, 0.0, 0.0, dot], 2.0 + 2.0 * dot)
            }
            _ => continue,
        };
        let Some(uploaded) = geometry_cache.get(input.document, object, layer) else { continue };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform()) * uploaded.to_object;
        let mut uniforms = DrawUniforms::new(input, to_world, color, width);
        uniforms.heat = highlights.heat.get(&id).copied().unwrap_or(NONE);
        if selectable == Some(layer) {
            uniforms.bits = highlights.bits.get(&id).copied().unwrap_or(NONE);
            uniforms.hovered_element = hover.and_then(|hover| hover.element).unwrap_or(NONE);
        } else if selectable.is_none() {
            let is_selected =
                input.document.self_and_ancestors(id).any(|id| input.selection.contains_object(id));
            uniforms.flags = SELECTED * u32::from(is_selected) + HOVERED * u32::from(hover.is_some());
        }
        items.push((uniforms, uploaded.batches.clone()));
    }
    items
}

/// How dark wires and dots are. They fade as they crowd together, or a dense mesh would be black.
fn wire_strength(input: &RenderInput<'_>, object: ObjectRef<'_>) -> [f32; 2] {
    let spacing = || {
        let bounds = object.bounds()?;
        let (min, max) = (DVec3::from(bounds.min()), DVec3::from(bounds.max()));
        let depth = (input.camera_frame.projection
            * input.camera_frame.world_to_view
            * min.midpoint(max).extend(1.0))
        .w
        .abs();
        let pixels = min.distance(max) * input.camera_frame.projection.y_axis.y / depth
            * f64::from(input.camera_frame.size[1])
            / 2.0;
        Some(pixels / (object.picked_geometry()?.vertex_count() as f64).sqrt())
    };
    let strength = ((spacing().unwrap_or(0.0) as f32 - 2.0) / 14.0).clamp(0.0, 1.0);
    [0.5 * strength, 0.9 * strength]
}
