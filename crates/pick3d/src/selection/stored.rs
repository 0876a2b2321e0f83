//! The stored form of a selection, which `docs/selection.md` defines.
//!
//! These types are the format: any change but a new target needs a new version. None depends on how a selection is held
//! in memory, and none needs a self-describing format.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sparse_set::SparseSet;
use super::stamp::{Elements, Stamp, refuse_any};
use super::{Selection, Target};
use crate::geometry::Numbering;
use crate::scene::{Key, ObjectId};

const NEWEST: u32 = 2;

/// Words are of 32 bits because many readers of JSON round greater integers. This many hold every `u32`.
const WORD_COUNT: u64 = 1 << 27;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Selection", deny_unknown_fields)]
struct Stored {
    /// First, also once the keys are sorted, so that a newer version is named before its contents confuse.
    #[serde(deserialize_with = "known_version")]
    format: u32,
    target: StoredTarget,
    objects: Vec<StoredObject>,
    /// Only in format 2: the id of each object's numbering, its low word first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    numberings: Vec<[u32; 2]>,
}

/// Reads [`Stored`]. Where fields have no names, only the version tells how many there are.
struct StoredVisitor;

impl<'de> Visitor<'de> for StoredVisitor {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Selection")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Stored, A::Error> {
        let missing = |field| A::Error::invalid_length(field, &self);
        let format = known(seq.next_element()?.ok_or_else(|| missing(0))?)?;
        let target = seq.next_element()?.ok_or_else(|| missing(1))?;
        let objects = seq.next_element()?.ok_or_else(|| missing(2))?;
        let numberings =
            if format == 1 { Vec::new() } else { seq.next_element()?.ok_or_else(|| missing(3))? };
        Ok(Stored { format, target, objects, numberings })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Target", rename_all = "lowercase")]
enum StoredTarget {
    Object,
    Face,
    Edge,
    Vertex,
    Group,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Object", deny_unknown_fields)]
struct StoredObject {
    index: u32,
    generation: u32,
    /// The number of a word, and the words from there on. Unlike ranges, bits cannot make a short file fill memory.
    bits: Vec<(u32, Vec<u32>)>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    known(u32::deserialize(deserializer)?)
}

fn known<E: serde::de::Error>(version: u32) -> Result<u32, E> {
    match version {
        1..=NEWEST => Ok(version),
        _ => Err(E::custom(format_args!(
            "the selection is in format {version}, but this version of pick3d reads only formats 1 to {NEWEST}"
        ))),
    }
}

impl StoredObject {
    fn new(ObjectId(key): ObjectId, elements: &SparseSet) -> Self {
        let mut bits: Vec<(u32, Vec<u32>)> = Vec::new();
        for (number, word) in elements.short_words() {
            match bits.last_mut() {
                Some((first, words)) if *first + words.len() as u32 == number => words.push(word),
                _ => bits.push((number, vec![word])),
            }
        }
        Self { index: key.slot, generation: key.generation, bits }
    }

    fn elements(&self, target: Target) -> Result<SparseSet, &'static str> {
        let (mut elements, mut end) = (SparseSet::default(), 0);
        for (first, words) in &self.bits {
            if u64::from(*first) < end {
                return Err("has bits that overlap or are out of order");
            }
            end = u64::from(*first) + words.len() as u64;
            if end > WORD_COUNT {
                return Err("has bits beyond element 4,294,967,295");
            }
            words.iter().zip(0..).for_each(|(&word, at)| elements.insert_short_word(first + at, word));
        }
        match (target == Target::Object, elements.is_empty()) {
            (true, false) => Err("has elements, but the target is objects"),
            (false, true) => Err("has no elements"),
            _ => Ok(elements),
        }
    }
}

impl Serialize for Selection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let target = match self.target {
            Target::Object => StoredTarget::Object,
            Target::Face => StoredTarget::Face,
            Target::Edge => StoredTarget::Edge,
            Target::Vertex => StoredTarget::Vertex,
            Target::Group => StoredTarget::Group,
        };
        refuse_any(self.lost.iter().copied()).map_err(S::Error::custom)?;
        let objects =
            self.objects.iter().map(|(&id, elements)| StoredObject::new(id, &elements.set)).collect();
        let ids = self.objects.values().map(|elements| elements.stamp.numbering.unwrap_or_default().id);
        let (format, numberings) = match ids.clone().all(|id| id == 0) {
            true => (1, Vec::new()),
            false => (2, ids.map(|id| [id as u32, (id >> 32) as u32]).collect()),
        };
        Stored { format, target, objects, numberings }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Selection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = &["format", "target", "objects", "numberings"];
        let stored = deserializer.deserialize_struct("Selection", fields, StoredVisitor)?;
        if stored.numberings.len() != if stored.format == 1 { 0 } else { stored.objects.len() } {
            return Err(D::Error::custom("format 2 has a numbering for each object, and format 1 has none"));
        }
        let mut ids = stored.numberings.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low));
        let mut selection = Self::new(match stored.target {
            StoredTarget::Object => Target::Object,
            StoredTarget::Face => Target::Face,
            StoredTarget::Edge => Target::Edge,
            StoredTarget::Vertex => Target::Vertex,
            StoredTarget::Group => Target::Group,
        });
        for object in stored.objects {
            let refuse =
                |why| D::Error::custom(format_args!("object {} of the selection {why}", object.index));
            let id = ObjectId(Key { slot: object.index, generation: object.generation });
            if selection.objects.last_key_value().is_some_and(|(&last, _)| last >= id) {
                return Err(refuse("is repeated or out of order"));
            }
            let set = object.elements(selection.target).map_err(refuse)?;
            let numbering = Numbering { id: ids.next().unwrap_or(0), ..Numbering::default() };
            selection.objects.insert(id, Elements { set, stamp: Stamp::of(selection.target, numbering) });
        }
        Ok(selection)
    }
}
