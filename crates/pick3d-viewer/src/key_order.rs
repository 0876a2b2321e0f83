//! Keeps keys in order with clicks when one slow frame brings both.
//!
//! A frame runs its shortcuts before it follows the pointer. Left alone, a Delete that came just after a lasso would be
//! ignored, or would delete the selection from before it.

use eframe::egui::Event;

/// The events that wait for the next frame.
#[derive(Default)]
pub(crate) struct PostponedEvents(Vec<Event>);

impl PostponedEvents {
    /// Ends a frame's events before the first key that must see what came before it: a button, or a shortcut such as
    /// Ctrl+F that makes the keys after it text.
    pub(crate) fn postpone(&mut self, events: &mut Vec<Event>) {
        events.splice(..0, self.0.drain(..));
        let (mut after_button, mut after_shortcut) = (None, None);
        for (next, event) in (1..).zip(&*events) {
            let end = match event {
                Event::PointerButton { .. } => {
                    after_button = Some(next);
                    None
                }
                Event::Key { pressed: true, modifiers, .. } if modifiers.command => {
                    after_shortcut = Some(next);
                    after_button
                }
                Event::Key { pressed: true, .. } => after_button.max(after_shortcut),
                _ => None,
            };
            if let Some(end) = end {
                self.0 = events.split_off(end);
                return;
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
