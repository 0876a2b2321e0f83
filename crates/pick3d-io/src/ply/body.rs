//! Takes vertices, faces and edges from the rows of a PLY file.

use super::header::Element;
use super::rows::Rows;
use crate::description::{Elements, MeshData, Positions, SourceMetadata, TOO_FEW_CORNERS, element_number};
use crate::error::{Result, diagnostic};
use crate::progress::ProgressTracker;
use crate::scalar::{ScalarType, whole_number};
use crate::text::quote;
use crate::warning::Warnings;

const END_NAMES: [&str; 2] = ["vertex1", "vertex2"];

/// Also gives the offset of the first vertex.
pub(super) fn read(
    rows: &mut impl Rows,
    elements: &[Element],
    progress: &ProgressTracker,
    warnings: &mut Warnings,
) -> Result<(MeshData, usize)> {
    let mut vertex_elements = elements.iter().filter(|element| element.name == "vertex");
    let (Some(vertices), None) = (vertex_elements.next(), vertex_elements.next()) else {
        return Err(diagnostic!("the header must have one `element vertex`"));
    };
    let (mut first_vertex, mut positions) = (0, Positions::Single(Vec::new()));
    let mut builder = ElementBuilder { vertex_count: vertices.count, ..ElementBuilder::default() };
    for element in elements {
        match element.name.as_str() {
            "vertex" => (first_vertex, positions) = (rows.offset(), read_positions(rows, element, progress)?),
            _ if element.count == 0 => {}
            "face" => {
                each_corner_list(rows, element, progress, |list, rows| builder.polygon(list, rows, warnings))?
            }
            "tristrips" => each_corner_list(rows, element, progress, |list, _| builder.strips(list))?,
            "edge" if corner_column(element).is_some() => {
                each_corner_list(rows, element, progress, |list, _| builder.polyline(list))?
            }
            "edge" if END_NAMES.iter().all(|name| element.properties.iter().any(|it| it.name == *name)) => {
                let columns = Columns::find(element, END_NAMES)?;
                rows.each_row(element, progress, |rows| builder.polyline(&columns.read(rows, Rows::value)?))?
            }
            name => {
                warnings.add("element", || diagnostic!("skipped the element {}", quote(name.as_bytes())));
                rows.each_row(element, progress, |rows| {
                    element.properties.iter().try_for_each(|other| rows.skip(other))
                })?;
            }
        }
    }
    Ok((MeshData::new(positions, builder.elements, builder.metadata), first_vertex))
}

/// Where the wanted numbers are in an element's rows.
struct Columns<'a, const N: usize> {
    element: &'a Element,
    /// For each property, which of the numbers it is.
    wanted: Vec<Option<usize>>,
}

impl<'a, const N: usize> Columns<'a, N> {
    fn find(element: &'a Element, names: [&str; N]) -> Result<Self> {
        let mut wanted = vec![None; element.properties.len()];
        for (index, name) in names.into_iter().enumerate() {
            let mut columns = element.properties.iter().enumerate().filter(|(_, it)| it.name == name);
            match (columns.next(), columns.next()) {
                (Some((column, property)), None) if property.length.is_none() => wanted[column] = Some(index),
                _ => {
                    return Err(diagnostic!(
                        "the header must give `{}` one number called `{name}`",
                        element.name
                    ));
                }
            }
        }
        Ok(Self { element, wanted })
    }

    fn types(&self) -> impl Iterator<Item = ScalarType> {
        self.element.properties.iter().zip(&self.wanted).filter_map(|(it, wanted)| wanted.map(|_| it.value))
    }

    #[inline]
    fn read<R: Rows>(
        &self,
        rows: &mut R,
        value: impl Fn(&mut R, ScalarType) -> Result<f64>,
    ) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (property, wanted) in self.element.properties.iter().zip(&self.wanted) {
            match *wanted {
                Some(index) => numbers[index] = value(rows, property.value)?,
                None => rows.skip(property)?,
            }
        }
        Ok(numbers)
    }
}

fn read_positions<R: Rows>(rows: &mut R, element: &Element, progress: &ProgressTracker) -> Result<Positions> {
    let axes = Columns::find(element, ["x", "y", "z"])?;
    let single = axes.types().all(R::fits_f32);
    let mut positions = if single { Positions::Single(Vec::new()) } else { Positions::Double(Vec::new()) };
    rows.each_row(element, progress, |rows| {
        let position = axes.read(rows, R::coordinate)?;
        match &mut positions {
            Positions::Single(all) => all.push(position.map(|x| x as f32)),
            Positions::Double(all) => all.push(position),
        }
        Ok(())
    })?;
    Ok(positions)
}

pub(super) fn corner_column(element: &Element) -> Option<usize> {
    let mut properties = element.properties.iter();
    properties.position(|it| it.length.is_some() && matches!(&*it.name, "vertex_indices" | "vertex_index"))
}

/// Gives `take` each row's list of vertex numbers, as they were written.
fn each_corner_list<R: Rows>(
    rows: &mut R,
    element: &Element,
    progress: &ProgressTracker,
    mut take: impl FnMut(&[f64], &R) -> Result<()>,
) -> Result<()> {
    let corners = corner_column(element).ok_or_else(|| {
        let names: Vec<_> = element.properties.iter().map(|property| property.name.as_str()).collect();
        let found = quote(names.join(", ").as_bytes());
        diagnostic!(
            "the header must give `{}` a list called `vertex_indices`, but gives it {found}",
            element.name
        )
    })?;
    let mut list = Vec::new();
    rows.each_row(element, progress, |rows| {
        list.clear();
        for (column, property) in element.properties.iter().enumerate() {
            if column != corners {
                rows.skip(property)?;
                continue;
            }
            for _ in 0..rows.length(property)? {
                list.push(rows.value(property.value)?);
            }
        }
        take(&list, rows)
    })
}

#[derive(Default)]
struct ElementBuilder {
    vertex_count: usize,
    elements: Elements,
    metadata: SourceMetadata,
}

impl ElementBuilder {
    fn polygon(&mut self, list: &[f64], rows: &impl Rows, warnings: &mut Warnings) -> Result<()> {
        for &number in list {
            self.elements.polygons.push_corner(self.vertex(number)?);
        }
        if !self.elements.polygons.close() {
            warnings.add_at(TOO_FEW_CORNERS, || rows.location());
            self.metadata.faces.skip_before(element_number(self.elements.polygons.len())?);
        }
        Ok(())
    }

    /// Strips are parted by -1.
    fn strips(&mut self, list: &[f64]) -> Result<()> {
        for strip in list.split(|&number| number == -1.0) {
            self.elements.polygons.push_strip(&self.vertices(strip)?);
        }
        Ok(())
    }

    fn polyline(&mut self, list: &[f64]) -> Result<()> {
        self.elements.push_polyline(&self.vertices(list)?);
        Ok(())
    }

    fn vertices(&self, list: &[f64]) -> Result<Vec<u32>> {
        list.iter().map(|&number| self.vertex(number)).collect()
    }

    fn vertex(&self, number: f64) -> Result<u32> {
        let count = self.vertex_count;
        let vertex = whole_number(number).filter(|&vertex| vertex < count);
        element_number(
            vertex.ok_or_else(|| {
                diagnostic!("uses vertex {number}, but the file has {count}, counted from 0")
            })?,
        )
    }
}
