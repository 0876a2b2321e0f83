// Lines, whose width is in pixels.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) local: vec3f,
    @location(2) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) start_color: vec4f,
    @location(3) end_color: vec4f,
    @location(4) element: u32,
) -> Varyings {
    let is_end = corner >= 2u;
    var color = vec4f(vertex_color(select(start_color, end_color, is_end)), uniforms.color.a);
    var width = uniforms.width;
    let is_hovered = element == uniforms.hovered_element || has(HOVERED);
    if is_hovered { color = vec4f(CYAN, 1.0); }
    if is_selected(element) || has(SELECTED) {
        color = vec4f(select(ORANGE, LIGHT_ORANGE, is_hovered), 1.0);
        width = uniforms.width * 1.6;
    }
    if element == uniforms.hovered_element { width = uniforms.width * 2.5; }

    var local = select(start, end, is_end);
    let other = select(end, start, is_end);
    var here = to_view(local);
    let there = to_view(other);
    // An end behind the eye has no place on the screen, so the line stops at the near plane.
    let near = -frame.projection[3].z;
    if is_perspective() && here.z > near && there.z < near {
        let cut = (near - here.z) / (there.z - here.z);
        here = mix(here, there, cut);
        local = mix(local, other, cut);
    }
    let a = frame.projection * vec4f(here, 1.0);
    let b = frame.projection * vec4f(there, 1.0);
    let forward = select(1.0, -1.0, is_end);
    let along = (b.xy * a.w - a.xy * b.w) * frame.size * forward;
    let side = f32(corner & 1u) * 2.0 - 1.0;
    // A line of no length is a square.
    let spread = select(normalize(vec2f(-along.y, along.x)) * side, vec2f(side, forward), all(start == end));

    var clip = project_lifted(here, select(width + 1.0, -2.0, has(GRID)));
    clip += vec4f(spread * width / frame.size * clip.w, 0.0, 0.0);
    return Varyings(select(clip, OFF_SCREEN, is_omitted(element)), here, local, vec4f(gamma_encode(color.rgb), color.a));
}

@fragment
fn fragment(point: Varyings) -> @location(0) vec4f {
    if is_cut_away(point.position) { discard; }
    let fade = select(1.0, 1.0 - smoothstep(0.2, 1.0, length(point.local)), has(GRID));
    return vec4f(point.color.rgb, point.color.a * fade);
}
