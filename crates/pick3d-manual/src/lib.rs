//! A function for each page of the manual. Its body is the page's code, and its parameters are what that takes as given.

#![allow(unused, reason = "a page shows how to get a value, and seldom uses it")]
#![allow(clippy::too_many_arguments, clippy::redundant_closure)]

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pick3d::id_buffer::*;
use pick3d::interact::*;
use pick3d::intersect::{Plane, Sphere};
use pick3d::*;
use pick3d_io::{Limit, Loader};

type Done = Result<(), Box<dyn std::error::Error>>;
type Cursor = [f64; 2];
type Point = [f64; 3];
type Matrix = [[f32; 4]; 4];

macro_rules! code_of {
    ($page:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $page, ".rs"))
    };
}

// Fails if a page has code, and no function here.
include!(concat!(env!("OUT_DIR"), "/roll_call.rs"));

fn readme() -> Done {
    code_of!("readme")
}

fn baking() -> Done {
    code_of!("baking")
}

fn cameras(world_to_view: Matrix, projection: Matrix) -> Done {
    code_of!("cameras")
}

fn clicks(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    mut cycler: Cycler,
    valve: ObjectId,
    dimension_lines: GeometryId,
) -> Done {
    code_of!("clicks")
}

fn deformation(
    mut scene: Scene,
    [cloth, terrain, body]: [GeometryId; 3],
    [positions, stroke, smile, blink]: [Vec<[f32; 3]>; 4],
    (joints, weights, matrices): (Vec<[u16; 4]>, Vec<[f32; 4]>, Vec<Matrix>),
    character: ObjectId,
) -> Done {
    code_of!("deformation")
}

fn dragging(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    frame_seconds: f64,
    id: ObjectId,
    handle: Handle,
    selection: Selection,
) -> Done {
    code_of!("dragging")
}

fn editing(
    mut scene: Scene,
    (mesh, face, tip): (GeometryId, u32, Point),
    (mut selection, mut history): (Selection, SelectionHistory),
    mut face_colors: Vec<[f32; 3]>,
) -> Done {
    code_of!("editing")
}

struct ProgressBar;

impl ProgressBar {
    fn set(&self, _fraction: f64) {}
}

fn files(view: View, cursor: Cursor, bar: ProgressBar, stop: Arc<AtomicBool>, selection: Selection) -> Done {
    code_of!("files")
}

fn groups(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    window: Region,
    (positions, triangles, element_of_each_face): (Vec<[f32; 3]>, Vec<[u32; 3]>, Vec<u32>),
) -> Done {
    code_of!("groups")
}

fn id_buffers(
    scene: Scene,
    view: View,
    cursor: Cursor,
    mut renderer: CpuRenderer,
    mut cycler: Cycler,
    lasso: Region,
    terrain: ObjectId,
    [face_count, left, top, width, height]: [u32; 5],
    bytes: Vec<u8>,
) -> Done {
    const MY_SHADER: &str = "";
    const LAMP_TAG: u64 = 1;
    code_of!("id_buffers")
}

fn limits(upload: Vec<u8>) -> Done {
    code_of!("limits")
}

fn loops(scene: Scene, object: ObjectId, [edge, other_edge]: [u32; 2]) -> Done {
    code_of!("loops")
}

fn missed_clicks(scene: Scene, view: View, cursor: Cursor) -> Done {
    code_of!("missed_clicks")
}

fn nearness(scene: Scene, door: ObjectId, wall: ObjectId) -> Done {
    code_of!("nearness")
}

fn opengl(
    scene: Scene,
    view: View,
    cursor: Cursor,
    context: Arc<glow::Context>,
    mut hovered: IdBuffer,
    (table, size): (IdTable, [u32; 2]),
    draw_everything: fn(u32),
) -> Done {
    use pick3d_gl::*;
    code_of!("opengl")
}

fn queries(scene: Scene, view: View, cursor: Cursor, dragged: ObjectId) -> Done {
    code_of!("queries")
}

fn scenes(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    [mesh, leaf]: [GeometryId; 2],
    room: ObjectId,
    matrix: Matrix,
    [width, height, face_count]: [u32; 3],
    (alpha, uvs, colors): (Vec<u8>, Vec<[f32; 2]>, Vec<[f32; 4]>),
) -> Done {
    code_of!("scenes")
}

fn sections(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    housing: ObjectId,
    (point, normal, plane): (Point, Point, Plane),
    draw_triangles: fn(&[[Point; 3]]),
    draw_line_strip: fn(&[Point]),
) -> Done {
    code_of!("sections")
}

fn selection(scene: Scene, view: View, points: Vec<Cursor>) -> Done {
    code_of!("selection")
}

fn selection_sets(scene: Scene, object: ObjectId, face: u32) -> Done {
    code_of!("selection_sets")
}

fn snapping(scene: Scene, view: View, cursor: Cursor, start: Point, mut selection: Selection) -> Done {
    code_of!("snapping")
}

fn surfaces(scene: Scene, view: View, cursor: Cursor) -> Done {
    code_of!("surfaces")
}

fn volumes(scene: Scene, [shoulder, elbow, wrist]: [Point; 3], body: ObjectId, vertex: u32) -> Done {
    code_of!("volumes")
}

fn wgpu(
    scene: Scene,
    view: View,
    [cursor, mut drawn_cursor]: [Cursor; 2],
    mut hovered: Option<Hit>,
    (device, queue): (::wgpu::Device, ::wgpu::Queue),
) -> Done {
    use pick3d_wgpu::*;
    code_of!("wgpu")
}
