//! The columns that a file gives its points.

use std::sync::Arc;

use pick3d::ObjectId;

use super::Model;
use crate::table::{Role, Table};

impl Model {
    /// The intensity of each point of `object`'s cloud, or vertex of its mesh, in the file's own units.
    ///
    /// It needs [`Loader::attributes`](crate::Loader::attributes), and a column of that name or of a PTS file. A
    /// point that has no value gets NaN.
    ///
    /// ```
    /// let list = b"x,y,z,intensity\n0,0,0,120\n1,0,0,45.5";
    /// let model = pick3d_io::Loader::new().attributes(true).load_bytes(list, "scan.csv")?;
    /// let cloud = model.scene().objects().next().unwrap();
    /// assert_eq!(model.intensities(cloud), Some(vec![120.0, 45.5]));
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    #[doc(alias("reflectance"))]
    pub fn intensities(&self, object: ObjectId) -> Option<Vec<f32>> {
        let (table, numbers) = (self.table(object)?, &self.metadata(object)?.vertices);
        let column = table.column_for(Role::Intensity)?;
        let count = self.scene.object(object).ok()?.picked_geometry()?.vertex_count() as u32;
        let intensity = |vertex| table.value(column, numbers.get(vertex)).number().unwrap_or(f64::NAN) as f32;
        Some((0..count).map(intensity).collect())
    }

    pub(crate) fn table(&self, object: ObjectId) -> Option<&Arc<Table>> {
        self.metadata(object)?.table.as_ref()
    }
}
