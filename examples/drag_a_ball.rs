//! Grabs a ball, drags it across the floor and onto a table, and then changes its mind.

use pick3d::interact::{Constraint, Drag};
use pick3d::intersect::{Aabb, Plane, Sphere};
use pick3d::{Lens, Object, Scene, View};

fn main() -> Result<(), pick3d::Error> {
    let mut scene = Scene::new();
    let floor = scene.add_geometry(Plane::new([0.0; 3], [0.0, 1.0, 0.0])?);
    let table = scene.add_geometry(Aabb::new([1.0, 0.0, -2.0], [4.0, 1.0, 2.0])?);
    let ball = scene.add_geometry(Sphere::new([-3.0, 0.5, 0.0], 0.5)?);
    scene.add(Object::new(floor))?;
    scene.add(Object::new(table))?;
    let ball = scene.add(Object::new(ball))?;
    let lens = Lens::perspective(0.8, 0.1, 100.0);
    let view = View::look_at([0.0, 8.0, 6.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    let over = |point: [f64; 3]| view.project(point).expect("it is in front").position;

    // The button goes down.
    let cursor = over([-3.0, 0.5, 0.0]);
    let hit = scene.query(&view).pick(cursor)?.expect("the ball is there");
    assert_eq!(hit.object, ball);
    let mut drag = Drag::new(&view, cursor, hit.point, Constraint::SURFACES)?.carry(&scene, [hit.object])?;

    // The mouse moves.
    for (place, x, height) in [("floor", -1.0, 0.0), ("table", 2.5, 1.0)] {
        let moved = drag.update(&mut scene, &view, over([x, height, 0.0]))?.translation();
        println!("on the {place}, the ball has moved by {moved:.2?}");
        assert!((moved[1] - height).abs() < 1e-9, "it rests on the {place}");
    }

    // Escape is pressed. To keep the move, drop the drag instead.
    drag.cancel(&mut scene)?;
    assert_eq!(scene.query(&view).pick(cursor)?, Some(hit));
    Ok(())
}
