//! Selecting with a region of the screen or a volume of the world.

use pick3d::intersect::Shape;
use pick3d::{Region, Volume};

use crate::convert;
use crate::failure::{Failure, Outcome};
use crate::ffi::{self, Array, Out, Query, Selection, Target};
use crate::handles::Handle;

fn select(query: Query, region: &Region, target: Target, selection: Out<Selection>) -> Outcome {
    query.on_screen(|query, _| selection.set(Selection::new(query.select(region, convert::target(target)?)?)))
}

pub(crate) fn select_rectangle(
    query: Query,
    x0: f64,
    y0: f64,
    x1: f64,
    y1: f64,
    target: Target,
    selection: Out<Selection>,
) -> Outcome {
    select(query, &Region::rectangle([x0, y0], [x1, y1])?, target, selection)
}

pub(crate) fn select_circle(
    query: Query,
    x: f64,
    y: f64,
    radius: f64,
    target: Target,
    selection: Out<Selection>,
) -> Outcome {
    select(query, &Region::circle([x, y], radius)?, target, selection)
}

pub(crate) fn select_lasso(
    query: Query,
    points: Array,
    target: Target,
    selection: Out<Selection>,
) -> Outcome {
    select(query, &Region::lasso(&points.items::<2>("points")?)?, target, selection)
}

pub(crate) fn select_brush(
    query: Query,
    points: Array,
    radius: f64,
    target: Target,
    selection: Out<Selection>,
) -> Outcome {
    select(query, &Region::brush(&points.items::<2>("points")?, radius)?, target, selection)
}

pub(crate) fn select_volume(
    query: Query,
    volume: ffi::Shape,
    target: Target,
    selection: Out<Selection>,
) -> Outcome {
    let volume: Volume = match convert::shape(&volume)? {
        Shape::Sphere(sphere) => sphere.into(),
        Shape::OrientedBox(oriented_box) => oriented_box.into(),
        Shape::Cylinder(cylinder) => cylinder.into(),
        Shape::Capsule(capsule) => capsule.into(),
        _ => return Err(Failure::invalid("a volume must be a sphere, a box, a cylinder or a capsule")),
    };
    query.in_world(|query| {
        selection.set(Selection::new(query.try_select_volume(volume, convert::target(target)?)?))
    })
}
