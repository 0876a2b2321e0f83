// The points of clouds and the vertices of meshes, as discs whose width is in pixels. Each is one triangle, read from
// a storage buffer: that is several times faster than an instance for each.

struct Point {
    position: vec3f,
    color_and_intensity: u32,
}

struct Batch {
    first_element: u32,
    points: array<Point>,
}

@group(1) @binding(0) var<storage> batch: Batch;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From the middle of the disc, whose radius is 1.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

// From violet through green to pale yellow, which keeps clear of the colours of hover and selection.
fn height_color(t: f32) -> vec3f {
    let low = mix(vec3f(0.36, 0.27, 0.66), vec3f(0.16, 0.55, 0.62), saturate(3.0 * t));
    let middle = mix(low, vec3f(0.38, 0.76, 0.38), saturate(3.0 * t - 1.0));
    return pow(mix(middle, vec3f(0.95, 0.94, 0.58), saturate(3.0 * t - 2.0)), vec3f(2.2));
}

fn corner_of(index: u32, selected_width: f32) -> Varyings {
    let point = batch.points[index / 3u];
    let element = batch.first_element + index / 3u;
    let bytes = unpack4x8unorm(point.color_and_intensity);
    var color = vec4f(vertex_color(bytes), uniforms.color.a);
    if has(BY_INTENSITY) { color = vec4f(vec3f(pow(mix(0.3, 1.0, bytes.a), 2.2)), 1.0); }
    if has(BY_HEIGHT) { color = vec4f(height_color(dot(uniforms.height, vec4f(point.position, 1.0))), 1.0); }
    // A whole cloud is only tinted, so that it can still be read.
    if has(HOVERED) { color = mix(color, vec4f(CYAN, 1.0), 0.12); }
    if has(SELECTED) { color = mix(color, vec4f(ORANGE, 1.0), 0.5); }
    var width = uniforms.width;
    if is_selected(element) {
        color = vec4f(ORANGE, 1.0);
        width = selected_width;
    }
    // Any narrower disc can fall between the centres of pixels.
    width = max(width, 1.42);

    let in_view = to_view(point.position);
    var clip = project_lifted(in_view, width + 1.0);
    // In x-ray, a selected point shows through the others: its depth is squeezed into the nearest quarter of the range.
    if frame.opacity < 1.0 && is_selected(element) { clip.z = mix(clip.z, clip.w, 0.75); }
    let corner = index % 3u;
    let offset = select(vec2f(select(-1.733, 1.733, corner == 1u), -1.0), vec2f(0.0, 2.0), corner == 2u);
    clip += vec4f(offset * width / frame.size * clip.w, 0.0, 0.0);
    let is_gone = is_omitted(element) || is_cut_away(in_view);
    return Varyings(select(clip, OFF_SCREEN, is_gone), offset, vec4f(gamma_encode(color.rgb), color.a));
}

@vertex
fn dot_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return corner_of(index, uniforms.width * 1.6);
}

@fragment
fn dot_fragment(point: Varyings) -> @location(0) vec4f {
    if length(point.offset) > 1.0 { discard; }
    return point.color;
}

// Selected points keep their size, as they hide no more than they did. The smallest grow enough to be found.
@vertex
fn cloud_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return corner_of(index, max(uniforms.width, 3.0 * frame.scale_factor));
}

struct CloudFragment {
    @location(0) color: vec4f,
    // Blue asks for depth shading.
    @location(1) state: vec4f,
}

@fragment
fn cloud_fragment(point: Varyings) -> CloudFragment {
    if length(point.offset) > 1.0 { discard; }
    return CloudFragment(point.color, vec4f(0.0, 0.0, 1.0, 0.0));
}
