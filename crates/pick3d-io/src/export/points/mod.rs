//! The selected points, with every column that their file gives them.

mod cloud;
mod gather;
mod las;
mod las_layout;
mod names;
mod ply;
mod text;

use std::collections::HashSet;
use std::path::Path;

use cloud::Cloud;
pub(super) use text::ListFormat;

use super::Export;
use super::losses::Losses;
use crate::error::{Error, diagnostic};
use crate::replace::replace_file;
use crate::table::Origin;
use crate::warning::Warnings;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PointFormat {
    List(ListFormat),
    Ply,
    Las { is_compressed: bool },
}

impl Export<'_, '_> {
    pub(super) fn write_points(
        &self,
        path: &Path,
        format: PointFormat,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let (mut losses, needs_finite) = (Losses::default(), matches!(format, PointFormat::Las { .. }));
        let mut objects = HashSet::new();
        let sets = self.parts().into_iter().filter_map(|part| {
            let set = self.point_set(&part, needs_finite, &mut losses, warnings)?;
            objects.insert(self.owner(part.object.id()));
            Some(set)
        });
        let cloud = Cloud::new(sets.collect());
        if cloud.sets.is_empty() {
            return Err(diagnostic!(InvalidRequest, "not written: the selection has no points").in_file(path));
        }
        add_lost_metadata(&cloud, format, &mut losses);
        if objects.len() > 1 {
            losses.add(format!("the names of the {} objects, whose points are joined", objects.len()));
        }
        replace_file(path, |out| match format {
            PointFormat::List(format) => text::write(&cloud, format, path, &mut losses, warnings, out),
            PointFormat::Ply => ply::write(&cloud, &mut losses, warnings, out),
            PointFormat::Las { is_compressed } => {
                las::write(&cloud, is_compressed, &mut losses, warnings, out)
            }
        })?;
        losses.warn(&path.extension().unwrap_or_default().to_string_lossy().to_uppercase(), warnings);
        Ok(())
    }
}

/// Notes what the source has besides its columns, unless the format keeps it.
fn add_lost_metadata(cloud: &Cloud, format: PointFormat, losses: &mut Losses) {
    let is_alone = cloud.only_table().is_some();
    for table in cloud.tables() {
        let is_same_format = matches!(
            (&table.origin, format),
            (Origin::Las(_), PointFormat::Las { .. })
                | (Origin::Ply { .. }, PointFormat::Ply)
                | (Origin::List(..), PointFormat::List(_))
        );
        losses.add_header(table, is_alone && is_same_format);
    }
}
