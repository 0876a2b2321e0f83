// Triangles with shared vertices. This goes before draw.wgsl on a device that has the primitive index.
enable primitive_index;

@vertex
fn indexed_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Surface {
    let call = call_at(instance);
    let vertex = floats(mesh, index);
    return Surface(to_clip(call.draw, vertex), vertex.xyz, vec2(0.0), vec4(call.draw, call.first_id, call.id_step, 0u));
}

@fragment
fn indexed_fragment(surface: Surface, @builtin(primitive_index) triangle: u32) -> @location(0) u32 {
    if !is_kept(surface.facts.x, vec4(surface.vertex, 1.0)) {
        discard;
    }
    return surface.facts.y + surface.facts.z * triangle;
}

