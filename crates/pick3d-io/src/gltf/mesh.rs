//! Joins the primitives of a glTF mesh into one list each of triangles, lines and points.

use std::ops::Range;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::masks::MaskCache;
use super::primitive::{
    self, LINE_LOOP, LINE_STRIP, LINES, POINTS, PrimitiveReader, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES,
};
use super::schema::{Material, Primitive};
use super::vertices::PrimitiveVertices;
use super::{appearance, deformation, groups};
use crate::appearance::MeshAppearance;
use crate::description::{
    Attributes, Elements, GroupingKind, MeshData, Positions, SourceMetadata, element_number,
};
use crate::error::{Result, diagnostic};
use crate::warning::Warnings;

/// Checks the size of these meshes before any is read, and gives their number of elements.
pub(super) fn count(buffers: &Buffers, meshes: impl Iterator<Item = usize>) -> Result<usize> {
    let (mut vertices, mut elements) = (0usize, 0usize);
    for index in meshes {
        for (number, primitive) in buffers.document.meshes[index].primitives.iter().enumerate() {
            let mut add = || {
                let size = primitive::size(buffers, primitive)?;
                (vertices, elements) = (vertices.saturating_add(size[0]), elements.saturating_add(size[1]));
                let fits = buffers.budget().check_size(vertices, elements);
                fits.or_else(|diagnostic| primitive::check_counts(buffers, primitive).and(Err(diagnostic)))
            };
            add().map_err(|diagnostic| diagnostic.at(location(index, number)))?;
        }
    }
    Ok(elements)
}

fn location(mesh: usize, primitive: usize) -> String {
    format!("mesh {mesh}, primitive {primitive}")
}

/// Gives nothing for a mesh without elements. `done` is how many the meshes before it have.
pub(super) fn read(
    buffers: &Buffers,
    index: usize,
    is_skinned: bool,
    grouping: GroupingKind,
    done: usize,
    masks: &mut Option<MaskCache>,
    warnings: &mut Warnings,
) -> Result<Option<(MeshData, MeshAppearance)>> {
    let source = &buffers.document.meshes[index];
    let mut mesh =
        MergedMesh { attributes: deformation::prepare(source, is_skinned), ..MergedMesh::default() };
    if let Some(name_table) = groups::name_table(source, grouping) {
        (mesh.grouping, mesh.elements.groups.name_table) = (Some(grouping), name_table);
    }
    for (number, primitive) in source.primitives.iter().enumerate() {
        buffers.source.progress.advance_to(done + mesh.elements.len())?;
        let location = location(index, number);
        mesh.add(buffers, primitive, masks, &location, warnings)
            .map_err(|diagnostic| diagnostic.at(&location))?;
    }
    let MergedMesh {
        positions,
        precision,
        elements,
        metadata,
        mut attributes,
        appearance,
        has_single_sided,
        ..
    } = mesh;
    if attributes.is_double_sided && has_single_sided {
        let cause = "some of its materials are double-sided, so none of its back faces is culled";
        warnings.add_at(cause, || format!("mesh {index}"));
    }
    if !attributes.masks.is_empty() {
        attributes.uvs.resize(positions.len(), [0.0; 2]);
    }
    let positions = Positions::Single(positions);
    let mesh = MeshData { positions, precision, elements, metadata, attributes };
    Ok((!mesh.elements.is_empty()).then_some((mesh, appearance)))
}

#[derive(Default)]
struct MergedMesh {
    positions: Vec<[f32; 3]>,
    /// Of its coarsest primitive.
    precision: f64,
    elements: Elements,
    metadata: SourceMetadata,
    attributes: Attributes,
    appearance: MeshAppearance,
    has_single_sided: bool,
    /// `None` if its faces have no groups.
    grouping: Option<GroupingKind>,
    /// How many vertices the primitives so far have, kept or not.
    source_vertex_count: usize,
}

impl MergedMesh {
    fn add(
        &mut self,
        buffers: &Buffers,
        primitive: &Primitive,
        masks: &mut Option<MaskCache>,
        location: &str,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let reader = &PrimitiveReader::open(buffers, primitive)?;
        let Some(positions) = reader.attribute::<3>("POSITION", 0)? else {
            warnings.add_at("skipped a primitive that has no positions", || location);
            return Ok(());
        };
        if !positions.fits_f32() {
            return Err(diagnostic!("positions must be floats, or integers of 8 or 16 bits"));
        }
        let first_number = self.source_vertex_count;
        self.source_vertex_count = element_number(first_number.saturating_add(positions.len()))? as usize;

        let (mode, mut corners) = reader.corners(positions.len())?;
        buffers.budget().spend_decoded(corners.len().min(positions.len()), size_of::<[f32; 3]>())?;
        let vertices = self.add_vertices(&positions, first_number as u32, &mut corners);
        let added = &self.positions[vertices.first as usize..];
        self.precision = self.precision.max(reader.quantization(&positions).precision(added));
        deformation::add(reader, &vertices, &mut self.attributes)?;
        if buffers.source.with_attributes {
            let first = [self.elements.polygons.len() as u32, first_number as u32];
            appearance::add(reader, &vertices, first, &mut self.appearance, location, warnings);
        }
        let warn = &mut |cause| warnings.add_at(cause, || location);
        match mode {
            POINTS => self.elements.points.extend(corners),
            LINES..=LINE_STRIP => self.add_lines(mode, corners, warn),
            _ => {
                let materials = &buffers.document.materials;
                let material =
                    primitive.material.map(|index| index.find(materials, "material")).transpose()?;
                let faces = self.add_triangles(mode, &corners, material, warn)?;
                let Elements { polygons, groups, .. } = &mut self.elements;
                let add_groups = |kind| groups::add(reader, kind, &vertices, polygons, &mut groups.by_face);
                if let Some(Err(diagnostic)) = self.grouping.map(add_groups) {
                    warnings.add("feature ids", || diagnostic.at("skipped feature ids").at(location));
                }
                let warn = &mut |cause| warnings.add_at(cause, || location);
                let (Some(masks), Some(material)) = (masks, material) else { return Ok(()) };
                match masks.of(reader, material, &vertices, warn) {
                    Ok(Some((mask, uvs))) => {
                        self.attributes.uvs.resize(vertices.first as usize, [0.0; 2]);
                        self.attributes.uvs.extend(uvs);
                        self.attributes.masks.push((faces, mask));
                    }
                    Ok(None) => {}
                    Err(diagnostic) => warnings.add("mask", || {
                        diagnostic.at("skipped its alpha mask, so its cut-outs are hit").at(location)
                    }),
                }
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
    ) -> Result<Range<u32>> {
        let polygons = &mut self.elements.polygons;
        let first = element_number(polygons.len())?;
        self.metadata.colors.set_from(first, material.map(base_color));
        let is_double_sided = material.is_some_and(|material| material.double_sided);
        self.attributes.is_double_sided |= is_double_sided;
        self.has_single_sided |= !is_double_sided;

        if corners.len() < 3 || (mode == TRIANGLES && !corners.len().is_multiple_of(3)) {
            warn("skipped corners that do not make a whole triangle");
        }
        match (mode, corners) {
            (TRIANGLE_STRIP, strip) => polygons.push_strip(strip),
            (TRIANGLE_FAN, [hub, rim @ ..]) => rim.windows(2).for_each(|v| polygons.push([v[0], v[1], *hub])),
            (_, list) => list.as_chunks::<3>().0.iter().for_each(|&triangle| polygons.push(triangle)),
        }
        Ok(first..element_number(polygons.len())?)
    }

    /// Appends a primitive's vertices, and turns `corners` from its numbers to the joined mesh's.
    fn add_vertices(
        &mut self,
        positions: &Accessor<3>,
        first_number: u32,
        corners: &mut [u32],
    ) -> PrimitiveVertices {
        let first = self.positions.len() as u32;
        let mut kept: Vec<u32>;
        if corners.len() >= positions.len() {
            kept = (0..positions.len() as u32).collect();
            corners.iter_mut().for_each(|corner| *corner += first);
        } else {
            // Many small primitives often share one large accessor, which must not be copied for each.
            kept = corners.to_vec();
            kept.sort_unstable();
            kept.dedup();
            for corner in corners {
                *corner = first + kept.partition_point(|vertex| vertex < corner) as u32;
            }
        }
        self.positions.extend(kept.iter().map(|&vertex| positions.get(vertex as usize).map(|x| x as f32)));
        for (own, &vertex) in (first..).zip(&kept) {
            self.metadata.vertices.set_from(own, first_number + vertex);
        }
        PrimitiveVertices { kept, first, source_count: positions.len() }
    }
}

fn base_color(material: &Material) -> [f32; 3] {
    let factor = material.base_color().factor.first_chunk();
    factor.map_or([1.0; 3], |factor| factor.map(|channel| channel as f32))
}
