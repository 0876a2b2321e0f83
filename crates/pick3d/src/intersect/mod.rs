//! Rays against single shapes, with no scene.
//!
//! Each `ray_*` function gives the first crossing between the ray's ends, which both count. A ray that starts
//! inside a solid crosses it on the way out, from the [back](crate::Side::Back). The answers are the same at every
//! scale, and a small shape keeps its outline however far along the ray it is.
//!
//! ```
//! use pick3d::intersect::{Sphere, ray_sphere};
//! use pick3d::{Ray, Side};
//!
//! let sphere = Sphere::new([0.0, 0.0, 0.0], 2.0)?;
//! let crossing = ray_sphere(&Ray::new([0.0, 0.0, 0.0], [1.0, 0.0, 0.0])?, &sphere).unwrap();
//! assert_eq!((crossing.point, crossing.side), ([2.0, 0.0, 0.0], Side::Back));
//! assert_eq!(ray_sphere(&Ray::segment([5.0, 0.0, 0.0], [3.0, 0.0, 0.0])?, &sphere), None);
//! # Ok::<(), pick3d::Error>(())
//! ```

mod aabb;
mod baked;
mod capsule;
mod cast;
mod chord;
mod closest;
mod crossing;
mod cylinder;
mod frustum;
mod oriented_box;
mod plane;
pub(crate) mod ray;
mod rectangle;
mod shape;
mod sphere;
mod triangle;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub use cast::{ray_aabb, ray_capsule, ray_cylinder, ray_oriented_box, ray_plane, ray_rectangle, ray_sphere};
pub use closest::{Approach, closest_to_point, closest_to_segment};
pub use crossing::Crossing;
pub use cylinder::Cylinder;
pub use frustum::Frustum;
pub use oriented_box::OrientedBox;
pub use plane::Plane;
pub(crate) use ray::{Ray, Side};
pub use rectangle::Rectangle;
pub use shape::Shape;
pub use sphere::Sphere;
pub(crate) use triangle::{Axis, HitLocation, LocalHit, ShearedRay, Uncertain};
pub use triangle::{TriangleCrossing, ray_triangle};
