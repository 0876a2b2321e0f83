//! Pictures of scenes.

use pick3d::id_buffer::{Area, Codec, CpuRenderer, Granularity, IdFormat, IdRenderer};
use pick3d::intersect::Plane;
use pick3d::{Cutout, Marker, Object, Scene, Wrap};
use pick3d_gl::{Error, Gl, GlRenderer};
use pick3d_testkit::Random;

use super::renderer;
use super::scenes::*;

pub(crate) fn every_format_draws_what_the_cpu_does(gl: Gl) {
    for format in [gl.widest_format(), IdFormat::Rgb888, IdFormat::Rgb565, IdFormat::Rgba4444] {
        let codec = Codec::new(format).check_bits(8).unwrap();
        assert_matches_cpu(&mut GlRenderer::with_codec(&gl, codec).unwrap(), mixed_plan());
    }
}

/// Each of the ids `1..=count` must be on a pixel of its own, and on the right one.
fn assert_all_ids_survive(gl: &Gl, size: [u32; 2], count: u32, passes: u32) {
    let plan = viewport_plan(&scene_of(triangle_per_pixel(size, count)), &ortho_view(size));
    assert_eq!((plan.id_count(), Codec::new(IdFormat::Rgb565).passes(count)), (count, passes));
    let buffer = renderer(gl, IdFormat::Rgb565).render(plan.clone()).unwrap();
    assert!(buffer.ids() == CpuRenderer.render(plan).unwrap().ids());
    let mut ids = buffer.ids().to_vec();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..=count));
}

pub(crate) fn all_rgb565_ids_survive(gl: Gl) {
    assert_all_ids_survive(&gl, [256, 256], 65_535, 1);
}

pub(crate) fn ids_that_outnumber_the_format_take_more_passes(gl: Gl) {
    assert_all_ids_survive(&gl, [257, 256], 257 * 256 - 1, 2);
}

pub(crate) fn wide_points_reach_in_from_outside(gl: Gl) {
    // Wider than the largest point that most drivers draw.
    let (scene, view) = (scene_of(Marker::new(1500.0).unwrap()), ortho_view([2000, 2000]));
    let area = Area::Rectangle([[1030.0, 910.0], [1090.0, 970.0]]);
    let plan = scene.query(&view).plan(area, Granularity::Object).unwrap();
    assert!(CpuRenderer.render(plan.clone()).unwrap().ids().contains(&0), "its rim crosses the area");
    assert_matches_cpu(&mut renderer(&gl, IdFormat::Rgb565), plan);
}

pub(crate) fn masks_of_any_size_wrap(gl: Gl) {
    let (mut renderer, mut random) = (renderer(&gl, IdFormat::Rgb565), Random::new(1));
    let all = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
    // The last is wider than a texture may be, and only its far end is shown.
    let shown = [([13, 7], [-1.57, 2.31]), ([3, 9], [-2.23, 1.49]), ([20_001, 3], [0.99913, 1.00071])];
    for (turn, (size, [left, right])) in shown.into_iter().enumerate() {
        let mask = random_mask(size, &mut random).wrap(all[turn], all[(turn + 1) % 3]);
        let uvs = [[left, -1.41], [right, -1.41], [right, 2.17], [left, 2.17]];
        let mut scene = Scene::new();
        let geometry = scene.add_geometry(square(90.3));
        scene.add(Object::new(geometry)).unwrap();
        let cutout = Cutout::new(&uvs).unwrap().mask(0..1, mask, Cutout::IDENTITY).unwrap();
        scene.set_cutout(geometry, Some(cutout)).unwrap();
        let plan = scene.query(&ortho_view([90, 90])).plan(Area::Viewport, Granularity::Object).unwrap();
        assert_matches_cpu(&mut renderer, plan);
    }
}

pub(crate) fn planes_are_drawn_up_to_the_limit(gl: Gl) {
    let (mut renderer, mut scene) = (renderer(&gl, IdFormat::Rgb565), scene_of(square(64.3)));
    let limit = renderer.plane_limit();
    let mut plan_with = |count: usize| {
        let inward = (0..count).map(|side| (side as f64 * std::f64::consts::TAU / count as f64).sin_cos());
        let planes =
            inward.map(|(y, x)| Plane::new([32.0 - 9.1 * x, 32.0 - 9.1 * y, 0.0], [x, y, 0.0]).unwrap());
        scene.set_sections(&planes.collect::<Vec<_>>());
        scene.query(&ortho_view([64, 64])).plan(Area::Viewport, Granularity::Object).unwrap()
    };
    // The near and far planes may count too.
    let others = plan_with(3).draws()[0].planes.len() - 3;
    for count in [3, limit - others] {
        assert_matches_cpu(&mut renderer, plan_with(count));
    }
    let error = renderer.render(plan_with(limit + 1)).unwrap_err();
    assert!(matches!(error, Error::TooLarge { what, .. } if what.contains("planes")), "{error}");
}
