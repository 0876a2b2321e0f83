//! Small state machines that are fed pointer events, and own no window.

mod cycler;

pub use cycler::Cycler;
