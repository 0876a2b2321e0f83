//! A loaded file, and the one place where a description becomes a scene.

use std::collections::HashMap;
use std::fmt;

use pick3d::{GeometryId, Mesh, Object, ObjectId, Scalar, Scene};

use crate::description::{Animation, Description, Labels, MeshData, Polygons, Positions};
use crate::error::{Fault, Result, fault};
use crate::format::Format;
use crate::text::quote;
use crate::warning::{Warning, Warnings};

/// A scene, with what its file says besides: its own numbers, colours and animations.
///
/// ```
/// let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\no left\nf 1 2 3\no right\nf 2 4 3\n";
/// let model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "pair.obj")?;
///
/// // The first face and vertex of the second object are the second of each in the file.
/// let right = model.scene().objects().nth(1).unwrap();
/// assert_eq!(model.face_number(right, 0), 1);
/// assert_eq!(model.vertex_number(right, 0), 1);
/// # Ok::<(), pick3d_io::Error>(())
/// ```
pub struct Model {
    scene: Scene,
    format: Format,
    labels: HashMap<GeometryId, Labels>,
    animations: Vec<Animation>,
    warnings: Vec<Warning>,
}

impl Model {
    pub(crate) fn new(format: Format, description: Description, mut warnings: Warnings) -> Result<Self> {
        warn_of_unpickable(&description, &mut warnings);
        let Description { meshes, nodes, animations } = description;
        let mut scene = Scene::new();
        let mut labels = HashMap::new();

        let mut geometries = Vec::with_capacity(meshes.len());
        for data in meshes {
            let mesh = match &data.positions {
                Positions::Single(positions) => build_mesh(positions, &data.polygons),
                Positions::Double(positions) => build_mesh(positions, &data.polygons),
            };
            let geometry = scene.add_geometry(mesh.map_err(Fault::new)?);
            labels.insert(geometry, data.labels);
            geometries.push(geometry);
        }

        let mut objects = Vec::with_capacity(nodes.len());
        for node in nodes {
            let mut object = node.mesh.map_or_else(Object::group, |mesh| Object::new(geometries[mesh]));
            if let Some(transform) = node.transform {
                object = object.transform(transform);
            }
            if let Some(parent) = node.parent {
                object = object.parent(objects[parent]);
            }
            let added = scene.add(object.name(node.name.as_str()));
            objects.push(added.map_err(|error| Fault::new(error).at(object_place(&node.name)))?);
        }
        Ok(Self { scene, format, labels, animations, warnings: warnings.into_vec() })
    }

    /// The file's objects, ready to be queried.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, to edit.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The scene alone.
    pub fn into_scene(self) -> Scene {
        self.scene
    }

    /// The format that the file was found to have.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was skipped or assumed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The file's animations, in its order.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The file's number, from 0, for a face of `object`'s mesh, as a hit reports it.
    ///
    /// OBJ, STL and PLY count polygons through the whole file, and glTF counts triangles through a mesh's
    /// primitives. The order of faces is kept. Geometry that is not from the file keeps its own numbers.
    pub fn face_number(&self, object: ObjectId, face: u32) -> u32 {
        self.labels(object).map_or(face, |labels| labels.faces.get(face))
    }

    /// The file's number, from 0, for a vertex of `object`'s mesh.
    ///
    /// Vertices are counted as [faces](Self::face_number) are. In STL, which repeats them, a vertex has the
    /// number of the first corner at its position.
    pub fn vertex_number(&self, object: ObjectId, vertex: u32) -> u32 {
        self.labels(object).map_or(vertex, |labels| labels.vertices.get(vertex))
    }

    /// The linear base colour of a face of `object`'s mesh: its glTF material's factor, or its MTL `Kd`.
    pub fn color(&self, object: ObjectId, face: u32) -> Option<[f32; 3]> {
        self.labels(object)?.colors.get(face)
    }

    fn labels(&self, object: ObjectId) -> Option<&Labels> {
        self.labels.get(&self.scene.object(object).ok()?.geometry()?)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("format", &self.format)
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}

fn build_mesh<S: Scalar>(positions: &[[S; 3]], polygons: &Polygons) -> Result<Mesh, pick3d::Error> {
    match polygons.as_triangles() {
        Some(triangles) => Mesh::new(positions, triangles),
        None => Mesh::from_polygons(positions, polygons.iter()),
    }
}

fn warn_of_unpickable(description: &Description, warnings: &mut Warnings) {
    if description.meshes.is_empty() {
        warnings.add("no faces", || fault!("the file has no faces, so there is nothing to pick"));
    }
    for (index, MeshData { positions, labels, .. }) in description.meshes.iter().enumerate() {
        if let Some(vertex) = positions.first_not_finite() {
            warnings.add("not finite", || {
                let owner = description.nodes.iter().find(|node| node.mesh == Some(index));
                fault!(
                    "vertex {} is not finite, so its faces are never hit",
                    labels.vertices.get(vertex as u32)
                )
                .at(object_place(owner.map_or("", |node| &node.name)))
            });
        }
    }
}

fn object_place(name: &str) -> String {
    format!("object {}", quote(name.as_bytes()))
}
