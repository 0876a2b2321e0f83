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
    (device, queue): (wgpu::Device, wgpu::Queue),
    (context, size, draw_everything): (Arc<glow::Context>, [u32; 2], fn(u32)),
) -> Done {
    use pick3d_gl::*;
    use pick3d_wgpu::WgpuRenderer;
    const MY_SHADER: &str = "";
    const LAMP_TAG: u64 = 1;
    code_of!("id_buffers")
}

fn limits(upload: Vec<u8>) -> Done {
    code_of!("limits")
}

fn nearness(scene: Scene, door: ObjectId, wall: ObjectId) -> Done {
    code_of!("nearness")
}

fn picking(
    mut scene: Scene,
    view: View,
    cursor: Cursor,
    mut cycler: Cycler,
    [dragged, valve]: [ObjectId; 2],
    dimension_lines: GeometryId,
) -> Done {
    code_of!("picking")
}

fn point_clouds() -> Done {
    code_of!("point_clouds")
}

fn scenes(
    mut scene: Scene,
    (view, cursor): (View, Cursor),
    [mesh, leaf, cloth, terrain, body]: [GeometryId; 5],
    [room, character]: [ObjectId; 2],
    (matrix, matrices): (Matrix, Vec<Matrix>),
    (joints, weights): (Vec<[u16; 4]>, Vec<[f32; 4]>),
    [width, height, face_count, face, vertex]: [u32; 5],
    (alpha, uvs, colors): (Vec<u8>, Vec<[f32; 2]>, Vec<[f32; 4]>),
    [stroke, smile, blink, rippled, mut face_colors]: [Vec<[f32; 3]>; 5],
    [shoulder, elbow, wrist, tip]: [Point; 4],
    (mut selection, mut history): (Selection, SelectionHistory),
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

fn selection(
    scene: Scene,
    view: View,
    points: Vec<Cursor>,
    object: ObjectId,
    [face, edge, other_edge]: [u32; 3],
) -> Done {
    code_of!("selection")
}

fn snapping(scene: Scene, view: View, cursor: Cursor, start: Point, mut selection: Selection) -> Done {
    code_of!("snapping")
}

fn surfaces(scene: Scene, view: View, cursor: Cursor) -> Done {
    code_of!("surfaces")
}
