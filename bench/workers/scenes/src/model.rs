//! A scene as plain arrays, from which each library builds its own.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use glam::{DMat4, DVec3, Mat4, Vec3};
use pick3d::{Geometry, Lens, Mesh, Object, Ray, Scene, View};
use pick3d_testkit::meshes::Triangles;

pub const VIEWPORT: [f64; 2] = [1920.0, 1080.0];

pub struct Model {
    pub name: String,
    pub meshes: Vec<embree::Mesh>,
    /// A mesh's number, and its transform.
    pub instances: Vec<(usize, Mat4)>,
}

impl Model {
    pub fn of(name: &str, meshes: &[Triangles], instances: Vec<(usize, Mat4)>) -> Self {
        let meshes = meshes.iter().map(|mesh| (mesh.positions_f32(), mesh.indices.clone())).collect();
        Self { name: name.into(), meshes, instances }
    }

    /// The file's meshes and instances as they are, with no cut-outs.
    pub fn load(path: &Path) -> Result<Self> {
        let file = pick3d_io::load(path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let (mut model, mut numbers) =
            (Self { name, meshes: Vec::new(), instances: Vec::new() }, BTreeMap::new());
        for id in file.scene().objects() {
            let object = file.scene().object(id)?;
            let Some(Geometry::Mesh(mesh)) = object.picked_geometry() else { continue };
            let number = *numbers.entry(object.picked_geometry_id()).or_insert_with(|| {
                let positions =
                    (0..).map_while(|vertex| mesh.position(vertex)).map(|at| at.map(|x| x as f32));
                model.meshes.push((positions.collect(), mesh.triangles().map(|it| it.vertices).collect()));
                model.meshes.len() - 1
            });
            model.instances.push((number, DMat4::from_cols_array_2d(&object.world_transform()).as_mat4()));
        }
        ensure!(!model.instances.is_empty(), "{} has no meshes", path.display());
        Ok(model)
    }

    /// An object's index is its instance's number.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene = Scene::new();
        let meshes = self
            .meshes
            .iter()
            .map(|(positions, indices)| Ok(scene.add_geometry(Mesh::new(positions, indices)?)));
        let meshes = meshes.collect::<Result<Vec<_>>>()?;
        for (mesh, transform) in &self.instances {
            scene.add(Object::new(meshes[*mesh]).transform(transform.to_cols_array_2d()))?;
        }
        Ok(scene)
    }

    pub fn embree(&self, quality: u32) -> embree::Scene {
        self.embree_on(&embree::Device::new(false, embree::SCENE_DEFAULT, quality), self.meshes.clone())
    }

    /// Without making the device or copying the arrays.
    pub fn embree_build_seconds(&self) -> f64 {
        let device = embree::Device::new(false, embree::SCENE_DEFAULT, embree::QUALITY_MEDIUM);
        let pass = |_| {
            let (meshes, mut built) = (self.meshes.clone(), None);
            crate::seconds(|| built = Some(self.embree_on(&device, meshes)))
        };
        (0..5).map(pass).fold(f64::INFINITY, f64::min)
    }

    /// A mesh that stands alone is not made an instance, which would slow Embree.
    pub fn embree_on(&self, device: &embree::Device, meshes: Vec<embree::Mesh>) -> embree::Scene {
        let instances = self.instances.iter().map(|(mesh, transform)| (*mesh, transform.to_cols_array_2d()));
        let stands_alone = self.instances == [(0, Mat4::IDENTITY)];
        device.build(meshes, instances.filter(|_| !stands_alone))
    }

    /// The centre and the half size of its box.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let points = self.instances.iter().flat_map(|(mesh, transform)| {
            self.meshes[*mesh].0.iter().map(|&at| transform.transform_point3(Vec3::from(at)).as_dvec3())
        });
        let (min, max) = points.fold((DVec3::MAX, DVec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        (min.midpoint(max), (max - min) / 2.0)
    }

    /// Looks at its centre from this offset, in radii.
    pub fn view_from(&self, offset: DVec3) -> Result<View> {
        let (centre, half) = self.bounds();
        let lens = Lens::perspective(45_f64.to_radians(), half.length() / 100.0, f64::INFINITY);
        Ok(View::look_at(centre + offset * half.length(), centre, DVec3::Y, lens, VIEWPORT)?)
    }

    /// Two from outside, one from within its box, and one orthographic along an axis.
    pub fn views(&self) -> Result<[View; 4]> {
        let (centre, half) = self.bounds();
        let radius = half.length();
        let lens = Lens::orthographic(1.6 * radius, 0.0, 4.0 * radius);
        Ok([
            self.view_from(DVec3::new(1.2, 0.9, 2.0))?,
            self.view_from(DVec3::new(-1.5, 0.5, -0.9))?,
            self.view_from(DVec3::new(0.6, 0.5, -0.7) * half / radius)?,
            View::look_at(centre + DVec3::Z * 2.0 * radius, centre, DVec3::Y, lens, VIEWPORT)?,
        ])
    }
}

/// The ray under a cursor, rounded to f32 for both libraries.
pub fn rays_under(view: &View, cursor: [f64; 2]) -> Result<(Ray, embree::Ray)> {
    let ray = view.ray(cursor)?;
    let [origin, direction] = [ray.origin(), ray.direction()].map(|vector| vector.map(|x| x as f32));
    Ok((Ray::new(origin, direction)?, embree::Ray::new(origin, direction)))
}
