//! Hands copied text to the system. eframe's own clipboard would bring in an image library and all of Wayland.

use eframe::egui::{Context, OutputCommand};

use crate::result::Result;

/// It is kept open, since on X11 the text is gone once its owner is.
#[derive(Default)]
pub(crate) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Takes what was copied in this frame.
    pub(crate) fn follow(&mut self, context: &Context) -> Result {
        let text = |command: &OutputCommand| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        };
        let Some(text) = context.output(|output| output.commands.iter().rev().find_map(text)) else {
            return Ok(());
        };
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok);
        let outcome = clipboard.and_then(|clipboard| self.0.insert(clipboard).set_text(text));
        Ok(outcome.map_err(|error| format!("cannot copy: {error}"))?)
    }
}
