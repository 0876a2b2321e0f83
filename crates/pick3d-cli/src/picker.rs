//! Puts each position or ray to the library, as the flags say.

use pick3d::{Cycler, Explanation, Hit, Query, Snapped};
use pick3d_io::Model;

use crate::answer::Answer;
use crate::arguments::{Camera, HitFilterArguments, PickArguments, PickInput, Search};
use crate::failure::Failure;
use crate::output::notice;
use crate::renderer::Renderer;

pub(crate) struct Picker<'a> {
    model: &'a Model,
    size: [u32; 2],
    flags: &'a PickArguments,
    search: Search,
    on_screen: Query<'a>,
    in_world: Query<'a, ()>,
    /// `None` for rays.
    renderer: Option<&'a mut Renderer>,
    cycler: Cycler,
    warned_of_outside: bool,
}

impl<'a> Picker<'a> {
    pub(crate) fn new(
        model: &'a Model,
        camera: &'a Camera,
        hit_filter: &HitFilterArguments,
        flags: &'a PickArguments,
        search: Search,
        renderer: Option<&'a mut Renderer>,
    ) -> Result<Self, Failure> {
        let accuracy = flags.inputs.accuracy();
        Ok(Self {
            model,
            size: camera.size,
            flags,
            search,
            on_screen: flags.search.apply(hit_filter.on_screen(model, camera)?)?.accuracy(accuracy),
            in_world: hit_filter.in_world(model).accuracy(accuracy),
            renderer,
            cycler: Cycler::new(),
            warned_of_outside: false,
        })
    }

    pub(crate) fn answer(&mut self, input: PickInput) -> Result<Answer<'a>, Failure> {
        if let PickInput::Screen(at) = input {
            self.warn_if_outside(at);
        }
        let (query, all) = (self.on_screen, self.flags.inputs.all);
        let snaps = match (input, self.search) {
            (PickInput::World(_), _) | (_, Search::Ray { .. } | Search::Surfaces) => {
                let (hits, explanation) = self.cast(input)?;
                let with_surface = |hit| match self.search {
                    Search::Surfaces => self.in_world.surface(&hit).map(|surface| (hit, surface)),
                    _ => Ok((hit, None)),
                };
                let hits = hits.into_iter().map(with_surface).collect::<Result<_, _>>()?;
                return Ok(Answer::of_ray(self.model, input, hits, explanation));
            }
            (PickInput::Screen(at), Search::Snap { kinds, radius }) if all => {
                query.snap_all(at, radius, kinds)?
            }
            (PickInput::Screen(at), Search::Snap { kinds, radius }) => {
                Vec::from_iter(query.snap(at, radius, kinds)?)
            }
            (PickInput::Screen(at), Search::Click { radius }) => self.click(at, radius)?,
            (PickInput::Screen(at), Search::Objects { radius }) => self.objects_near(at, radius)?,
        };
        Ok(Answer::of_snap(self.model, input, snaps))
    }

    fn click(&mut self, at: [f64; 2], radius: f64) -> Result<Vec<Snapped>, Failure> {
        let (query, all) = (self.on_screen, self.flags.inputs.all);
        Ok(match self.renderer.as_deref_mut().map(|renderer| query.by_buffer(renderer)) {
            Some(by_buffer) if all => by_buffer.click_all(at, radius)?,
            Some(by_buffer) => Vec::from_iter(self.cycler.click(&by_buffer, at, radius)?),
            None if all => query.click_all(at, radius)?,
            None => Vec::from_iter(self.cycler.click(&query, at, radius)?),
        })
    }

    fn cast(&mut self, input: PickInput) -> Result<(Vec<Hit>, Option<Explanation>), Failure> {
        let (all, explain) = (self.flags.inputs.all, self.flags.inputs.explain);
        let (mut hits, explanation) = match input {
            PickInput::Screen(at) => {
                let query = self.on_screen;
                let hits = match self.renderer.as_deref_mut() {
                    Some(renderer) => Vec::from_iter(query.by_buffer(renderer).pick(at)?),
                    None if all => query.pick_all(at)?,
                    None => Vec::from_iter(query.pick(at)?),
                };
                (hits, explain.then(|| query.explain_pick(at)).transpose()?)
            }
            PickInput::World(ray) => {
                let query = self.in_world;
                let hits = if all { query.cast_all(&ray) } else { Vec::from_iter(query.cast(&ray)) };
                (hits, explain.then(|| query.explain_cast(&ray)))
            }
        };
        if let Search::Ray { first_per_object: true } = self.search {
            self.model.dedup_by_owner(&mut hits, |hit| hit.object);
        }
        Ok((hits, explanation))
    }

    fn objects_near(&self, at: [f64; 2], radius: f64) -> Result<Vec<Snapped>, Failure> {
        let query = self.on_screen.near_misses();
        if !self.flags.inputs.all {
            return Ok(Vec::from_iter(query.click(at, radius)?));
        }
        let mut found = query.click_all(at, radius)?;
        self.model.dedup_by_owner(&mut found, |snapped| snapped.object);
        Ok(found)
    }

    /// Such a position has a ray too, but it usually means that `--size` was forgotten.
    fn warn_if_outside(&mut self, [x, y]: [f64; 2]) {
        let [width, height] = self.size;
        let inside = (0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y);
        if !inside && !self.warned_of_outside {
            self.warned_of_outside = true;
            notice::warning(format!("{x},{y} is outside the {width}x{height} viewport, which --size sets"));
        }
    }
}
