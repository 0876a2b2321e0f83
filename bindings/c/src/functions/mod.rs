//! A safe function for each of the header's, in a file for each of its sections. The header documents them.

mod baked;
mod basics;
mod deform;
mod drags;
mod edits;
mod geometry;
mod gizmo;
mod nearness;
mod objects;
mod rays;
mod regions;
mod scenes;
mod selections;
mod snaps;
mod views;

pub(crate) use self::{
    baked::*, basics::*, deform::*, drags::*, edits::*, geometry::*, gizmo::*, nearness::*, objects::*,
    rays::*, regions::*, scenes::*, selections::*, snaps::*, views::*,
};
