//! A scene's objects, and their properties.

use numpy::PyReadonlyArray1;
use pick3d::intersect::{Aabb, Plane};
use pick3d::{Geometry, Object, ObjectId, ObjectMut, Scene};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, slice};
use crate::error::Result;
use crate::geometry::GeometryCell;
use crate::run::Work;
use crate::scene::SceneCell;

crate::export!(add, remove, set, properties, objects, hidden_groups, bounds, set_transforms, set_sections);

type Change = Box<dyn FnOnce(&mut ObjectMut<'_>) -> std::result::Result<(), pick3d::Error> + Send>;

fn change(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Change> {
    fn by<T: Send + 'static>(value: T, set: impl FnOnce(&mut ObjectMut<'_>, T) + Send + 'static) -> Change {
        Box::new(move |object| {
            set(object, value);
            Ok(())
        })
    }
    Ok(match name {
        "name" => by(value.extract::<String>()?, |it, name| it.set_name(name)),
        "tag" => by(value.extract()?, |it, tag| it.set_tag(tag)),
        "layers" => by(value.extract()?, |it, layers| it.set_layers64(layers)),
        "hidden" => by(value.is_truthy()?, |it, is| it.set_hidden(is)),
        "selectable" => by(value.is_truthy()?, |it, is| it.set_selectable(is)),
        "occluding" => by(value.is_truthy()?, |it, is| it.set_occluding(is)),
        "double_sided" => by(value.is_truthy()?, |it, is| it.set_double_sided(is)),
        "hidden_groups" => by(value.extract::<Vec<u32>>()?, |it, groups| it.set_hidden_groups(groups)),
        "transform" => {
            let columns: [[f64; 4]; 4] = value.extract()?;
            Box::new(move |it| it.set_transform(columns))
        }
        "parent" => {
            let parent = value.extract::<Option<u64>>()?.map(ObjectId::from_bits);
            Box::new(move |it| it.set_parent(parent))
        }
        _ => return Err(PyTypeError::new_err(format!("an object has no option {name:?}"))),
    })
}

#[derive(FromPyObject)]
enum Source<'py> {
    Geometry(Bound<'py, GeometryCell>),
    /// An object whose geometry is shared.
    Object(u64),
}

#[pyfunction]
fn add(
    py: Python<'_>,
    scene: &SceneCell,
    source: Option<Source>,
    options: &Bound<'_, PyDict>,
) -> Result<u64> {
    let changes = options.iter().map(|(name, value)| change(&name.extract::<String>()?, &value));
    let changes = changes.collect::<PyResult<Vec<_>>>()?;
    let (new, original) = match source {
        Some(Source::Geometry(geometry)) => (Some(geometry.get().0.clone()), None),
        Some(Source::Object(id)) => (None, Some(ObjectId::from_bits(id))),
        None => (None, None),
    };
    scene.write(py, Work::Brief, |content| {
        let scene = content.scene_mut();
        let geometry = match original {
            Some(original) => scene.object(original)?.geometry(),
            None => new.map(|geometry| scene.add_geometry(geometry)),
        };
        let id = scene.add(geometry.map_or_else(Object::group, Object::new))?;
        let object = &mut scene.object_mut(id)?;
        if let Err(error) = changes.into_iter().try_for_each(|change| change(object)) {
            remove_with_geometry(scene, id)?;
            return Err(error.into());
        }
        Ok(id.to_bits())
    })
}

#[pyfunction]
fn remove(py: Python<'_>, scene: &SceneCell, id: u64) -> Result<()> {
    scene.write(py, Work::Brief, |content| remove_with_geometry(content.scene_mut(), ObjectId::from_bits(id)))
}

/// Python has no handle to geometry, so it goes with its last object.
fn remove_with_geometry(scene: &mut Scene, root: ObjectId) -> Result<()> {
    let (mut pending, mut geometries) = (vec![root], Vec::new());
    while let Some(id) = pending.pop() {
        let object = scene.object(id)?;
        pending.extend(object.children());
        geometries.extend([object.geometry(), object.proxy()].into_iter().flatten());
    }
    scene.remove(root)?;
    // One that is still used is refused.
    geometries.into_iter().for_each(|geometry| _ = scene.remove_geometry(geometry));
    Ok(())
}

#[pyfunction]
fn set(py: Python<'_>, scene: &SceneCell, id: u64, name: &str, value: &Bound<'_, PyAny>) -> Result<()> {
    let (id, change) = (ObjectId::from_bits(id), change(name, value)?);
    scene.write(py, Work::Brief, |content| Ok(change(&mut content.scene_mut().object_mut(id)?)?))
}

/// Those that cost nothing to read.
#[derive(IntoPyObject)]
struct Properties {
    name: String,
    kind: &'static str,
    tag: u64,
    layers: u64,
    hidden: bool,
    selectable: bool,
    occluding: bool,
    double_sided: bool,
    parent: Option<u64>,
    owner: u64,
    transform: [[f64; 4]; 4],
    world_transform: [[f64; 4]; 4],
}

#[pyfunction]
fn properties(py: Python<'_>, scene: &SceneCell, id: u64) -> Result<Properties> {
    let id = ObjectId::from_bits(id);
    scene.read(py, Work::Brief, |content, _| {
        let object = content.scene().object(id)?;
        Ok(Properties {
            name: object.name().to_owned(),
            kind: match object.picked_geometry() {
                Some(Geometry::Mesh(_)) => "mesh",
                Some(Geometry::Polylines(_)) => "lines",
                Some(Geometry::PointCloud(_)) => "points",
                Some(Geometry::Marker(_)) => "marker",
                Some(_) => "shape",
                None => "empty",
            },
            tag: object.tag(),
            layers: object.layers64(),
            hidden: object.is_hidden(),
            selectable: object.is_selectable(),
            occluding: object.is_occluding(),
            double_sided: object.is_double_sided(),
            parent: object.parent().map(ObjectId::to_bits),
            owner: content.model().map_or(id, |model| model.owner(id)).to_bits(),
            transform: object.transform(),
            world_transform: object.world_transform(),
        })
    })
}

/// The children of `parent`, or else all the objects; with a `name`, only those that have it.
#[pyfunction]
fn objects(py: Python<'_>, scene: &SceneCell, parent: Option<u64>, name: Option<&str>) -> Result<Vec<u64>> {
    scene.read(py, Work::Brief, |content, _| {
        let scene = content.scene();
        let ids: Vec<_> = match parent {
            Some(parent) => scene.object(ObjectId::from_bits(parent))?.children().collect(),
            None => scene.objects().collect(),
        };
        let is_named =
            |&id: &ObjectId| name.is_none_or(|name| scene.object(id).is_ok_and(|it| it.name() == name));
        Ok(ids.into_iter().filter(is_named).map(ObjectId::to_bits).collect())
    })
}

#[pyfunction]
fn hidden_groups(py: Python<'_>, scene: &SceneCell, id: u64) -> Result<Array<i64>> {
    scene.read(py, Work::Brief, |content, _| {
        Ok(Array::of_indices(content.scene().object(ObjectId::from_bits(id))?.hidden_groups()))
    })
}

/// Of an object, or else of the scene.
#[pyfunction]
fn bounds(py: Python<'_>, scene: &SceneCell, id: Option<u64>) -> Result<Option<[[f64; 3]; 2]>> {
    let bounds: Option<Aabb> = scene.read(py, Work::Brief, |content, _| match id {
        Some(id) => Ok(content.scene().object(ObjectId::from_bits(id))?.bounds()),
        None => Ok(content.scene().bounds()),
    })?;
    Ok(bounds.map(|bounds| [bounds.min(), bounds.max()]))
}

#[pyfunction]
fn set_transforms(
    py: Python<'_>,
    scene: &SceneCell,
    ids: Vec<u64>,
    columns: PyReadonlyArray1<f64>,
) -> Result<()> {
    let matrices: &[[[f64; 4]; 4]] = slice(&columns)?.as_chunks().0.as_chunks().0;
    let moves = ids.into_iter().map(ObjectId::from_bits).zip(matrices.iter().copied());
    scene.write(py, Work::of_rows(matrices.len()), |content| Ok(content.scene_mut().set_transforms(moves)?))
}

/// Each plane is a point and a normal.
#[pyfunction]
fn set_sections(py: Python<'_>, scene: &SceneCell, planes: Vec<[[f64; 3]; 2]>, caps: bool) -> Result<()> {
    let planes = planes.into_iter().map(|[point, normal]| Ok(Plane::new(point, normal)?));
    let planes = planes.collect::<Result<Vec<_>>>()?;
    scene.write(py, Work::Brief, |content| {
        content.scene_mut().set_sections(&planes);
        content.scene_mut().set_caps(caps);
        Ok(())
    })
}
