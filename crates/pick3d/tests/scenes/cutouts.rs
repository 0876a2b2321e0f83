use pick3d::{AlphaMask, Cutout, Hit, ObjectId, Outcome, Scene, Snap, Wrap};
use pick3d_testkit::Random;

use crate::setup::{SQUARE, add, at, card, picked, selected, view};

/// A leaf from -2 to 2 before a wall from -1.9 to 1.9.
fn leaf_and_wall(mask: AlphaMask, transform: [[f64; 2]; 3]) -> (Scene, [ObjectId; 2]) {
    let mut scene = Scene::new();
    let objects = [add(&mut scene, card(2.0), 1.0), add(&mut scene, card(1.9), 0.0)];
    let geometry = scene.object(objects[0]).unwrap().geometry().unwrap();
    scene
        .set_cutout(geometry, Some(Cutout::new(&SQUARE).unwrap().mask(0..1, mask, transform).unwrap()))
        .unwrap();
    (scene, objects)
}

#[test]
fn rays_and_regions_agree_with_the_texels_in_every_wrap_mode() {
    let (mut random, view) = (Random::new(1), view());
    for (wrap, size) in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp]
        .into_iter()
        .flat_map(|wrap| [(wrap, [5, 3]), (wrap, [8, 8])])
    {
        let alpha: Vec<u8> = (0..size[0] * size[1])
            .map(|texel| if texel < 20 && random.chance(0.6) { 127 } else { 128 })
            .collect();
        let mask = AlphaMask::new(size, &alpha, 0.5).unwrap().wrap(wrap, wrap);
        let (scene, [leaf, wall]) = leaf_and_wall(mask, [[4.0, 0.0], [0.0, 4.0], [-2.0, -2.0]]);
        // So the texture coordinates are the world's x and y.
        let texel = |axis: usize, at: f64| (at * f64::from(size[axis])).floor() as i32;
        let wrapped = |axis: usize, texel: i32| {
            let side = size[axis] as i32;
            match wrap {
                Wrap::Clamp => texel.clamp(0, side - 1),
                Wrap::Mirror if texel.div_euclid(side) % 2 != 0 => side - 1 - texel.rem_euclid(side),
                _ => texel.rem_euclid(side),
            }
        };
        let seen = |x, y| {
            if alpha[(wrapped(1, y) * size[0] as i32 + wrapped(0, x)) as usize] == 128 { leaf } else { wall }
        };
        let query = scene.query(&view);
        for _ in 0..300 {
            let (min, extent) = (random.point(1.3), random.point(0.5).abs() + 0.02);
            let [x0, y0, x1, y1] = [min.x, min.y, min.x + extent.x, min.y + extent.y];
            assert_eq!(picked(query, x0, y0), Some(seen(texel(0, x0), texel(1, y0))));
            let texels = (texel(0, x0)..=texel(0, x1))
                .flat_map(|x| (texel(1, y0)..=texel(1, y1)).map(move |y| (x, y)));
            let expected: std::collections::BTreeSet<_> = texels.map(|(x, y)| seen(x, y)).collect();
            assert_eq!(selected(query.visible_only(), [x0, y0, x1, y1]), Vec::from_iter(expected));
        }
    }
}

#[test]
fn snapping_sees_through_a_hole_and_finds_nothing_in_it() {
    let (scene, [leaf, wall]) =
        leaf_and_wall(AlphaMask::new([2, 1], &[0, 255], 0.5).unwrap(), Cutout::IDENTITY);
    let view = view();
    let query = scene.query(&view);
    let snap = |x, y, kind| {
        query.snap(at(x, y), 20.0, kind).unwrap().map(|snapped| (snapped.object, snapped.pixels.round()))
    };
    assert_eq!(snap(-2.0, 2.0, Snap::VERTEX), Some((wall, 14.0)));
    assert_eq!(snap(1.9, 1.9, Snap::VERTEX), Some((leaf, 14.0)));
    assert_eq!(snap(-0.05, 2.0, Snap::EDGE), Some((leaf, 5.0)));
    assert_eq!(snap(-0.03, 2.04, Snap::FACE), Some((leaf, 5.0)));
    assert_eq!(query.explain_pick(at(-1.0, 0.3)).unwrap().candidates[1].outcome, Outcome::CutOut);
}

#[test]
fn one_clear_texel_in_a_million_shows_what_is_behind() {
    let (mut alpha, view) = (vec![255; 1 << 20], view());
    for expected in [1, 2] {
        let (scene, _) = leaf_and_wall(AlphaMask::new([1024; 2], &alpha, 0.5).unwrap(), Cutout::IDENTITY);
        assert_eq!(selected(scene.query(&view).visible_only(), [-3.0, -3.0, 3.0, 3.0]).len(), expected);
        alpha[700 * 1024 + 333] = 0;
    }
}

#[test]
fn a_rejected_spot_is_a_hole() {
    let (mut scene, view) = (Scene::new(), view());
    let (front, back) = (add(&mut scene, card(1.0), 1.0), add(&mut scene, card(0.5), 0.0));
    let accept = |hit: &Hit| hit.object != front || hit.interpolate(&SQUARE).is_some_and(|[u, _]| u > 0.5);
    let query = scene.query(&view).accept(&accept);
    assert_eq!((picked(query, -0.2, 0.1), picked(query, 0.2, 0.1)), (Some(back), Some(front)));
    assert_eq!(selected(query.visible_only(), [-0.4, -0.4, -0.05, 0.4]), [back]);
    assert_eq!(selected(query.visible_only(), [0.05, -0.4, 0.4, 0.4]), [front]);
}

#[test]
fn a_cutout_that_does_not_fit_is_refused() {
    let mask = AlphaMask::new([1, 1], &[0], 0.5).unwrap();
    let masking = |uvs, faces| Cutout::new(uvs).unwrap().mask(faces, mask.clone(), Cutout::IDENTITY).unwrap();
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(card(1.0));
    assert!(scene.set_cutout(geometry, Some(masking(&SQUARE[..3], 0..1))).is_err());
    assert!(scene.set_cutout(geometry, Some(masking(&SQUARE, 0..2))).is_err());
    assert!(masking(&SQUARE, 0..2).mask(1..3, mask.clone(), Cutout::IDENTITY).is_err());
    assert!(AlphaMask::new([2, 2], &[0; 3], 0.5).is_err() && Cutout::new(&[[f32::NAN, 0.0]]).is_err());
}
