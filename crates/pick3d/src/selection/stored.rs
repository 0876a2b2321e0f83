//! The stored form of a selection, which `docs/selection-sets.md` defines.
//!
//! These types are the format: any change but a new target needs a new version. None depends on how a selection is held
//! in memory, and none needs a self-describing format.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sparse_set::SparseSet;
use super::{Selection, Target};
use crate::scene::{Key, ObjectId};

const VERSION: u32 = 1;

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
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        version => Err(D::Error::custom(format_args!(
            "the selection is in format {version}, but this version of pick3d reads only format {VERSION}"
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
        let objects = self.objects.iter().map(|(&id, elements)| StoredObject::new(id, elements)).collect();
        Stored { format: VERSION, target, objects }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Selection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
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
            selection.objects.insert(id, object.elements(selection.target).map_err(refuse)?);
        }
        Ok(selection)
    }
}
