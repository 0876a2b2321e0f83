//! A window in which to clean a scan, and to cut out or measure the parts of a 3D model.
//!
//! It asks pick3d every question, through the public API alone.

mod app;
mod camera;
mod clipboard;
mod commands;
mod demo;
mod document;
mod editor;
mod export;
mod face_sets;
mod file_dialog;
mod files;
mod heat;
mod icons;
mod key_order;
mod labels;
mod loading;
mod measure;
mod omissions;
mod outliner;
mod panels;
mod picking;
mod quantity;
mod render;
mod result;
mod settings;
mod snapshot;
mod spreading;
mod state;
mod subset;
#[cfg(test)]
mod tests;
mod theme;
mod transformation;
mod viewport;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::result::Result;
use crate::state::Viewer;

const USAGE: &str = "\
Clean a scan, cut out a part or measure it. Opens glTF, OBJ, STL, PLY, 3MF, CSV, LAS, LAZ, PCD, E57 and baked files.

Usage: pick3d-viewer [FILE]

With no file it opens a built-in scene. F1 lists the shortcuts.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [flag] if flag == "-h" || flag == "--help" => return print(USAGE),
        [flag] if flag == "-V" || flag == "--version" => {
            return print(concat!("pick3d-viewer ", env!("CARGO_PKG_VERSION")));
        }
        [] => run(None),
        [file] if !file.as_encoded_bytes().starts_with(b"-") => run(Some(file.into())),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome
        .inspect_err(|error| eprintln!("pick3d-viewer: cannot open a window: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn print(text: &str) -> ExitCode {
    println!("{text}");
    ExitCode::SUCCESS
}

fn run(file: Option<PathBuf>) -> eframe::Result {
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([820.0, 480.0])
        .with_drag_and_drop(true);
    let start = |context: &eframe::CreationContext<'_>| -> Result<Box<dyn eframe::App>> {
        let mut viewer = Viewer::new(context.wgpu_render_state.clone().ok_or("wgpu did not start")?)?;
        theme::apply_theme(&context.egui_ctx);
        if let Some(file) = file {
            viewer.open(file);
        }
        Ok(Box::new(viewer))
    };
    eframe::run_native(
        "pick3d viewer",
        eframe::NativeOptions { viewport, clipboard_shortcuts: false, ..Default::default() },
        Box::new(start),
    )
}
