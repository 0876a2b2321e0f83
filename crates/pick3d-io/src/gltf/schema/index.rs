//! The numbers by which the parts of a document refer to each other.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use crate::error::{Result, diagnostic};
use crate::scalar::whole_number;

/// A count, offset or index. glTF allows `3.0` for 3.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(in crate::gltf) struct Uint(pub(in crate::gltf) usize);

impl TryFrom<f64> for Uint {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        whole_number(value).map(Self).ok_or_else(|| format!("{value} is not a count or an index"))
    }
}

impl fmt::Display for Uint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Uint {
    /// The item with this index in the document's list of each `what`.
    pub(in crate::gltf) fn find<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| diagnostic!("there is no {what} {self}; the file has {}", list.len()))
    }
}

/// Accessors by the name of the attribute that they hold.
#[derive(Default, Deserialize)]
pub(in crate::gltf) struct Attributes(BTreeMap<String, Option<Uint>>);

impl Attributes {
    pub(in crate::gltf) fn get(&self, name: &str) -> Option<Uint> {
        *self.0.get(name)?
    }

    pub(in crate::gltf) fn named(&self) -> impl Iterator<Item = (&str, Uint)> {
        self.0.iter().filter_map(|(name, index)| Some((name.as_str(), (*index)?)))
    }

    pub(in crate::gltf) fn all(&self) -> impl Iterator<Item = Uint> {
        self.0.values().flatten().copied()
    }
}

/// An index in a part of a document that has no type here.
pub(crate) fn index_in(value: &serde_json::Value) -> Option<usize> {
    whole_number(value.as_f64()?)
}
