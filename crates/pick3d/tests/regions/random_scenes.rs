//! Every region, target and mode, against brute force.

use std::collections::BTreeSet;

use glam::DVec2;
use pick3d::{Mode, Region, Selection, Target};
use pick3d_testkit::Random;
use pick3d_testkit::screen::{Area, Bound, Element};

use crate::fixtures::{Setup, setups};

type Elements = BTreeSet<(usize, Element)>;

#[test]
fn tangled_scenes_agree_with_brute_force() {
    compare(setups::tangle, 60, 0.01);
}

#[test]
fn drawings_with_aligned_outlines_agree_with_brute_force() {
    compare(setups::drawing, 60, 0.1);
}

#[test]
fn curved_shapes_agree_with_brute_force() {
    compare(setups::curved, 10, 0.1);
}

/// `doubt` is the share of the elements that the reference may leave open.
fn compare(kind: fn(&mut Random) -> Setup, seeds: u64, doubt: f64) {
    let (mut certain, mut possible, mut faults) = (0, 0, Vec::new());
    setups::each(kind, seeds, |seed, setup, random| {
        let (region, [less, more]) = random_region(setup, seed, random);
        for visible_only in [false, true] {
            let must = expected(setup, &less, visible_only, Bound::Must);
            let may = expected(setup, &more, visible_only, Bound::May);
            for ((mode, must), may) in [Mode::Touch, Mode::Enclose].into_iter().zip(must).zip(may) {
                let query = setup.query(visible_only).mode(mode);
                let targets = [Target::Object, Target::Face, Target::Edge, Target::Vertex].into_iter();
                let got: Elements = targets
                    .flat_map(|target| listed(setup, query.select(&region, target).unwrap()))
                    .collect();
                let (missing, extra) = (&must - &got, &got - &may);
                if !missing.is_empty() || !extra.is_empty() {
                    let case =
                        format!("seed {seed}, {mode:?}, visible only {visible_only}, cull {}", setup.cull);
                    faults.push(format!("{case}: missing {missing:?}, extra {extra:?}"));
                }
                (certain, possible) = (certain + must.len(), possible + may.len());
            }
        }
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(certain > 50 * seeds as usize, "the regions hold too little to test: {certain}");
    assert!(
        (possible - certain) as f64 <= doubt * certain as f64,
        "only {certain} of {possible} are certain"
    );
}

/// What is touched, and what is enclosed.
fn expected(setup: &Setup, area: &Area, visible_only: bool, bound: Bound) -> [Elements; 2] {
    let answers = setup.references(visible_only, bound).map(|reference| {
        let mut touching = reference.touching(area);
        touching.retain(|(body, element)| *element == Element::Object || !setup.shapes.contains(body));
        let enclosed = reference.enclosed(area, &touching);
        [touching, enclosed]
    });
    let join = |a: &Elements, b: &Elements| if bound == Bound::Must { a & b } else { a | b };
    answers.reduce(|a, b| [join(&a[0], &b[0]), join(&a[1], &b[1])]).unwrap()
}

fn listed(setup: &Setup, selection: Selection) -> Elements {
    let mut listed = Elements::new();
    for object in selection.objects() {
        let geometry = setup.scene.geometry(setup.scene.object(object).unwrap().geometry().unwrap()).unwrap();
        let elements = selection.elements(object).map(|number| match selection.target() {
            Target::Face => Element::Face(number),
            Target::Edge => Element::Edge(geometry.edge(number).unwrap()),
            _ => Element::Vertex(number),
        });
        let whole = (selection.target() == Target::Object).then_some(Element::Object);
        listed.extend(elements.chain(whole).map(|element| (object.index(), element)));
    }
    listed
}

/// A region, and areas just within it and just round it.
fn random_region(setup: &Setup, seed: u64, random: &mut Random) -> (Region, [Area; 2]) {
    let path: Vec<_> = (0..9).map(|_| setup.position(0.1, random)).collect();
    let brush = |path, radius| [Bound::Must, Bound::May].map(|bound| Area::brush(path, radius, bound));
    let lasso = |path: &[DVec2]| [(); 2].map(|()| Area::lasso(path));
    let rectangle =
        |a: DVec2, b: DVec2| (Region::rectangle(a, b), lasso(&[a, a.with_x(b.x), b, b.with_x(a.x)]));
    let (radius, centre) = (random.between(20.0, 120.0), setup.position(-0.3, random));
    let (region, areas) = match seed % 5 {
        0 => rectangle(centre + (centre - path[0]).signum() * radius, path[0]),
        1 => (Region::lasso(&path), lasso(&path)),
        2 => (Region::circle(centre, 2.0 * radius), brush(&[centre], 2.0 * radius)),
        3 => (Region::brush(&path[..4], radius), brush(&path[..4], radius)),
        _ => rectangle(DVec2::splat(-100.0), DVec2::splat(2000.0)),
    };
    (region.unwrap(), areas)
}
