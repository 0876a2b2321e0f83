//! Small state machines that are fed pointer events, and own no window.

mod clickable;
mod cycler;

pub use clickable::Clickable;
pub use cycler::Cycler;
