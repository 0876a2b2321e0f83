//! Which columns hold the colour, the normal and the intensity.

use super::Table;
use crate::scalar::ScalarType;

/// The names that PLY and LAS readers look for.
pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];
pub(crate) const COLORS: [&str; 4] = ["red", "green", "blue", "alpha"];
pub(crate) const NORMALS: [&str; 3] = ["nx", "ny", "nz"];

/// Each as [`plain_name`] gives it. The first set that a table has counts.
const COLOR_NAMES: [[&str; 4]; 4] = [
    COLORS,
    ["r", "g", "b", "a"],
    ["diffusered", "diffusegreen", "diffuseblue", "diffusealpha"],
    ["colorred", "colorgreen", "colorblue", "coloralpha"],
];
const NORMAL_NAMES: [[&str; 3]; 2] = [NORMALS, ["normalx", "normaly", "normalz"]];
const INTENSITY_NAMES: [&str; 3] = ["intensity", "i", "reflectance"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Axis(usize),
    /// Red, green, blue or alpha.
    Color(usize),
    Normal(usize),
    Intensity,
}

/// Its letters and digits in lower case, without the prefix that CloudCompare adds.
pub(crate) fn plain_name(name: &str) -> String {
    let name = name.strip_prefix("scalar_").unwrap_or(name);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Table {
    pub(super) fn assign_roles(&mut self) {
        let candidates = self
            .columns
            .iter()
            .map(|column| (column.role.is_none() && column.kind.is_some()).then(|| plain_name(&column.name)));
        let candidates = Vec::from_iter(candidates);
        let find = |name: &str| candidates.iter().position(|candidate| candidate.as_deref() == Some(name));
        let has_all = |names: &[&str]| names.iter().all(|name| find(name).is_some());

        let colors = COLOR_NAMES.iter().find(|names| has_all(&names[..3])).into_iter().flatten();
        let normals = NORMAL_NAMES.iter().find(|names| has_all(*names)).into_iter().flatten();
        let intensity = INTENSITY_NAMES.iter().find(|name| find(name).is_some());
        let roles = (colors.zip((0..).map(Role::Color)))
            .chain(normals.zip((0..).map(Role::Normal)))
            .chain(intensity.zip(Some(Role::Intensity)));
        for (column, role) in roles.filter_map(|(name, role)| find(name).zip(Some(role))) {
            self.columns[column].role = Some(role);
        }
        self.color_max = self.guess_color_max();
    }

    /// From the values, because many LAS files have 8-bit colours in their 16-bit fields.
    fn guess_color_max(&self) -> f64 {
        let channels = || (0..3).filter_map(|channel| self.column_for(Role::Color(channel)));
        let exceeds = |most: f64| {
            let rows = |column| (0..self.rows as u32).filter_map(move |row| self.value(column, row).number());
            channels().flat_map(rows).any(|value| value > most)
        };
        match channels().any(|column| column.kind.is_some_and(ScalarType::is_float)) {
            true if !exceeds(1.0) => 1.0,
            _ if channels().all(|column| column.kind == Some(ScalarType::U8)) || !exceeds(255.0) => 255.0,
            _ => 65535.0,
        }
    }
}
