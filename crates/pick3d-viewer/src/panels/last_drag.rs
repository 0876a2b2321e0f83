//! The numbers of the last drag, to be typed over.

use eframe::egui::{CursorIcon, DragValue, Ui};

use crate::editor::Editor;
use crate::labels::heading;
use crate::quantity::{Precision, Value, parse_number};
use crate::result::Result;
use crate::transformation::{Amount, LastDrag};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, last_drag: Option<&mut LastDrag>) -> Result {
    let Some((before, last_drag)) = last_drag.and_then(|it| Some((it.amount(editor)?, it))) else {
        return Ok(());
    };
    heading(ui, "Last drag");
    let (mut amount, precision) = (before, Precision::of(&editor.document));
    let field = |ui: &mut Ui, name: &str, number: &mut f64, value: fn(f64) -> Value| {
        // It cannot be dragged, which would make a step to undo in every frame.
        let field = DragValue::new(number)
            .speed(0.0)
            .prefix(format!("{name} "))
            .update_while_editing(false)
            .custom_formatter(move |number, _| precision.value(value(number)))
            .custom_parser(parse_number);
        ui.add(field).on_hover_cursor(CursorIcon::Text);
    };
    ui.horizontal_wrapped(|ui| match &mut amount {
        Amount::Move(shift) => {
            (0..3).for_each(|axis| field(ui, ["X", "Y", "Z"][axis], &mut shift[axis], Value::Size))
        }
        Amount::Turn { degrees, .. } => field(ui, "Angle", degrees, Value::Degrees),
        Amount::Scale { factor, .. } => field(ui, "Factor", factor, Value::Factor),
    });
    match amount {
        _ if amount == before => Ok(()),
        Amount::Scale { factor, .. } if factor <= 0.0 => {
            editor.notice = Some(format!("Type {}.", amount.wanted()));
            Ok(())
        }
        _ => last_drag.correct(editor, amount),
    }
}
