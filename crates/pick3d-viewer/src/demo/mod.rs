//! The built-in scene.

mod arm;
mod placement;
mod shapes;

use std::collections::HashMap;

use glam::DMat4;
use pick3d::{Error, Marker, Object, ObjectId, Scene};

use self::arm::Arm;
pub(crate) use self::arm::WAVE_SECONDS;
use self::placement::{at, named_object, scaled};
use crate::icons::Icon;

pub(crate) struct Demo {
    pub(crate) scene: Scene,
    pub(crate) colors: HashMap<ObjectId, [f32; 3]>,
    pub(crate) icons: HashMap<ObjectId, Icon>,
    pub(crate) arm: Arm,
}

impl Demo {
    pub(crate) fn new() -> Result<Self, Error> {
        let mut scene = Scene::new();
        let arm = Arm::add(&mut scene, at(0.2, 0.0, -1.7))?;
        let colors = HashMap::from([(arm.skin, [0.62, 0.4, 0.3])]);
        let mut demo = Self { scene, colors, icons: HashMap::new(), arm };
        demo.add_balls()?;
        demo.add_cart()?;
        demo.add_leaf()?;
        demo.add_markers()?;
        let floor = demo.scene.add_geometry(shapes::drum(4.2, 0.16, 96)?);
        demo.add(named_object("floor", floor, at(0.0, -0.08, 0.0)).selectable(false), [0.115, 0.125, 0.15])?;
        Ok(demo)
    }

    fn add(&mut self, object: Object, color: [f32; 3]) -> Result<ObjectId, Error> {
        let id = self.scene.add(object)?;
        self.colors.insert(id, color);
        Ok(id)
    }

    fn add_balls(&mut self) -> Result<(), Error> {
        let ball = self.scene.add_geometry(shapes::ball()?);
        for (name, [x, z], radius, color) in [
            ("red ball", [0.6, 1.9], 0.55, [0.72, 0.06, 0.07]),
            ("blue ball", [-0.1, 0.4], 0.75, [0.05, 0.22, 0.75]),
            ("white ball", [2.1, 2.2], 0.38, [0.75, 0.75, 0.72]),
        ] {
            self.add(named_object(name, ball, at(x, radius, z) * scaled(radius, radius, radius)), color)?;
        }
        Ok(())
    }

    fn add_cart(&mut self) -> Result<(), Error> {
        let transform = at(2.4, 0.55, -0.5) * DMat4::from_rotation_y(0.9);
        let (bed, cube) = (shapes::block([1.0, 0.12, 0.55])?, shapes::block([0.36; 3])?);
        let [bed, cube, wheel] =
            [bed, cube, shapes::drum(0.36, 0.14, 32)?].map(|mesh| self.scene.add_geometry(mesh));
        let cart = self.add(named_object("cart", bed, transform), [0.04, 0.4, 0.4])?;
        let crate_object = named_object("crate", cube, at(-0.35, 0.48, 0.0) * DMat4::from_rotation_y(0.2));
        let crate_object = self.add(crate_object.parent(cart), [0.55, 0.36, 0.13])?;
        let parcel = at(0.0, 0.54, 0.0) * DMat4::from_rotation_y(0.6) * scaled(0.5, 0.5, 0.5);
        self.add(named_object("parcel", cube, parcel).parent(crate_object), [0.42, 0.2, 0.6])?;
        for (number, [x, z]) in (1..).zip([[0.62, 0.63], [0.62, -0.63], [-0.62, 0.63], [-0.62, -0.63]]) {
            let transform = at(x, -0.19, z) * DMat4::from_rotation_x(std::f64::consts::FRAC_PI_2);
            self.add(
                named_object(&format!("wheel {number}"), wheel, transform).parent(cart),
                [0.36, 0.37, 0.4],
            )?;
        }
        Ok(())
    }

    fn add_leaf(&mut self) -> Result<(), Error> {
        let (mesh, cutout) = shapes::leaf()?;
        let leaf = self.scene.add_geometry(mesh);
        self.scene.set_cutout(leaf, Some(cutout))?;
        let transform = at(-1.9, 0.0, 1.3) * DMat4::from_rotation_y(0.55) * DMat4::from_rotation_z(0.12);
        self.add(named_object("leaf", leaf, transform * scaled(2.6, 2.6, 2.6)), [0.1, 0.46, 0.1])?;
        Ok(())
    }

    fn add_markers(&mut self) -> Result<(), Error> {
        let marker = self.scene.add_geometry(Marker::new(14.0)?);
        let light = self.scene.add(named_object("light", marker, at(-1.9, 2.9, -0.9)))?;
        let aim = at(3.2, 2.5, -1.4) * DMat4::from_rotation_y(1.9) * DMat4::from_rotation_x(-0.35);
        let camera = self.scene.add(named_object("camera", marker, aim))?;
        let frustum = self.scene.add_geometry(shapes::frustum()?);
        self.add(named_object("frustum", frustum, DMat4::IDENTITY).parent(camera), [0.55, 0.58, 0.65])?;
        self.icons.extend([(light, Icon::Light), (camera, Icon::Camera)]);
        Ok(())
    }
}
