//! The flags that pose a model, cut it open, hide its groups and widen its lines.

use std::collections::BTreeSet;
use std::path::Path;

use pick3d::Scene;
use pick3d::intersect::Plane;
use pick3d_io::Model;

use super::numbers;
use crate::failure::Failure;
use crate::geometry;
use crate::output::notice;

/// A message lists this many of a file's animations.
const MAX_LISTED: usize = 12;

#[derive(clap::Args)]
pub(super) struct SceneArguments {
    /// Take the pose of this glTF animation. Left out: the file's own transforms and morph weights
    #[arg(long, value_name = "INDEX|NAME")]
    animation: Option<String>,
    /// Seconds into the animation [default: 0]
    #[arg(long, value_name = "S", requires = "animation", value_parser = numbers::finite, allow_hyphen_values = true)]
    time: Option<f64>,
    /// Keep only Ax + By + Cz + D >= 0; repeatable
    #[arg(long, value_name = "A,B,C,D", value_parser = plane, allow_hyphen_values = true)]
    clip: Vec<Plane>,
    /// Close the solids that --clip cuts, and snap to the outline of the cut
    #[arg(long)]
    cap: bool,
    /// Leave out the faces of this group, in every object; repeatable
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = group)]
    hide_group: Vec<u32>,
    /// Leave out the faces of all other groups; repeatable
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = group)]
    isolate_group: Vec<u32>,
    /// Give every line this width, so that --click takes it before a surface behind it
    #[arg(long, value_name = "PX", value_parser = line_width, allow_hyphen_values = true)]
    line_width: Option<f64>,
}

impl SceneArguments {
    pub(super) fn apply(&self, model: &mut Model, file: &Path) -> Result<(), Failure> {
        if let Some(wanted) = &self.animation {
            let (index, time) = (find_animation(model, wanted, file)?, self.time.unwrap_or(0.0));
            let duration = model.animations()[index].duration();
            // Durations are f32, so the one that a user has read is often a little past the end.
            if time > duration + 0.001 {
                notice::warning(format!("--time {time} is past the animation's end, at {duration:.3}"));
            }
            let refused = |error| Failure::Input(format!("{}: animation {index}: {error}", file.display()));
            model.animate(Some(index), time).map_err(refused)?;
        }
        if !self.clip.is_empty() {
            let planes = [model.scene().sections(), &self.clip].concat();
            model.scene_mut().set_sections(&planes);
        }
        if self.cap {
            model.scene_mut().set_caps(true);
        }
        if let Some(pixels) = self.line_width {
            for id in model.scene().objects().collect::<Vec<_>>() {
                model.scene_mut().object_mut(id)?.set_line_width(pixels)?;
            }
        }
        self.hide_groups(model.scene_mut())
    }

    /// Besides those that a baked file hides already.
    fn hide_groups(&self, scene: &mut Scene) -> Result<(), Failure> {
        let [hidden, isolated] = [&self.hide_group, &self.isolate_group].map(BTreeSet::from_iter);
        if hidden.is_empty() && isolated.is_empty() {
            return Ok(());
        }
        let mut unused = &hidden | &isolated;
        for id in scene.objects().collect::<Vec<_>>() {
            let object = scene.object(id)?;
            let groups = geometry::groups(scene, id);
            groups.iter().for_each(|group| _ = unused.remove(group));
            let is_hidden = |group: &&u32| {
                object.is_group_hidden(**group)
                    || hidden.contains(group)
                    || !isolated.is_empty() && !isolated.contains(group)
            };
            let groups: Vec<u32> = groups.iter().filter(is_hidden).copied().collect();
            scene.object_mut(id)?.set_hidden_groups(groups);
        }
        unused.iter().for_each(|group| notice::warning(format!("no face is in group {group}")));
        Ok(())
    }
}

/// An index goes before a name that is a number.
fn find_animation(model: &Model, wanted: &str, file: &Path) -> Result<usize, Failure> {
    let all = model.animations();
    let by_index = wanted.parse().ok().filter(|&index| index < all.len());
    by_index.or_else(|| all.iter().position(|animation| animation.name() == wanted)).ok_or_else(|| {
        let listed =
            all.iter().enumerate().map(|(index, animation)| format!("{index} {:?}", animation.name()));
        let more = (all.len() > MAX_LISTED).then(|| "and more".to_owned());
        let listed: Vec<_> = listed.take(MAX_LISTED).chain(more).collect();
        let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        Failure::Usage(format!("{} has no animation {wanted:?}; it has {listed}", file.display()))
    })
}

fn group(text: &str) -> Result<u32, &'static str> {
    text.parse().map_err(|_| "expected a group's number, as `pick3d info` lists it")
}

fn line_width(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|pixels| (0.0..=10_000.0).contains(pixels)).ok_or("expected 0 to 10000 pixels")
}

fn plane(text: &str) -> Result<Plane, String> {
    Plane::from_equation(numbers::list::<4>(text)?).map_err(|error| error.to_string())
}
