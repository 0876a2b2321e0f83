//! The attributes and materials of exported elements, in the space of their positions.

use std::collections::BTreeSet;

use glam::{DMat3, DMat4, DVec3, Vec3};
use pick3d::{Geometry, ObjectRef};

use super::Export;
use super::faces::ExportedMesh;
use crate::appearance::{Appearance, Attribute, Primitive, Semantic};
use crate::table::{Column, Table};

pub(super) struct Shading<'a> {
    pub(super) appearance: Appearance<'a>,
    linear: DMat3,
    /// About how its pose turns each vertex of the geometry. It is empty if there is no pose.
    turns: Vec<DMat3>,
}

impl<'a> Export<'a, '_> {
    pub(super) fn shading(&self, object: ObjectRef, transform: DMat4) -> Option<Shading<'a>> {
        let appearance = self.model?.appearance(object.id())?;
        let has_normals = |primitive: &Primitive| primitive.attribute(&Semantic::Normal).is_some();
        let turns = match (self.scene.geometry(object.picked_geometry_id()?).ok()?, object.picked_geometry()?)
        {
            (rest, posed)
                if object.pose().is_some() && appearance.mesh.primitives.iter().any(has_normals) =>
            {
                turns(rest, posed)
            }
            _ => Vec::new(),
        };
        Some(Shading { appearance, linear: DMat3::from_mat4(transform), turns })
    }
}

/// For each vertex, the sum of the rotations of its triangles. A pose moves positions only, and normals follow this.
fn turns(rest: &Geometry, posed: &Geometry) -> Vec<DMat3> {
    let Geometry::Mesh(mesh) = rest else { return Vec::new() };
    let mut turns = vec![DMat3::ZERO; mesh.vertex_count()];
    for triangle in mesh.triangles() {
        let frame = |geometry: &Geometry| {
            let [a, b, c] =
                triangle.vertices.map(|vertex| geometry.position(vertex).map_or(DVec3::NAN, Into::into));
            let (along, normal) = ((b - a).try_normalize()?, (b - a).cross(c - a).try_normalize()?);
            Some(DMat3::from_cols(along, normal.cross(along), normal))
        };
        if let Some((from, to)) = frame(rest).zip(frame(posed)) {
            triangle.vertices.iter().for_each(|&vertex| turns[vertex as usize] += to * from.transpose());
        }
    }
    turns
}

impl<'a> ExportedMesh<'a> {
    /// Which of its file's primitives a position is from, and that one's attributes.
    pub(super) fn attributes(&self, position: u32) -> (usize, &'a [Attribute]) {
        let found = self.shading.as_ref().and_then(|Shading { appearance, .. }| {
            let index = appearance.mesh.primitive_of(self.file_vertex(position))?;
            Some((index, &appearance.mesh.primitives[index].attributes[..]))
        });
        found.unwrap_or_default()
    }

    /// The same for all of its positions, with repeats.
    pub(super) fn all_attributes(&self) -> impl Iterator<Item = &'a Attribute> {
        let mut last = None;
        let of_each = (0..self.positions.len() as u32).map(|position| self.attributes(position));
        of_each.filter(move |&(index, _)| last.replace(index) != Some(index)).flat_map(|(_, all)| all)
    }

    pub(super) fn material(&self, element: usize) -> Option<usize> {
        let appearance = self.shading.as_ref()?.appearance;
        match self.faces.get(element) {
            Some(&face) => appearance.material(face),
            None => appearance.mesh.vertex_materials.get(self.file_vertex(self.element(element)[0])),
        }
    }

    /// That of each element that has one.
    pub(super) fn materials(&self) -> impl Iterator<Item = usize> {
        (0..self.elements().len()).filter_map(|element| self.material(element))
    }

    /// An attribute at an element's corner. Normals and tangents have unit length, or none.
    pub(super) fn value(&self, semantic: &Semantic, element: usize, position: u32) -> Option<[f32; 4]> {
        let (Shading { appearance, linear, turns }, vertex) =
            (self.shading.as_ref()?, self.vertices[position as usize]);
        let value = appearance.get(semantic, self.faces.get(element).copied(), vertex)?;
        let turned = || {
            let direction = Vec3::from_slice(&value).as_dvec3();
            turns
                .get(vertex as usize)
                .and_then(|&turn| (turn * direction).try_normalize())
                .unwrap_or(direction)
        };
        let (direction, side) = match semantic {
            Semantic::Normal => {
                // The inverse transpose but for a factor, which a flattening transform has too.
                let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *linear;
                (DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * turned() * handedness(linear), 1.0)
            }
            Semantic::Tangent => (*linear * turned(), handedness(linear) as f32 * value[3].signum()),
            _ => return Some(value),
        };
        // What is a unit vector to `f32`'s precision is left as it is, so that a file's own digits come back.
        let is_unit = (direction.length_squared() - 1.0).abs() < 4.0 * f64::from(f32::EPSILON);
        let unit = if is_unit { direction } else { direction.normalize_or_zero() };
        Some(unit.as_vec3().extend(side).into())
    }

    /// The value of each position, or `None` if the corners at some position differ.
    pub(super) fn by_vertex<T: Copy + PartialEq>(
        &self,
        value: impl Fn(usize, u32) -> Option<T>,
    ) -> Option<Vec<Option<T>>> {
        let mut values = vec![None; self.positions.len()];
        for (element, corners) in self.elements().enumerate() {
            for &position in corners {
                let own = value(element, position);
                if own.is_some_and(|own| *values[position as usize].get_or_insert(own) != own) {
                    return None;
                }
            }
        }
        Some(values)
    }

    /// The sets of texture coordinates that [`plain_uv`](Self::plain_uv) takes from.
    pub(super) fn uv_sets(&self) -> BTreeSet<usize> {
        let materials = self.shading.as_ref().map_or(&[][..], |shading| shading.appearance.materials);
        let set = |element| Some(materials[self.material(element)?].texture.as_ref()?.uv_set);
        let mut sets = BTreeSet::new();
        sets.extend((0..self.elements().len()).map(|element| set(element).unwrap_or(0)));
        sets
    }

    /// Where a corner is on its base colour texture, with v up as OBJ and PLY have it. The texture's transform is
    /// applied, unless an MTL statement that will be copied holds it.
    pub(super) fn plain_uv(&self, element: usize, position: u32, copies_mtl: bool) -> Option<[f32; 2]> {
        let materials = self.shading.as_ref()?.appearance.materials;
        let material = self.material(element).map(|material| &materials[material]);
        let texture =
            material.filter(|it| !(copies_mtl && it.mtl.is_some())).and_then(|it| it.texture.as_ref());
        let [u, v, ..] = self.value(&Semantic::Uv(texture.map_or(0, |it| it.uv_set)), element, position)?;
        let [a, b, c] = texture.map_or(pick3d::Cutout::IDENTITY, |it| it.uv_transform);
        let [u, v] = [0, 1].map(|axis| a[axis] * f64::from(u) + b[axis] * f64::from(v) + c[axis]);
        // An `f32` of 1 - v has lost the digits after these.
        Some([u as f32, (((1.0 - v) * 1e7).round() / 1e7) as f32])
            .filter(|uv| uv.iter().all(|x| x.is_finite()))
    }

    /// The columns of its file's vertices.
    pub(super) fn table(&self) -> Option<&'a Table> {
        self.shading.as_ref()?.appearance.metadata.table.as_deref()
    }

    /// Those that are not positions, normals or texture coordinates.
    pub(super) fn other_columns(&self) -> impl Iterator<Item = &'a Column> {
        let indices = self.shading.iter().flat_map(|shading| &shading.appearance.mesh.other_columns);
        indices.filter_map(|&index| self.table()?.columns.get(index))
    }

    pub(super) fn file_vertex(&self, position: u32) -> u32 {
        let vertex = self.vertices[position as usize];
        self.shading.as_ref().map_or(vertex, |shading| shading.appearance.metadata.vertices.get(vertex))
    }
}

fn handedness(linear: &DMat3) -> f64 {
    if linear.determinant() < 0.0 { -1.0 } else { 1.0 }
}
