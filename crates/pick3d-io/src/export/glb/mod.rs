//! Objects as GLB, in their hierarchy.

mod container;
mod materials;
mod meshes;

use std::collections::{BTreeMap, HashMap};

use glam::{DMat3, DMat4, DVec3};
use pick3d::{GeometryId, ObjectId, ObjectRef};
use serde_json::json;

use self::container::Glb;
use self::materials::MaterialCopier;
use super::Export;
use super::faces::{ExportedMesh, FaceMode, Part};
use super::formats::MeshFormat;
use super::losses::Losses;
use crate::appearance::MaterialLibrary;
use crate::format::Format;

/// A mesh that is more than this many times its own size from its origin is stored relative to its centre.
const FAR: f64 = 16.0;

/// A mesh of the file, and the point of its object's space that its positions are relative to.
type PlacedMesh = (usize, DVec3);

/// A geometry, and which of its elements.
type PartKey<'p> = (Option<GeometryId>, &'p Option<Vec<u32>>);

struct Builder<'e, 'a> {
    export: &'e Export<'a, 'e>,
    file: Glb,
    materials: MaterialCopier<'e>,
    losses: &'e mut Losses,
    /// Objects with the same parts share a mesh.
    meshes: HashMap<Vec<PartKey<'e>>, Option<PlacedMesh>>,
    /// The node of each object that is done, and the origin of its mesh, which its children make up for. `None` if
    /// the node does not have the object's transform.
    nodes: HashMap<ObjectId, Option<(usize, DVec3)>>,
    roots: Vec<usize>,
}

/// Gives nothing if there is no face, line or point to write.
pub(super) fn build<'a>(
    export: &Export<'a, '_>,
    parts: &[Part<'a>],
    library: &MaterialLibrary,
    losses: &mut Losses,
) -> Option<Glb> {
    // The faces, lines and points of one of the file's objects are one mesh again.
    let mut by_object: BTreeMap<ObjectId, Vec<&Part>> = BTreeMap::new();
    for part in parts.iter().filter(|part| part.elements.as_ref().is_none_or(|it| !it.is_empty())) {
        let (id, owner) = (part.object.id(), export.owner(part.object.id()));
        let is_in_place = part.object.parent() == Some(owner) && local(part.object) == DMat4::IDENTITY;
        by_object.entry(if is_in_place { owner } else { id }).or_default().push(part);
    }
    let is_from_gltf = export.model.is_some_and(|model| matches!(model.format(), Format::Gltf | Format::Glb));
    let mut builder = Builder {
        export,
        file: Glb::new(export.file_appearance().and_then(|file| file.copyright.as_deref())),
        materials: MaterialCopier::new(library, is_from_gltf),
        losses,
        meshes: HashMap::new(),
        nodes: HashMap::new(),
        roots: Vec::new(),
    };
    for &id in by_object.keys() {
        // Ancestors come first, and a hierarchy may be too deep to recurse through.
        let object = |id| export.scene.object(id).ok();
        let ancestors = std::iter::successors(object(id), |child| object(child.parent()?));
        let missing: Vec<_> = ancestors.take_while(|it| !builder.nodes.contains_key(&it.id())).collect();
        for object in missing.into_iter().rev() {
            builder.add_node(object, by_object.get(&object.id()).map_or(&[], Vec::as_slice));
        }
    }
    let Builder { mut file, materials, roots, .. } = builder;
    materials.declare_extensions(&mut file);
    file.push("scenes", json!({"nodes": roots}));
    file.has("meshes").then_some(file)
}

impl<'e, 'a> Builder<'e, 'a> {
    fn add_node(&mut self, object: ObjectRef, parts: &[&'e Part<'a>]) {
        let parent = object.parent().and_then(|parent| *self.nodes.get(&parent)?);
        let world = DMat4::from_cols_array_2d(&object.world_transform());
        let own = parent.map_or(world, |(_, origin)| DMat4::from_translation(-origin) * local(object));
        let is_in_hierarchy = is_trs(own);

        // glTF has no shear, so there the object becomes a root, and its vertices take the transform.
        let mesh = match is_in_hierarchy {
            true => self.shared_mesh(parts),
            false => self.mesh(parts, world),
        };
        let origin = mesh.map_or(DVec3::ZERO, |mesh| mesh.1);
        let matrix = if is_in_hierarchy { own } else { DMat4::IDENTITY } * DMat4::from_translation(origin);

        let mut node = json!({});
        if !object.name().is_empty() {
            node["name"] = object.name().into();
        }
        if matrix != DMat4::IDENTITY {
            node["matrix"] = json!(matrix.to_cols_array());
        }
        if let Some((mesh, _)) = mesh {
            node["mesh"] = mesh.into();
        }
        let node = self.file.push("nodes", node);
        match parent.filter(|_| is_in_hierarchy) {
            Some((parent, _)) => self.file.add_child(parent, node),
            None => self.roots.push(node),
        }
        self.nodes.insert(object.id(), is_in_hierarchy.then_some((node, origin)));
    }

    fn shared_mesh(&mut self, parts: &[&'e Part<'a>]) -> Option<PlacedMesh> {
        if parts.iter().any(|part| part.object.pose().is_some()) {
            return self.mesh(parts, DMat4::IDENTITY);
        }
        let key: Vec<_> =
            parts.iter().map(|&part| (part.object.picked_geometry_id(), &part.elements)).collect();
        if let Some(&known) = self.meshes.get(&key) {
            return known;
        }
        let mesh = self.mesh(parts, DMat4::IDENTITY);
        self.meshes.insert(key, mesh);
        mesh
    }

    fn mesh(&mut self, parts: &[&Part<'a>], transform: DMat4) -> Option<PlacedMesh> {
        let exported = parts.iter().filter_map(|part| self.export.mesh(part, transform, FaceMode::Triangles));
        let exported: Vec<_> = exported.filter(|mesh| self.losses.admit(mesh, MeshFormat::Glb)).collect();
        let (name, origin) = (exported.first()?.object.name(), origin(&exported));
        let mut primitives = Vec::new();
        for mesh in &exported {
            self.losses.add_rounding(mesh, origin);
            if self.export.has_own_groups(mesh) && !meshes::has_feature_ids(mesh) {
                self.losses.add("groups");
            }

            primitives.extend(meshes::primitives(
                mesh,
                origin,
                &mut self.file,
                &mut self.materials,
                self.losses,
            ));
        }
        Some((self.file.push("meshes", json!({"name": name, "primitives": primitives})), origin))
    }
}

fn local(object: ObjectRef) -> DMat4 {
    DMat4::from_cols_array_2d(&object.transform())
}

/// Whether a matrix is a translation, a rotation and a scale, as glTF demands, up to the rounding of an `f32`.
fn is_trs(matrix: DMat4) -> bool {
    const COSINE: f64 = 1e-5;
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(matrix);
    let [Some(x), Some(y), Some(z)] = [x_axis, y_axis, z_axis].map(DVec3::try_normalize) else {
        return false;
    };
    [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < COSINE)
}

/// Positions are stored as `f32`, but a node's translation is text, which keeps every digit.
fn origin(meshes: &[ExportedMesh]) -> DVec3 {
    let positions = || meshes.iter().flat_map(|mesh| &mesh.positions).copied();
    let (min, max) = (positions().fold(DVec3::MAX, DVec3::min), positions().fold(DVec3::MIN, DVec3::max));
    let center = min.midpoint(max);
    let is_far = center.abs().max_element() > FAR * (max - min).max_element();
    let is_rounded = positions().any(|position| position.as_vec3().as_dvec3() != position);
    if is_far && is_rounded { center } else { DVec3::ZERO }
}
