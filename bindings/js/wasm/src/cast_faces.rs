//! The rays of `pick3d/three`, for which the cost of a call matters: numbers in, and a reused buffer out.

use std::cell::Cell;

use pick3d::intersect::Capsule;
use pick3d::{Cull, Geometry, Hit, Ray, Scene, Side, Target, Volume};

thread_local! {
    /// The face and the distance of each hit of the last ray.
    static HITS: Cell<Vec<[f64; 2]>> = const { Cell::new(Vec::new()) };
}

fn with_hits<T>(work: impl FnOnce(&mut Vec<[f64; 2]>) -> T) -> T {
    let mut hits = HITS.take();
    let result = work(&mut hits);
    HITS.set(hits);
    result
}

/// It changes only when there are more hits than ever before.
#[unsafe(no_mangle)]
extern "C" fn face_hits() -> *const [f64; 2] {
    with_hits(|hits| hits.as_ptr())
}

/// Returns the number of hits. `side` is three.js's: 0 for the front, 1 for the back and 2 for both.
#[unsafe(no_mangle)]
extern "C" fn cast_faces(
    scene: &Scene,
    x: f64,
    y: f64,
    z: f64,
    dx: f64,
    dy: f64,
    dz: f64,
    near: f64,
    far: f64,
    side: u32,
    first_face: u32,
    end_face: u32,
    first_only: bool,
) -> usize {
    let Ok(ray) = Ray::new([x, y, z], [dx, dy, dz]).and_then(|ray| ray.with_length(far)) else { return 0 };
    let accept = |hit: &Hit| {
        hit.distance >= near
            && (side != 1 || hit.side == Side::Back)
            && hit.face.is_some_and(|face| (first_face..end_face).contains(&face))
    };
    let mut query = scene.query_world().cull(if side == 0 { Cull::Back } else { Cull::None });
    if near > 0.0 || side == 1 || (first_face, end_face) != (0, u32::MAX) {
        query = query.accept(&accept);
    }
    let keep = |found: &[Hit]| {
        with_hits(|hits| {
            hits.clear();
            hits.extend(found.iter().map(|hit| [hit.face.unwrap_or_default().into(), hit.distance]));
            hits.len()
        })
    };
    if first_only { query.cast(&ray).map_or(0, |hit| keep(&[hit])) } else { keep(&query.cast_all(&ray)) }
}

/// Returns how many segments and points are within the radius of a ray. Each is kept as two vertices.
#[unsafe(no_mangle)]
extern "C" fn cast_near(
    scene: &Scene,
    x: f64,
    y: f64,
    z: f64,
    dx: f64,
    dy: f64,
    dz: f64,
    radius: f64,
) -> usize {
    let near = || {
        let (ray, bounds) = (Ray::new([x, y, z], [dx, dy, dz]).ok()?, scene.bounds()?);
        let reach = |axis: usize| {
            let from = ray.origin()[axis];
            (bounds.min()[axis] - from).abs().max((bounds.max()[axis] - from).abs())
        };
        let capsule =
            Capsule::new(ray.origin(), ray.at(reach(0) + reach(1) + reach(2) + radius), radius).ok()?;
        let object = scene.objects().next()?;
        let geometry = scene.object(object).ok()?.picked_geometry()?;
        let is_cloud = matches!(geometry, Geometry::PointCloud(_));
        let target = if is_cloud { Target::Vertex } else { Target::Edge };
        let selection = scene.query_world().try_select_volume(Volume::from(capsule), target).ok()?;
        let ends = |element| if is_cloud { Some([element; 2]) } else { geometry.edge(element) };
        Some(Vec::from_iter(selection.elements(object).filter_map(ends).map(|ends| ends.map(f64::from))))
    };
    with_hits(|hits| {
        hits.clear();
        hits.extend_from_slice(&near().unwrap_or_default());
        hits.len()
    })
}
