//! The objects and the build of one model part.

use std::collections::HashMap;
use std::io::BufRead;

use super::xml::{self, Element};
use crate::description::{Elements, MeshData, Positions, SourceMetadata};
use crate::error::{Result, diagnostic};
use crate::source::Source;
use crate::text::{LongestNumber, quote};
use crate::warning::Warnings;

/// The extensions' elements that change an object's shape.
const OTHER_GEOMETRY: [&str; 6] =
    ["beamlattice", "booleanshape", "displacementmesh", "levelset", "slicestack", "mirrormesh"];

#[derive(Default)]
pub(super) struct Part {
    pub(super) objects: HashMap<u32, Object>,
    pub(super) items: Vec<Component>,
}

#[derive(Default)]
pub(super) struct Object {
    pub(super) name: Option<String>,
    pub(super) components: Vec<Component>,
    /// Until a node takes it, and leaves its index among the description's.
    pub(super) mesh: Option<MeshData>,
    pub(super) mesh_index: Option<usize>,
    pub(super) last_node: Option<usize>,
}

/// A use of an object, in another or in the build.
#[derive(Clone)]
pub(super) struct Component {
    pub(super) id: u32,
    /// The part that has the object, if it is another.
    pub(super) path: Option<String>,
    pub(super) transform: Option<[[f64; 4]; 4]>,
}

/// The object that is being read.
#[derive(Default)]
struct OpenObject {
    id: Option<u32>,
    object: Object,
    positions: Vec<[f64; 3]>,
    longest: LongestNumber,
    elements: Elements,
}

impl Part {
    /// `done` is how many bytes the parts before it have.
    pub(super) fn read(
        text: &mut dyn BufRead,
        done: usize,
        source: &Source,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let (mut part, mut open) = (Self::default(), OpenObject::default());
        let mut core_prefix = None;
        xml::each_element(text, |element, offset| {
            source.advance_to(done.saturating_add(offset), || [open.positions.len(), open.elements.len()])?;
            // The first element shows the prefix of the core's, which as a rule is none.
            let name = element.name();
            let prefix =
                core_prefix.get_or_insert_with(|| name.strip_suffix("model").unwrap_or_default().to_owned());
            match name.strip_prefix(&**prefix).unwrap_or(name) {
                "vertex" => open.add_vertex(element)?,
                "triangle" => open.add_triangle(element)?,
                "component" => open.object.components.push(Component::read(element)?),
                "item" => part.items.push(Component::read(element)?),
                "object" => {
                    part.close(std::mem::take(&mut open))?;
                    open.id = Some(element.number("id")?);
                    open.object.name = element.text("name")?.filter(|name| !name.is_empty()).map(Into::into);
                }
                name if name.split_once(':').is_some_and(|(_, own)| OTHER_GEOMETRY.contains(&own)) => {
                    warnings.add("extension", || diagnostic!("skipped the shape {}", quote(name.as_bytes())));
                }
                _ => {}
            }
            Ok(())
        })?;
        part.close(open).map(|()| part)
    }

    fn close(
        &mut self,
        OpenObject { id, mut object, positions, longest, elements }: OpenObject,
    ) -> Result<()> {
        let Some(id) = id else { return Ok(()) };
        if !elements.is_empty() {
            let mesh = MeshData::new(Positions::Double(positions), elements, SourceMetadata::default());
            object.mesh = Some(mesh.with_precision(longest.precision()));
        }
        self.objects.insert(id, object).map_or(Ok(()), |_| Err(diagnostic!("two objects have the id {id}")))
    }
}

impl OpenObject {
    fn add_vertex(&mut self, element: &Element) -> Result<()> {
        let mut position = [0.0; 3];
        for (value, axis) in position.iter_mut().zip(["x", "y", "z"]) {
            let text = element.required(axis)?;
            *value = xml::parse(&text, axis)?;
            self.longest.note(text.as_bytes(), *value);
        }
        self.positions.push(position);
        Ok(())
    }

    fn add_triangle(&mut self, element: &Element) -> Result<()> {
        let corners: [u32; 3] = [element.number("v1")?, element.number("v2")?, element.number("v3")?];
        let count = self.positions.len();
        if let Some(vertex) = corners.iter().find(|&&vertex| vertex as usize >= count) {
            return Err(diagnostic!(
                "a triangle uses vertex {vertex}, but its mesh has {count}, counted from 0"
            ));
        }
        self.elements.polygons.push(corners);
        Ok(())
    }
}

impl Component {
    fn read(element: &Element) -> Result<Self> {
        let transform = element.text("transform")?.map(|text| {
            let numbers = text.split_whitespace().map(|word| xml::parse(word, "transform"));
            let numbers: [f64; 12] = numbers
                .collect::<Result<Vec<_>>>()?
                .try_into()
                .map_err(|_| diagnostic!("a transform must have 12 numbers"))?;
            Result::<_>::Ok(std::array::from_fn(|column| {
                [
                    numbers[3 * column],
                    numbers[3 * column + 1],
                    numbers[3 * column + 2],
                    f64::from(column == 3),
                ]
            }))
        });
        let path = element.text("path")?.map(Into::into);
        Ok(Self { id: element.number("objectid")?, path, transform: transform.transpose()? })
    }
}
