//! Draws a lasso over a row of balls, one of which is behind a wall.

use pick3d::intersect::{Aabb, Sphere};
use pick3d::{Lens, Mode, Object, Query, Region, Scene, Target, View};

fn main() -> Result<(), pick3d::Error> {
    let mut scene = Scene::new();
    for (name, x) in [("hidden", -2.0), ("plain", 0.0), ("crossed", 2.0), ("outside", 3.5)] {
        let ball = scene.add_geometry(Sphere::new([x, 0.0, 0.0], 0.5)?);
        scene.add(Object::new(ball).name(name))?;
    }
    let wall = scene.add_geometry(Aabb::new([-3.0, -1.0, 1.0], [-1.0, 1.0, 1.1])?);
    scene.add(Object::new(wall).selectable(false))?;

    // A unit is 100 pixels, and the origin is at (400, 300).
    let lens = Lens::orthographic(6.0, 0.1, 100.0);
    let view = View::look_at([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    let lasso =
        Region::lasso(&[[100.0, 200.0], [350.0, 230.0], [620.0, 180.0], [590.0, 420.0], [120.0, 400.0]])?;

    let names = |query: Query| -> Result<Vec<&str>, pick3d::Error> {
        let selection = query.select(&lasso, Target::Object)?;
        selection.objects().map(|id| Ok(scene.object(id)?.name())).collect()
    };
    let touched = names(scene.query(&view))?;
    let enclosed = names(scene.query(&view).mode(Mode::Enclose))?;
    let visible = names(scene.query(&view).visible_only())?;

    println!("touched: {touched:?}\nenclosed: {enclosed:?}\nvisible: {visible:?}");
    assert_eq!(touched, ["hidden", "plain", "crossed"]);
    assert_eq!(enclosed, ["hidden", "plain"]);
    assert_eq!(visible, ["plain", "crossed"]);
    Ok(())
}
