//! Scenes that are edited, cut open, and have holes, locks and proxies.

mod caps;
mod cutouts;
mod edits;
mod moving;
mod roles;
mod sections;
mod setup;
