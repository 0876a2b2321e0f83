// Surfaces, lines and points. Positions are in view space, in units of the scene's radius. Colours are linear.

struct FrameUniforms {
    projection: mat4x4f,
    section: vec4f,
    size: vec2f,
    opacity: f32,
}

struct DrawUniforms {
    view_from_vertex: mat4x4f,
    view_from_normal: mat4x4f,
    color: vec4f,
    // Where its selection bits and its heat bytes start in `highlights`.
    bits: u32,
    heat: u32,
    hovered_element: u32,
    flags: u32,
    width: f32,
}

const NONE = 0xffffffffu;
const SELECTED = 1u;
const HOVERED = 2u;
const GRID = 4u;
const ORANGE = vec3f(1.0, 0.35, 0.03);
const CYAN = vec3f(0.25, 0.8, 1.0);

@group(0) @binding(0) var<uniform> frame: FrameUniforms;
@group(0) @binding(1) var<uniform> uniforms: DrawUniforms;
@group(0) @binding(2) var<storage> highlights: array<u32>;
@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var mask_sampler: sampler;

fn is_selected(element: u32) -> bool {
    return uniforms.bits != NONE && ((highlights[uniforms.bits + element / 32u] >> (element % 32u)) & 1u) == 1u;
}

fn has(flag: u32) -> f32 {
    return f32((uniforms.flags & flag) != 0u);
}

fn gamma_encode(color: vec3f) -> vec3f {
    return pow(saturate(color), vec3f(1.0 / 2.2));
}

fn heat_color(t: f32) -> vec3f {
    let rainbow = saturate(vec3f(4.0 * t - 2.0, 2.0 - abs(4.0 * t - 2.0), 2.0 - 4.0 * t));
    return rainbow * rainbow * 0.8 + 0.02;
}

struct SurfaceVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) heat: f32,
    @location(4) @interpolate(flat) color: vec3f,
    @location(5) @interpolate(flat) tint: vec4f,
}

@vertex
fn surface_vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    @location(3) face_and_vertex: vec2u,
    @location(4) uv: vec2f,
) -> SurfaceVaryings {
    let in_view = uniforms.view_from_vertex * vec4f(position, 1.0);
    let turned = (uniforms.view_from_normal * vec4f(normal.xyz, 0.0)).xyz;
    var heat = 0.0;
    if uniforms.heat != NONE {
        heat = unpack4x8unorm(highlights[uniforms.heat + face_and_vertex.y / 4u])[face_and_vertex.y % 4u];
    }
    var tint = vec4f(0.0);
    if is_selected(face_and_vertex.x) { tint = vec4f(ORANGE, 0.9); }
    if face_and_vertex.x == uniforms.hovered_element { tint = vec4f(CYAN, 0.9); }
    let base = color.rgb * color.rgb * uniforms.color.rgb;
    return SurfaceVaryings(frame.projection * in_view, in_view.xyz, turned, uv, heat, base, tint);
}

fn is_cut(point: SurfaceVaryings) -> bool {
    let is_hole = textureSampleLevel(mask, mask_sampler, point.uv, 0.0).r < 0.5;
    return is_hole || dot(frame.section, vec4f(point.position, 1.0)) < 0.0;
}

// Red where an object is selected and green where it is hovered, even behind others. The outlines are made from it.
@fragment
fn silhouette_fragment(point: SurfaceVaryings) -> @location(1) vec4f {
    if is_cut(point) { discard; }
    return vec4f(has(SELECTED), has(HOVERED), 0.0, 0.0);
}

@fragment
fn surface_fragment(point: SurfaceVaryings) -> @location(0) vec4f {
    if is_cut(point) { discard; }
    let to_eye = select(normalize(-point.position), vec3f(0.0, 0.0, 1.0), frame.projection[3].w != 0.0);
    var normal = normalize(point.normal);
    // Smoothed normals lean a little away at a silhouette, which is not yet the back.
    let is_back = dot(normal, to_eye) < -0.15;
    normal = select(normal, -normal, is_back);

    var base = select(point.color, heat_color(point.heat), uniforms.heat != NONE);
    let is_inside = is_back && frame.opacity == 1.0 && any(frame.section.xyz != vec3f(0.0));
    if is_inside { base = base * 0.3 + vec3f(0.25, 0.03, 0.03); }
    base = mix(base, point.tint.rgb, point.tint.a);
    let key = normalize(vec3f(-0.45, 0.65, 0.6));
    let fill = normalize(vec3f(0.8, -0.1, 0.45));
    let light = 0.16 + 0.07 * normal.y + 0.78 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
    let specular = 0.14 * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 48.0);
    let opacity = max(frame.opacity, point.tint.a * 0.7);
    return vec4f(gamma_encode(base * light + specular), opacity);
}

struct LineVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From the middle of a dot, whose radius is 1. It is zero along a line.
    @location(1) offset: vec2f,
    @location(2) local: vec3f,
    @location(3) @interpolate(flat) color: vec4f,
}

// A line or, if its ends are the same, a dot. Its width is in pixels.
@vertex
fn line_vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) element: u32,
) -> LineVaryings {
    var color = uniforms.color;
    var width = uniforms.width;
    let is_hovered = element == uniforms.hovered_element || has(HOVERED) > 0.0;
    if is_selected(element) || has(SELECTED) > 0.0 { color = vec4f(ORANGE, 1.0); width = uniforms.width * 1.6; }
    if is_hovered && has(SELECTED) == 0.0 { color = vec4f(CYAN, 1.0); }
    if element == uniforms.hovered_element { width = uniforms.width * 2.5; }

    let is_end = corner >= 2u;
    var local = select(start, end, is_end);
    let other = select(end, start, is_end);
    var here = uniforms.view_from_vertex * vec4f(local, 1.0);
    let there = uniforms.view_from_vertex * vec4f(other, 1.0);
    // An end behind the eye has no place on the screen, so the line stops at the near plane.
    let near = -frame.projection[3].z;
    let is_perspective = frame.projection[3].w == 0.0;
    if is_perspective && here.z > near && there.z < near {
        let cut = (near - here.z) / (there.z - here.z);
        here = mix(here, there, cut);
        local = mix(local, other, cut);
    }
    let a = frame.projection * here;
    let b = frame.projection * there;
    let along = (b.xy * a.w - a.xy * b.w) * frame.size * select(1.0, -1.0, is_end);
    let side = f32(corner & 1u) * 2.0 - 1.0;
    let is_dot = all(start == end);
    let offset = select(vec2f(0.0), vec2f(side, select(-1.0, 1.0, is_end)), is_dot);
    let spread = select(normalize(vec2f(-along.y, along.x)) * side, offset, is_dot);

    // Lifting it towards the eye by its own width keeps it out of the surface that it lies on.
    let lift = select(width + 1.0, -2.0, has(GRID) > 0.0) * 2.0 / (frame.size.y * frame.projection[1].y);
    let lifted = select(here.xyz + vec3f(0.0, 0.0, lift), here.xyz * (1.0 - lift), is_perspective);
    var clip = frame.projection * vec4f(lifted, 1.0);
    clip += vec4f(spread * width / frame.size * clip.w, 0.0, 0.0);
    return LineVaryings(clip, here.xyz, offset, local, vec4f(gamma_encode(color.rgb), color.a));
}

@fragment
fn line_fragment(point: LineVaryings) -> @location(0) vec4f {
    let is_grid = has(GRID) > 0.0;
    if length(point.offset) > 1.0 { discard; }
    if !is_grid && dot(frame.section, vec4f(point.position, 1.0)) < 0.0 { discard; }
    let fade = select(1.0, 1.0 - smoothstep(0.2, 1.0, length(point.local)), is_grid);
    return vec4f(point.color.rgb, point.color.a * fade);
}
