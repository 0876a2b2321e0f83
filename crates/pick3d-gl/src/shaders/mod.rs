//! The renderer's programs, each compiled when it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use pick3d::id_buffer::{Codec, IdFormat, Primitive};

use crate::driver::{Gl, Program};
use crate::error::Error;

/// What tells one program from another. Each does only what it must: a `discard` costs the early depth test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) primitive: Primitive,
    pub(crate) is_indexed: bool,
    pub(crate) is_masked: bool,
    pub(crate) planes: usize,
    pub(crate) pass: u32,
}

pub(crate) struct Programs {
    gl: Gl,
    codec: Codec,
    compiled: HashMap<Variant, Program>,
}

impl Programs {
    pub(crate) fn new(gl: &Gl, codec: Codec) -> Self {
        Self { gl: gl.clone(), codec, compiled: HashMap::new() }
    }

    pub(crate) fn get(&mut self, variant: Variant) -> Result<&Program, Error> {
        Ok(match self.compiled.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let [vertex, fragment] = sources(&self.gl, self.codec, variant);
                entry.insert(Program::new(&self.gl, &vertex, &fragment)?)
            }
        })
    }
}

fn sources(gl: &Gl, codec: Codec, variant: Variant) -> [String; 2] {
    let (features, Variant { primitive, is_indexed, is_masked, planes, pass }) = (gl.features(), variant);
    let version = match (features.is_desktop, features.has_gl3) {
        (true, _) => "330 core",
        (false, true) if is_indexed => "320 es",
        (false, true) => "300 es",
        (false, false) => "100",
    };
    let flags = [
        ("ES2", !features.has_gl3),
        ("INTEGER", codec.format() == IdFormat::R32Uint),
        ("POINTS", primitive == Primitive::Points),
        ("LINES", primitive == Primitive::Lines),
        ("TRIANGLES", primitive == Primitive::Triangles),
        ("INDEXED", is_indexed),
        ("MASKED", is_masked),
    ];
    let flags: String =
        flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("#define {name}\n")).collect();
    let common = format!("#version {version}\n{flags}#define PLANES {planes}\n#define PASS {pass}\n");
    let [vertex, fragment] = [include_str!("vertex.glsl"), include_str!("fragment.glsl")];
    let ids = codec.glsl(gl.dialect());
    if features.has_gl3 {
        let common = format!("{common}precision highp float;\nprecision highp int;\n{ids}");
        [
            format!("{common}#define INPUT in\n#define VARYING out\n{vertex}"),
            format!("{common}#define VARYING in\n#define TEXTURE texture\n{fragment}"),
        ]
    } else {
        // Ids become colours in the vertex shader, which always has `highp`. Only planes and masks need it later.
        let needs_highp = is_masked || (primitive == Primitive::Triangles && planes > 0);
        let least = if needs_highp { "highp" } else { "mediump" };
        let precision = format!(
            "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision {least} float;\n#endif\n"
        );
        [
            format!("{common}{ids}#define INPUT attribute\n#define VARYING varying\n{vertex}"),
            format!("{common}{precision}#define VARYING varying\n#define TEXTURE texture2D\n{fragment}"),
        ]
    }
}
