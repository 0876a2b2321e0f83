//! A loaded file, and the one place where a description becomes a scene.

mod appearance;
mod baked;
mod columns;
mod group_names;
mod owners;
mod pose;
mod proxies;
mod unpickable;

use std::collections::HashMap;
use std::fmt;

use pick3d::{Attachment, Geometry, GeometryId, Marker, Object, ObjectId, Scene};

use self::group_names::{GroupNames, NameTables};
use self::unpickable::warn_of_unpickable;
use crate::appearance::FileAppearance;
use crate::description::{Animation, Description, GroupingKind, MeshData, Motion, Node, SourceMetadata};
use crate::error::{Diagnostic, Result};
use crate::format::Format;
use crate::geometry;
use crate::progress::{INDEXING, ProgressTracker};
use crate::proxies::{Proxies, ProxyPlan};
use crate::text::quote;
use crate::warning::{Warning, Warnings};
pub use pose::PoseError;

/// Adding an object takes about as long as indexing this many elements.
const OBJECT_WORK: usize = 4;

/// A scene, with what its file says besides: its own numbers, colours, names of groups and animations.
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
    metadata: HashMap<GeometryId, SourceMetadata>,
    group_names: GroupNames,
    /// `None` unless attributes were read.
    appearance: Option<Box<FileAppearance>>,
    /// Which of its meshes each geometry was made from.
    source_meshes: HashMap<GeometryId, usize>,
    /// The pieces that are not the first of their owner.
    extra_pieces: HashMap<ObjectId, Vec<ObjectId>>,
    owners: HashMap<ObjectId, ObjectId>,
    /// The object of each node that `motion` may name.
    nodes: Vec<ObjectId>,
    animations: Vec<Animation>,
    /// The tracks of the animations, while they are still only in a baked file.
    unread_tracks: Option<Attachment>,
    /// The cameras, lights and joints, until they are given markers.
    pending_markers: Vec<ObjectId>,
    motion: Motion,
    /// Those that the last animation gave each deformed node. Before any, there are none.
    morph_weights: Vec<Vec<f64>>,
    proxies: Proxies,
    warnings: Vec<Warning>,
}

impl Model {
    pub(crate) fn new(
        format: Format,
        description: Description,
        proxies: &ProxyPlan,
        wants_parts: bool,
        progress: &ProgressTracker,
        mut warnings: Warnings,
    ) -> Result<Self> {
        warn_of_unpickable(&description, &mut warnings);
        let mut model = Self {
            animations: description.animations,
            motion: description.motion,
            warnings: warnings.into_vec(),
            ..Self::of(Scene::new(), format)
        };
        let elements: usize = description.meshes.iter().map(|data| data.elements.len()).sum();
        progress.begin(INDEXING, elements + OBJECT_WORK * description.nodes.len());
        let double_sided: Vec<_> =
            description.meshes.iter().map(|it| it.attributes.is_double_sided).collect();
        let in_parts = wants_parts && description.grouping.kind == GroupingKind::Elements;
        let mut names = NameTables { tables: description.grouping.name_tables, ..NameTables::default() };
        let mut indexed = 0;
        let meshes = description.meshes.into_iter().map(|data| {
            progress.advance_to(indexed)?;
            indexed += data.elements.len();
            model.add_mesh(data, in_parts, &mut names)
        });
        let meshes = meshes.collect::<Result<Vec<_>>>()?;
        model.group_names = GroupNames::Own(names);
        if let Some(appearance) = description.appearance {
            model.set_appearance(appearance, &meshes);
        }
        let geometries = |node: &Node| node.mesh.map_or(&[][..], |mesh| &meshes[mesh]).iter().copied();
        let piece_of = |node: &Node, geometry: Option<GeometryId>| {
            let object = geometry.map_or_else(Object::group, Object::new);
            let object =
                object.selectable(!node.flags.is_unselectable).occluding(!node.flags.is_unselectable);
            object.double_sided(node.mesh.is_some_and(|mesh| double_sided[mesh]))
        };

        let mut objects = Vec::with_capacity(description.nodes.len());
        for node in &description.nodes {
            progress.advance_to(elements + OBJECT_WORK * objects.len())?;
            let mut object = piece_of(node, geometries(node).next()).hidden(node.flags.is_hidden);
            if let Some(transform) = node.transform {
                object = object.transform(transform);
            }
            if let Some(parent) = node.parent {
                object = object.parent(objects[parent]);
            }
            objects.push(model.add_object(object, &node.name)?);
        }
        // These come last, so that the file's objects have ids in the order of its nodes.
        for (node, &owner) in description.nodes.iter().zip(&objects) {
            for geometry in geometries(node).skip(1) {
                let piece = model.add_object(piece_of(node, Some(geometry)).parent(owner), &node.name)?;
                model.add_piece(piece, owner);
            }
            model.pending_markers.extend(node.has_marker.then_some(owner));
        }
        model.nodes = objects;
        model.proxies = model.find_proxies(proxies, &meshes);
        model.deform_meshes().map_err(|error| Diagnostic::new(PoseError::Refused(error)))?;
        Ok(model)
    }

    fn of(scene: Scene, format: Format) -> Self {
        Self {
            scene,
            format,
            metadata: HashMap::new(),
            group_names: GroupNames::Own(NameTables::default()),
            appearance: None,
            source_meshes: HashMap::new(),
            extra_pieces: HashMap::new(),
            owners: HashMap::new(),
            nodes: Vec::new(),
            animations: Vec::new(),
            unread_tracks: None,
            pending_markers: Vec::new(),
            motion: Motion::default(),
            morph_weights: Vec::new(),
            proxies: Proxies::default(),
            warnings: Vec::new(),
        }
    }

    fn add_piece(&mut self, piece: ObjectId, owner: ObjectId) {
        self.extra_pieces.entry(owner).or_default().push(piece);
        self.owners.insert(piece, owner);
    }

    /// Gives the cameras, lights and joints a marker, as a further piece if they have geometry.
    pub(crate) fn add_markers(&mut self, marker: Marker) -> Result<(), pick3d::Error> {
        let marker = self.scene.add_geometry(marker);
        for owner in std::mem::take(&mut self.pending_markers) {
            let Ok(object) = self.scene.object(owner) else { continue };
            if object.geometry().is_none() {
                self.scene.object_mut(owner)?.set_geometry(Some(marker))?;
            } else {
                let piece = Object::new(marker).parent(owner).name(object.name());
                let piece = self.scene.add(piece.selectable(object.is_selectable()))?;
                self.add_piece(piece, owner);
            }
        }
        Ok(())
    }

    /// Adds a geometry for each kind of element.
    fn add_mesh(
        &mut self,
        data: MeshData,
        in_parts: bool,
        names: &mut NameTables,
    ) -> Result<Vec<GeometryId>> {
        let add = |kind: MeshData| {
            let geometry = geometry::add(&mut self.scene, &kind, in_parts).map_err(Diagnostic::new)?;
            let groups = &kind.elements.groups;
            names.by_geometry.extend(
                groups.name_table.filter(|_| !groups.by_face.is_empty()).map(|table| (geometry, table)),
            );
            self.metadata.insert(geometry, kind.metadata);
            Ok(geometry)
        };
        data.split_by_primitive_type().into_iter().map(add).collect()
    }

    fn add_object(&mut self, object: Object, name: &str) -> Result<ObjectId> {
        self.scene.add(object.name(name)).map_err(|error| Diagnostic::new(error).at(object_location(name)))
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

    /// The file's object that `piece` is part of, which is usually `piece` itself.
    ///
    /// An object of a scene has one kind of geometry. Where the file's object mixes faces, lines, points or a
    /// marker, it keeps the first of those, and each other kind is a child of the same name.
    ///
    /// ```
    /// let obj = "o kite\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -5 0\nf 1 2 3\nl 1 4\n";
    /// let model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "kite.obj")?;
    ///
    /// let kite = model.scene().objects().next().unwrap();
    /// let string = model.pieces(kite).nth(1).unwrap();
    /// assert_eq!(model.owner(string), kite);
    /// assert_eq!(model.vertex_number(string, 1), 3);
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    pub fn owner(&self, piece: ObjectId) -> ObjectId {
        self.owners.get(&piece).copied().unwrap_or(piece)
    }

    /// `object`, and then the others that have it as their [owner](Self::owner).
    #[doc(alias("submeshes"))]
    pub fn pieces(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        [object].into_iter().chain(self.extra_pieces.get(&object).into_iter().flatten().copied())
    }

    /// The file's number, from 0, for a face of `object`'s mesh, as a hit reports it.
    ///
    /// OBJ, STL and PLY count polygons through the whole file, and glTF counts triangles through a mesh's
    /// primitives. An object that has a proxy has that one's faces.
    /// Geometry that is not from the file keeps its own numbers.
    #[doc(alias("face index", "primitive id"))]
    pub fn face_number(&self, object: ObjectId, face: u32) -> u32 {
        self.metadata(object).map_or(face, |metadata| metadata.faces.get(face))
    }

    /// The file's number, from 0, for a vertex of `object`'s mesh, polylines or cloud.
    ///
    /// Vertices are counted as [faces](Self::face_number) are. In STL, which repeats them, a vertex has the
    /// number of the first corner at its position.
    #[doc(alias("vertex index"))]
    pub fn vertex_number(&self, object: ObjectId, vertex: u32) -> u32 {
        self.metadata(object).map_or(vertex, |metadata| metadata.vertices.get(vertex))
    }

    /// The linear base colour of a face of `object`'s mesh: its glTF material's factor, or its MTL `Kd`.
    pub fn color(&self, object: ObjectId, face: u32) -> Option<[f32; 3]> {
        self.metadata(object)?.colors.get(face)
    }

    fn metadata(&self, object: ObjectId) -> Option<&SourceMetadata> {
        self.metadata.get(&self.scene.object(object).ok()?.picked_geometry_id()?)
    }

    /// An object's geometry, unless that is a marker.
    fn non_marker_geometry(&self, object: ObjectId) -> Option<GeometryId> {
        let id = self.scene.object(object).ok()?.geometry()?;
        (!matches!(self.scene.geometry(id), Ok(Geometry::Marker(_)))).then_some(id)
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

fn object_location(name: &str) -> String {
    format!("object {}", quote(name.as_bytes()))
}
