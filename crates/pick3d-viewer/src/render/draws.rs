//! Lists what to draw, and in what colours.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec3, Vec3};
use pick3d::{ObjectId, ObjectRef, Target};

use super::batches::Batch;
use super::bits::{NONE, PackedStates, Run};
use super::caps::Cap;
use super::clouds::Coloring;
use super::geometry_cache::{GeometryCache, Layer};
use super::input::RenderInput;
use crate::document::Document;

const SELECTED: u32 = 1;
const HOVERED: u32 = 2;
const GRID: u32 = 4;
const CAP: u32 = 8;
const BY_INTENSITY: u32 = 16;
const BY_HEIGHT: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Primitive {
    Surface,
    Cloud,
    Line,
    /// On a vertex of a mesh or of a line.
    Dot,
}

pub(super) struct Draw {
    pub(super) primitive: Primitive,
    pub(super) uniforms: DrawUniforms,
    pub(super) batches: Vec<Batch>,
}

/// The shader's `DrawUniforms`, padded to the alignment of uniform offsets.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct DrawUniforms {
    view_from_vertex: [[f32; 4]; 4],
    view_from_normal: [[f32; 4]; 4],
    color: [f32; 4],
    height: [f32; 4],
    anchor: [f32; 3],
    width: f32,
    selected: u32,
    hovered_faces: u32,
    heat: u32,
    omitted: u32,
    hovered_element: u32,
    flags: u32,
    padding: [u32; 14],
}

impl DrawUniforms {
    fn new(input: &RenderInput<'_>, to_world: DMat4, color: [f32; 4], width: f32) -> Self {
        // Measuring vertices from near the camera's target leaves small numbers, so a close view does not jitter.
        let target = to_world.inverse().transform_point3(input.camera_frame.target).as_vec3();
        let anchor = if target.is_finite() { target.clamp_length_max(2.0) } else { Vec3::ZERO };
        let to_view = input.world_to_view() * to_world * DMat4::from_translation(anchor.into());
        // The cofactors turn normals, and exist even where the transform flattens.
        let [x, y, z] = [to_view.x_axis, to_view.y_axis, to_view.z_axis].map(|axis| axis.truncate());
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest = cofactors.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        let normals = cofactors * (x.dot(y.cross(z)).signum() / largest);
        Self {
            view_from_vertex: to_view.as_mat4().to_cols_array_2d(),
            view_from_normal: DMat4::from_mat3(normals).as_mat4().to_cols_array_2d(),
            color,
            anchor: anchor.into(),
            width: width * input.camera_frame.scale_factor,
            selected: NONE,
            hovered_faces: NONE,
            heat: NONE,
            omitted: NONE,
            hovered_element: NONE,
            ..Self::zeroed()
        }
    }

    pub(super) fn is_outlined(&self) -> bool {
        self.flags & (SELECTED | HOVERED) != 0
    }
}

/// The ground, under the scene as it was loaded.
pub(super) fn of_grid(input: &RenderInput<'_>, batches: &[Batch]) -> Draw {
    let Document { bounding_sphere, lowest, .. } = *input.document;
    let (position, turn) = match input.z_up {
        true => (bounding_sphere.center.with_z(lowest.z), std::f64::consts::FRAC_PI_2),
        false => (bounding_sphere.center.with_y(lowest.y), 0.0),
    };
    let size = DMat4::from_scale(DVec3::splat(bounding_sphere.radius * 2.5));
    let to_world = DMat4::from_translation(position) * DMat4::from_rotation_x(turn) * size;
    let uniforms =
        DrawUniforms { flags: GRID, ..DrawUniforms::new(input, to_world, [0.5, 0.55, 0.65, 0.2], 1.0) };
    Draw { primitive: Primitive::Line, uniforms, batches: batches.to_vec() }
}

pub(super) fn of_cap(input: &RenderInput<'_>, cap: &Cap) -> [Draw; 2] {
    let [red, green, blue] = input.document.tint(cap.object);
    [
        (Primitive::Surface, &cap.faces, [red, green, blue, 1.0], CAP | object_flags(input, cap.object)),
        (Primitive::Line, &cap.outline, [0.02, 0.0, 0.0, 0.9], CAP),
    ]
    .map(|(primitive, batches, color, flags)| {
        let uniforms = DrawUniforms { flags, ..DrawUniforms::new(input, cap.to_world, color, 1.2) };
        Draw { primitive, uniforms, batches: batches.clone() }
    })
}

/// The layers of an object that may be drawn: its own, and its wires and dots while elements are being selected.
pub(super) fn layers(input: &RenderInput<'_>, object: ObjectRef<'_>) -> impl Iterator<Item = Layer> + use<> {
    let (own, target, is_selectable) = (Layer::of(object), input.selection.target(), object.is_selectable());
    Layer::ALL.into_iter().filter(move |&layer| match (own, layer) {
        (None, _) => false,
        _ if own == Some(layer) => true,
        (Some(Layer::Faces), Layer::Edges) => is_selectable && target != Target::Object,
        (_, Layer::Points) => is_selectable && target == Target::Vertex,
        _ => false,
    })
}

pub(super) fn of_object(
    input: &RenderInput<'_>,
    object: ObjectRef<'_>,
    [highlights, omissions]: [&PackedStates; 2],
    geometry_cache: &mut GeometryCache,
) -> Vec<Draw> {
    let (id, target) = (object.id(), input.selection.target());
    let [red, green, blue] = input.document.tint(id);
    let [wire, dot] = wire_strength(input, object);
    let height_ramp = geometry_cache.height_ramp(input.document, if input.z_up { 2 } else { 1 });

    let mut draws = Vec::new();
    for layer in layers(input, object) {
        let (primitive, color, width) = match (layer, Layer::of(object) == Some(layer)) {
            (Layer::Faces, _) => (Primitive::Surface, [red, green, blue, 1.0], 0.0),
            (Layer::Edges, true) => (Primitive::Line, [red, green, blue, 1.0], 1.5),
            (Layer::Edges, false) if wire == 0.0 && target != Target::Edge => continue,
            (Layer::Edges, false) => (Primitive::Line, [0.0, 0.0, 0.0, wire], 1.0),
            (Layer::Points, true) => (Primitive::Cloud, [1.0; 4], input.clouds.point_size as f32),
            (Layer::Points, false) => (Primitive::Dot, [0.0, 0.0, 0.0, dot], 2.0 + 2.0 * dot),
        };
        let Some(uploaded) = geometry_cache.get(input.document, object, layer) else { continue };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform()) * uploaded.to_object;
        let mut uniforms = DrawUniforms {
            height: (to_world.transpose() * height_ramp).as_vec4().into(),
            selected: highlights.start(id, Run::Bits(layer)),
            hovered_faces: highlights.start(id, Run::HoveredFaces),
            heat: highlights.start(id, Run::Heat),
            omitted: omissions.start(id, Run::Bits(layer)),
            flags: match input.clouds.coloring_among(&uploaded.colorings) {
                Some(Coloring::Intensity) => BY_INTENSITY,
                Some(Coloring::Height) => BY_HEIGHT,
                _ => 0,
            } | object_flags(input, id),
            ..DrawUniforms::new(input, to_world, color, width)
        };
        // A hovered vertex is ringed afterwards, so that a large cloud is not drawn again as the cursor moves.
        if layer.target() == target && layer != Layer::Points {
            let hover = input.hover.filter(|hover| hover.object == id);
            uniforms.hovered_element = hover.and_then(|hover| hover.element).unwrap_or(NONE);
        }
        draws.push(Draw { primitive, uniforms, batches: uploaded.batches.clone() });
    }
    draws
}

/// Whether the object is selected or hovered as a whole.
fn object_flags(input: &RenderInput<'_>, id: ObjectId) -> u32 {
    if input.selection.target() != Target::Object {
        return 0;
    }
    let is_selected = input.document.self_and_ancestors(id).any(|id| input.selection.contains_object(id));
    SELECTED * u32::from(is_selected)
        + HOVERED * u32::from(input.hover.is_some_and(|hover| hover.object == id))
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
