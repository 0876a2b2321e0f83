//! Lists what to draw, and in what colours.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec3};
use pick3d::{ObjectRef, Target};

use super::input::Look;
use super::marks::Marks;
use super::store::{Batch, Layer, Store, own_layer};
use crate::document::Document;
use crate::picking::POINT_SIZE;

const NONE: u32 = u32::MAX;
const SELECTED: u32 = 1;
const HOVERED: u32 = 2;
const GRID: u32 = 4;

/// The shader's `Item`, padded to the alignment of uniform offsets.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Item {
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

impl Item {
    fn new(look: &Look<'_>, to_world: DMat4, color: [f32; 4], width: f32) -> Self {
        let to_view = look.world_to_view() * to_world;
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
            width: width * look.shot.scale_factor,
            padding: [0; 23],
        }
    }

    pub(super) fn is_outlined(&self) -> bool {
        self.flags & (SELECTED | HOVERED) != 0
    }

    /// The ground, under the scene as it was loaded.
    pub(super) fn grid(look: &Look<'_>) -> Self {
        let Document { extent, lowest, .. } = *look.document;
        let (place, turn) = match look.z_up {
            true => (extent.center.with_z(lowest.z), std::f64::consts::FRAC_PI_2),
            false => (extent.center.with_y(lowest.y), 0.0),
        };
        let size = DMat4::from_scale(DVec3::splat(extent.radius * 2.5));
        let to_world = DMat4::from_translation(place) * DMat4::from_rotation_x(turn) * size;
        Self { flags: GRID, ..Self::new(look, to_world, [0.5, 0.55, 0.65, 0.2], 1.0) }
    }
}

/// The layers of one object: its own, and its wires and dots while elements are being selected.
pub(super) fn of_object(
    look: &Look<'_>,
    object: ObjectRef<'_>,
    marks: &Marks,
    store: &mut Store,
) -> Vec<(Item, Vec<Batch>)> {
    let Some(own) = object.picked_geometry().and_then(own_layer) else { return Vec::new() };
    let (id, target) = (object.id(), look.selection.target());
    let selectable = match target {
        Target::Face => Some(Layer::Faces),
        Target::Edge => Some(Layer::Edges),
        Target::Vertex => Some(Layer::Dots),
        _ => None,
    };
    let shows_elements = selectable.is_some() && object.is_selectable();
    let hover = look.hover.filter(|hover| hover.object == id);
    let [red, green, blue] = look.document.tint(id);
    let [wire, dot] = wire_strength(look, object);

    let mut items = Vec::new();
    for layer in [Layer::Faces, Layer::Edges, Layer::Dots] {
        let (color, width) = match layer {
            _ if layer == own => {
                ([red, green, blue, 1.0], if own == Layer::Dots { POINT_SIZE as f32 } else { 1.5 })
            }
            Layer::Edges if shows_elements && (wire > 0.0 || target == Target::Edge) => {
                ([0.0, 0.0, 0.0, wire], 1.0)
            }
            Layer::Dots if shows_elements && target == Target::Vertex => {
                ([0.0, 0.0, 0.0, dot], 2.0 + 2.0 * dot)
            }
            _ => continue,
        };
        let Some(uploaded) = store.get(look.document, object, layer) else { continue };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform()) * uploaded.to_object;
        let mut item = Item::new(look, to_world, color, width);
        item.heat = marks.heat.get(&id).copied().unwrap_or(NONE);
        if selectable == Some(layer) {
            item.bits = marks.bits.get(&id).copied().unwrap_or(NONE);
            item.hovered_element = hover.and_then(|hover| hover.element).unwrap_or(NONE);
        } else if selectable.is_none() {
            let is_selected = look.document.lineage(id).any(|id| look.selection.contains_object(id));
            item.flags = SELECTED * u32::from(is_selected) + HOVERED * u32::from(hover.is_some());
        }
        items.push((item, uploaded.batches.clone()));
    }
    items
}

/// How dark wires and dots are. They fade as they crowd together, or a dense mesh would be black.
fn wire_strength(look: &Look<'_>, object: ObjectRef<'_>) -> [f32; 2] {
    let spacing = || {
        let bounds = object.bounds()?;
        let (min, max) = (DVec3::from(bounds.min()), DVec3::from(bounds.max()));
        let depth = (look.shot.projection * look.shot.world_to_view * min.midpoint(max).extend(1.0)).w.abs();
        let pixels =
            min.distance(max) * look.shot.projection.y_axis.y / depth * f64::from(look.shot.size[1]) / 2.0;
        Some(pixels / (object.picked_geometry()?.vertex_count() as f64).sqrt())
    };
    let strength = ((spacing().unwrap_or(0.0) as f32 - 2.0) / 14.0).clamp(0.0, 1.0);
    [0.5 * strength, 0.9 * strength]
}
