//! The points of several objects as one table, in world space.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DMat3, DMat4, DVec3};

use crate::scalar::ScalarType;
use crate::table::{AXES, Column, Role, Table, Value};

/// One object's points.
pub(super) struct PointSet {
    pub(super) table: Arc<Table>,
    pub(super) rows: Vec<u32>,
    /// In world space.
    pub(super) positions: Vec<DVec3>,
    pub(super) to_world: DMat4,
}

pub(super) struct Cloud {
    pub(super) sets: Vec<PointSet>,
    /// Those of all the sets, in the order in which they first come. x, y and z are among them.
    pub(super) columns: Vec<CloudColumn>,
    /// What turns each set's normals, if anything does.
    normal_transforms: Vec<Option<DMat3>>,
}

pub(super) struct CloudColumn {
    pub(super) name: String,
    /// Text has none.
    pub(super) kind: Option<ScalarType>,
    pub(super) role: Option<Role>,
    /// Its place in each set's table.
    places: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    cloud: &'a Cloud,
    set: usize,
    pub(super) row: u32,
    pub(super) position: DVec3,
}

impl Cloud {
    pub(super) fn new(sets: Vec<PointSet>) -> Self {
        let normal_transforms = Vec::from_iter(sets.iter().map(|set| {
            let linear = DMat3::from_mat4(set.to_world);
            Some(linear.inverse().transpose()).filter(|turn| linear != DMat3::IDENTITY && turn.is_finite())
        }));
        let mut columns = join_columns(&sets);
        for column in &mut columns {
            let is_widened = match column.role {
                Some(Role::Axis(axis)) => {
                    let mut positions = sets.iter().flat_map(|set| &set.positions);
                    column.kind != Some(ScalarType::F32)
                        || !positions.all(|position| Value::Float(position[axis]).fits(ScalarType::F32))
                }
                Some(Role::Normal(_)) if column.kind.is_some_and(ScalarType::is_float) => false,
                Some(Role::Normal(_)) => normal_transforms.iter().any(Option::is_some),
                // Where a colour is missing it is black, and any other number is NaN.
                Some(Role::Color(_)) => false,
                _ => column.kind.is_some_and(|kind| !kind.is_float()) && column.places.contains(&None),
            };
            if is_widened {
                column.kind = Some(ScalarType::F64);
            }
        }
        Self { sets, columns, normal_transforms }
    }

    pub(super) fn len(&self) -> usize {
        self.sets.iter().map(|set| set.rows.len()).sum()
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point<'_>> + Clone {
        self.sets.iter().enumerate().flat_map(move |(set, PointSet { rows, positions, .. })| {
            rows.iter().zip(positions).map(move |(&row, &position)| Point { cloud: self, set, row, position })
        })
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.sets.iter().map(|set| &*set.table)
    }

    /// The table of every point, if they share one.
    pub(super) fn only_table(&self) -> Option<&Table> {
        let first = self.tables().next()?;
        self.tables().all(|table| std::ptr::eq(table, first)).then_some(first)
    }
}

/// Columns are the same if they have the same role, or else the same name.
fn join_columns(sets: &[PointSet]) -> Vec<CloudColumn> {
    let new = |name: &str, kind, role| CloudColumn {
        name: name.into(),
        kind,
        role,
        places: vec![None; sets.len()],
    };
    let (mut columns, mut by_key) = (Vec::new(), HashMap::new());
    for (set, PointSet { table, .. }) in sets.iter().enumerate() {
        let mut repeats = HashMap::new();
        for (place, Column { name, kind, role, .. }) in table.columns.iter().enumerate() {
            let key =
                role.ok_or_else(|| (name, *repeats.entry(name).and_modify(|count| *count += 1).or_insert(0)));
            let index = *by_key.entry(key).or_insert(columns.len());
            if index == columns.len() {
                columns.push(new(name, *kind, *role));
            }
            let column = &mut columns[index];
            column.places[set] = Some(place);
            column.kind = column
                .kind
                .zip(*kind)
                .map(|(ours, theirs)| if ours == theirs { ours } else { ScalarType::F64 });
        }
    }
    let mut next = 0;
    for (axis, name) in AXES.into_iter().enumerate() {
        let role = Some(Role::Axis(axis));
        let found = columns.iter().position(|column| column.role == role);
        if found.is_none() {
            columns.insert(next, new(name, Some(ScalarType::F64), role));
        }
        next = next.max(found.unwrap_or(next) + 1);
    }
    columns
}

impl<'a> Point<'a> {
    pub(super) fn table(self) -> &'a Table {
        &self.cloud.sets[self.set].table
    }

    pub(super) fn value(self, column: &CloudColumn) -> Value<'a> {
        match (column.role, self.normal_transform(column)) {
            (Some(Role::Axis(axis)), _) => Value::Float(self.position[axis]),
            (Some(Role::Normal(axis)), Some(turn)) => self.normal().map_or(Value::Missing, |normal| {
                Value::Float(((turn * normal).normalize_or_zero() * normal.length())[axis])
            }),
            _ => self.source(column).map_or(Value::Missing, |source| self.table().value(source, self.row)),
        }
    }

    /// The text that the value came as, if it still has that value.
    pub(super) fn cell(self, column: &CloudColumn) -> Option<&'a str> {
        self.source(column).filter(|_| self.normal_transform(column).is_none())?.cell(self.row)
    }

    fn source(self, column: &CloudColumn) -> Option<&'a Column> {
        column.places[self.set].map(|place| &self.table().columns[place])
    }

    fn normal_transform(self, column: &CloudColumn) -> Option<&'a DMat3> {
        self.cloud.normal_transforms[self.set]
            .as_ref()
            .filter(|_| matches!(column.role, Some(Role::Normal(_))))
    }

    fn normal(self) -> Option<DVec3> {
        let table = self.table();
        let component = |axis| table.value(table.column_for(Role::Normal(axis))?, self.row).number();
        Some(DVec3::new(component(0)?, component(1)?, component(2)?))
    }
}
