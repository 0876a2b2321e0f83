//! Cameras.

use pick3d::{Lens, Viewport};

use crate::convert::{depth_range, unknown};
use crate::failure::Outcome;
use crate::ffi::{self, Out, View, ViewDef};
use crate::handles::Handle;

impl View {
    /// A copy, so that the camera may move during a long query.
    pub(crate) fn get(self) -> Outcome<pick3d::View> {
        self.read(|view| Ok(*view))
    }
}

fn described(def: &ViewDef) -> Outcome<pick3d::View> {
    let viewport = Viewport::new([def.width, def.height]).offset(def.offset).scale_factor(def.scale_factor);
    let viewport = if def.y_down == 0 { viewport } else { viewport.y_down() };
    let look_at = |lens| pick3d::View::look_at(def.eye, def.target, def.up, lens, viewport);
    Ok(match def.camera {
        ffi::CAMERA_PERSPECTIVE => look_at(Lens::perspective(def.fov_y, def.near_plane, def.far_plane))?,
        ffi::CAMERA_ORTHOGRAPHIC => {
            look_at(Lens::orthographic(def.orthographic_height, def.near_plane, def.far_plane))?
        }
        ffi::CAMERA_MATRICES => pick3d::View::from_matrices(
            def.world_to_view.matrix("world_to_view")?,
            def.projection.matrix("projection")?,
            depth_range(def.depth_range)?,
            viewport,
        )?,
        other => return Err(unknown(other, "camera_kind")),
    })
}

pub(crate) fn view_create(def: ViewDef, view: Out<View>) -> Outcome {
    view.set(View::new(described(&def)?))
}

pub(crate) fn view_destroy(view: View) -> Outcome {
    view.destroy()
}

pub(crate) fn view_set(view: View, def: ViewDef) -> Outcome {
    let moved = described(&def)?;
    view.change(|view| *view = moved)
}

pub(crate) fn view_ray(
    view: View,
    x: f64,
    y: f64,
    origin: Out<[f64; 3]>,
    direction: Out<[f64; 3]>,
    length: Option<Out<f64>>,
) -> Outcome {
    let ray = view.get()?.ray([x, y])?;
    origin.set(ray.origin())?;
    direction.set(ray.direction())?;
    length.map_or(Ok(()), |length| length.set(ray.length()))
}

pub(crate) fn view_project(view: View, point: [f64; 3], screen: Out<[f64; 3]>) -> Outcome {
    screen.set(
        view.get()?.project(point).map_or([f64::NAN; 3], |it| [it.position[0], it.position[1], it.depth]),
    )
}

pub(crate) fn view_unproject(view: View, [x, y, depth]: [f64; 3], point: Out<[f64; 3]>) -> Outcome {
    point.set(view.get()?.unproject([x, y], depth)?)
}
