// Copies each id to the four bytes of a colour, the lowest first.

@group(0) @binding(0) var ids: texture_2d<u32>;

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let id = textureLoad(ids, vec2<i32>(position.xy), 0).x;
    return vec4<f32>((vec4(id) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xFFu)) / 255.0;
}
