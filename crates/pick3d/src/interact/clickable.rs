//! What rays and id buffers have in common for a click.

use crate::base::Error;
use crate::id_buffer::{ByBuffer, IdRenderer};
use crate::query::Query;
use crate::snap::Snapped;

/// A method that a [`Cycler`](crate::Cycler) can click through: a [`Query`], or the same [`ByBuffer`].
pub trait Clickable {
    /// Why it could not.
    type Error: From<Error>;

    /// The query whose scene and view are clicked.
    fn query(&self) -> Query<'_>;

    /// What repeated clicks reach, in order and each object once.
    fn candidates(&self, cursor: [f64; 2], radius: f64) -> Result<Vec<Snapped>, Self::Error>;
}

impl Clickable for Query<'_> {
    type Error = Error;

    fn query(&self) -> Query<'_> {
        *self
    }

    fn candidates(&self, cursor: [f64; 2], radius: f64) -> Result<Vec<Snapped>, Error> {
        self.click_all(cursor, radius)
    }
}

impl<R: IdRenderer> Clickable for ByBuffer<'_, R> {
    type Error = R::Error;

    fn query(&self) -> Query<'_> {
        self.query
    }

    fn candidates(&self, cursor: [f64; 2], radius: f64) -> Result<Vec<Snapped>, R::Error> {
        self.click_all(cursor, radius)
    }
}
