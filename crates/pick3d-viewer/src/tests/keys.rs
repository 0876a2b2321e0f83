//! Keys that share a frame with other input, pasting, and the list of shortcuts.

use eframe::App;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use pick3d::Target;

use super::{User, facing_tiles};
use crate::clipboard::clipboard_event;

fn key(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

impl User {
    /// As they come after a slow frame.
    fn send_at_once(&mut self, events: impl IntoIterator<Item = Event>) {
        self.0.input_mut().events.extend(events);
        loop {
            let (context, mut input) = (self.0.ctx.clone(), std::mem::take(self.0.input_mut()));
            self.0.state_mut().raw_input_hook(&context, &mut input);
            *self.0.input_mut() = input;
            self.step();
            if self.viewer().postponed.is_empty() {
                return;
            }
        }
    }

    fn omitted_tiles(&self) -> Vec<u32> {
        self.viewer().editor.document.omitted(Target::Face).elements(self.object("tiles").id()).collect()
    }
}

#[test]
fn a_key_acts_on_the_selection_that_was_made_just_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    let [left, right, corner] = [0.1, 1.5, 1.8].map(|x| user.pixel(dvec3(x, x / 2.0, 0.0)));
    let delete = || key(Modifiers::NONE, Key::Delete);
    user.click(left);
    user.move_to(right);
    user.send_at_once([button(right, true), button(right, false), delete()]);
    assert_eq!(user.omitted_tiles(), [1]);

    user.key(Modifiers::COMMAND, Key::Z);
    user.press_and_move(&[right, corner]);
    user.send_at_once([button(corner, false), key(Modifiers::COMMAND, Key::I), delete()]);
    assert_eq!(user.omitted_tiles(), [0, 2]);
}

#[test]
fn letters_that_follow_the_search_key_at_once_are_not_shortcuts() {
    let mut user = User::new();
    user.press("crate");
    let letter = [key(Modifiers::NONE, Key::H), Event::Text("h".into())];
    user.send_at_once([key(Modifiers::COMMAND, Key::F)].into_iter().chain(letter));
    user.step();
    assert!(!user.object("crate").is_hidden() && user.0.query_by_label("red ball").is_none());
}

#[test]
fn a_line_is_pasted_into_a_text_field_and_cut_from_it() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::F);
    let paste = |modifiers| clipboard_event(&key(modifiers, Key::V), || Some("leaf\r\n".into()));
    assert_eq!(paste(Modifiers::NONE), None);
    user.send(paste(Modifiers::COMMAND).unwrap());
    assert!(user.0.query_by_label("leaf").is_some() && user.0.query_by_label("crate").is_none());
    user.send_at_once([key(Modifiers::COMMAND, Key::A), key(Modifiers::COMMAND, Key::X)]);
    let commands = &user.0.output().platform_output.commands;
    assert_eq!(commands[..], [eframe::egui::OutputCommand::CopyText("leaf".into())]);
}

#[test]
fn every_column_of_shortcuts_fits_in_the_narrowest_window() {
    let mut user = User::new();
    user.0.set_size([820.0, 480.0].into());
    user.key(Modifiers::NONE, Key::F1);
    user.0.run_steps(4);
    let right = user.0.get_by_label("Close window").rect().right();
    for keys in ["Right, middle or Alt drag", "Alt+L", "Alt+Z", "Ctrl+Shift+S"] {
        let rect = user.0.get_by_label(keys).rect();
        assert!(
            rect.left() > 0.0 && rect.right() < right.min(820.0) && rect.height() < 20.0,
            "{keys}: {rect}"
        );
    }
}
