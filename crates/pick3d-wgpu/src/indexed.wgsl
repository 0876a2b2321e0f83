// Triangles with shared vertices. This goes before draw.wgsl on a device that has the primitive index.
enable primitive_index;

@vertex
fn indexed_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> TriangleVaryings {
    let call = call_at(instance);
    let vertex = load_floats(mesh, index);
    return TriangleVaryings(to_clip(call.draw, vertex), vertex.xyz, vec2(0.0), vec4(call.draw, call.first_id, call.id_step, 0u));
}

@fragment
fn indexed_fragment(varyings: TriangleVaryings, @builtin(primitive_index) triangle: u32) -> @location(0) u32 {
    if !is_kept(varyings.flat_data.x, vec4(varyings.vertex, 1.0)) {
        discard;
    }
    return varyings.flat_data.y + varyings.flat_data.z * triangle;
}

