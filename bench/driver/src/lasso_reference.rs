//! Whether a face touches a lasso, or is visible in it, by clipping polygons. It shares no code with pick3d.
//!
//! The test kit's reference tries every occluder for every face, which a million faces do not allow. This one finds an
//! occluder of the middle of a piece of the face, subtracts it, and goes on until a middle is visible or no piece is left.

use bench_protocol::{Arrays, Camera, ScreenRequest};
use glam::{DMat3, DVec2, DVec3, Vec3};
use pick3d_testkit::screen::Bound;

use crate::view;

/// How far a face must reach past every border to be required, in a mesh of unit radius: about 1e-7 pixels.
const CLEAR: f64 = 2e-10;
/// The error of a distance to a plane.
const ROUNDING: f64 = 1e-14;
/// A corner this near a face's plane rests on it, as both are rounded to f32.
const CONTACT: f64 = f32::EPSILON as f64;
/// The side of a cell of the grid of occluders, in pixels.
const CELL: f64 = 4.0;

type Triangle = [DVec3; 3];
/// A convex part of a face, in barycentric coordinates. A plane is then its distances to the face's corners.
type Piece = Vec<DVec3>;

pub struct LassoReference<'a> {
    mesh: &'a Arrays,
    camera: Camera,
    /// The lasso within the viewport, as convex parts. Each is the inward normals of planes through the eye.
    sectors: Vec<Vec<DVec3>>,
    /// The faces whose rectangle on the screen reaches each cell. All are empty when seeing through.
    cells: Vec<Vec<u32>>,
}

impl<'a> LassoReference<'a> {
    /// The mesh must be beyond the near plane, and the lasso star-shaped about the middle of the view.
    pub fn new(mesh: &'a Arrays, lasso: &ScreenRequest, visible_only: bool) -> Self {
        let (camera, points) = (lasso.camera, &lasso.points);
        let sides = |polygon: [[f64; 2]; 3]| inward_normals(polygon.map(|at| view::direction(&camera, at)));
        let (middle, size) = ([camera.pixels / 2.0; 2], camera.pixels);
        let corners = [[0.0, 0.0], [size, 0.0], [size, size], [0.0, size], [0.0, 0.0]];
        let viewport: Vec<_> = corners.windows(2).map(|side| sides([side[0], side[1], middle])[0]).collect();
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        let sectors = ends.map(|(&a, &b)| [&sides([middle, a, b])[..], &viewport].concat()).collect();
        let mut reference = Self { mesh, camera, sectors, cells: Vec::new() };
        reference.cells.resize(reference.columns().pow(2), Vec::new());
        for face in (0..mesh.triangles.len() as u32).filter(|_| visible_only) {
            let [a, b, c] = reference.corners(face).map(|corner| view::project(&camera, corner));
            // Padded, so that rounding loses no occluder at the border of a cell.
            let [low, high] = [a.min(b).min(c) - 1e-6, a.max(b).max(c) + 1e-6].map(|at| reference.cell(at));
            let columns = reference.columns();
            for cell in (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| y * columns + x)) {
                reference.cells[cell].push(face);
            }
        }
        reference
    }

    /// Whether a right answer must, or may, hold this face. The two differ only by rounding and by contact.
    pub fn holds(&self, face: u32, bound: Bound) -> bool {
        let corners = self.corners(face);
        let offsets = corners.map(|corner| corner - DVec3::from(self.camera.eye));
        let inset = if bound == Bound::Must { CLEAR } else { -ROUNDING };
        let inside = |piece: Piece, normal: &DVec3| clip(&piece, distances(offsets, *normal) - inset);
        let whole = DVec3::AXES.to_vec();
        // A face that is edge-on, or has no area, is never required.
        let whole =
            if bound == Bound::Must { inward_normals(offsets).iter().fold(whole, inside) } else { whole };
        let reaches = |normal: &DVec3| distances(offsets, *normal).max_element() >= inset;
        let sectors = self.sectors.iter().filter(|normals| normals.iter().all(reaches));
        let mut pieces: Vec<Piece> =
            sectors.map(|normals| normals.iter().fold(whole.clone(), inside)).collect();
        while let Some(mut piece) = pieces.pop() {
            if piece.is_empty() {
                continue;
            }
            let middle = piece.iter().sum::<DVec3>() / piece.len() as f64;
            let Some(planes) = self.shadow_over(corners, middle, bound) else { return true };
            for plane in planes {
                pieces.push(clip(&piece, -plane));
                piece = clip(&piece, plane);
            }
        }
        false
    }

    /// The planes round what some occluder hides of a face, if that includes this point of it.
    fn shadow_over(&self, corners: Triangle, point: DVec3, bound: Bound) -> Option<[DVec3; 4]> {
        // Shadows grow, so that no crack opens between neighbours. The point must be in half of that growth, so that no
        // piece that is left meets the same occluder again.
        let growth = if bound == Bound::Must { CLEAR } else { ROUNDING };
        let eye = DVec3::from(self.camera.eye);
        let [a, b, c] = corners;
        let [x, y] = self.cell(view::project(&self.camera, DMat3::from_cols(a, b, c) * point));
        self.cells[y * self.columns() + x].iter().find_map(|&occluder| {
            let occluder = self.corners(occluder);
            let normal = (occluder[1] - occluder[0]).cross(occluder[2] - occluder[0]).try_normalize()?;
            let away = normal * normal.dot(occluder[0] - eye).signum();
            // Contact moves corners onto the plane. `May` moves those behind it, and `Must` those before it.
            let on_plane = if bound == Bound::Must { -CONTACT..=ROUNDING } else { 0.0..=CONTACT };
            let depths = distances(corners.map(|corner| corner - occluder[0]), away)
                .map(|depth| if on_plane.contains(&depth) { 0.0 } else { depth });
            let covers = |plane: &DVec3| plane.dot(point) >= -growth / 2.0;
            if depths.max_element() <= 0.0 || !covers(&depths) {
                return None;
            }
            let sides = inward_normals(occluder.map(|corner| corner - eye));
            let [a, b, c] = sides.map(|normal| distances(corners.map(|corner| corner - eye), normal));
            [a, b, c].iter().all(covers).then(|| [a, b, c, depths].map(|plane| plane + growth))
        })
    }

    fn corners(&self, face: u32) -> Triangle {
        self.mesh.triangles[face as usize]
            .map(|vertex| Vec3::from(self.mesh.positions[vertex as usize]).as_dvec3())
    }

    fn columns(&self) -> usize {
        (self.camera.pixels / CELL).ceil() as usize
    }

    fn cell(&self, position: DVec2) -> [usize; 2] {
        position.to_array().map(|pixels| ((pixels / CELL) as usize).min(self.columns() - 1))
    }
}

/// Of the planes through the origin and each side of a triangle.
fn inward_normals([a, b, c]: Triangle) -> [DVec3; 3] {
    let turn = (b - a).cross(c - a).dot(a).signum();
    [[a, b], [b, c], [c, a]].map(|[from, to]| from.cross(to - from).normalize() * turn)
}

fn distances(offsets: Triangle, normal: DVec3) -> DVec3 {
    offsets.map(|offset| offset.dot(normal)).into()
}

/// The part that is not behind the plane (Sutherland and Hodgman 1974).
fn clip(piece: &[DVec3], plane: DVec3) -> Piece {
    let mut kept = Vec::new();
    for (&a, &b) in piece.iter().zip(piece.iter().cycle().skip(1)) {
        let [at_a, at_b] = [a.dot(plane), b.dot(plane)];
        kept.extend((at_a >= 0.0).then_some(a));
        kept.extend((at_a * at_b < 0.0).then(|| a.lerp(b, at_a / (at_a - at_b))));
    }
    kept
}

#[cfg(test)]
mod tests {
    use pick3d_testkit::Random;
    use pick3d_testkit::meshes::{bumpy_ball, soup};
    use pick3d_testkit::screen::{self, Area, Body, Element, VisibilityOptions, VisibilityReference};

    use super::*;
    use crate::{mesh, screen_requests};

    #[test]
    fn it_agrees_with_the_test_kit() {
        for (triangles, visible_only) in [soup(80, 0.7, &mut Random::new(1)), bumpy_ball(3, 1)]
            .iter()
            .flat_map(|triangles| [(triangles, false), (triangles, true)])
        {
            let mesh = mesh::arrays(triangles);
            // Zoomed in, so that the viewport cuts both the mesh and the lasso.
            let camera = Camera { half_width: 0.25, ..view::whole(&mesh) };
            let lasso = screen_requests::lasso(camera, 500.0);
            let bodies = [Body {
                positions: mesh.positions.iter().map(|&at| Vec3::from(at).as_dvec3()).collect(),
                faces: mesh.triangles.iter().map(|face| face.to_vec()).collect(),
                ..Body::default()
            }];
            let forward = -DVec3::from(camera.eye).normalize();
            let camera = screen::Camera {
                eye: camera.eye.into(),
                forward,
                up: DVec3::Y.reject_from(forward).normalize(),
                perspective: true,
                height: 2.0 * camera.half_width,
                near: camera.near,
                far: f64::INFINITY,
                corner: DVec2::ZERO,
                size: DVec2::splat(camera.pixels),
            };
            let area = Area::lasso(&lasso.points.iter().map(|&at| at.into()).collect::<Vec<_>>());
            let options = VisibilityOptions { visible_only, cull: false };
            let expected = VisibilityReference::new(&bodies, camera, options, Bound::May).touching(&area);
            let reference = LassoReference::new(&mesh, &lasso, visible_only);
            for face in 0..mesh.triangles.len() as u32 {
                let found = [Bound::Must, Bound::May].map(|bound| reference.holds(face, bound));
                assert_eq!(found, [expected.contains(&(0, Element::Face(face))); 2], "face {face}");
            }
        }
    }
}
