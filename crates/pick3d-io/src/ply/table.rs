//! Keeps every property of a PLY file's vertices. It is a second pass, over rows that are known to be whole.

use super::header::{Element, Encoding, Header, Property};
use super::rows::{BinaryRows, Rows, TextRows};
use crate::error::Result;
use crate::scalar::ByteOrder;
use crate::source::Source;
use crate::table::{AXES, Cells, Column, Field, Origin, Table};
use crate::text::{Scanner, quote};

/// `body` starts at the first vertex.
pub(super) fn read(body: &[u8], header: &Header, source: &Source) -> Result<Table> {
    let Some(vertices) = header.elements.iter().find(|element| element.name == "vertex") else {
        return Ok(Table::default());
    };
    let mut table = match header.encoding {
        Some(Encoding::Binary(order)) => read_binary(body, vertices, order)?,
        _ => read_text(body, vertices, source)?,
    };
    table.origin = Origin::Ply { comments: header.comments.clone() };
    let lists = vertices.properties.iter().filter(|property| property.length.is_some());
    table.unread.extend(lists.map(|list| format!("the list {}", quote(list.name_as_typed.as_bytes()))));
    let is_read = |element: &&Element| ["vertex", "face", "tristrips", "edge"].contains(&&*element.name);
    let others = header.elements.iter().filter(|element| !is_read(element) && element.count > 0);
    table.unread.extend(others.map(|element| format!("the element {}", quote(element.name.as_bytes()))));
    // The first two numbers of an edge, or its list, are its vertices.
    let has_more = |edges: &Element| {
        edges.properties.iter().map(|it| 1 + usize::from(it.length.is_some())).sum::<usize>() > 2
    };
    if header.elements.iter().any(|it| it.name == "edge" && it.count > 0 && has_more(it)) {
        table.unread.push("the edges' properties".into());
    }
    Ok(table)
}

fn axis(property: &Property) -> Option<Column> {
    let axis = AXES.iter().position(|&axis| axis == property.name)?;
    Some(Column::axis(&property.name, axis, property.value))
}

/// Whether the table stores it. The geometry has the positions.
fn is_stored(property: &Property) -> bool {
    property.length.is_none() && !AXES.contains(&&*property.name)
}

fn read_binary(body: &[u8], vertices: &Element, order: ByteOrder) -> Result<Table> {
    let mut size = 0;
    let columns = vertices.properties.iter().filter(|property| property.length.is_none()).map(|property| {
        axis(property).unwrap_or_else(|| {
            let field = Field::new(size, property.value);
            size += property.value.size();
            Column::stored(&property.name_as_typed, field)
        })
    });
    let columns = Vec::from_iter(columns);
    let stored = Vec::from_iter(vertices.properties.iter().map(is_stored));
    let mut rows = BinaryRows { file: body, offset: 0, order };
    let mut records = Vec::with_capacity(size * vertices.count);
    for _ in 0..vertices.count {
        for (property, &is_stored) in vertices.properties.iter().zip(&stored) {
            let start = rows.offset;
            rows.skip(property)?;
            let bytes = &body[start..rows.offset];
            match order {
                _ if !is_stored => {}
                ByteOrder::Little => records.extend_from_slice(bytes),
                ByteOrder::Big => records.extend(bytes.iter().rev()),
            }
        }
    }
    Ok(Table::new(columns, vertices.count, records))
}

fn read_text(body: &[u8], vertices: &Element, source: &Source) -> Result<Table> {
    source.budget.spend_decoded(vertices.count, vertices.properties.len() * size_of::<usize>())?;
    let mut cells = Vec::from_iter(vertices.properties.iter().map(|it| is_stored(it).then(Cells::default)));
    let mut rows = TextRows { scanner: Scanner::new(body), first_surplus: None };
    for row in 0..vertices.count {
        rows.begin_row();
        for (property, cells) in vertices.properties.iter().zip(&mut cells) {
            match cells {
                Some(cells) => cells.set(row, rows.scanner.word()),
                None => rows.skip(property)?,
            }
        }
        rows.end_row();
    }
    let columns = vertices.properties.iter().zip(cells).filter_map(|(property, cells)| match cells {
        Some(cells) => {
            Some(Column::from_text(&property.name_as_typed, cells, vertices.count, Some(property.value)))
        }
        None => axis(property),
    });
    Ok(Table::new(columns.collect(), vertices.count, Vec::new()))
}
