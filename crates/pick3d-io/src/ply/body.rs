//! Takes vertices and faces from the rows of a PLY file.

use super::header::Element;
use super::rows::Rows;
use crate::description::{Labels, MeshData, Polygons, Positions, TOO_FEW_CORNERS, element_number};
use crate::error::{Result, fault};
use crate::scalar::whole_number;
use crate::text::quote;
use crate::warning::Warnings;

pub(super) fn read(rows: &mut impl Rows, elements: &[Element], warnings: &mut Warnings) -> Result<MeshData> {
    let mut vertex_elements = elements.iter().filter(|element| element.name == "vertex");
    let (Some(vertices), None) = (vertex_elements.next(), vertex_elements.next()) else {
        return Err(fault!("the header must have one `element vertex`"));
    };
    let mut positions = Positions::Single(Vec::new());
    let mut faces = Faces { vertex_count: vertices.count, ..Faces::default() };
    for element in elements {
        match element.name.as_str() {
            "vertex" => positions = read_positions(rows, element)?,
            _ if element.count == 0 => {}
            "face" => each_corner_list(rows, element, |list, rows| faces.polygon(list, rows, warnings))?,
            "tristrips" => each_corner_list(rows, element, |list, _| faces.strips(list))?,
            name => {
                warnings.add("element", || fault!("skipped the element {}", quote(name.as_bytes())));
                rows.each_row(element, |rows| {
                    element.properties.iter().try_for_each(|other| rows.skip(other))
                })?;
            }
        }
    }
    Ok(MeshData { positions, polygons: faces.polygons, labels: faces.labels })
}

fn read_positions<R: Rows>(rows: &mut R, element: &Element) -> Result<Positions> {
    let mut axes = vec![None; element.properties.len()];
    let mut single = true;
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let mut columns = element.properties.iter().enumerate().filter(|(_, property)| property.name == name);
        match (columns.next(), columns.next()) {
            (Some((column, property)), None) if property.length.is_none() => {
                axes[column] = Some(axis);
                single &= R::fits_f32(property.value);
            }
            _ => return Err(fault!("the header must give a vertex one number called `{name}`")),
        }
    }
    let mut positions = if single { Positions::Single(Vec::new()) } else { Positions::Double(Vec::new()) };
    rows.each_row(element, |rows| {
        let mut position = [0.0; 3];
        for (property, axis) in element.properties.iter().zip(&axes) {
            match *axis {
                Some(axis) => position[axis] = rows.coordinate(property.value)?,
                None => rows.skip(property)?,
            }
        }
        match &mut positions {
            Positions::Single(all) => all.push(position.map(|x| x as f32)),
            Positions::Double(all) => all.push(position),
        }
        Ok(())
    })?;
    Ok(positions)
}

/// Gives `take` each row's list of vertex numbers, as they were written.
fn each_corner_list<R: Rows>(
    rows: &mut R,
    element: &Element,
    mut take: impl FnMut(&[f64], &R) -> Result<()>,
) -> Result<()> {
    let corners = element
        .properties
        .iter()
        .position(|list| list.length.is_some() && matches!(&*list.name, "vertex_indices" | "vertex_index"))
        .ok_or_else(|| fault!("the header must give `{}` a list called `vertex_indices`", element.name))?;
    let mut list = Vec::new();
    rows.each_row(element, |rows| {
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
struct Faces {
    vertex_count: usize,
    polygons: Polygons,
    labels: Labels,
}

impl Faces {
    fn polygon(&mut self, list: &[f64], rows: &impl Rows, warnings: &mut Warnings) -> Result<()> {
        for &number in list {
            self.polygons.push_corner(self.vertex(number)?);
        }
        if !self.polygons.close() {
            warnings.add_at(TOO_FEW_CORNERS, || rows.place());
            self.labels.faces.skip_before(element_number(self.polygons.len())?);
        }
        Ok(())
    }

    /// Strips are parted by -1.
    fn strips(&mut self, list: &[f64]) -> Result<()> {
        for strip in list.split(|&number| number == -1.0) {
            let strip = strip.iter().map(|&number| self.vertex(number)).collect::<Result<Vec<_>>>()?;
            self.polygons.push_strip(&strip);
        }
        Ok(())
    }

    fn vertex(&self, number: f64) -> Result<u32> {
        let count = self.vertex_count;
        let vertex = whole_number(number).filter(|&vertex| vertex < count);
        element_number(
            vertex.ok_or_else(|| fault!("uses vertex {number}, but the file has {count}, counted from 0"))?,
        )
    }
}
