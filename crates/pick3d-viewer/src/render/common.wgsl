// What surfaces, lines and points share. Positions are in view space, in units of the scene's radius. Colours are linear.

struct FrameUniforms {
    projection: mat4x4f,
    section: vec4f,
    size: vec2f,
    opacity: f32,
    scale_factor: f32,
}

struct DrawUniforms {
    view_from_vertex: mat4x4f,
    view_from_normal: mat4x4f,
    color: vec4f,
    // Takes a vertex to its place on the height ramp.
    height: vec4f,
    // Taken from each vertex before `view_from_vertex` is applied.
    anchor: vec3f,
    width: f32,
    // Where its bits and its heat bytes start in `highlights`, and its bits in `omissions`.
    selected: u32,
    hovered_faces: u32,
    heat: u32,
    omitted: u32,
    hovered_element: u32,
    flags: u32,
}

const NONE = 0xffffffffu;
const SELECTED = 1u;
const HOVERED = 2u;
const GRID = 4u;
const CAP = 8u;
const BY_INTENSITY = 16u;
const BY_HEIGHT = 32u;
const ORANGE = vec3f(1.0, 0.35, 0.03);
// Of what is both selected and hovered.
const LIGHT_ORANGE = vec3f(1.4, 0.68, 0.18);
const CYAN = vec3f(0.25, 0.8, 1.0);
// A primitive whose corners are all here is clipped.
const OFF_SCREEN = vec4f(2.0, 2.0, 2.0, 1.0);

@group(0) @binding(0) var<uniform> frame: FrameUniforms;
@group(0) @binding(1) var<uniform> uniforms: DrawUniforms;
@group(0) @binding(2) var<storage> highlights: array<u32>;
@group(0) @binding(3) var<storage> omissions: array<u32>;

fn is_highlighted(start: u32, element: u32) -> bool {
    return start != NONE && ((highlights[start + element / 32u] >> (element % 32u)) & 1u) == 1u;
}

fn is_selected(element: u32) -> bool {
    return is_highlighted(uniforms.selected, element);
}

fn is_omitted(element: u32) -> bool {
    return uniforms.omitted != NONE && ((omissions[uniforms.omitted + element / 32u] >> (element % 32u)) & 1u) == 1u;
}

fn has(flag: u32) -> bool {
    return (uniforms.flags & flag) != 0u;
}

fn to_view(vertex: vec3f) -> vec3f {
    return (uniforms.view_from_vertex * vec4f(vertex - uniforms.anchor, 1.0)).xyz;
}

fn is_perspective() -> bool {
    return frame.projection[3].w == 0.0;
}

// A cap lies in the plane, where rounding would cut half of it away.
fn is_cut_away(position: vec3f) -> bool {
    return !has(GRID | CAP) && dot(frame.section, vec4f(position, 1.0)) < 0.0;
}

// Projects a position that is lifted towards the eye by so many pixels, out of the surface that it lies on.
fn project_lifted(position: vec3f, pixels: f32) -> vec4f {
    let lift = pixels * 2.0 / (frame.size.y * frame.projection[1].y);
    let lifted = select(position + vec3f(0.0, 0.0, lift), position * (1.0 - lift), is_perspective());
    return frame.projection * vec4f(lifted, 1.0);
}

// Vertices hold the square roots of their colours.
fn vertex_color(roots: vec4f) -> vec3f {
    return roots.rgb * roots.rgb * uniforms.color.rgb;
}

fn gamma_encode(color: vec3f) -> vec3f {
    return pow(saturate(color), vec3f(1.0 / 2.2));
}

