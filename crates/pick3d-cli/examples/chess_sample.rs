//! Makes the sample scene: `cargo run -p pick3d-cli --example chess_sample > samples/chess.glb`

use std::io::{self, Write};

use serde_json::{Value, json};

/// Few enough that single faces can be seen and picked.
const FACETS: u16 = 10;
/// Both odd, so that a piece can stand at the centre of the default view.
const FILES: u8 = 5;
const RANKS: u8 = 3;
const BOARD_HEIGHT: f64 = 0.25;

/// The radius and height of points on a turned piece's outline, from the bottom up.
type Profile = &'static [[f64; 2]];

const FOOT: Profile = &[[0.0, 0.0], [0.36, 0.0], [0.36, 0.09], [0.29, 0.15], [0.30, 0.20]];
#[rustfmt::skip]
const PAWN: Profile = &[
    [0.19, 0.28], [0.11, 0.58], [0.22, 0.62], [0.22, 0.66], [0.10, 0.70], [0.19, 0.78], [0.21, 0.88],
    [0.14, 1.00], [0.0, 1.05],
];
#[rustfmt::skip]
const ROOK: Profile = &[
    [0.25, 0.28], [0.20, 0.88], [0.31, 0.98], [0.31, 1.24], [0.21, 1.24], [0.21, 1.10], [0.0, 1.10],
];
#[rustfmt::skip]
const BISHOP: Profile = &[
    [0.20, 0.30], [0.10, 0.86], [0.24, 0.91], [0.24, 0.95], [0.11, 1.00], [0.21, 1.15], [0.18, 1.30],
    [0.04, 1.50], [0.08, 1.56], [0.0, 1.63],
];
#[rustfmt::skip]
const QUEEN: Profile = &[
    [0.29, 0.28], [0.13, 1.12], [0.28, 1.17], [0.28, 1.22], [0.15, 1.28], [0.31, 1.72], [0.20, 1.68],
    [0.06, 1.80], [0.10, 1.88], [0.0, 1.97],
];

#[derive(Default)]
struct MeshBuilder {
    positions: Vec<[f64; 3]>,
    indices: Vec<u16>,
}

impl MeshBuilder {
    fn turned(profile: Profile) -> Self {
        let mut surface = Self::default();
        let mut rings: Vec<Vec<u16>> = Vec::new();
        for &[radius, height] in FOOT.iter().chain(profile) {
            let first = surface.positions.len() as u16;
            let count = if radius == 0.0 { 1 } else { FACETS };
            surface.positions.extend((0..count).map(|facet| {
                let (sin, cos) = (std::f64::consts::TAU * f64::from(facet) / f64::from(FACETS)).sin_cos();
                [radius * sin, height, radius * cos]
            }));
            rings.push((0..=FACETS).map(|facet| first + facet % count).collect());
        }
        for (lower, upper) in rings.iter().zip(&rings[1..]) {
            for (lower, upper) in lower.windows(2).zip(upper.windows(2)) {
                surface.join([lower[0], lower[1], upper[1], upper[0]]);
            }
        }
        surface
    }

    /// Adds a quadrilateral's two triangles, or the one that has an area at a pole.
    fn join(&mut self, [a, b, c, d]: [u16; 4]) {
        let triangles = [[a, b, c], [a, c, d]].into_iter();
        self.indices.extend(triangles.filter(|[a, b, c]| a != b && b != c).flatten());
    }

    fn quad(&mut self, corners: [[f64; 3]; 4]) {
        let first = self.positions.len() as u16;
        self.positions.extend(corners);
        self.join([0, 1, 2, 3].map(|corner| first + corner));
    }
}

/// The corners of a level rectangle with these half sides, anticlockwise from above.
fn rectangle([x, y, z]: [f64; 3], [dx, dz]: [f64; 2]) -> [[f64; 3]; 4] {
    [[x - dx, y, z + dz], [x + dx, y, z + dz], [x + dx, y, z - dz], [x - dx, y, z - dz]]
}

/// The middle of a square, counted from white's left-hand corner.
fn square_centre(file: u8, rank: u8) -> [f64; 3] {
    [f64::from(file) - f64::from(FILES / 2), BOARD_HEIGHT, f64::from(RANKS / 2) - f64::from(rank)]
}

/// The dark squares, the light squares and the frame.
fn board() -> [MeshBuilder; 3] {
    let [mut dark, mut light, mut frame] = <[MeshBuilder; 3]>::default();
    for file in 0..FILES {
        for rank in 0..RANKS {
            let squares = if (file + rank) % 2 == 0 { &mut dark } else { &mut light };
            squares.quad(rectangle(square_centre(file, rank), [0.5; 2]));
        }
    }
    let halves = [FILES, RANKS].map(|squares| f64::from(squares) / 2.0);
    let rims = [[0.3, 0.0], [0.3, BOARD_HEIGHT - 0.08], [0.22, BOARD_HEIGHT], [0.0, BOARD_HEIGHT]]
        .map(|[margin, height]| rectangle([0.0, height, 0.0], halves.map(|half| half + margin)));
    for (lower, upper) in rims.iter().zip(&rims[1..]) {
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            frame.quad([lower[from], lower[to], upper[to], upper[from]]);
        }
    }
    frame.quad([3, 2, 1, 0].map(|corner| rims[0][corner]));
    [dark, light, frame]
}

/// A binary glTF file in the making. Each method returns the index of what it adds.
#[derive(Default)]
struct Glb {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl Glb {
    fn material(&mut self, name: &str, [red, green, blue]: [f64; 3]) -> usize {
        let look =
            json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.5 });
        push(&mut self.materials, json!({ "name": name, "pbrMetallicRoughness": look }))
    }

    fn accessor(&mut self, bytes: Vec<u8>, mut accessor: Value) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        accessor["bufferView"] = push(&mut self.views, view).into();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        push(&mut self.accessors, accessor)
    }

    fn primitive(&mut self, surface: &MeshBuilder, material: usize) -> Value {
        const FLOAT: u32 = 5126;
        const UNSIGNED_SHORT: u32 = 5123;
        // On a grid, so that the last bits of a platform's sine do not change the file.
        let snap = |x: f64| (x * 4096.0).round() as i32 as f32 / 4096.0;
        let points: Vec<_> = surface.positions.iter().map(|position| position.map(snap)).collect();
        let extreme = |pick: fn(f32, f32) -> f32| [0, 1, 2].map(|i| points.iter().map(|p| p[i]).reduce(pick));
        let positions = self.accessor(
            points.iter().flatten().flat_map(|x| x.to_le_bytes()).collect(),
            json!({
                "componentType": FLOAT, "type": "VEC3", "count": points.len(),
                "min": extreme(f32::min), "max": extreme(f32::max),
            }),
        );
        let indices = self.accessor(
            surface.indices.iter().flat_map(|index| index.to_le_bytes()).collect(),
            json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": surface.indices.len() }),
        );
        json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": material })
    }

    fn mesh(&mut self, name: &str, parts: &[(&MeshBuilder, usize)]) -> usize {
        let primitives: Vec<_> =
            parts.iter().map(|&(surface, material)| self.primitive(surface, material)).collect();
        push(&mut self.meshes, json!({ "name": name, "primitives": primitives }))
    }

    /// One player's pieces under a node. Pieces of a kind share a mesh.
    fn player(&mut self, player: &str, color: [f64; 3], kinds: &[(&str, Profile, &[&str])]) -> usize {
        let material = self.material(player, color);
        let mut children = Vec::new();
        for &(kind, profile, squares) in kinds {
            let name = format!("{player} {kind}");
            let mesh = self.mesh(&name, &[(&MeshBuilder::turned(profile), material)]);
            for square in squares {
                let translation = square_centre(square.as_bytes()[0] - b'a', square.as_bytes()[1] - b'1');
                let name = if squares.len() == 1 { name.clone() } else { format!("{name} {square}") };
                children.push(push(
                    &mut self.nodes,
                    json!({ "name": name, "mesh": mesh, "translation": translation }),
                ));
            }
        }
        push(&mut self.nodes, json!({ "name": player, "children": children }))
    }

    fn finish(self, root: usize) -> Vec<u8> {
        let document = json!({
            "asset": { "version": "2.0", "generator": "pick3d" },
            "scene": 0,
            "scenes": [{ "nodes": [root] }],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": self.materials,
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "byteLength": self.binary.len() }],
        });
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunks =
            [&word(text.len())[..], b"JSON", &text, &word(self.binary.len()), b"BIN\0", &self.binary]
                .concat();
        [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
    }
}

fn chess() -> Vec<u8> {
    let mut glb = Glb::default();
    let white = glb.player(
        "white",
        [0.86, 0.82, 0.72],
        &[("queen", QUEEN, &["c2"]), ("rook", ROOK, &["a1"]), ("pawn", PAWN, &["b1", "e1"])],
    );
    let black = glb.player(
        "black",
        [0.06, 0.10, 0.24],
        &[("bishop", BISHOP, &["b3"]), ("rook", ROOK, &["e3"]), ("pawn", PAWN, &["a3", "d3"])],
    );
    let [dark, light, frame] = board();
    let parts = [
        (&dark, glb.material("dark squares", [0.07, 0.30, 0.33])),
        (&light, glb.material("light squares", [0.62, 0.72, 0.70])),
        (&frame, glb.material("frame", [0.13, 0.075, 0.05])),
    ];
    let mesh = glb.mesh("board", &parts);
    let board = push(&mut glb.nodes, json!({ "name": "board", "mesh": mesh, "children": [white, black] }));
    glb.finish(board)
}

fn main() -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(&chess())?;
    out.flush()
}

#[test]
fn the_checked_in_sample_is_not_stale() {
    let checked_in = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/chess.glb")).unwrap();
    assert!(
        checked_in == chess(),
        "samples/chess.glb differs; the first line of this file says how to remake it"
    );
}
