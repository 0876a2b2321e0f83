//! Regions, volumes and recovered surfaces.

use pick3d::intersect::Shape;
use pick3d::{Geometry, ObjectId, Region, Scene, Selection, SurfaceKind, Target, Volume};
use pyo3::prelude::*;

use crate::arrays::{Array, Rows};
use crate::error::{Error, Result};
use crate::geometry::shape;
use crate::names::choose;
use crate::run::Work;
use crate::scene::SceneCell;
use crate::settings::Settings;
use crate::view::Camera;

crate::export!(select, select_volume, surface, element_count);

/// For each object, its id and its elements.
type Selected = Vec<(u64, Array<i64>)>;

fn target(name: &str) -> Result<Target> {
    use Target::{Edge, Face, Group, Object, Vertex};
    let targets = [("object", Object), ("group", Group), ("face", Face), ("edge", Edge), ("vertex", Vertex)];
    choose("target", name, &targets)
}

fn listed(selection: &Selection) -> Selected {
    selection.objects().map(|id| (id.to_bits(), Array::of_indices(selection.elements(id)))).collect()
}

/// `region` is its kind, its points and its radius.
#[pyfunction]
fn select(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    camera: &Camera,
    region: (String, Rows, f64),
    target_name: &str,
    enclose: bool,
) -> Result<Selected> {
    let (kind, points, radius) = (region.0.as_str(), region.1.strided()?, region.2);
    let target = target(target_name)?;
    scene.query(py, Work::Long, (&camera.0, settings), |query, content, _| {
        let region = match (kind, &points.to_vec::<2>()?[..]) {
            ("rectangle", &[from, to]) => Region::rectangle(from, to)?,
            ("circle", &[center]) => Region::circle(center, radius)?,
            ("lasso", points) => Region::lasso(points)?,
            ("brush", points) => Region::brush(points, radius)?,
            _ => return Err(Error::value(format!("the {kind} has the wrong number of points"))),
        };
        Ok(listed(&match content.model().filter(|_| enclose && target == Target::Object) {
            Some(model) => model.select_enclosed(query, &region)?,
            None => query.select(&region, target)?,
        }))
    })
}

#[pyfunction]
fn select_volume(
    py: Python<'_>,
    scene: &SceneCell,
    settings: &Settings,
    volume: (String, [f64; 3], [f64; 3], f64),
    target_name: &str,
) -> Result<Selected> {
    let target = target(target_name)?;
    let volume: Volume = match shape(&volume)? {
        Shape::Aabb(it) => it.into(),
        Shape::Capsule(it) => it.into(),
        Shape::Cylinder(it) => it.into(),
        Shape::Sphere(it) => it.into(),
        _ => return Err(Error::value("a plane is not a volume")),
    };
    scene.query_world(py, Work::Long, settings, |query, _| {
        Ok(listed(&query.try_select_volume(volume, target)?))
    })
}

/// How many faces, edges or vertices an object has.
#[pyfunction]
fn element_count(py: Python<'_>, scene: &SceneCell, id: u64, target_name: &str) -> Result<usize> {
    let count = match target(target_name)? {
        Target::Edge => Geometry::edge_count,
        Target::Vertex => Geometry::vertex_count,
        _ => Geometry::face_count,
    };
    let count = |scene: &Scene| Ok(scene.object(ObjectId::from_bits(id))?.picked_geometry().map_or(0, count));
    scene.read(py, Work::Brief, |content, _| count(content.scene()))
}

#[derive(IntoPyObject)]
struct SurfaceFields {
    kind: &'static str,
    faces: Array<i64>,
    area: f64,
    centroid: [f64; 3],
    outline: Vec<Array<f64>>,
    normal: Option<[f64; 3]>,
    center: Option<[f64; 3]>,
    axis: Option<[f64; 3]>,
    apex: Option<[f64; 3]>,
    radius: Option<f64>,
    major_radius: Option<f64>,
    length: Option<f64>,
    half_angle: Option<f64>,
    is_concave: Option<bool>,
}

#[pyfunction]
fn surface(py: Python<'_>, scene: &SceneCell, id: u64, face: u32) -> Result<Option<SurfaceFields>> {
    let surface = scene.read(py, Work::Brief, |content, _| {
        Ok(content.scene().query_world().surface_of(ObjectId::from_bits(id), face)?)
    })?;
    Ok(surface.map(|surface| SurfaceFields {
        kind: match surface.kind {
            SurfaceKind::Plane => "plane",
            SurfaceKind::Cylinder => "cylinder",
            SurfaceKind::Cone => "cone",
            SurfaceKind::Sphere => "sphere",
            SurfaceKind::Torus => "torus",
            _ => "free",
        },
        faces: Array::of_indices(surface.faces),
        area: surface.area,
        centroid: surface.centroid,
        outline: surface.outline.into_iter().map(|points| Array(points.into_flattened())).collect(),
        normal: surface.normal,
        center: surface.center,
        axis: surface.axis,
        apex: surface.apex,
        radius: surface.radius,
        major_radius: surface.major_radius,
        length: surface.length,
        half_angle: surface.half_angle.map(f64::to_degrees),
        is_concave: surface.is_concave,
    }))
}
