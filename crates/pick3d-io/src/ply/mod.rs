//! PLY, as text and in both byte orders.

mod appearance;
mod body;
mod header;
mod rows;
mod table;

pub(crate) use appearance::texture_file;
pub(crate) use header::type_name;
use header::{Encoding, Header};
use rows::{BinaryRows, Rows, TextRows};

use crate::description::{Description, MeshData, element_number};
use crate::error::{Result, diagnostic};
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::Scanner;
use crate::warning::Warnings;

/// Whether this is a PLY file that does not say that it is text, and so must not be decoded as such.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let mut scanner = Scanner::new(bytes);
    scanner.seek_word()
        && scanner.word().eq_ignore_ascii_case(b"ply")
        && !Header::read(&mut scanner, &mut Warnings::default())
            .is_ok_and(|header| header.encoding == Some(Encoding::Text))
}

pub(crate) fn read(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let mut scanner = Scanner::new(bytes);
    let header =
        Header::read(&mut scanner, warnings).map_err(|diagnostic| diagnostic.at(scanner.location()))?;
    if header.elements.iter().flat_map(|element| &element.properties).any(|it| it.name == "packed_position") {
        return Err(diagnostic!(Unsupported, "holds compressed Gaussian splats; export them as plain PLY"));
    }
    // A count that the bytes cannot hold is damage, which the rows will show.
    let rows = |name: &str| {
        let counts =
            header.elements.iter().filter(|element| element.name == name).map(|element| element.count);
        counts.filter(|&count| count <= bytes.len()).fold(0, usize::saturating_add)
    };
    source.budget.check_size(rows("vertex"), rows("face"))?;
    source.progress.begin(PARSING, bytes.len());
    let mut first_row = scanner.offset();
    let (mut mesh, first_vertex, surplus) = match header
        .encoding
        .ok_or_else(|| diagnostic!("the header has no `format` line"))?
    {
        Encoding::Text => {
            let mut rows = TextRows { scanner, first_surplus: None };
            let (mesh, first_vertex) = body::read(&mut rows, &header.elements, &source.progress, warnings)?;
            let TextRows { mut scanner, first_surplus } = rows;
            if let Some(offset) = first_surplus {
                warnings
                    .add_at("skipped values that the header does not list", || scanner.location_of(offset));
            }
            scanner.warn_of_decimal_commas(warnings);
            (
                mesh.with_precision(scanner.precision()),
                first_vertex,
                scanner.seek_word().then(|| scanner.location()),
            )
        }
        Encoding::Binary(order) => {
            scanner.skip_comment();
            first_row = body_offset(bytes, scanner.offset());
            let mut rows = BinaryRows { file: bytes, offset: first_row, order };
            let (mesh, first_vertex) = body::read(&mut rows, &header.elements, &source.progress, warnings)?;
            let surplus = &bytes[rows.offset..];
            let has_surplus = !surplus.trim_ascii().is_empty();
            let last = header.elements.iter().rfind(|element| element.count > 0);
            let row_size = last.iter().flat_map(|it| &it.properties).map(|it| it.value.size()).sum();
            // Elements that made sense show that the header describes the rows. Without any, whole rows must.
            if has_surplus && mesh.elements.is_empty() && !surplus.len().is_multiple_of(row_size) {
                return Err(diagnostic!("more data than the header describes").at(rows.location()));
            }
            (mesh, first_vertex, has_surplus.then(|| rows.location()))
        }
    };

    if let Some(location) = surplus {
        warnings.add_at("skipped data after the rows that the header counts", || location);
    }
    if mesh.elements.polygons.len() == 0 {
        mesh.elements.points = vertices_of_no_line(&mesh)?;
    }
    let table =
        source.with_attributes.then(|| table::read(&bytes[first_vertex..], &header, source)).transpose()?;
    let mut description = Description::from_whole(mesh, source.stem())?.with_table(table);
    let mesh = description.meshes.first().filter(|mesh| mesh.elements.polygons.len() > 0);
    if let Some(table) = mesh.and_then(|mesh| mesh.metadata.table.as_ref()) {
        let appearance = appearance::read(bytes, first_row, &header, table, source, warnings);
        description.appearance = Some(Box::new(appearance));
    }
    Ok(description)
}

fn vertices_of_no_line(mesh: &MeshData) -> Result<Vec<u32>> {
    let mut in_line = vec![false; mesh.positions.len()];
    mesh.elements.lines.iter().flatten().for_each(|&vertex| in_line[vertex as usize] = true);
    Ok((0..element_number(in_line.len())?).filter(|&vertex| !in_line[vertex as usize]).collect())
}

/// Steps over the header's last line end. Where lines end in a lone CR, an LF after it is data.
fn body_offset(bytes: &[u8], line_end: usize) -> usize {
    match bytes[line_end..] {
        [b'\r', b'\n', ..] if bytes[..line_end].contains(&b'\n') => line_end + 2,
        [] => line_end,
        _ => line_end + 1,
    }
}
