use glam::dcamera::{lh, rh};
use glam::{DMat4, DVec2, DVec3, DVec4};
use pick3d::{DepthRange, Lens, View, Viewport};
use pick3d_testkit::Random;

use crate::fixtures::*;

/// Projections with the near plane at 0.5, their far plane, and whether they look along +z.
fn conventions() -> Vec<(DMat4, DepthRange, f64, bool)> {
    use DepthRange::*;
    let off_centre = DMat4::from_translation(DVec3::new(0.3, -0.2, 0.0));
    vec![
        (rh::proj::opengl::perspective(1.0, 1.6, 0.5, 40.0), MinusOneToOne, 40.0, false),
        (off_centre * rh::proj::opengl::perspective(1.0, 1.6, 0.5, 40.0), MinusOneToOne, 40.0, false),
        (rh::proj::opengl::orthographic(-1.0, 3.0, -2.0, 1.0, 0.5, 40.0), MinusOneToOne, 40.0, false),
        (rh::proj::directx::perspective(1.0, 1.6, 0.5, 40.0), ZeroToOne, 40.0, false),
        (rh::proj::directx::perspective(1.0, 1.6, 40.0, 0.5), ReversedZ, 40.0, false),
        (rh::proj::directx::orthographic(-1.0, 3.0, -2.0, 1.0, 40.0, 0.5), ReversedZ, 40.0, false),
        (rh::proj::directx::perspective_infinite(1.0, 1.6, 0.5), ZeroToOne, f64::INFINITY, false),
        (rh::proj::directx::perspective_infinite_reverse(1.0, 1.6, 0.5), ReversedZ, f64::INFINITY, false),
        (lh::proj::directx::perspective(1.0, 1.6, 0.5, 40.0), ZeroToOne, 40.0, true),
        (lh::proj::directx::orthographic(-1.0, 3.0, -2.0, 1.0, 0.5, 40.0), ZeroToOne, 40.0, true),
    ]
}

#[test]
fn every_convention_puts_points_where_the_gpu_does() {
    let random = &mut Random::new(1);
    let viewport = Viewport::new([1600.0, 1000.0]).offset([200.0, 100.0]).scale_factor(2.0);
    for (projection, range, far, left_handed) in conventions() {
        let to_view = DMat4::from_rotation_translation(random.rotation(), random.point(5.0));
        let view =
            View::from_matrices(to_view.to_cols_array_2d(), projection.to_cols_array_2d(), range, viewport);
        let view = view.unwrap();
        let depth_of =
            |point: [f64; 3]| to_view.transform_point3(point.into()).z * if left_handed { 1.0 } else { -1.0 };
        for _ in 0..50 {
            let cursor = DVec2::new(random.between(100.0, 900.0), random.between(50.0, 550.0));
            let ray = view.ray(cursor).unwrap();
            assert!((depth_of(ray.origin()) - 0.5).abs() < 1e-9);
            assert!(ray.length() == far || (depth_of(ray.at(ray.length())) - far).abs() < 1e-9);

            let point = ray.at(random.between(0.1, 30.0));
            let clip = (projection * to_view).project_point3(point.into());
            let pixel = DVec2::new(200.0 + (clip.x + 1.0) * 800.0, 100.0 + (1.0 - clip.y) * 500.0) / 2.0;
            let projected = view.project(point).unwrap();
            assert!(pixel.distance(cursor) < 1e-8 && cursor.distance(projected.position.into()) < 1e-8);
            assert!((projected.depth - depth_of(point)).abs() < 1e-9);
            assert_near(view.unproject(cursor, projected.depth).unwrap(), point, 1e-9);
            assert!(view.frustum().contains(point) && !view.frustum().contains(ray.at(-0.1)));
        }
    }
}

#[test]
fn one_combined_matrix_gives_the_same_rays() {
    let to_view = shift(3.0, 1.0, -8.0) * DMat4::from_rotation_y(0.7);
    for (projection, range, ..) in conventions() {
        let [apart, combined] =
            [[to_view, projection], [DMat4::IDENTITY, projection * to_view]].map(|[a, b]| {
                let view =
                    View::from_matrices(a.to_cols_array_2d(), b.to_cols_array_2d(), range, [800.0, 500.0]);
                view.unwrap().ray([123.0, 456.0]).unwrap()
            });
        assert_near(apart.origin(), combined.origin(), 1e-9);
        assert_near(apart.direction(), combined.direction(), 1e-9);
    }
}

#[test]
fn the_top_row_of_pixels_is_half_a_pixel_from_the_top() {
    let lens = Lens::orthographic(100.0, 0.0, 10.0);
    for (viewport, cursor) in [
        (Viewport::new([100.0; 2]), [0.5, 0.5]),
        (Viewport::new([100.0; 2]).y_down(), [0.5, 0.5]),
        (Viewport::new([100.0; 2]).offset([40.0, 20.0]).scale_factor(2.0), [20.25, 10.25]),
    ] {
        let view = View::look_at(DVec3::Z, DVec3::ZERO, DVec3::Y, lens, viewport).unwrap();
        assert_near(view.ray(cursor).unwrap().origin(), [-49.5, 49.5, 1.0], 1e-12);
    }
}

#[test]
fn a_vulkan_projection_is_not_upside_down() {
    let projection = rh::proj::vulkan::perspective(1.0, 1.0, 0.5, 40.0).to_cols_array_2d();
    let viewport = Viewport::new([100.0; 2]).y_down();
    let view =
        View::from_matrices(DMat4::IDENTITY.to_cols_array_2d(), projection, DepthRange::ZeroToOne, viewport);
    assert!(view.unwrap().ray([50.0, 0.0]).unwrap().direction()[1] > 0.0);
}

#[test]
fn an_infinite_far_plane_reaches_a_planet() {
    let scene = scene_of(square(), shift(0.0, 0.0, -2e7) * scale(3e7, 3e7, 1.0));
    let view = wide_view(f64::INFINITY);
    assert_near(scene.query(&view).pick([750.0, 500.0]).unwrap().unwrap().point, [1e7, 0.0, -2e7], 1e-6);
    assert_eq!(scene.query(&view).pick([1001.0, 500.0]), Ok(None), "outside the viewport");
    assert_eq!(view.project([0.0, 0.0, 1.0]), None, "behind the eye");
}

#[test]
fn impossible_cameras_say_what_is_wrong() {
    let look = |target: DVec3, lens, size: [f64; 2]| {
        View::look_at(DVec3::ZERO, target, DVec3::Y, lens, size).unwrap_err().to_string()
    };
    let lens = Lens::perspective(1.0, 0.1, 10.0);
    assert_eq!(look(DVec3::ZERO, lens, [1.0; 2]), "the target is at the eye");
    assert!(look(DVec3::Y, lens, [1.0; 2]).contains("up vector"));
    assert!(look(DVec3::X, lens, [0.0, 1.0]).contains("viewport"));
    assert!(look(DVec3::X, Lens::perspective(45.0, 0.1, 10.0), [1.0; 2]).contains("field of view"));
    assert!(look(DVec3::X, Lens::perspective(1.0, 0.0, 10.0), [1.0; 2]).contains("near"));
    assert!(look(DVec3::X, Lens::orthographic(1.0, 1.0, f64::NAN), [1.0; 2]).contains("far"));

    let from = |projection: DMat4| {
        let identity = DMat4::IDENTITY.to_cols_array_2d();
        View::from_matrices(identity, projection.to_cols_array_2d(), DepthRange::ZeroToOne, [1.0; 2])
            .unwrap_err()
    };
    assert!(
        from(rh::proj::directx::perspective_infinite_reverse(1.0, 1.0, 0.1))
            .to_string()
            .contains("depth range")
    );
    assert!(from(DMat4::from_diagonal(DVec4::new(0.0, 1.0, 1.0, 1.0))).to_string().contains("no inverse"));
    assert!(wide_view(10.0).ray([f64::NAN, 0.0]).is_err());
}

#[test]
fn a_cursor_on_the_border_between_viewports_is_in_one() {
    let scene = scene_of(square(), shift(0.0, 0.0, -1.0) * scale(9.0, 9.0, 1.0));
    let views = [[0.0, 0.0], [400.0, 0.0], [0.0, 300.0], [400.0, 300.0]].map(|offset| {
        let (lens, viewport) =
            (Lens::perspective(1.0, 0.1, 9.0), Viewport::new([400.0, 300.0]).offset(offset));
        View::look_at(DVec3::ZERO, DVec3::NEG_Z, DVec3::Y, lens, viewport).unwrap()
    });
    for (cursor, owner) in [([0.0, 0.0], 0), ([400.0, 9.0], 1), ([9.0, 300.0], 2), ([400.0, 300.0], 3)] {
        let picks = views.each_ref().map(|view| scene.query(view).pick(cursor).unwrap().is_some());
        assert_eq!(picks, [0, 1, 2, 3].map(|view| view == owner), "{cursor:?}");
    }
}
