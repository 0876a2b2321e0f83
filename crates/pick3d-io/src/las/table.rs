//! Keeps a LAS file's records whole, and gives their fields as columns.

use super::container::LasContainer;
use super::extra_bytes::{ExtraContent, ExtraField, up_to_zero};
use super::fields::standard_fields;
use super::header::Header;
use crate::scalar::ScalarType;
use crate::table::{AXES, Cells, Column, Origin, Table};

pub(super) fn read(file: &[u8], header: &Header, records: Vec<u8>) -> Table {
    let (container, is_whole) = LasContainer::read(file, header);
    let (standard, standard_size) = standard_fields(header.format).unwrap_or_default();
    let rows = records.len() / header.record_size;
    let extra = ExtraField::read_all(container.extra_bytes(), standard_size, header.record_size);
    let extra = extra.into_iter().map(|ExtraField { name, content }| match content {
        ExtraContent::Number(field) => Column::stored(name, field),
        ExtraContent::Text { offset, length } => {
            let mut cells = Cells::default();
            for (row, record) in records.chunks_exact(header.record_size).enumerate() {
                cells.set(row, up_to_zero(&record[offset..][..length.into()]));
            }
            Column::from_text(name, cells, rows, None)
        }
    });
    let axes = AXES.into_iter().enumerate().map(|(axis, name)| Column::axis(name, axis, ScalarType::F64));
    let standard = standard.into_iter().map(|(name, field)| Column::stored(name, field));

    let mut table = Table::new(axes.chain(standard).chain(extra).collect(), rows, records);
    table.origin = Origin::Las(container);
    table.unread.extend((!is_whole).then(|| "a LAS record that is cut short".into()));
    table.unread.extend(header.has_external_waveforms.then(|| "the waveforms in the .wdp file".into()));
    table
}
