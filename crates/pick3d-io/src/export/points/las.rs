//! Points as LAS or LAZ. Those that came from LAS keep their records, and others get new ones.

use std::io::{self, Write};

use glam::DVec3;

use super::cloud::{Cloud, Point};
use super::las_layout::LasLayout;
use crate::error::diagnostic;
use crate::export::losses::Losses;
use crate::las::{Grid, LasContainer};
use crate::table::Origin;
use crate::warning::Warnings;

pub(super) fn write(
    cloud: &Cloud,
    compresses: bool,
    losses: &mut Losses,
    warnings: &mut Warnings,
    out: &mut dyn Write,
) -> io::Result<()> {
    let fitting = || Grid::fitting(cloud.points().map(|point| point.position.to_array()));
    let Some(Origin::Las(container)) = cloud.only_table().map(|table| &table.origin) else {
        let (layout, grid) = (LasLayout::of(cloud, losses, warnings), fitting());
        let mut records = vec![0; cloud.len() * layout.record_size];
        records
            .chunks_exact_mut(layout.record_size)
            .zip(cloud.points())
            .for_each(|(record, point)| layout.fill(record, point));
        store_positions(cloud, &grid, &mut records, warnings);
        let container = LasContainer::new(layout.format, layout.record_size, &layout.extra_fields(), grid);
        return container.write(&records, &grid, compresses, out);
    };

    let mut records = Vec::new();
    cloud.points().for_each(|point| records.extend_from_slice(point.table().record(point.row)));
    // A cloud that was only shifted keeps its integers.
    let offset = DVec3::from(container.grid.offset) + cloud.sets[0].to_world.w_axis.truncate();
    let mut grid = Grid { offset: offset.to_array(), ..container.grid };
    let is_on_grid =
        |point: Point| grid.error(point.position.to_array(), point.table().record(point.row)) == 0.0;
    if !cloud.points().all(is_on_grid) {
        grid = fitting();
        store_positions(cloud, &grid, &mut records, warnings);
    }
    container.write(&records, &grid, compresses, out)
}

fn store_positions(cloud: &Cloud, grid: &Grid, records: &mut [u8], warnings: &mut Warnings) {
    let mut error: f64 = 0.0;
    for (record, point) in records.chunks_exact_mut(records.len() / cloud.len()).zip(cloud.points()) {
        grid.store(point.position.to_array(), record);
        error = error.max(grid.error(point.position.to_array(), record));
    }
    if error > 0.0 {
        warnings.add("rounded", || {
            diagnostic!("rounded coordinates by up to {error:.0e}, since LAS has 32 bits for each; PLY and CSV do not round")
        });
    }
}
