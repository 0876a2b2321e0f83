//! No query on a hard scene makes many visits, nor many more when the scene is ten times as large.

mod generate;

use generate::{HARD_SCENES, Trial};

use crate::base::visits::visits_of;

/// A visit takes some 20 ns, so at these sizes a snap stays under a millisecond and a selection under 50.
const MOST_VISITS: [usize; 2] = [40_000, 2_500_000];

/// The description and the visits of the costliest trial.
fn costliest(trials: Vec<Trial<'_>>) -> (usize, String) {
    let counted = trials.into_iter().map(|(description, query)| (visits_of(|| _ = query()), description));
    counted.max().unwrap()
}

fn check(name: &str) {
    let generate = HARD_SCENES.iter().find(|(own, _)| own.replace('-', "_") == name).unwrap().1;
    let [small, large] =
        [0.01, 0.1].map(generate).map(|hard| [hard.snaps(), hard.selections()].map(costliest));
    for ((small, large), most) in small.into_iter().zip(large).zip(MOST_VISITS) {
        assert!(large.0 <= most, "{large:?}");
        assert!(large.0 <= 15 * small.0 + most / 20, "from {small:?} to {large:?}");
    }
}

macro_rules! tests {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*

    };
}

tests! {
    analytic_pipes analytic_spheres zero_scale ball_in_shell fan tube rack grilles coincident_quads copies heap
    dense_points edge_on_grid dome scan
}
