//! Joins the primitives of a glTF mesh into one list each of triangles, lines and points.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::schema::{Material, Primitive, Whole};
use crate::description::{Elements, Labels, MeshData, Positions, element_number};
use crate::error::{Result, fault};
use crate::warning::Warnings;

const POINTS: usize = 0;
const LINES: usize = 1;
const LINE_LOOP: usize = 2;
const LINE_STRIP: usize = 3;
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// Gives nothing for a mesh without elements.
pub(super) fn read(buffers: &Buffers, index: usize, warnings: &mut Warnings) -> Result<Option<MeshData>> {
    let mut mesh = Joined::default();
    for (number, primitive) in buffers.document.meshes[index].primitives.iter().enumerate() {
        let place = || format!("mesh {index}, primitive {number}");
        let mut warn = |cause| warnings.add_at(cause, place);
        mesh.add(buffers, primitive, &mut warn).map_err(|fault| fault.at(place()))?;
    }
    let Joined { positions, elements, labels, .. } = mesh;
    Ok((!elements.is_empty()).then_some(MeshData {
        positions: Positions::Single(positions),
        elements,
        labels,
    }))
}

#[derive(Default)]
struct Joined {
    positions: Vec<[f32; 3]>,
    elements: Elements,
    labels: Labels,
    /// How many vertices the primitives so far have, kept or not.
    vertices_in_file: usize,
}

impl Joined {
    fn add(
        &mut self,
        buffers: &Buffers,
        primitive: &Primitive,
        warn: &mut impl FnMut(&'static str),
    ) -> Result<()> {
        let Some(positions) = primitive.attributes.position else {
            warn("skipped a primitive that has no positions");
            return Ok(());
        };
        let positions = Accessor::<3>::open(buffers, positions)?;
        if !positions.fits_f32() {
            return Err(fault!("positions must be floats, or integers of 8 or 16 bits"));
        }
        let first_number = self.vertices_in_file;
        self.vertices_in_file = element_number(first_number.saturating_add(positions.len()))? as usize;

        let mode = primitive.mode.map_or(TRIANGLES, |mode| mode.0);
        if mode > TRIANGLE_FAN {
            return Err(fault!("{mode} is not a glTF primitive mode"));
        }
        let mut corners = match primitive.indices {
            Some(indices) => read_indices(buffers, indices, positions.len())?,
            None => (0..positions.len() as u32).collect(),
        };
        self.add_vertices(&positions, first_number as u32, &mut corners);
        match mode {
            POINTS => self.elements.points.extend(corners),
            LINES..=LINE_STRIP => self.add_lines(mode, corners, warn),
            _ => {
                let materials = &buffers.document.materials;
                let material =
                    primitive.material.map(|index| index.find(materials, "material")).transpose()?;
                self.add_triangles(mode, &corners, material, warn)?;
            }
        }
        Ok(())
    }

    fn add_lines(&mut self, mode: usize, mut ends: Vec<u32>, warn: &mut impl FnMut(&'static str)) {
        if ends.len() < 2 || (mode == LINES && !ends.len().is_multiple_of(2)) {
            warn("skipped a vertex that does not make a whole line");
        }
        if mode == LINE_LOOP && ends.len() > 2 {
            ends.push(ends[0]);
        }
        match mode {
            LINES => self.elements.lines.extend(ends.as_chunks().0),
            _ => self.elements.push_polyline(&ends),
        }
    }

    fn add_triangles(
        &mut self,
        mode: usize,
        corners: &[u32],
        material: Option<&Material>,
        warn: &mut impl FnMut(&'static str),
    ) -> Result<()> {
        let polygons = &mut self.elements.polygons;
        if material.is_some_and(|material| material.alpha_mode.as_deref() == Some("MASK")) {
            warn("its alpha mask is not applied, so its cut-outs are hit");
        }
        self.labels.colors.set_from(element_number(polygons.len())?, material.map(base_color));

        if corners.len() < 3 || (mode == TRIANGLES && !corners.len().is_multiple_of(3)) {
            warn("skipped corners that do not make a whole triangle");
        }
        match (mode, corners) {
            (TRIANGLE_STRIP, strip) => polygons.push_strip(strip),
            (TRIANGLE_FAN, [hub, rim @ ..]) => rim.windows(2).for_each(|v| polygons.push([v[0], v[1], *hub])),
            (_, list) => list.as_chunks::<3>().0.iter().for_each(|&triangle| polygons.push(triangle)),
        }
        Ok(())
    }

    /// Appends a primitive's vertices, and turns `corners` from its numbers to the joined mesh's.
    fn add_vertices(&mut self, positions: &Accessor<3>, first_number: u32, corners: &mut [u32]) {
        let first = self.positions.len() as u32;
        let position = |vertex: usize| positions.get(vertex).map(|x| x as f32);
        if corners.len() >= positions.len() {
            self.labels.vertices.set_from(first, first_number);
            self.positions.extend((0..positions.len()).map(position));
            corners.iter_mut().for_each(|corner| *corner += first);
            return;
        }
        // Many small primitives often share one large accessor, which must not be copied for each.
        let mut used = corners.to_vec();
        used.sort_unstable();
        used.dedup();
        for (own, &vertex) in (first..).zip(&used) {
            self.labels.vertices.set_from(own, first_number + vertex);
            self.positions.push(position(vertex as usize));
        }
        for corner in corners {
            *corner = first + used.partition_point(|vertex| vertex < corner) as u32;
        }
    }
}

fn read_indices(buffers: &Buffers, index: Whole, vertex_count: usize) -> Result<Vec<u32>> {
    let indices = Accessor::<1>::open(buffers, index)?;
    if !indices.holds_indices() {
        return Err(fault!("accessor {index} must hold unsigned integers to serve as indices"));
    }
    let corners: Vec<u32> = (0..indices.len()).map(|i| indices.get(i)[0] as u32).collect();
    match corners.iter().find(|&&vertex| vertex as usize >= vertex_count) {
        Some(vertex) => Err(fault!("uses vertex {vertex}, but has {vertex_count}, counted from 0")),
        None => Ok(corners),
    }
}

fn base_color(material: &Material) -> [f32; 3] {
    let factor = material.pbr_metallic_roughness.as_ref().and_then(|pbr| pbr.base_color_factor.as_ref());
    factor.and_then(|factor| factor.first_chunk().copied()).unwrap_or([1.0; 3])
}
