//! What must hold for any bytes at all. The fuzzers share this with the mutation tests.

use std::fs;
use std::path::Path;

use pick3d::{Lens, Ray, Region, Snap, Target, View};
use pick3d_io::{Limit, Loader, Model};

/// Its limits are low, so that a file that is large by right is not taken for a hang.
pub(crate) fn loader() -> Loader {
    let bytes = [Limit::DecodedBytes, Limit::MaskTexels].map(|limit| (limit, 1 << 22));
    let counts = [Limit::Vertices, Limit::Elements, Limit::Objects, Limit::RigValues, Limit::PoseValues];
    let limits = counts.map(|limit| (limit, 20_000)).into_iter().chain(bytes);
    let loader = Loader::new().attributes(true).markers(4.0).unwrap();
    limits.fold(loader, |loader, (limit, most)| loader.limit(limit, most))
}

/// A file may load or be refused, but nothing may panic, and every message must be safe to print. Says if it loaded.
pub(crate) fn exercise(loaded: Result<Model, pick3d_io::Error>) -> bool {
    let messages = match &loaded {
        Ok(model) => model.warnings().iter().map(ToString::to_string).collect(),
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.concat().contains(char::is_control), "{messages:?}");
    let Ok(mut model) = loaded else { return false };
    ask(&model);
    if !model.animations().is_empty() {
        _ = model.animate(Some(0), 0.5);
        ask(&model);
    }
    _ = model.keep_only_proxies();
    let mut baked = Vec::new();
    if model.bake_to(&mut baked).is_ok() {
        let opened = Loader::new().verify(true).load_baked(baked, "again");
        assert!(opened.is_ok() || model.format() == pick3d_io::Format::Baked, "{opened:?}");
    }
    true
}

/// A material library only shades, so whatever it holds, its model must load.
pub(crate) fn exercise_library(library: &[u8], folder: &Path) -> bool {
    let (model, obj) = (folder.join("a.obj"), "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    if !model.exists() {
        fs::write(&model, obj).unwrap();
    }
    fs::write(folder.join("a.mtl"), library).unwrap();
    exercise(Ok(loader().load(model).unwrap()))
}

fn ask(model: &Model) {
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at([0.7, 0.6, 9.0], [0.5, 0.5, 0.0], [0.0, 1.0, 0.0], lens, [64.0; 2]).unwrap();
    let query = model.scene().query(&view);
    for hit in query.cast_all(&Ray::new([0.4, 0.2, 9.0], [0.0, 0.0, -1.0]).unwrap()) {
        _ = hit.face.map(|face| (model.face_number(hit.object, face), model.color(hit.object, face)));
        _ = hit.face.zip(model.appearance(hit.object)).map(|(face, it)| (it.uv(face, 0), it.normal(face, 0)));
    }
    for object in model.scene().objects().take(8) {
        _ = (model.intensities(object), model.appearance(object).map(|it| it.vertex_color(0)));
    }
    let textures = model.materials().iter().filter_map(|material| material.base_color_texture());
    textures.take(2).for_each(|texture| _ = model.decode_image(texture.image()));
    _ = query.snap([30.0, 34.0], 8.0, Snap::VERTEX);
    _ = query.select(&Region::circle([32.0, 32.0], 9.0).unwrap(), Target::Face);
}
