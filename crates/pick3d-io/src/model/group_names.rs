//! The names of the groups of a model's faces.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use pick3d::{Attachment, GeometryId, ObjectId};
use serde::{Deserialize, Serialize};

use super::Model;

/// This is a baked format: a change to its fields needs a new version.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NameTables {
    /// Each has a name for each group from 0.
    pub(super) tables: Vec<Vec<String>>,
    /// Which of them each geometry uses.
    pub(super) by_geometry: BTreeMap<GeometryId, usize>,
}

pub(super) enum GroupNames {
    Own(NameTables),
    /// There may be very many, so they are read when one is first asked for.
    Baked(Attachment, OnceLock<NameTables>),
}

impl GroupNames {
    /// A damaged attachment has no names.
    fn tables(&self) -> &NameTables {
        match self {
            Self::Own(tables) => tables,
            Self::Baked(bytes, tables) => tables.get_or_init(|| {
                bytes.verified().ok().and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
            }),
        }
    }

    pub(super) fn bytes(&self) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Own(tables) => postcard::to_allocvec(tables).map_err(std::io::Error::other),
            Self::Baked(bytes, _) => bytes.verified().map(<[u8]>::to_vec).map_err(std::io::Error::other),
        }
    }
}

impl Model {
    /// The name of a [group](pick3d::Hit::group) of `object`'s mesh, if the file gives it one.
    ///
    /// Groups are glTF's feature ids, or OBJ's `g` inside an `o`, or else materials.
    ///
    /// ```
    /// let obj = "o car\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nusemtl paint\nf 1 2 3\nusemtl glass\nf 2 4 3\n";
    /// let model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "car.obj")?;
    ///
    /// let hit = model.scene().query_world().cast(&pick3d::Ray::new([0.8, 0.8, 1.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.group.and_then(|group| model.group_name(hit.object, group)), Some("glass"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("material name", "feature name"))]
    pub fn group_name(&self, object: ObjectId, group: u32) -> Option<&str> {
        let NameTables { tables, by_geometry } = self.group_names.tables();
        let table = by_geometry.get(&self.scene.object(object).ok()?.picked_geometry_id()?)?;
        Some(tables.get(*table)?.get(group as usize)?.as_str()).filter(|name| !name.is_empty())
    }
}
