//! Moves the mouse in a headless Bevy app: with `bevy_pick3d` or, given `--bevy-picking`, with Bevy's own back end.

mod app;

use std::io;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bench_protocol::{Arrays, ScreenReply, ScreenRequest, message};
use bevy_pick3d::Pick3dPlugin;
use bevy_picking::mesh_picking::MeshPickingPlugin;

use crate::app::Headless;

fn main() -> Result<()> {
    let is_peer = std::env::args().any(|argument| argument == "--bevy-picking");
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut arrays, mut app) = (Arrays::default(), None);
    while let Some(request) = message::read(&mut input)? {
        let mut reply = Vec::new();
        match request.name.as_str() {
            "positions" => arrays.positions = request.items()?,
            "triangles" => arrays.triangles = request.items()?,
            "transforms" => ensure!(request.items::<u8>()?.is_empty(), "this worker shows one mesh"),
            "build" => {
                let start = Instant::now();
                app = Some(match is_peer {
                    true => Headless::new(MeshPickingPlugin, &arrays),
                    false => Headless::new(Pick3dPlugin, &arrays),
                });
                reply.push(start.elapsed().as_secs_f64());
            }
            "hover" => {
                let app = app.as_mut().context("nothing is built")?;
                let screen_request = ScreenRequest::from_numbers(&request.items()?)?;
                app.look(&screen_request.camera);
                let start = Instant::now();
                let depths = screen_request.points.iter().map(|&cursor| app.hover(cursor));
                let elements = depths.map(|depth| depth.map_or(ScreenReply::NOTHING, f32::to_bits)).collect();
                reply = ScreenReply { seconds: start.elapsed().as_secs_f64(), elements }.to_numbers();
            }
            name => bail!("there is no request `{name}`"),
        }
        message::write(&mut output, &request.name, &reply)?;
    }
    Ok(())
}
