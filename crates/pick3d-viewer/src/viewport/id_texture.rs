//! The id buffer in false colours.

use eframe::egui::ecolor::Hsva;
use eframe::egui::{Color32, ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use pick3d::Target;
use pick3d::id_buffer::IdBuffer;

use crate::picking::Picker;
use crate::result::Result;

pub(super) struct IdTexture {
    buffer: IdBuffer,
    /// The target, whether x-ray is on, and the document's revision.
    options: (Target, bool, u64),
    texture: TextureHandle,
}

impl IdTexture {
    /// Draws it again only if it is out of date.
    pub(super) fn refresh(
        slot: &mut Option<Self>,
        context: &Context,
        picker: &Picker<'_>,
    ) -> Result<TextureId> {
        let options = (picker.target, picker.settings.x_ray, picker.revision);
        let is_fresh = |old: &&Self| {
            old.options == options && old.buffer.view() == picker.view && !old.buffer.is_stale(picker.scene)
        };
        if let Some(old) = slot.as_ref().filter(is_fresh) {
            return Ok(old.texture.id());
        }
        let buffer = picker.id_buffer()?;
        // Ids that follow one another get hues a golden angle apart.
        let palette: Vec<_> = (0..509)
            .map(|id| Hsva::new((id as f32 * 0.618_034).fract(), 0.85, 0.45 + 0.25 * (id % 3) as f32, 1.0))
            .map(Color32::from)
            .collect();
        let colors = buffer
            .ids()
            .iter()
            .map(|&id| if id == 0 { Color32::BLACK } else { palette[id as usize % palette.len()] });
        let image = ColorImage::new(buffer.size().map(|side| side as usize), colors.collect());
        let texture = context.load_texture("ids", image, TextureOptions::NEAREST);
        Ok(slot.insert(Self { buffer, options, texture }).texture.id())
    }
}
