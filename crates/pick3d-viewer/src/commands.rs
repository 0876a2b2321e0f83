//! Everything that a menu, a button or a key can do.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};
use pick3d::interact::Space;
use pick3d::{Selection, Target};

use crate::document::Document;
use crate::export::Output;
use crate::face_sets;
use crate::files::Leave;
use crate::result::Result;
use crate::settings::Tool;
use crate::spreading;
use crate::state::Viewer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Open,
    OpenDemo,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    SelectAll,
    SelectNone,
    Invert,
    Grow,
    Shrink,
    Linked,
    Smooth,
    SameGroup,
    SameMaterial,
    Search,
    EdgeLoops,
    EdgeRings,
    FaceLoops,
    Hide,
    Isolate,
    ShowAll,
    Delete,
    Target(Target),
    Tool(Tool),
    Local,
    XRay,
    Snap,
    FrameSelection,
    FrameAll,
    Front,
    Right,
    Top,
    Orthographic,
    ZUp,
    Shortcuts,
}

/// A command with its label and its keys.
pub(crate) type KeyBinding = (Command, &'static str, Modifiers, Key);

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

pub(crate) const MENUS: [(&str, &[KeyBinding]); 5] = [
    (
        "File",
        &[
            (Command::Open, "Open…", CTRL, Key::O),
            (Command::OpenDemo, "Open the built-in scene", CTRL, Key::N),
            (Command::Save, "Save", CTRL, Key::S),
            (Command::SaveAs, "Save as…", CTRL_SHIFT, Key::S),
            (Command::Export, "Export…", CTRL, Key::E),
            (Command::Quit, "Quit", CTRL, Key::Q),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", CTRL, Key::Z),
            (Command::Redo, "Redo", CTRL_SHIFT, Key::Z),
            (Command::Delete, "Delete", PLAIN, Key::Delete),
            (Command::Hide, "Hide", PLAIN, Key::H),
            (Command::Isolate, "Isolate", SHIFT, Key::H),
            (Command::ShowAll, "Show all", Modifiers::ALT, Key::H),
        ],
    ),
    (
        "Selection",
        &[
            (Command::SelectAll, "Select all", CTRL, Key::A),
            (Command::SelectNone, "Select none", Modifiers::ALT, Key::A),
            (Command::Invert, "Invert", CTRL, Key::I),
            (Command::Grow, "Grow", PLAIN, Key::CloseBracket),
            (Command::Shrink, "Shrink", PLAIN, Key::OpenBracket),
            (Command::Linked, "Select linked", CTRL, Key::L),
            (Command::Smooth, "Select up to creases", CTRL_SHIFT, Key::L),
            (Command::SameGroup, "Select the same group", SHIFT, Key::G),
            (Command::SameMaterial, "Select the same material", SHIFT, Key::M),
            (Command::EdgeLoops, "Select edge loops", Modifiers::ALT, Key::L),
            (Command::EdgeRings, "Select edge rings", Modifiers::ALT, Key::R),
            (Command::FaceLoops, "Select face loops", Modifiers::ALT, Key::F),
            (Command::Search, "Search the outliner", CTRL, Key::F),
        ],
    ),
    (
        "View",
        &[
            (Command::FrameSelection, "Frame the selection", PLAIN, Key::F),
            (Command::FrameAll, "Frame everything", PLAIN, Key::Home),
            (Command::Front, "From the front", CTRL, Key::Num1),
            (Command::Right, "From the right", CTRL, Key::Num3),
            (Command::Top, "From the top", CTRL, Key::Num7),
            (Command::Orthographic, "Orthographic", PLAIN, Key::Num5),
            (Command::ZUp, "Z is up", PLAIN, Key::U),
        ],
    ),
    ("Help", &[(Command::Shortcuts, "Shortcuts", PLAIN, Key::F1)]),
];

pub(crate) const TOOLBAR: [(&str, &[KeyBinding]); 4] = [
    (
        "Mode",
        &[
            (Command::Target(Target::Object), "Object", PLAIN, Key::Num4),
            (Command::Target(Target::Face), "Face", PLAIN, Key::Num3),
            (Command::Target(Target::Edge), "Edge", PLAIN, Key::Num2),
            (Command::Target(Target::Vertex), "Vertex", PLAIN, Key::Num1),
        ],
    ),
    (
        "Select",
        &[
            (Command::Tool(Tool::Rectangle), "Rectangle", PLAIN, Key::B),
            (Command::Tool(Tool::Lasso), "Lasso", PLAIN, Key::L),
            (Command::Tool(Tool::Brush), "Brush", PLAIN, Key::C),
            (Command::Tool(Tool::Measure), "Measure", PLAIN, Key::M),
        ],
    ),
    (
        "Transform",
        &[
            (Command::Tool(Tool::Move), "Move", PLAIN, Key::W),
            (Command::Tool(Tool::Rotate), "Rotate", PLAIN, Key::E),
            (Command::Tool(Tool::Scale), "Scale", PLAIN, Key::R),
            (Command::Tool(Tool::Slide), "Slide", PLAIN, Key::G),
            (Command::Tool(Tool::Spring), "Spring", PLAIN, Key::T),
        ],
    ),
    (
        "Options",
        &[
            (Command::Local, "Local axes", PLAIN, Key::X),
            (Command::Snap, "Snap", PLAIN, Key::V),
            (Command::XRay, "X-ray", Modifiers::ALT, Key::Z),
        ],
    ),
];

/// Second keys, from other editors' habits.
const UNLISTED: [KeyBinding; 4] = [
    (Command::Export, "Export…", CTRL_SHIFT, Key::E),
    (Command::Delete, "Delete", PLAIN, Key::Backspace),
    (Command::Redo, "Redo", CTRL, Key::Y),
    (Command::FrameSelection, "Frame the selection", PLAIN, Key::Period),
];

/// Faces that meet at a greater angle than this, in degrees, have a crease between them.
const CREASE: f64 = 25.0;

pub(crate) fn keys(ui: &Ui, &(.., modifiers, key): &KeyBinding) -> String {
    let text = ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
    text.replace(key.name(), key.symbol_or_name())
}

impl Command {
    /// In order. A slow frame may bring several.
    pub(crate) fn pressed(ui: &Ui) -> Vec<Self> {
        let command = |event: &Event| {
            let Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            let mut entries = MENUS.iter().chain(&TOOLBAR).flat_map(|(_, entries)| *entries).chain(&UNLISTED);
            entries.find(|entry| entry.3 == *key && modifiers.matches_exact(entry.2)).map(|entry| entry.0)
        };
        ui.input(|input| input.events.iter().filter_map(command).collect())
    }

    /// These work while text is being typed, too.
    pub(crate) fn is_about_files(self) -> bool {
        matches!(self, Self::Open | Self::OpenDemo | Self::Save | Self::SaveAs | Self::Export | Self::Quit)
    }

    pub(crate) fn is_enabled(self, viewer: &Viewer) -> bool {
        let selection = viewer.editor.selection();
        match self {
            Self::Undo => viewer.editor.can_undo(),
            Self::Redo => viewer.editor.can_redo(),
            Self::SelectNone | Self::Hide | Self::Isolate | Self::Delete => !selection.is_empty(),
            Self::ShowAll => !viewer.editor.document.omissions().hidden.is_empty(),
            Self::EdgeLoops | Self::EdgeRings | Self::FaceLoops => {
                !selection.is_empty() && selection.target() == Target::Edge
            }
            Self::Smooth | Self::SameGroup | Self::SameMaterial => {
                !selection.is_empty() && selection.target() == Target::Face
            }
            Self::Grow | Self::Shrink | Self::Linked => {
                !selection.is_empty() && selection.target() != Target::Object
            }
            _ => true,
        }
    }

    pub(crate) fn is_on(self, viewer: &Viewer) -> bool {
        match self {
            Self::Target(target) => viewer.editor.selection().target() == target,
            Self::Tool(tool) => viewer.settings.tool == tool,
            Self::Local => viewer.settings.space == Space::Local,
            Self::XRay => viewer.settings.x_ray,
            Self::Snap => viewer.settings.snaps,
            Self::Orthographic => viewer.viewport.camera.orthographic,
            Self::ZUp => viewer.viewport.camera.z_up,
            _ => false,
        }
    }

    pub(crate) fn run(self, viewer: &mut Viewer) -> Result {
        if !self.is_enabled(viewer) {
            return Ok(());
        }
        (viewer.error, viewer.editor.notice) = (None, None);
        let turns_on = !self.is_on(viewer);
        let Viewer { editor, settings, viewport, .. } = viewer;
        let (document, scene, selection) = (&editor.document, editor.document.scene(), editor.selection());
        match self {
            Self::Open => viewer.leave(Leave::ChooseFile),
            Self::OpenDemo => {
                viewer.leave(Leave::Replace(Box::new((Document::demo()?, viewer.empty_geometry_cache()))))
            }
            Self::Save => viewer.save(),
            Self::SaveAs => viewer.ask_for_path(Some(Output::Save)),
            Self::Export => viewer.ask_for_path(Some(Output::Export)),
            Self::Quit => viewer.leave(Leave::Close),
            Self::Undo => editor.undo()?,
            Self::Redo => editor.redo()?,
            Self::SelectAll => editor.select(Selection::all(scene, selection.target())),
            Self::SelectNone => editor.select(Selection::new(selection.target())),
            Self::Invert => editor.select(selection.inverted(scene)),
            Self::Grow => editor.select(spreading::grown(document, selection)?),
            Self::Shrink => editor.select(spreading::shrunk(document, selection)?),
            Self::Linked => {
                editor.select(spreading::reached(document, selection, selection.connected(scene))?)
            }
            Self::Smooth => {
                let flooded = selection.flooded(scene, CREASE.to_radians())?;
                editor.select(spreading::reached(document, selection, flooded)?);
            }
            Self::SameGroup => editor.select(face_sets::same_groups(document, selection)?),
            Self::SameMaterial => editor.select(face_sets::same_materials(document, selection)?),
            Self::Search => viewer.outliner.wants_focus = true,
            Self::EdgeLoops => editor.select(selection.edge_loops(scene)?),
            Self::EdgeRings => editor.select(selection.edge_rings(scene)?),
            Self::FaceLoops => editor.select(selection.face_loops(scene)?),
            Self::Hide => editor.hide()?,
            Self::Isolate => editor.isolate()?,
            Self::ShowAll => editor.show_all()?,
            Self::Delete => editor.delete()?,
            Self::Target(target) => {
                editor.set_target(target);
                if target != Target::Object && settings.tool.moves_objects() {
                    settings.tool = Tool::Rectangle;
                }
            }
            Self::Tool(tool) => {
                settings.tool = tool;
                if tool.moves_objects() {
                    editor.set_target(Target::Object);
                }
            }
            Self::Local => settings.space = if turns_on { Space::Local } else { Space::World },
            Self::XRay => settings.x_ray = turns_on,
            Self::Snap => settings.snaps = turns_on,
            Self::FrameSelection => viewport
                .frame(editor.selection_bounding_sphere().unwrap_or_else(|| editor.shown_bounding_sphere())),
            Self::FrameAll => viewport.frame(editor.shown_bounding_sphere()),
            Self::Front => viewport.camera.look_from(0.0, 0.0),
            Self::Right => viewport.camera.look_from(FRAC_PI_2, 0.0),
            Self::Top => viewport.camera.look_from(0.0, FRAC_PI_2),
            Self::Orthographic => viewport.camera.orthographic = turns_on,
            Self::ZUp => viewport.camera.z_up = turns_on,
            Self::Shortcuts => viewer.shows_shortcuts = !viewer.shows_shortcuts,
        }
        Ok(())
    }
}
