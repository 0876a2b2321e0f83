//! Snaps, clicks and cycling.

use crate::convert::snap_kinds;
use crate::failure::Outcome;
use crate::ffi::{Cycler, List, Out, Query, SnapKinds, Snapped};
use crate::handles::Handle;
use crate::results::snapped;

pub(crate) fn snap(
    query: Query,
    x: f64,
    y: f64,
    radius: f64,
    kinds: SnapKinds,
    best: Out<Snapped>,
) -> Outcome {
    query.on_screen(|query, scene| best.set(snapped(query.snap([x, y], radius, snap_kinds(kinds)?)?, scene)))
}

pub(crate) fn snap_all(
    query: Query,
    x: f64,
    y: f64,
    radius: f64,
    kinds: SnapKinds,
    list: List<Snapped>,
) -> Outcome {
    query.on_screen(|query, scene| {
        let all = query.snap_all([x, y], radius, snap_kinds(kinds)?)?;
        list.fill(all.into_iter().map(|found| snapped(found, scene)))
    })
}

pub(crate) fn snap_segments(
    query: Query,
    x: f64,
    y: f64,
    radius: f64,
    kinds: SnapKinds,
    coordinates: List<f64>,
) -> Outcome {
    query.on_screen(|query, scene| {
        let found = query.snap([x, y], radius, snap_kinds(kinds)?)?;
        let curves = found.map(|found| found.curves(scene)).unwrap_or_default();
        coordinates.fill(curves.iter().flat_map(|curve| curve.points.windows(2)).flatten().flatten().copied())
    })
}

pub(crate) fn click(query: Query, x: f64, y: f64, radius: f64, clicked: Out<Snapped>) -> Outcome {
    query.on_screen(|query, scene| clicked.set(snapped(query.click([x, y], radius)?, scene)))
}

pub(crate) fn click_all(query: Query, x: f64, y: f64, radius: f64, list: List<Snapped>) -> Outcome {
    query.on_screen(|query, scene| {
        list.fill(query.click_all([x, y], radius)?.into_iter().map(|found| snapped(found, scene)))
    })
}

pub(crate) fn cycler_create(slop: f64, cycler: Out<Cycler>) -> Outcome {
    cycler.set(Cycler::new(pick3d::Cycler::new().slop(slop)?))
}

pub(crate) fn cycler_destroy(cycler: Cycler) -> Outcome {
    cycler.destroy()
}

pub(crate) fn cycler_click(
    cycler: Cycler,
    query: Query,
    x: f64,
    y: f64,
    radius: f64,
    clicked: Out<Snapped>,
) -> Outcome {
    cycler.write(|cycler| {
        query.on_screen(|query, scene| clicked.set(snapped(cycler.click(&query, [x, y], radius)?, scene)))
    })
}

pub(crate) fn cycler_reset(cycler: Cycler) -> Outcome {
    cycler.change(pick3d::Cycler::reset)
}
