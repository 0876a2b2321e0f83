//! A measuring tool: the size of a bore, the distance from its centre to a corner, and the gap between two parts.

use glam::{DVec2, DVec3};
use pick3d::{Feature, Lens, Mesh, Object, Scene, Snap, SurfaceKind, View};

/// A tube 10 long, as bare quads. With four sides it is a square one.
fn tube(x: f64, sides: usize, inner: f64, outer: f64) -> Result<Mesh, pick3d::Error> {
    let profile = [(inner, 0.0), (outer, 0.0), (outer, 10.0), (inner, 10.0)];
    let turns = (0..sides).map(|side| DVec2::from_angle(std::f64::consts::TAU * side as f64 / sides as f64));
    let corners: Vec<_> =
        turns.flat_map(|turn| profile.map(|(r, z)| [x + turn.x * r, turn.y * r, z])).collect();
    let at = |side: usize, step: usize| side % sides * 4 + step % 4;
    let quad = |side, step| [at(side, step), at(side, step + 1), at(side + 1, step + 1), at(side + 1, step)];
    Mesh::from_polygons(
        &corners,
        (0..4 * sides).map(|face| quad(face / 4, face % 4)).map(|[a, b, c, d]| [d, c, b, a]),
    )
}

fn main() -> Result<(), pick3d::Error> {
    let mut scene = Scene::new();
    let [bush, post] =
        [tube(0.0, 48, 9.0, 15.0)?, tube(30.0, 4, 4.0, 10.0)?].map(|it| scene.add_geometry(it));
    let (bush, post) = (scene.add(Object::new(bush))?, scene.add(Object::new(post))?);

    let lens = Lens::perspective(45_f64.to_radians(), 1.0, 1000.0);
    let view = View::look_at([10.0, -50.0, 80.0], [10.0, 0.0, 0.0], [0.0, 0.0, 1.0], lens, [800.0, 600.0])?;
    let query = scene.query(&view);
    // A hand is a few pixels off.
    let near = |point: [f64; 3]| DVec2::from(view.project(point).expect("it is in view").position) + 2.0;

    let hit = query.pick(near([0.0, 9.0, 5.0]))?.expect("the cursor is in the bore");
    let bore = query.surface(&hit)?.expect("every face is part of a surface");
    println!("a {:?} of {} faces, with radius {:.3?}", bore.kind, bore.faces.len(), bore.radius);
    assert_eq!((bore.kind, bore.is_concave), (SurfaceKind::Cylinder, Some(true)));

    // The first click is on the bore's rim, and gives its centre.
    let kinds = Snap::CORNER | Snap::CENTER | Snap::MIDPOINT | Snap::EDGE;
    let from = query.snap(near([0.0, 9.0, 10.0]), 8.0, kinds)?.expect("the rim is within reach");
    let to = query.snap(near([40.0, 0.0, 10.0]), 8.0, kinds)?.expect("the corner is within reach");
    let length = DVec3::from(from.point).distance(to.point.into());
    println!("{length:.3} from {:.3?} to {:?}", from.feature, to.feature);
    assert!(matches!(from.feature, Feature::Center { radius, .. } if (radius - 9.0).abs() < 1e-9));
    assert!((length - 40.0).abs() < 1e-9);

    let gap = query.distance(bush, post, f64::INFINITY)?.expect("both parts have faces");
    println!("the parts are {:.3} apart", gap.distance);
    assert!((gap.distance - 5.0).abs() < 1e-9);
    Ok(())
}
