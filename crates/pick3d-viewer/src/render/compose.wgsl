// Puts the drawn scene on its backdrop, shades clouds by depth, outlines the selected and the hovered objects, and
// rings the hovered vertex.

struct ComposeUniforms {
    // In pixels. The radius is zero if no vertex is hovered.
    vertex: vec2f,
    vertex_radius: f32,
    is_vertex_selected: u32,
    // Turns a step in depth, or in its logarithm in perspective, into widths of a pixel. Zero turns the shading off.
    depth_scale: f32,
    is_perspective: u32,
    scale_factor: f32,
    point_radius: f32,
}

const ORANGE = vec3f(1.0, 0.62, 0.2);
const CYAN = vec3f(0.53, 0.9, 1.0);

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(1) var states: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_depth_multisampled_2d;
@group(0) @binding(3) var<uniform> uniforms: ComposeUniforms;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 2.0 - 1.0, f32(corner >> 1u) * 2.0 - 1.0, 0.0, 1.0);
}

fn on_screen(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(textureDimensions(states)) - 1);
}

fn state(pixel: vec2i) -> vec2f {
    return textureLoad(states, on_screen(pixel), 0).rg;
}

// Greater is nearer, and zero where nothing is drawn. A selected point that x-ray brought to the front is put back.
fn depth(pixel: vec2i) -> f32 {
    let stored = textureLoad(depths, on_screen(pixel), 0);
    return select(stored, (stored - 0.75) * 4.0, stored > 0.75);
}

// Eye-dome lighting: a pixel is darkened by those round it that are nearer to the eye.
fn eye_dome_light(pixel: vec2i) -> f32 {
    let here = depth(pixel);
    if here == 0.0 { return 1.0; }
    let reach = max(1.5 * uniforms.scale_factor, 0.6 * uniforms.point_radius);
    var occlusion = 0.0;
    for (var eighth = 0; eighth < 8; eighth++) {
        let angle = radians(45.0 * f32(eighth));
        let there = max(depth(pixel + vec2i(round(reach * vec2f(cos(angle), sin(angle))))), here);
        let rise = select(there - here, log(there / here), uniforms.is_perspective != 0u);
        let slope = rise * uniforms.depth_scale / reach;
        occlusion += slope / (slope + 4.0) / 8.0;
    }
    return max(exp(-2.0 * occlusion), 0.35);
}

fn disc(away: f32, radius: f32) -> f32 {
    return saturate(radius - away + 0.5);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let size = textureDimensions(colors);
    let drawn = textureLoad(colors, pixel, 0);
    var color = drawn.rgb;
    let cloud = textureLoad(states, pixel, 0).b;
    if cloud > 0.0 && uniforms.depth_scale > 0.0 { color *= mix(1.0, eye_dome_light(pixel), cloud); }
    color += mix(vec3f(0.21, 0.225, 0.26), vec3f(0.11, 0.118, 0.14), position.y / f32(size.y)) * (1.0 - drawn.a);

    let reach = max(2, i32(size.y) / 450);
    let beside = max(state(pixel + vec2i(reach, 0)), state(pixel - vec2i(reach, 0)));
    let above = max(state(pixel + vec2i(0, reach)), state(pixel - vec2i(0, reach)));
    let outline = saturate(max(beside, above) - state(pixel));
    let strength = outline + state(pixel) * vec2f(0.16, 0.08);
    color = mix(mix(color, CYAN, strength.y), ORANGE, strength.x);

    if uniforms.vertex_radius > 0.0 {
        let beyond = distance(position.xy, uniforms.vertex) - uniforms.vertex_radius;
        color = mix(color, CYAN, disc(beyond, 3.0 * uniforms.scale_factor));
        color = mix(color, vec3f(0.05), disc(beyond, 1.5 * uniforms.scale_factor));
        color = mix(color, select(CYAN, ORANGE, uniforms.is_vertex_selected != 0u), disc(beyond, 0.0));
    }
    return vec4f(color, 1.0);
}
