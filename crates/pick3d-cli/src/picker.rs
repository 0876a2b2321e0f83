//! Puts each probe to the library, as the flags say.

use pick3d::Query;
use pick3d_io::Model;

use crate::answer::Answer;
use crate::arguments::{Camera, Probe, ProbeArguments, RuleArguments};
use crate::failure::Failure;
use crate::output::notice;

pub(crate) struct Picker<'a> {
    model: &'a Model,
    camera: &'a Camera,
    rules: &'a RuleArguments,
    flags: &'a ProbeArguments,
    warned_of_outside: bool,
}

impl<'a> Picker<'a> {
    pub(crate) fn new(
        model: &'a Model,
        camera: &'a Camera,
        rules: &'a RuleArguments,
        flags: &'a ProbeArguments,
    ) -> Self {
        Self { model, camera, rules, flags, warned_of_outside: false }
    }

    pub(crate) fn answer(&mut self, probe: Probe) -> Result<Answer<'a>, Failure> {
        let ProbeArguments { all, explain, .. } = *self.flags;
        let scene = self.model.scene();
        let (hits, explanation) = match probe {
            Probe::Screen(at) => {
                let query = self.configure(scene.query(&self.camera.view));
                self.warn_if_outside(at);
                let hits = if all { query.pick_all(at)? } else { Vec::from_iter(query.pick(at)?) };
                (hits, explain.then(|| query.explain_pick(at)).transpose()?)
            }
            Probe::World(ray) => {
                let query = self.configure(scene.query_world());
                let hits = if all { query.cast_all(&ray) } else { Vec::from_iter(query.cast(&ray)) };
                (hits, explain.then(|| query.explain_cast(&ray)))
            }
        };
        Ok(Answer::new(self.model, probe, hits, explanation))
    }

    fn configure<V>(&self, query: Query<'a, V>) -> Query<'a, V> {
        self.rules.apply(query).accuracy(self.flags.accuracy())
    }

    /// Such a position has a ray too, but it usually means that `--size` was forgotten.
    fn warn_if_outside(&mut self, [x, y]: [f64; 2]) {
        let [width, height] = self.camera.size;
        let inside = (0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y);
        if !inside && !self.warned_of_outside {
            self.warned_of_outside = true;
            notice::warning(format!("{x},{y} is outside the {width}x{height} viewport, which --size sets"));
        }
    }
}
