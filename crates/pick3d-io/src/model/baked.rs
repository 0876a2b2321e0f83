//! What a model adds to a baked scene, as attachments. `docs/baking.md` describes them.

use std::io;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use pick3d::{Attachment, Baked, GeometryId, ObjectId};
use serde::{Deserialize, Serialize};

use super::Model;
use super::group_names::GroupNames;
use crate::description::motion::{Channel, Track};
use crate::description::{Animation, Motion, SourceMetadata};
use crate::error::{Diagnostic, Error, Result, diagnostic};
use crate::format::Format;
use crate::progress::{BakedWriter, ProgressTracker};
use crate::proxies::Proxies;
use crate::replace::replace_file;
use crate::warning::Warning;

const RECORD: &str = "pick3d-io/model";
/// These three can be large, so opening reads none.
const RUNS: &str = "pick3d-io/runs";
const TRACKS: &str = "pick3d-io/tracks";
const GROUPS: &str = "pick3d-io/groups";
/// The first byte of the record.
const VERSION: u8 = 1;
const REBUILT: &str = "its indexes are another release's, and were rebuilt; bake it again to open it at once";

/// This, `Track`, and every type in them are the format: a change to their fields or their order needs a new version.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// Where among the runs each geometry's faces, vertices and colours are.
    metadata: Vec<(GeometryId, [Range<usize>; 3])>,
    /// Each piece, and its owner.
    pieces: Vec<(ObjectId, ObjectId)>,
    nodes: Vec<ObjectId>,
    pending_markers: Vec<ObjectId>,
    motion: Motion,
    /// The name, the duration and the channels.
    animations: Vec<(String, f64, Vec<Channel>)>,
    morph_weights: Vec<Vec<f64>>,
    proxies: Proxies,
    warnings: Vec<String>,
}

impl Model {
    /// Writes the model as it is now, with its indexes, to a file that [`load`](crate::load) opens at once.
    ///
    /// The file is [replaced atomically](replace_file). `pick3d::Scene::from_baked` opens it too.
    ///
    /// ```no_run
    /// pick3d_io::load("engine.glb")?.bake("engine.baked")?;
    /// let model = pick3d_io::load("engine.baked")?;
    /// # Ok::<(), pick3d_io::Error>(())
    /// ```
    #[doc(alias("serialize", "cook"))]
    pub fn bake(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        replace_file(path, |out| self.bake_to(out))
    }

    /// The same, and tells `report` what fraction is written. If that breaks, the old file stays as it was, and the
    /// error [is cancelled](Error::is_cancelled).
    pub fn bake_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl Fn(f64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let progress = ProgressTracker::new(Some(&report));
        replace_file(path, |out| {
            self.bake_to(BakedWriter::new(out, &progress))?;
            progress.finish().map_err(io::Error::other)
        })
    }

    /// The same bytes, to any writer.
    pub fn bake_to(&self, out: impl io::Write) -> io::Result<()> {
        let mut runs = Vec::new();
        let record = postcard::to_extend(&self.record(&mut runs), vec![VERSION]).map_err(io::Error::other)?;
        let tracks = match &self.unread_tracks {
            Some(unread) => unread.verified().map_err(io::Error::other)?.to_vec(),
            None => {
                let tracks: Vec<_> = self.animations.iter().map(|animation| &animation.tracks).collect();
                postcard::to_allocvec(&tracks).map_err(io::Error::other)?
            }
        };
        let groups = self.group_names.bytes()?;
        self.scene.bake_with(&[(RECORD, &record), (RUNS, &runs), (TRACKS, &tracks), (GROUPS, &groups)], out)
    }

    /// Appends to the runs. Everything is in a fixed order, so that the bytes are too.
    fn record(&self, runs: &mut Vec<u8>) -> Record {
        let mut metadata: Vec<_> = self.metadata.iter().collect();
        metadata.sort_unstable_by_key(|&(id, _)| id);
        let mut pieces: Vec<_> = self.owners.iter().map(|(&piece, &owner)| (piece, owner)).collect();
        pieces.sort_unstable();
        let mut append = |bytes: &[u8]| {
            runs.extend_from_slice(bytes);
            runs.len() - bytes.len()..runs.len()
        };
        Record {
            metadata: metadata
                .into_iter()
                .map(|(&id, metadata)| (id, metadata.bytes().map(&mut append)))
                .collect(),
            pieces,
            nodes: self.nodes.clone(),
            pending_markers: self.pending_markers.clone(),
            motion: self.motion.clone(),
            animations: self
                .animations
                .iter()
                .map(|it| (it.name.clone(), it.duration, it.channels.clone()))
                .collect(),
            morph_weights: self.morph_weights.clone(),
            proxies: self.proxies.clone(),
            warnings: self.warnings.iter().map(Warning::to_string).filter(|text| text != REBUILT).collect(),
        }
    }

    /// A scene that was baked alone has no attachments, and makes a model with nothing else.
    pub(crate) fn from_baked(file: &Baked) -> Result<Self> {
        let attachment = |name| file.attachment(name).map_err(Diagnostic::of_baked);
        let record = attachment(RECORD)?.as_ref().map(read_record).transpose()?.unwrap_or_default();
        let runs = attachment(RUNS)?;
        let metadata = record
            .metadata
            .into_iter()
            .map(|(id, ranges)| Some((id, SourceMetadata::within(runs.as_ref()?, ranges)?)));
        let animation =
            |(name, duration, channels)| Animation { name, duration, channels, tracks: Vec::new() };
        let mut model = Self {
            metadata: metadata.collect::<Option<_>>().ok_or_else(|| damaged(RUNS, "it is too short"))?,
            nodes: record.nodes,
            pending_markers: record.pending_markers,
            animations: record.animations.into_iter().map(animation).collect(),
            unread_tracks: attachment(TRACKS)?,
            motion: record.motion,
            morph_weights: record.morph_weights,
            proxies: record.proxies,
            warnings: record.warnings.into_iter().map(Warning::restored).collect(),
            ..Self::of(file.scene().map_err(Diagnostic::of_baked)?, Format::Baked)
        };
        if let Some(names) = attachment(GROUPS)? {
            model.group_names = GroupNames::Baked(names, Default::default());
        }
        if file.needs_rebuild() {
            model.warnings.push(Warning::restored(REBUILT.into()));
        }
        record.pieces.into_iter().for_each(|(piece, owner)| model.add_piece(piece, owner));
        Ok(model)
    }

    pub(crate) fn drop_masks(&mut self) {
        // Geometry that was removed before baking has none to drop.
        self.metadata.keys().for_each(|&geometry| _ = self.scene.set_cutout(geometry, None));
    }

    /// Reads a baked file's key frames, when they are first needed.
    pub(super) fn read_tracks(&mut self) -> Result<(), pick3d::Error> {
        let Some(unread) = &self.unread_tracks else { return Ok(()) };
        // Past the checksum, tracks that cannot be read are like any others that a channel names in vain.
        let tracks: Vec<Vec<Track>> = postcard::from_bytes(unread.verified()?).unwrap_or_default();
        self.animations.iter_mut().zip(tracks).for_each(|(animation, tracks)| animation.tracks = tracks);
        self.unread_tracks = None;
        Ok(())
    }
}

fn read_record(attachment: &Attachment) -> Result<Record> {
    match attachment.verified().map_err(Diagnostic::of_baked)? {
        [VERSION, record @ ..] => postcard::from_bytes(record).map_err(|error| damaged(RECORD, error)),
        [version, ..] => Err(diagnostic!(
            Unsupported,
            "the baked model is in format {version}, but this version of pick3d reads only up to {VERSION}; use a newer one"
        )),
        [] => Err(damaged(RECORD, "it is empty")),
    }
}

fn damaged(attachment: &str, why: impl std::fmt::Display) -> Diagnostic {
    diagnostic!("attachment {attachment}: the baked model is damaged: {why}")
}
