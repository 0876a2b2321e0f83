// Puts the drawn scene on its backdrop, and outlines the selected and the hovered objects.

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(1) var states: texture_2d<f32>;

@vertex
fn outline_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 2.0 - 1.0, f32(corner >> 1u) * 2.0 - 1.0, 0.0, 1.0);
}

fn state(pixel: vec2i) -> vec2f {
    return textureLoad(states, clamp(pixel, vec2i(0), vec2i(textureDimensions(states)) - 1), 0).rg;
}

@fragment
fn outline_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let size = textureDimensions(colors);
    let drawn = textureLoad(colors, pixel, 0);
    let backdrop = mix(vec3f(0.21, 0.225, 0.26), vec3f(0.11, 0.118, 0.14), position.y / f32(size.y));
    var color = drawn.rgb + backdrop * (1.0 - drawn.a);

    let reach = max(2, i32(size.y) / 450);
    let beside = max(state(pixel + vec2i(reach, 0)), state(pixel - vec2i(reach, 0)));
    let above = max(state(pixel + vec2i(0, reach)), state(pixel - vec2i(0, reach)));
    let outline = saturate(max(beside, above) - state(pixel));
    let strength = outline + state(pixel) * vec2f(0.16, 0.08);
    color = mix(color, vec3f(0.53, 0.9, 1.0), strength.y);
    color = mix(color, vec3f(1.0, 0.62, 0.2), strength.x);
    return vec4f(color, 1.0);
}
