//! The surface that a face is part of.
