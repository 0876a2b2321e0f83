//! Lengths, areas and angles, as they are shown and typed.

use glam::DVec3;

use crate::document::Document;

/// A value with its name, such as "diameter".
pub(crate) type Quantity = (&'static str, Value);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// A length or an area, in the file's units.
    Size(f64),
    Degrees(f64),
    Factor(f64),
    Vector(DVec3),
}

/// Writes numbers to as many decimals as a scene's size calls for.
#[derive(Clone, Copy)]
pub(crate) struct Precision(usize);

impl Precision {
    /// Five digits of the scene's size, which `f32` vertices can be trusted for, and at least a survey's millimetres.
    pub(crate) fn of(document: &Document) -> Self {
        Self((4.0 - document.bounding_sphere.radius.log10().floor()).clamp(3.0, 30.0) as usize)
    }

    pub(crate) fn value(self, value: Value) -> String {
        match value {
            Value::Size(size) => rounded(size, self.0),
            Value::Degrees(degrees) => rounded(degrees, 2) + "°",
            Value::Factor(factor) => rounded(factor, 4),
            Value::Vector(vector) => {
                let [x, y, z] = vector.to_array().map(|axis| rounded(axis, self.0));
                format!("X {x}   Y {y}   Z {z}")
            }
        }
    }

    pub(crate) fn quantity(self, &(name, value): &Quantity) -> String {
        format!("{name} {}", self.value(value)).trim_start().into()
    }
}

/// With no zeros at the end, and no sign on zero.
fn rounded(number: f64, decimals: usize) -> String {
    match format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        text => text.into(),
    }
}

/// A finite number, with a decimal point or comma.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.trim().trim_end_matches('°').replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
