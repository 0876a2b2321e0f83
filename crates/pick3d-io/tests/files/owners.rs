//! Objects that mix faces and lines.

use pick3d::{Lens, Region, View};

use super::*;

/// The kite's string is behind the wall, and its sail is not.
const OBJ: &str = "o kite\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 -1 0\nv 0 -4 0\nf 1 2 3\nl 4 5
o wall\nv -9 -0.5 1\nv 0 -9 1\nv 9 -0.5 1\nf 6 7 8";

/// Ten pixels to the unit, with the origin at (50, 50).
fn view() -> View {
    let lens = Lens::orthographic(10.0, 1.0, 9.0);
    View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [100.0; 2]).unwrap()
}

#[test]
fn an_object_is_enclosed_if_all_its_pieces_are_and_visible_if_one_is() {
    let mut model = load(OBJ);
    let [sail, _, string] = Vec::from_iter(model.scene().objects())[..] else { panic!() };
    let enclosed = |model: &Model, bottom: f64| {
        let (view, region) = (view(), Region::rectangle([45.0, 25.0], [75.0, bottom]).unwrap());
        [model.scene().query(&view), model.scene().query(&view).visible_only()]
            .map(|query| Vec::from_iter(model.select_enclosed(query, &region).unwrap().objects()))
    };
    assert_eq!(enclosed(&model, 95.0), [vec![sail, string], vec![sail]]);
    assert_eq!(enclosed(&model, 70.0), [[], []]);

    model.scene_mut().object_mut(string).unwrap().set_hidden(true);
    assert_eq!(enclosed(&model, 70.0), [[sail], [sail]]);
    model.scene_mut().remove(string).unwrap();
    assert_eq!(enclosed(&model, 70.0), [[sail], [sail]]);
}

#[test]
fn the_first_piece_that_is_found_stands_for_its_object() {
    let model = load(OBJ);
    let [sail, wall, string] = Vec::from_iter(model.scene().objects())[..] else { panic!() };
    let mut found = vec![string, wall, sail, wall];
    model.dedup_by_owner(&mut found, |&piece| piece);
    assert_eq!(found, [string, wall]);
}
