//! Picks a face of a ribbon that exists only in a vertex shader, where no ray could find it.

use pick3d::id_buffer::{IdBuffer, IdTable, Named, Part};
use pick3d::{Lens, View};
use pick3d_wgpu::{Error, IdTarget};

const SIZE: [u32; 2] = [200, 100];
const RIBBON: u64 = 42;
const FACES: u32 = 10;

/// Ten quads from left to right, each lifted by a wave. The instance number carries the first id.
const SHADER: &str = "
struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) id: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) first_id: u32) -> Varyings {
    let face = index / 6u;
    let corner = array(vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, 1.0), vec2(1.0, 0.0), vec2(1.0, 1.0))[index % 6u];
    let x = (f32(face) + corner.x) / 5.0 - 1.0;
    let y = 0.4 * corner.y - 0.2 + 0.6 * sin(3.0 * x);
    return Varyings(vec4(x, y, 0.5, 1.0), first_id + face);
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) u32 {
    return pick3d_id_word(varyings.id, 0u);
}
";

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl((IdTarget::wgsl() + SHADER).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(IdTarget::FORMAT.into())],
        }),
        depth_stencil: Some(IdTarget::depth_state(wgpu::CompareFunction::Less)),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn draw_ids() -> Result<IdBuffer, Error> {
    let (device, queue) = pick3d_wgpu::headless_device()?;
    let (pipeline, target) = (pipeline(&device), IdTarget::new(&device, SIZE)?);
    let lens = Lens::orthographic(2.0, 0.0, 2.0);
    let view = View::look_at([0.0, 0.0, 1.0], [0.0; 3], [0.0, 1.0, 0.0], lens, SIZE.map(f64::from))?;

    let mut table = IdTable::new();
    let first_id = table.add_faces(RIBBON, 0..FACES)?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = target.begin_pass(&mut encoder, 1.0);
    pass.set_pipeline(&pipeline);
    pass.draw(0..6 * FACES, first_id..first_id + 1);
    drop(pass);
    let readback = target.read(&mut encoder, (table, view))?;
    queue.submit([encoder.finish()]);

    // An application would ask `readback.is_ready()` in each frame, and carry on until it is.
    let ((table, view), ids) = readback.wait()?;
    Ok(IdBuffer::new(table, ids, &view, [0, 0], SIZE)?)
}

fn main() -> Result<(), Error> {
    let buffer = draw_ids()?;
    for cursor in [[150.0, 20.0], [150.0, 50.0]] {
        match buffer.name_at(cursor)? {
            Some(Named { tag, part: Part::Face(face), .. }) => println!("{cursor:?}: face {face} of {tag}"),
            _ => println!("{cursor:?}: nothing"),
        }
    }
    Ok(())
}

#[test]
fn the_ribbon_is_picked_where_the_shader_put_it() {
    main().unwrap();
    let buffer = draw_ids().unwrap();
    let at = |cursor: [f64; 2]| buffer.name_at(cursor).unwrap().map(|named| (named.tag, named.part));
    assert_eq!(at([150.0, 20.0]), Some((RIBBON, Part::Face(7))));
    assert_eq!(at([50.0, 80.0]), Some((RIBBON, Part::Face(2))));
    assert_eq!(at([150.0, 50.0]), None);
}
