//! Copies to and pastes from the system. eframe's own clipboard would bring in an image library and all of Wayland.

use eframe::egui::{Context, Event, Key, OutputCommand};

use crate::result::Result;

/// It is kept open, since on X11 the text is gone once its owner is.
#[derive(Default)]
pub(crate) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(clipboard))
    }

    pub(crate) fn text(&mut self) -> Option<String> {
        self.open().and_then(arboard::Clipboard::get_text).ok()
    }

    /// Hands over what was copied in this frame.
    pub(crate) fn store_copied(&mut self, context: &Context) -> Result {
        let text = |command: &OutputCommand| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        };
        let Some(text) = context.output(|output| output.commands.iter().rev().find_map(text)) else {
            return Ok(());
        };
        let outcome = self.open().and_then(|clipboard| clipboard.set_text(text));
        Ok(outcome.map_err(|error| format!("cannot copy: {error}"))?)
    }
}

/// What a key means to a text field, if it cuts, copies or pastes.
pub(crate) fn clipboard_event(event: &Event, text: impl FnOnce() -> Option<String>) -> Option<Event> {
    let Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
    match (key, modifiers.command_only()) {
        (Key::X, true) | (Key::Cut, _) => Some(Event::Cut),
        (Key::C, true) | (Key::Copy, _) => Some(Event::Copy),
        // A line that was copied whole has its line break.
        (Key::V, true) | (Key::Paste, _) => Some(Event::Paste(text()?.trim_end_matches(['\r', '\n']).into())),
        _ => None,
    }
}
