//! How an answer names an object.

use pick3d::ObjectId;
use pick3d_io::Model;
use serde::Serialize;

/// Names may be empty or repeat, so an object also has a number.
#[derive(Serialize)]
pub(crate) struct ObjectName<'a> {
    object: &'a str,
    id: usize,
}

impl<'a> ObjectName<'a> {
    pub(crate) fn new(model: &'a Model, piece: ObjectId) -> Self {
        let id = model.owner(piece);
        Self { object: model.scene().object(id).map_or("", |object| object.name()), id: id.index() }
    }

    pub(crate) fn cells(&self) -> [String; 2] {
        object_cells(self.object, self.id)
    }
}

/// An object's name and number, for a table.
pub(crate) fn object_cells(name: &str, id: usize) -> [String; 2] {
    [if name.is_empty() { "(unnamed)" } else { name }.to_owned(), id.to_string()]
}
