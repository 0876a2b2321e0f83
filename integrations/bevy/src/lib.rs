//! An exact, fast back end for Bevy's picking, which also picks skinned and morphed meshes as they are drawn.
//!
//! Add [`Pick3dPlugin`] in place of `MeshPickingPlugin`. Observers of `Pointer` events need no change.
//!
//! ```
//! # use bevy_app::App;
//! # use bevy_ecs::prelude::*;
//! # use bevy_picking::prelude::*;
//! # let mut app = App::new();
//! app.add_plugins(bevy_pick3d::Pick3dPlugin).add_observer(|click: On<Pointer<Click>>| {
//!     if let Some(hit) = click.hit.extra_as::<bevy_pick3d::pick3d::Hit>() {
//!         println!("{} was clicked on triangle {:?}", click.entity, hit.face);
//!     }
//! });
//! ```
//!
//! The [`Picker`] system parameter adds snapping, lassos and the rest of [`pick3d`]'s queries.

mod backend;
mod error;
mod groups;
mod mirror;
mod normal;
mod picker;
mod sections;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::AssetTrackingSystems;
use bevy_ecs::prelude::*;
use bevy_picking::PickingSystems;
use bevy_picking::mesh_picking::{MeshPickingPlugin, MeshPickingSettings};

pub use error::Error;
pub use groups::{ATTRIBUTE_GROUP, ATTRIBUTE_PART, GroupVisibility};
pub use pick3d;
pub use picker::{CameraPicker, Picker};
pub use sections::{EntitySections, SceneSections};

/// The back end. It obeys the settings and components that `MeshPickingPlugin` does: `MeshPickingSettings`,
/// `MeshPickingCamera`, `Pickable`, `RayCastBackfaces` and `SimplifiedMesh`.
#[derive(Clone, Debug, Default)]
pub struct Pick3dPlugin;

impl Plugin for Pick3dPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<MeshPickingSettings>().init_resource::<SceneSections>();
        app.init_resource::<mirror::Mirror>().add_systems(
            PreUpdate,
            (
                // Outside the back ends' set, which an app may pause: a missed message would never come again.
                mirror::systems().after(AssetTrackingSystems).before(PickingSystems::Backend),
                backend::report_hits.in_set(PickingSystems::Backend),
            ),
        );
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<MeshPickingPlugin>() {
            tracing::warn!(
                "Pick3dPlugin replaces MeshPickingPlugin. Remove that, or every mesh is picked twice."
            );
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
