//! The tree of objects, groups and materials, with its search.

mod rows;

use std::collections::HashSet;

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align, Button, Label, Layout, Response, RichText, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};
use pick3d::interact::Modifiers;
use pick3d::{ObjectId, Operation, Selection, Target};

use self::rows::{Item, Row, rows};
use crate::editor::Editor;
use crate::face_sets;
use crate::icons::Icon;
use crate::labels::{counted, heading};
use crate::picking::ElementRef;
use crate::result::Result;
use crate::subset::selection_of;
use crate::theme::CYAN;
use crate::viewport::Viewport;

const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub(crate) struct Outliner {
    /// Puts the cursor in the search field in the next frame.
    pub(crate) wants_focus: bool,
    search: String,
    /// What has been folded or unfolded.
    toggled: HashSet<Item>,
    /// With the document's revision that they were listed for.
    rows: Option<(u64, Vec<Row>)>,
    /// The groups and materials that were clicked, which are marked while the selection is the one that they made.
    clicked: Option<(Selection, HashSet<Item>)>,
    /// The first selected object, which is scrolled into view when it changes.
    revealed: Option<ObjectId>,
    offset: f32,
}

impl Outliner {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) -> Result {
        heading(ui, "Outliner");
        ui.add(Label::new(RichText::new(editor.title()).strong()).truncate());
        if let Some(warnings) =
            editor.document.model().map(|model| model.warnings()).filter(|all| !all.is_empty())
        {
            let text: Vec<_> = warnings.iter().map(ToString::to_string).collect();
            ui.colored_label(ui.visuals().warn_fg_color, counted(text.len(), ["warning", "warnings"]))
                .on_hover_text(text.join("\n"));
        }
        let field =
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        ui.spacing_mut().item_spacing = vec2(1.0, 0.0);
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);

        self.clicked.take_if(|(selection, _)| selection != editor.selection());
        let revision = editor.document.revision();
        let rows = match self.rows.take() {
            Some((listed, rows)) if listed == revision && !field.changed() => rows,
            _ => rows(&editor.document, &self.search, &self.toggled),
        };
        if rows.is_empty() && !self.search.is_empty() {
            ui.weak("No name has that in it.");
        }
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let first = editor.selection().objects().next();
        if std::mem::replace(&mut self.revealed, first) != first
            && self.clicked.is_none()
            && let Some(row) = rows.iter().position(|row| Some(row.item) == first.map(Item::Object))
            && !(0.0..ui.available_height() - ROW_HEIGHT).contains(&(row as f32 * ROW_HEIGHT - self.offset))
        {
            area =
                area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let toggled = self.toggled.len();
        let output = area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            rows[range].iter().try_for_each(|row| {
                let (size, layout) =
                    (vec2(ui.available_width(), ROW_HEIGHT), Layout::left_to_right(Align::Center));
                ui.allocate_ui_with_layout(size, layout, |ui| self.row(ui, editor, viewport, row)).inner
            })
        });
        self.rows = (self.toggled.len() == toggled).then_some((revision, rows));
        self.offset = output.state.clamped_offset().y;
        output.inner
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport, row: &Row) -> Result {
        ui.add_space(f32::from(row.depth) * 9.0);
        let fold = row.is_unfolded.map(|is_unfolded| if is_unfolded { Icon::Unfolded } else { Icon::Folded });
        if icon_button(ui, fold, "Fold").clicked() && !self.toggled.remove(&row.item) {
            self.toggled.insert(row.item);
        }
        let name = RichText::new(row.item.name(&editor.document));
        let response = match row.item {
            Item::Object(id) => object_row(ui, editor, viewport, id, name)?,
            Item::Materials => ui.label(name.strong()),
            item => self.faces_row(ui, editor, item, name.italics())?,
        };
        if let Some(bounding_sphere) =
            response.double_clicked().then(|| editor.selection_bounding_sphere()).flatten()
        {
            viewport.frame(bounding_sphere);
        }
        Ok(())
    }

    /// A click on a group or a material selects its faces.
    fn faces_row(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        item: Item,
        name: RichText,
    ) -> Result<Response> {
        let is_marked = self.clicked.as_ref().is_some_and(|(_, items)| items.contains(&item));
        let response = name_button(ui, name, is_marked, true);
        if response.clicked() {
            let faces = match item {
                Item::Group(id, group) => face_sets::of_group(&editor.document, id, group)?,
                _ => face_sets::of_materials(&editor.document, |index| item == Item::Material(index))?,
            };
            let (faces, operation) = (editor.document.shown(faces), click_operation(ui));
            let before = self.clicked.take().filter(|_| operation != Operation::Replace);
            let mut items = before.map(|(_, items)| items).unwrap_or_default();
            if !items.insert(item) && operation == Operation::Toggle {
                items.remove(&item);
            }
            choose(editor, &faces, operation)?;
            self.clicked = Some((editor.selection().clone(), items));
        }
        Ok(response)
    }
}

fn object_row(
    ui: &mut Ui,
    editor: &mut Editor,
    viewport: &mut Viewport,
    id: ObjectId,
    mut name: RichText,
) -> Result<Response> {
    let object = editor.document.scene().object(id)?;
    let is_shown = editor.document.omissions().shows(object);
    if viewport.hover.is_some_and(|hover| hover.object == id) {
        name = name.color(CYAN);
    } else if !is_shown {
        name = name.weak();
    }
    let response = name_button(ui, name, editor.selection().contains_object(id), object.is_selectable())
        .on_disabled_hover_text("Locked: it hides things, and cannot be selected");
    if response.hovered() {
        viewport.outliner_hover = Some(ElementRef { object: id, element: None });
    }
    if response.clicked() {
        choose(editor, &editor.document.shown(selection_of([id])?), click_operation(ui))?;
    }
    let (eye, verb) = if is_shown { (Icon::OpenEye, "Hide") } else { (Icon::ClosedEye, "Show") };
    if icon_button(ui, Some(eye), verb).on_hover_text(verb).clicked() {
        editor.toggle_hidden(id)?;
    }
    Ok(response)
}

/// Combines objects or faces with the selection, which changes its mode to theirs.
fn choose(editor: &mut Editor, chosen: &Selection, operation: Operation) -> Result {
    if chosen.is_empty() {
        let what = if chosen.target() == Target::Object { "That object is" } else { "All its faces are" };
        editor.notice = Some(format!("{what} hidden or deleted. Alt+H shows all that is hidden."));
        return Ok(());
    }
    if operation == Operation::Replace {
        editor.select(chosen.clone());
    } else {
        editor.set_target(chosen.target());
        editor.select(editor.combined(chosen, operation)?);
    }
    Ok(())
}

fn click_operation(ui: &Ui) -> Operation {
    ui.input(|input| Modifiers::new(input.modifiers.shift, input.modifiers.command)).for_click()
}

/// It leaves room for an icon after it.
fn name_button(ui: &mut Ui, name: RichText, is_selected: bool, is_enabled: bool) -> Response {
    let button = Button::selectable(is_selected, name).truncate();
    let room = vec2(ui.available_width() - 22.0, ROW_HEIGHT);
    let layout = Layout::left_to_right(Align::Center).with_main_justify(true).with_main_align(Align::Min);
    ui.allocate_ui_with_layout(room, layout, |ui| ui.add_enabled(is_enabled, button)).inner
}

/// With no icon, it only takes up the room.
fn icon_button(ui: &mut Ui, icon: Option<Icon>, label: &str) -> Response {
    let sense = if icon.is_some() { Sense::CLICK } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(15.0, ROW_HEIGHT), sense);
    let color =
        if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    if let Some(icon) = icon {
        icon.paint(ui.painter(), rect.center(), color);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    }
    response
}
