// Faces and caps.

@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var mask_sampler: sampler;
@group(1) @binding(2) var image: texture_2d<f32>;
@group(1) @binding(3) var image_sampler: sampler;
// Of each corner: in the mask, and in the image. Faces that have neither share one entry.
@group(1) @binding(4) var<storage> uvs: array<vec4f>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) heat: f32,
    // At a pixel's centre outside a thin triangle, it would be extrapolated to a speck of another colour.
    @location(4) @interpolate(perspective, centroid) color: vec3f,
    @location(5) @interpolate(flat) tint: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    @location(3) face_and_vertex: vec2u,
) -> Varyings {
    let face = face_and_vertex.x;
    let in_view = to_view(position);
    let turned = (uniforms.view_from_normal * vec4f(normal.xyz, 0.0)).xyz;
    var heat = 0.0;
    if uniforms.heat != NONE {
        heat = unpack4x8unorm(highlights[uniforms.heat + face_and_vertex.y / 4u])[face_and_vertex.y % 4u];
    }
    let is_hovered = face == uniforms.hovered_element || is_highlighted(uniforms.hovered_faces, face);
    var tint = vec4f(CYAN, 0.9 * f32(is_hovered));
    if is_selected(face) { tint = vec4f(select(ORANGE, LIGHT_ORANGE, is_hovered), 0.9); }
    let clip = select(frame.projection * vec4f(in_view, 1.0), OFF_SCREEN, is_omitted(face));
    return Varyings(clip, in_view, turned, uvs[min(corner, arrayLength(&uvs) - 1u)], heat, vertex_color(color), tint);
}

fn is_cut(point: Varyings) -> bool {
    return textureSampleLevel(mask, mask_sampler, point.uvs.xy, 0.0).r < 0.5 || is_cut_away(point.position);
}

// Red where an object is selected and green where it is hovered, even behind others. The outlines are made from it.
@fragment
fn silhouette(point: Varyings) -> @location(1) vec4f {
    if is_cut(point) { discard; }
    return vec4f(f32(has(SELECTED)), f32(has(HOVERED)), 0.0, 0.0);
}

fn heat_color(t: f32) -> vec3f {
    let rainbow = saturate(vec3f(4.0 * t - 2.0, 2.0 - abs(4.0 * t - 2.0), 2.0 - 4.0 * t));
    return rainbow * rainbow * 0.8 + 0.02;
}

// Thin diagonal lines, as on a drawing of a section.
fn hatching(pixel: vec2f) -> f32 {
    let across = abs(fract((pixel.x + pixel.y) / (10.0 * frame.scale_factor)) - 0.5);
    return mix(0.45, 1.0, smoothstep(0.03, 0.15, across));
}

@fragment
fn fragment(point: Varyings) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, point.uvs.zw).rgb;
    if is_cut(point) { discard; }
    let to_eye = select(vec3f(0.0, 0.0, 1.0), normalize(-point.position), is_perspective());
    var normal = normalize(point.normal);
    // Smoothed normals lean a little away at a silhouette, which is not yet the back.
    let is_back = dot(normal, to_eye) < -0.15;
    normal = select(normal, -normal, is_back);

    var base = select(point.color * texel, heat_color(point.heat), uniforms.heat != NONE);
    let is_inside = is_back && frame.opacity == 1.0 && any(frame.section.xyz != vec3f(0.0));
    if has(CAP) {
        base = (base * 0.7 + vec3f(0.22, 0.07, 0.07)) * hatching(point.clip.xy);
    } else if is_inside {
        base = base * 0.3 + vec3f(0.25, 0.03, 0.03);
    }
    base = mix(base, point.tint.rgb, point.tint.a);
    let key = normalize(vec3f(-0.45, 0.65, 0.6));
    let fill = normalize(vec3f(0.8, -0.1, 0.45));
    let light = 0.16 + 0.07 * normal.y + 0.78 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
    let specular = 0.14 * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 48.0);
    let opacity = max(frame.opacity, point.tint.a * 0.7);
    return vec4f(gamma_encode(base * light + specular), opacity);
}
