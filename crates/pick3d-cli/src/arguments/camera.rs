//! The camera's flags, and how the model is framed where they are left out.

use glam::{DVec2, DVec3};
use pick3d::{Lens, Scene, View, Viewport};

use super::limits::LimitArguments;
use super::numbers;
use crate::failure::Failure;
use crate::geometry;

/// Where the eye goes unless told: this far to the model's right, above it and in front of it.
const THREE_QUARTER_VIEW: DVec3 = DVec3::new(0.5, 0.6, 1.0);
/// The share of the view's width or height that the framed bounds may fill.
const FILL: f64 = 0.95;
/// The near plane's distance as a share of the model's. Tables round to fewer digits than this, so
/// their distances read as if from the eye.
const NEAR_RATIO: f64 = 1e-6;
/// The sine of the angle within which a view counts as straight up or down.
const VERTICAL: f64 = 1e-6;

#[derive(clap::Args)]
#[command(next_help_heading = "Camera (what is left out frames the model)")]
pub(crate) struct CameraArguments {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::vector, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// The point at the centre of the view [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::vector, allow_hyphen_values = true)]
    look_at: Option<DVec3>,
    /// The direction that is up on the screen [default: 0,1,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::direction, allow_hyphen_values = true)]
    up: Option<DVec3>,
    /// The vertical field of view, in degrees
    #[arg(long, value_name = "DEG", value_parser = numbers::field_of_view, allow_hyphen_values = true)]
    #[arg(default_value = "45")]
    fov: f64,
    /// Look orthographically, at a view this high in world units
    #[arg(long, value_name = "HEIGHT", value_parser = numbers::positive, allow_hyphen_values = true)]
    #[arg(conflicts_with = "fov")]
    ortho: Option<f64>,
    /// The near plane's distance along the view axis [default: just in front of the eye]
    #[arg(long, value_name = "DISTANCE", value_parser = numbers::finite, allow_hyphen_values = true)]
    near: Option<f64>,
    /// The far plane's distance along the view axis
    #[arg(long, value_name = "DISTANCE", value_parser = numbers::finite_or_infinity)]
    #[arg(default_value = "inf", allow_hyphen_values = true)]
    far: f64,
    /// The viewport, in pixels
    #[arg(long, value_name = "WxH", value_parser = numbers::size, default_value = "800x600")]
    pub(crate) size: [u32; 2],
}

/// A view, with what the flags said about it.
pub(crate) struct Camera {
    pub(crate) view: View,
    pub(crate) size: [u32; 2],
    pub(crate) axes: Axes,

    target: DVec3,
    lens: Lens,
}

impl Camera {
    /// The same, with this many physical pixels along each side of a pixel.
    pub(crate) fn supersampled(&self, factor: f64) -> Result<Self, pick3d::Error> {
        let viewport = Viewport::new(self.size.map(|side| f64::from(side) * factor)).scale_factor(factor);
        let view = View::look_at(self.view.eye(), self.target, self.axes.up, self.lens, viewport)?;
        Ok(Self { view, ..*self })
    }
}

/// The screen's directions in the world, as unit vectors.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    right: DVec3,
    up: DVec3,
    to_eye: DVec3,
}

impl Axes {
    /// `None` if the two unit vectors are as good as parallel.
    fn new(to_eye: DVec3, up: DVec3) -> Option<Self> {
        let right = Some(up.cross(to_eye)).filter(|right| right.length() > VERTICAL)?.normalize();
        Some(Self { right, up: to_eye.cross(right), to_eye })
    }

    /// Facing the model's front, which is +z, or -y where z is up.
    fn frontal(up: DVec3) -> Self {
        let front = if up.z.abs() > up.truncate().length() { DVec3::NEG_Y } else { DVec3::Z };
        let right = up.cross(front).normalize();
        Self { right, up, to_eye: right.cross(up) }
    }

    /// The world's unit vector for a direction given as right, up and towards the eye.
    pub(crate) fn direction(&self, along: DVec3) -> DVec3 {
        (self.right * along.x + self.up * along.y + self.to_eye * along.z).normalize()
    }
}

impl CameraArguments {
    /// The camera that the flags describe, completed so that it shows the scene.
    pub(crate) fn frame(&self, scene: &Scene, limits: &LimitArguments) -> Result<Camera, Failure> {
        let corners = corners(scene);
        let centre = corners[0].midpoint(corners[7]);
        let world_up = self.up.unwrap_or(DVec3::Y);
        let frontal = Axes::frontal(world_up);
        let target = match self.look_at {
            Some(target) => target,
            None if self.eye == Some(centre) => centre - frontal.to_eye * centre.distance(corners[0]),
            None => centre,
        };
        let to_eye = match self.eye {
            Some(eye) => (eye - target).try_normalize().ok_or_else(|| {
                Failure::Usage("--eye and --look-at must be different points, a finite distance apart".into())
            })?,
            None => frontal.direction(THREE_QUARTER_VIEW),
        };
        // In a plan view the model's front is at the bottom.
        let plan_up = self.up.is_none().then(|| -frontal.to_eye * to_eye.y.signum());
        let axes = Axes::new(to_eye, world_up).or_else(|| Axes::new(to_eye, plan_up?));
        let axes = axes.ok_or_else(|| Failure::Usage("--up must not lie along the line of sight".into()))?;
        let eye = self.eye.unwrap_or_else(|| target + to_eye * self.distance_to_fit(&corners, target, axes));

        let reach = corners.iter().map(|corner| corner.distance(eye)).fold(0.0, f64::max);
        let near = self.near.unwrap_or(NEAR_RATIO * reach.min(self.far.abs()));
        let lens = match self.ortho {
            Some(height) => Lens::orthographic(height, near, self.far),
            None => Lens::perspective(self.fov.to_radians(), near, self.far),
        };
        let viewport = Viewport::new(self.size.map(f64::from));
        let viewport = limits.pixels().map_or(viewport, |most| viewport.most_pixels(most));
        let view = View::look_at(eye, target, axes.up, lens, viewport)?;
        Ok(Camera { view, size: self.size, axes, target, lens })
    }

    /// How far from the target the eye must be to have every corner in view.
    fn distance_to_fit(&self, corners: &[DVec3; 8], target: DVec3, axes: Axes) -> f64 {
        let [width, height] = self.size.map(f64::from);
        let slopes = DVec2::new(width / height, 1.0) * (self.fov.to_radians() / 2.0).tan() * FILL;
        let needs = corners.iter().map(|corner| {
            let offset = corner - target;
            let across = DVec2::new(offset.dot(axes.right), offset.dot(axes.up)).abs();
            // An orthographic view has its width already, and only needs the eye outside the model.
            let standoff =
                if self.ortho.is_some() { offset.length() } else { (across / slopes).max_element() };
            offset.dot(axes.to_eye) + standoff
        });
        let outside = corners[0].distance(corners[7]) / 2.0 / FILL;
        needs.fold(outside, f64::max)
    }
}

/// The corners of the scene's bounds, the lowest first and the highest last; of a cube if it has no extent.
fn corners(scene: &Scene) -> [DVec3; 8] {
    let [min, max] = match geometry::model_bounds(scene) {
        Some([min, max]) if min == max => [min - 1.0, max + 1.0],
        bounds => bounds.unwrap_or([DVec3::NEG_ONE, DVec3::ONE]),
    };
    std::array::from_fn(|i| DVec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), max, min))
}
