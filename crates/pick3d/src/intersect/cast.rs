//! The first crossing of a ray with each kind of shape.

use super::aabb::Aabb;
use super::capsule::Capsule;
use super::crossing::Crossing;
use super::cylinder::Cylinder;
use super::oriented_box::OrientedBox;
use super::plane::Plane;
use super::ray::Ray;
use super::rectangle::Rectangle;
use super::shape::Shape;
use super::sphere::Sphere;

/// Where the ray crosses a plane, with its coordinates there. A ray that lies in the plane does not cross it.
///
/// ```
/// # use pick3d::{Ray, intersect::{Plane, ray_plane}};
/// let plane = Plane::new([0.0, 0.0, 1.0], [0.0, 0.0, 1.0])?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_plane(&ray, &plane).unwrap().coordinates, Some([2.0, 1.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_plane(ray: &Ray, plane: &Plane) -> Option<Crossing> {
    Shape::Plane(*plane).crossings(ray)[0]
}

/// Where the ray crosses a rectangle, with the distances along its edges.
///
/// ```
/// # use pick3d::{Ray, intersect::{Rectangle, ray_rectangle}};
/// let rectangle = Rectangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 2.0, 0.0])?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_rectangle(&ray, &rectangle).unwrap().coordinates, Some([2.0, 1.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_rectangle(ray: &Ray, rectangle: &Rectangle) -> Option<Crossing> {
    Shape::Rectangle(*rectangle).crossings(ray)[0]
}

/// Where the ray first enters or leaves a sphere.
///
/// ```
/// # use pick3d::{Ray, intersect::{Sphere, ray_sphere}};
/// let sphere = Sphere::new([2.0, 1.0, 0.0], 2.0)?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_sphere(&ray, &sphere).unwrap().distance, 3.0);
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_sphere(ray: &Ray, sphere: &Sphere) -> Option<Crossing> {
    Shape::Sphere(*sphere).crossings(ray)[0]
}

/// Where the ray first enters or leaves an axis-aligned box. A ray along a face or an edge meets it.
///
/// ```
/// # use pick3d::{Ray, intersect::{Aabb, ray_aabb}};
/// let aabb = Aabb::new([0.0, 0.0, 0.0], [2.0, 2.0, 2.0])?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_aabb(&ray, &aabb).unwrap().point, [2.0, 1.0, 2.0]);
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_aabb(ray: &Ray, aabb: &Aabb) -> Option<Crossing> {
    Shape::Aabb(*aabb).crossings(ray)[0]
}

/// Where the ray first enters or leaves an oriented box.
///
/// ```
/// # use pick3d::{Ray, intersect::{OrientedBox, ray_oriented_box}};
/// let axes = [[1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let oriented = OrientedBox::new([2.0, 1.0, 0.0], axes, [3.0, 2.0, 1.0])?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_oriented_box(&ray, &oriented).unwrap().distance, 4.0);
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_oriented_box(ray: &Ray, oriented: &OrientedBox) -> Option<Crossing> {
    Shape::OrientedBox(*oriented).crossings(ray)[0]
}

/// Where the ray first enters or leaves a cylinder, by its side or a cap.
///
/// ```
/// # use pick3d::{Ray, intersect::{Cylinder, ray_cylinder}};
/// let cylinder = Cylinder::new([2.0, 1.0, 0.0], [2.0, 1.0, 3.0], 0.5)?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_cylinder(&ray, &cylinder).unwrap().distance, 2.0);
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_cylinder(ray: &Ray, cylinder: &Cylinder) -> Option<Crossing> {
    Shape::Cylinder(*cylinder).crossings(ray)[0]
}

/// Where the ray first enters or leaves a capsule.
///
/// ```
/// # use pick3d::{Ray, intersect::{Capsule, ray_capsule}};
/// let capsule = Capsule::new([2.0, 1.0, 0.0], [2.0, 1.0, 3.0], 0.5)?;
/// let ray = Ray::new([2.0, 1.0, 5.0], [0.0, 0.0, -1.0])?;
/// assert_eq!(ray_capsule(&ray, &capsule).unwrap().distance, 1.5);
/// # Ok::<(), pick3d::Error>(())
/// ```
pub fn ray_capsule(ray: &Ray, capsule: &Capsule) -> Option<Crossing> {
    Shape::Capsule(*capsule).crossings(ray)[0]
}
