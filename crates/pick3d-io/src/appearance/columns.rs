//! Finds colours, normals and texture coordinates among the columns of a cloud, or of a PLY file's vertices.

use std::sync::Arc;

use super::attributes::{Attribute, Domain, MeshAppearance, Primitive, Semantic, Values};
use crate::table::{Column, Role, Table};

const UV_NAMES: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

impl MeshAppearance {
    /// Only a mesh `takes_uvs`: in a cloud, such names are more often times or speeds.
    pub(crate) fn of_table(table: &Arc<Table>, takes_uvs: bool) -> Self {
        let rows = 0..table.rows as u32;
        let number = |column: &Column, row| table.value(column, row).number().map_or(f32::NAN, |x| x as f32);
        let mut attributes = Vec::new();
        if let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(|axis| table.column_for(Role::Normal(axis))) {
            let normals = rows.clone().map(|row| [x, y, z].map(|column| number(column, row)));
            attributes.extend(Attribute::new(Semantic::Normal, Domain::Vertex, normals.collect()));
        }
        let uv_columns = UV_NAMES
            .iter()
            .filter(|_| takes_uvs)
            .find_map(|[u, v]| Some([table.column(u)?, table.column(v)?]));
        if let Some([u, v]) = uv_columns {
            let uvs = rows.map(|row| [number(u, row), 1.0 - number(v, row)]);
            attributes.extend(Attribute::new(Semantic::Uv(0), Domain::Vertex, uvs.collect()));
        }
        if table.column_for(Role::Color(0)).is_some() {
            attributes.push(Attribute {
                semantic: Semantic::Color(0),
                domain: Domain::Vertex,
                width: 3 + usize::from(table.column_for(Role::Color(3)).is_some()),
                values: Values::ColorsOf(table.clone()),
            });
        }
        let is_other = |column: &Column| {
            !matches!(column.role, Some(Role::Axis(_) | Role::Normal(_)))
                && !uv_columns.iter().flatten().any(|&uv| std::ptr::eq(uv, column))
        };
        Self {
            primitives: vec![Primitive { attributes, ..Primitive::default() }],
            other_columns: (0..table.columns.len())
                .filter(|&index| is_other(&table.columns[index]))
                .collect(),
            ..Self::default()
        }
    }
}
