//! Small state machines that are fed views and cursors, and own no window.
//!
//! A [`PointerTracker`] says when a drag starts, a [`Drag`] turns the cursor into a [`Motion`] and moves objects by
//! it, a [`Gizmo`] offers handles that start drags, and a [`Spring`] makes any of them lag.
//!
//! ```
//! # use pick3d::*;
//! use pick3d::interact::{Constraint, Drag};
//! # let mut scene = Scene::new();
//! # let sphere = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
//! # let ball = scene.add(Object::new(sphere))?;
//! # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
//!
//! let press = [420.0, 310.0];
//! let hit = scene.query(&view).pick(press)?.unwrap();
//! let mut drag = Drag::new(&view, press, hit.point, Constraint::SCREEN)?.carry(&scene, [hit.object])?;
//!
//! drag.update(&mut scene, &view, [700.0, 100.0])?;
//! assert_eq!(scene.query(&view).pick([700.0, 100.0])?.unwrap().object, ball);
//!
//! drag.cancel(&mut scene)?;
//! assert_eq!(scene.query(&view).pick(press)?, Some(hit));
//! # Ok::<(), pick3d::Error>(())
//! ```

pub(crate) mod clickable;
mod constraint;
pub(crate) mod cycler;
mod drag;
mod drag_projection;
mod dragged_objects;
mod gizmo;
mod motion;
mod pointer;
mod snapping;
mod spring;

pub use constraint::Constraint;
pub use drag::Drag;
pub use gizmo::{Drawing, Gizmo, GizmoLine, GizmoTriangle, Handle, Space, Tool};
pub use motion::Motion;
pub use pointer::{Modifiers, PointerEvent, PointerTracker};
pub use snapping::Snapping;
pub use spring::Spring;
