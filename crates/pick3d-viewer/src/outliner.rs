//! The tree of objects.

use std::collections::HashSet;

use eframe::egui::{Align, Button, Label, Layout, Response, RichText, ScrollArea, Sense, Ui, vec2};
use pick3d::interact::Modifiers;
use pick3d::{ObjectId, Target};

use crate::document::Document;
use crate::editor::Editor;
use crate::icons::Icon;
use crate::labels::{counted, heading};
use crate::picking::ElementRef;
use crate::result::Result;
use crate::theme::CYAN;
use crate::viewport::Viewport;

const ROW_HEIGHT: f32 = 20.0;
/// Deeper objects are indented no further, to leave room for their names.
const MAX_INDENT: u8 = 8;

#[derive(Default)]
pub(crate) struct Outliner {
    folded: HashSet<ObjectId>,
    /// The first selected object, which is scrolled into view when it changes.
    revealed: Option<ObjectId>,
    offset: f32,
}

impl Outliner {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) -> Result {
        heading(ui, "Outliner");
        ui.add(Label::new(RichText::new(editor.document.title()).strong()).truncate());
        if let Some(warnings) =
            editor.document.model().map(|model| model.warnings()).filter(|all| !all.is_empty())
        {
            let text: Vec<_> = warnings.iter().map(ToString::to_string).collect();
            ui.colored_label(ui.visuals().warn_fg_color, counted(text.len(), ["warning", "warnings"]))
                .on_hover_text(text.join("\n"));
        }
        ui.spacing_mut().item_spacing = vec2(1.0, 0.0);
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);

        let rows = self.rows(&editor.document);
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let first = editor.selection().objects().next();
        if std::mem::replace(&mut self.revealed, first) != first
            && let Some(row) = rows.iter().position(|&(id, _)| Some(id) == first)
            && !(0.0..ui.available_height() - ROW_HEIGHT).contains(&(row as f32 * ROW_HEIGHT - self.offset))
        {
            area =
                area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let output = area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            rows[range].iter().try_for_each(|&(id, depth)| {
                let (size, layout) =
                    (vec2(ui.available_width(), ROW_HEIGHT), Layout::left_to_right(Align::Center));
                ui.allocate_ui_with_layout(size, layout, |ui| self.row(ui, editor, viewport, id, depth)).inner
            })
        });
        self.offset = output.state.clamped_offset().y;
        output.inner
    }

    /// The objects that are not folded away, each with its depth.
    fn rows(&self, document: &Document) -> Vec<(ObjectId, u8)> {
        let roots = document.objects().filter(|object| object.parent().is_none());
        let mut stack: Vec<_> = roots.map(|root| (root.id(), 0)).collect();
        stack.reverse();
        let mut rows = Vec::new();
        while let Some((id, depth)) = stack.pop() {
            rows.push((id, depth));
            if let (Ok(object), false) = (document.scene().object(id), self.folded.contains(&id)) {
                let start = stack.len();
                stack.extend(object.children().map(|child| (child, MAX_INDENT.min(depth + 1))));
                stack[start..].reverse();
            }
        }
        rows
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        viewport: &mut Viewport,
        id: ObjectId,
        depth: u8,
    ) -> Result {
        let object = editor.document.scene().object(id)?;
        let (is_hidden, is_selectable) = (object.is_hidden(), object.is_selectable());
        ui.add_space(f32::from(depth) * 9.0);
        let fold = if self.folded.contains(&id) { Icon::Folded } else { Icon::Unfolded };
        if icon_button(ui, (object.children().len() > 0).then_some(fold)).accessible_name("Fold").clicked()
            && !self.folded.remove(&id)
        {
            self.folded.insert(id);
        }

        let mut name = RichText::new(editor.document.name(id));
        if viewport.hover.is_some_and(|hover| hover.object == id) {
            name = name.color(CYAN);
        } else if is_hidden {
            name = name.weak();
        }
        let button = Button::selectable(editor.selection().contains_object(id), name).truncate();
        let room = vec2(ui.available_width() - 22.0, ROW_HEIGHT);
        let layout = Layout::left_to_right(Align::Center).with_main_justify(true).with_main_align(Align::Min);
        let response =
            ui.allocate_ui_with_layout(room, layout, |ui| ui.add_enabled(is_selectable, button)).inner;
        let response = response.on_disabled_hover_text("Locked: it hides things, and cannot be selected");
        let part = Some(ElementRef { object: id, element: None });
        if response.hovered() {
            viewport.outliner_hover = part;
        }
        if response.clicked() {
            let operation =
                ui.input(|input| Modifiers::new(input.modifiers.shift, input.modifiers.command)).for_click();
            editor.set_target(Target::Object);
            editor.select(editor.combined(&ElementRef::selection(part, Target::Object)?, operation)?);
        }
        if let Some(bounding_sphere) =
            response.double_clicked().then(|| editor.selection_bounding_sphere()).flatten()
        {
            viewport.frame(bounding_sphere);
        }

        let eye = if is_hidden { Icon::ClosedEye } else { Icon::OpenEye };
        let verb = if is_hidden { "Show" } else { "Hide" };
        if icon_button(ui, Some(eye)).accessible_name(verb).on_hover_text(verb).clicked() {
            editor.toggle_hidden(id)?;
        }
        Ok(())
    }
}

/// With no icon, it only takes up the room.
fn icon_button(ui: &mut Ui, icon: Option<Icon>) -> Response {
    let sense = if icon.is_some() { Sense::CLICK } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(15.0, ROW_HEIGHT), sense);
    let color =
        if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    icon.inspect(|icon| icon.paint(ui.painter(), rect.center(), color));
    response
}
