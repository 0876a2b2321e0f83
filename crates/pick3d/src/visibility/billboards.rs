//! Rectangular markers in a region. As objects they count by their rectangles, and not by their anchors.

use std::rc::Rc;

use glam::DVec2;

use super::tile::{Tile, TileBuffers, TileRequest};
use super::{Occludee, VisibilityTester};
use crate::base::{Error, Progress};
use crate::camera::View;
use crate::scene::Role;
use crate::screen::{Region, Screen};
use crate::selection::{Mode, Selection};
use crate::traverse::{Billboard, QueryContext, QueryOptions, RegionFrustum};

/// Corrects a selection of objects, which has taken each marker for a point.
pub(crate) fn select_billboards(
    context: &QueryContext<'_>,
    view: &View,
    options: &QueryOptions,
    region: &Region,
    selection: &mut Selection,
) -> Result<(), Error> {
    let Some(RegionFrustum { screen, .. }) = RegionFrustum::new(view, region) else { return Ok(()) };
    let ([min, max], markers) = (screen.window, &context.scene.click_index.markers);
    for marker in context.drawn_near(markers, &screen, min.midpoint(max), min.distance(max) / 2.0) {
        let Some(billboard) = marker.billboard(&screen) else { continue };
        let is_selected = screen.narrowed(billboard.rectangle).is_some_and(|shown| {
            let [min, max] = shown.window;
            region.touches(&[min, min.with_x(max.x), max, min.with_y(max.y)])
                && (options.mode == Mode::Touch || region.encloses(&billboard.outline()))
                && (options.visible_only != Some(true) || shows(context, shown, options, region, &billboard))
        });
        if is_selected {
            selection.insert_object(marker.record.id)?;
        } else {
            selection.remove_object(marker.record.id);
        }
    }
    Ok(())
}

/// Whether some of its area in the region is visible.
fn shows(
    context: &QueryContext<'_>,
    screen: Screen<'_>,
    options: &QueryOptions,
    region: &Region,
    billboard @ Billboard { instance, .. }: &Billboard<'_>,
) -> bool {
    let (progress, depth) = (Progress::new(None), screen.depth(instance.transform.translation));
    let mut tester = VisibilityTester::new(&context.hiding(instance.record), screen, options, &progress);
    let middle: DVec2 = screen.window[0].midpoint(screen.window[1]);
    let corners = &[screen.point(middle, depth)];
    if tester.is_visible_in(Some(region), &Occludee { instance, prim_index: None, corners }) {
        return true;
    }
    let (matters, is_left_out) = (&|_| true, &|_| false);
    let request =
        TileRequest { cells: 1024, matters, roles: Role::OCCLUDING, is_left_out, budget: usize::MAX };
    tester.tile = Tile::new(&tester, &screen, &request, TileBuffers::default()).map(Rc::new);
    let [a, b, c, d] = billboard.outline().map(|corner| screen.point(corner, depth));
    [[a, b, c], [a, c, d]]
        .iter()
        .any(|corners| tester.is_visible_in(Some(region), &Occludee { instance, prim_index: None, corners }))
}
