//! A folder of small models, and ways to run the command in it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use glam::DVec3;
use serde_json::Value;
use tempfile::TempDir;

/// `near` is a triangle at z = 1 that faces -z. `far` is a square of side 4 at z = 0 that faces +z.
const LAYERS: &str = "\
o far\nv -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4
o near\nv -1 -1 1\nv -1 1 1\nv 1 -1 1\nf 5 6 7
";

/// One object: a triangle, a line along one of its sides and on to a tail, and a point.
const KITE: &str = "o kite\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 -4 0\nv -3 3 0\nf 1 2 3\nl 3 1 4\np 5\n";

/// `wall` is the triangle (-3, -3), (5, -3), (-3, 5) at z = 0, and `lamp` is a light in front of it.
const SET: &str = r#"{
    "asset": {"version": "2.0"},
    "nodes": [
        {"name": "wall", "mesh": 0},
        {"name": "lamp", "translation": [0.5, 0.5, 6], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:;base64,AABAwAAAQMAAAAAAAACgQAAAQMAAAAAAAABAwAAAoEAAAAAA"}]
}"#;

/// Looks down -z with ten pixels to the unit, and the origin at (50, 50).
pub(crate) const ORTHO_CAMERA: &str = "--eye 0,0,10 --look-at 0,0,0 --ortho 10 --near 1 --size 100x100";

/// Holds `layers.obj`, `kite.obj`, `set.gltf` and the sample `chess.glb`.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("layers.obj", LAYERS);
        folder.write("kite.obj", KITE);
        folder.write("set.gltf", SET);
        folder.write(
            "chess.glb",
            fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/chess.glb")).unwrap(),
        );
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Blanks part the arguments, except within single quotes.
    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pick3d"));
        for (i, piece) in arguments.split('\'').enumerate() {
            command.args(if i % 2 == 0 { piece.split_whitespace().collect() } else { vec![piece] });
        }
        command.current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub(crate) fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub(crate) fn text(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "pick3d {arguments}: {}", run.stderr);
        run.stdout
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Vec<Value> {
        json_lines(&self.text(&format!("{arguments} --json")))
    }
}

pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn assert_refused(&self, status: i32, mentions: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for mention in mentions {
            assert!(self.stderr.contains(mention), "no {mention:?} in: {}", self.stderr);
        }
    }
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The names of the objects that one answer hits.
pub(crate) fn names(answer: &Value) -> Vec<&str> {
    answer["hits"].as_array().unwrap().iter().map(|hit| hit["object"].as_str().unwrap()).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: [f64; 3]) {
    let found: [f64; 3] = serde_json::from_value(found.clone()).unwrap();
    assert!(DVec3::from(found).distance(expected.into()) < 1e-9, "{found:?} is not {expected:?}");
}
