//! An MTL statement that names an image, such as `map_d -s 2 2 -clamp on leaf.png`.

use pick3d::Wrap;

use crate::text::{Keyword, Scanner, decode_lossy};

pub(super) struct TextureMap {
    /// From the model's folder.
    pub(super) path: String,
    pub(super) scale: [f64; 2],
    pub(super) offset: [f64; 2],
    pub(super) wrap: Wrap,
    /// Whether an option that is not followed changes its values.
    pub(super) is_altered: bool,
    /// How many bytes of the statement lie between its keyword and the image's name.
    pub(super) options_length: usize,
}

impl TextureMap {
    /// Reads what follows the keyword, in the file named `library`.
    pub(super) fn read(scanner: &mut Scanner, library: &str) -> Self {
        let mut map = Self {
            path: String::new(),
            scale: [1.0; 2],
            offset: [0.0; 2],
            wrap: Wrap::Repeat,
            is_altered: false,
            options_length: 0,
        };
        let start = scanner.offset();
        while scanner.has_word() && scanner.rest().starts_with(b"-") {
            match Keyword::new(scanner.word()).as_bytes() {
                b"-s" => map.scale = numbers(scanner, map.scale),
                b"-o" => map.offset = numbers(scanner, map.offset),
                b"-t" => map.is_altered |= numbers(scanner, [0.0; 2]) != [0.0; 2],
                b"-mm" => map.is_altered |= numbers(scanner, [0.0, 1.0]) != [0.0, 1.0],
                b"-imfchan" => map.is_altered |= matches!(scanner.word(), b"r" | b"b" | b"z"),
                b"-clamp" => map.wrap = if scanner.word() == b"on" { Wrap::Clamp } else { Wrap::Repeat },
                _ => _ = scanner.word(),
            }
        }
        map.options_length = scanner.offset() - start;
        let folder = &library[..library.rfind(['/', '\\']).map_or(0, |at| at + 1)];
        Self { path: format!("{folder}{}", decode_lossy(&scanner.name()).trim_matches('"')), ..map }
    }

    /// From the file's texture coordinates, whose v runs up, to the image's, whose rows run down.
    pub(super) fn uv_transform(&self) -> [[f64; 2]; 3] {
        let ([u, v], [left, bottom]) = (self.scale, self.offset);
        [[u, 0.0], [0.0, -v], [left, 1.0 - bottom]]
    }
}

/// An option has up to three, and a third is for solid textures.
fn numbers(scanner: &mut Scanner, mut values: [f64; 2]) -> [f64; 2] {
    for index in 0..3 {
        let Some(value) = Scanner::new(scanner.rest()).number().ok().filter(|value| value.is_finite()) else {
            break;
        };
        scanner.word();
        values.get_mut(index).into_iter().for_each(|own| *own = value);
    }
    values
}
