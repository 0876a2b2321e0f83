//! Handles that translate, rotate and scale.

mod drawing;
mod parts;

use glam::{DMat3, DVec3};

use super::constraint::{Constraint, ConstraintKind, projector};
use super::drag::Drag;
use crate::base::{Error, Scalar, finite_vec2, finite_vec3};
use crate::camera::View;
use crate::math::{affine, mat4, unit};

pub use drawing::{Drawing, GizmoLine, GizmoTriangle};

/// What a gizmo does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// Arrows, squares for the planes, and a centre that moves parallel to the screen.
    #[default]
    Translate,
    /// A ring for each axis, and an outer one round the line of sight.
    Rotate,
    /// Knobs, squares for the planes, and a centre that scales evenly.
    Scale,
}

/// Whose axes a gizmo has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// The world's.
    #[default]
    World,
    /// The object's own.
    Local,
}

/// A part of a gizmo to drag by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Handle {
    /// The red arrow, ring or knob.
    X,
    /// The green one.
    Y,
    /// The blue one.
    Z,
    /// The red square.
    YZ,
    /// The green square.
    ZX,
    /// The blue square.
    XY,
    /// The centre, or the outer ring.
    Screen,
}

impl Handle {
    const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];
    const PLANES: [Self; 3] = [Self::YZ, Self::ZX, Self::XY];

    /// The number of its axis, or of its plane's normal.
    fn axis(self) -> Option<usize> {
        (0..3).find(|&axis| self == Self::AXES[axis] || self == Self::PLANES[axis])
    }
}

/// A transform gizmo of constant size on the screen. It holds no state, so make one whenever it is needed.
///
/// ```
/// # use pick3d::{*, interact::*};
/// # let mut scene = Scene::new();
/// # let object = scene.add(Object::group())?;
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// let gizmo = Gizmo::new(Tool::Translate, scene.object(object)?.world_transform(), Space::Local)?;
/// let cursor = [470.0, 302.0];
/// let hovered = gizmo.handle_at(&view, cursor)?;
/// assert_eq!(hovered, Some(Handle::X));
/// let drawing = gizmo.draw(&view, hovered);
///
/// let mut drag = gizmo.drag(&view, cursor, Handle::X)?.carry(&scene, [object])?;
/// let [x, y, z] = drag.update(&mut scene, &view, [520.0, 250.0])?.translation();
/// assert!(x > 0.0 && y == 0.0 && z == 0.0);
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gizmo {
    tool: Tool,
    centre: DVec3,
    /// Unit vectors at right angles. They are left-handed for a mirrored object.
    axes: [DVec3; 3],
    size: f64,
}

impl Gizmo {
    /// At the origin of an object with this world transform. Sheared axes are squared up, starting from x.
    pub fn new<S: Scalar>(
        tool: Tool,
        transform: impl Into<[[S; 4]; 4]>,
        space: Space,
    ) -> Result<Self, Error> {
        let transform = affine(mat4(transform), "the gizmo's transform")?;
        let axes = if space == Space::Local { squared_up(transform.matrix3) } else { DVec3::AXES };
        Ok(Self { tool, centre: transform.translation, axes, size: 90.0 })
    }

    /// The same at another point, such as the middle of a selection.
    pub fn at<S: Scalar>(self, centre: impl Into<[S; 3]>) -> Result<Self, Error> {
        Ok(Self { centre: finite_vec3(centre, "the gizmo's centre")?, ..self })
    }

    /// The length of an axis that lies across the screen, in logical pixels. It is 90 unless set.
    pub fn size(self, pixels: f64) -> Result<Self, Error> {
        Error::unless(pixels > 0.0 && pixels.is_finite(), "the gizmo's size", "must be positive and finite")?;
        Ok(Self { size: pixels, ..self })
    }

    /// The handle that is drawn nearest to the cursor, within 6 pixels.
    pub fn handle_at<S: Scalar>(
        &self,
        view: &View,
        cursor: impl Into<[S; 2]>,
    ) -> Result<Option<Handle>, Error> {
        const REACH: f64 = 6.0;
        let cursor = finite_vec2(cursor, "the cursor")?;
        let topmost_first = self.parts(view, None).into_iter().rev();
        let gaps = topmost_first.map(|(handle, drawing)| (handle, drawing.gap(view, cursor)));
        Ok(gaps.filter(|&(_, gap)| gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle))
    }

    /// What to draw, with the handle that is under the cursor, or being dragged, in yellow.
    pub fn draw(&self, view: &View, active: Option<Handle>) -> Drawing {
        let mut whole = Drawing::default();
        for (_, part) in self.parts(view, active) {
            whole.lines.extend(part.lines);
            whole.triangles.extend(part.triangles);
        }
        whole
    }

    /// Starts a drag by a handle, anchored at the gizmo's centre.
    pub fn drag<S: Scalar>(
        &self,
        view: &View,
        press: impl Into<[S; 2]>,
        handle: Handle,
    ) -> Result<Drag, Error> {
        let is_plane = Handle::PLANES.contains(&handle);
        let axes = handle.axis().map(|first| [0, 1, 2].map(|next| self.axes[(first + next) % 3]));
        let kind = match (self.tool, axes) {
            (Tool::Translate, None) => ConstraintKind::Screen,
            (Tool::Translate, Some([_, u, v])) if is_plane => ConstraintKind::Plane([u, v]),
            (Tool::Translate, Some([axis, ..])) => ConstraintKind::Axis(axis),
            (Tool::Rotate, None) => ConstraintKind::Round(-view.forward),
            (Tool::Rotate, Some([axis, ..])) => ConstraintKind::Round(axis),
            (Tool::Scale, None) => ConstraintKind::Scale(DMat3::IDENTITY),
            (Tool::Scale, Some([_, u, v])) if is_plane => ConstraintKind::Scale(projector(u) + projector(v)),
            (Tool::Scale, Some([axis, ..])) => ConstraintKind::Scale(projector(axis)),
        };
        Drag::new(view, press, self.centre, Constraint(kind))
    }
}

/// Gram-Schmidt. An axis that is flattened away is replaced from the other two, or else all by the world's.
fn squared_up(matrix: DMat3) -> [DVec3; 3] {
    let columns = [0, 1, 2].map(|axis| unit(matrix.col(axis)).unwrap_or_default());
    let from = |first: usize| {
        let [x, y, z] = [0, 1, 2].map(|next| columns[(first + next) % 3]);
        let normal = Some(x.cross(y)).filter(|normal| normal.length() > f64::EPSILON.sqrt())?.normalize();
        let mut axes = [x, normal.cross(x), if normal.dot(z) < 0.0 { -normal } else { normal }];
        axes.rotate_right(first);
        Some(axes)
    };
    (0..3).find_map(from).unwrap_or(DVec3::AXES)
}
