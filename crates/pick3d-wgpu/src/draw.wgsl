// Draws a plan's elements as ids. draw_list.rs, mesh.rs and masks.rs say what the three data textures hold.

@group(0) @binding(0) var draw_list: texture_2d<u32>;
@group(1) @binding(0) var mesh: texture_2d<u32>;
@group(2) @binding(0) var masks: texture_2d<u32>;

const ROW_TEXELS = 2048u;
// Where these lie after the start of a draw, whose matrix comes first.
const SIZES = 4u;
const PLANES = 5u;

fn load_uints(data: texture_2d<u32>, index: u32) -> vec4<u32> {
    return textureLoad(data, vec2(index % ROW_TEXELS, index / ROW_TEXELS), 0);
}

fn load_floats(data: texture_2d<u32>, index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(load_uints(data, index));
}

struct DrawCall {
    draw: u32,
    first_element: u32,
    first_id: u32,
    id_step: u32,
}

fn call_at(index: u32) -> DrawCall {
    let call = load_uints(draw_list, index);
    return DrawCall(call.x, call.y, call.z, call.w);
}

fn id_of(call: DrawCall, element: u32) -> u32 {
    return call.first_id + call.id_step * (element - call.first_element);
}

fn to_clip(draw: u32, vertex: vec4<f32>) -> vec4<f32> {
    let x = load_floats(draw_list, draw);
    return mat4x4(x, load_floats(draw_list, draw + 1u), load_floats(draw_list, draw + 2u), load_floats(draw_list, draw + 3u)) * vertex;
}

fn plane_count(draw: u32) -> u32 {
    return u32(load_floats(draw_list, draw + SIZES).w);
}

fn is_kept(draw: u32, vertex: vec4<f32>) -> bool {
    let count = plane_count(draw);
    for (var plane = 0u; plane < count; plane++) {
        if dot(load_floats(draw_list, draw + PLANES + plane), vertex) < 0.0 {
            return false;
        }
    }
    return true;
}

// Triangles

struct TriangleVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) vertex: vec3<f32>,
    @location(1) uv: vec2<f32>,
    // The draw; the id; the step of the id with the primitive index; and the mask's number plus one, or 0.
    @location(2) @interpolate(flat, either) flat_data: vec4<u32>,
}

@vertex
fn triangle_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> TriangleVaryings {
    let call = call_at(instance);
    let element = load_uints(mesh, index / 3u);
    let corner = index % 3u;
    let vertex = load_floats(mesh, element[corner]);
    let flat_data = vec4(call.draw, id_of(call, index / 3u), 0u, 0u);
    var varyings = TriangleVaryings(to_clip(call.draw, vertex), vertex.xyz, vec2(0.0), flat_data);
    if element.w != 0u {
        let pair = load_floats(mesh, element.w + corner / 2u);
        varyings.uv = select(pair.xy, pair.zw, corner == 1u);
        varyings.flat_data.w = load_uints(mesh, element.w + 1u).z + 1u;
    }
    return varyings;
}

// `wrap` is 0 to repeat, 1 to mirror and 2 to clamp.
fn texel_at(coordinate: f32, size: u32, wrap: u32) -> u32 {
    var wrapped = coordinate;
    if wrap == 0u {
        wrapped = fract(coordinate);
    } else if wrap == 1u {
        wrapped = 1.0 - abs(2.0 * fract(coordinate / 2.0) - 1.0);
    }
    return min(u32(saturate(wrapped) * f32(size)), size - 1u);
}

fn is_opaque(number: u32, uv: vec2<f32>) -> bool {
    let mask = load_uints(masks, number);
    let texel = texel_at(uv.y, mask.y, mask.z >> 2u) * mask.x + texel_at(uv.x, mask.x, mask.z & 3u);
    let words = load_uints(masks, mask.w + texel / 128u);
    return ((words[texel / 32u % 4u] >> (texel % 32u)) & 1u) == 1u;
}

@fragment
fn triangle_fragment(varyings: TriangleVaryings) -> @location(0) u32 {
    let is_cut_out = varyings.flat_data.w != 0u && !is_opaque(varyings.flat_data.w - 1u, varyings.uv);
    if is_cut_out || !is_kept(varyings.flat_data.x, vec4(varyings.vertex, 1.0)) {
        discard;
    }
    return varyings.flat_data.y;
}

// Points and lines, as quads. Planes cut the point or the line itself, before it is given a width.

struct QuadVaryings {
    @builtin(position) position: vec4<f32>,
    // From a disc's centre, in radii. It is zero all over a line.
    @location(0) from_centre: vec2<f32>,
    @location(1) @interpolate(flat, either) id: u32,
}

// A quad whose corners are all here has no pixels.
const DEGENERATE = QuadVaryings(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), 0u);

fn quad_corner(index: u32) -> vec2<f32> {
    let bits = (vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u);
    return vec2<f32>(bits) * 2.0 - 1.0;
}

// Half the point's or line's size, in device coordinates along x and y.
fn half_size(draw: u32) -> vec2<f32> {
    let sizes = load_floats(draw_list, draw + SIZES);
    return sizes.x / sizes.yz;
}

fn offset_in_ndc(position: vec4<f32>, by: vec2<f32>) -> vec4<f32> {
    return vec4(position.xy + by * position.w, position.zw);
}

@vertex
fn point_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> QuadVaryings {
    let call = call_at(instance);
    let vertex = load_floats(mesh, load_uints(mesh, index / 6u).x);
    if !is_kept(call.draw, vertex) {
        return DEGENERATE;
    }
    let corner = quad_corner(index);
    return QuadVaryings(offset_in_ndc(to_clip(call.draw, vertex), corner * half_size(call.draw)), corner, id_of(call, index / 6u));
}

// Narrows a range along a segment to where a function that is `a` and `b` at its ends is not negative.
fn clip_range(range: vec2<f32>, a: f32, b: f32) -> vec2<f32> {
    if a < 0.0 && b < 0.0 {
        return vec2(1.0, 0.0);
    } else if a < 0.0 {
        return vec2(max(range.x, a / (a - b)), range.y);
    } else if b < 0.0 {
        return vec2(range.x, min(range.y, a / (a - b)));
    }
    return range;
}

@vertex
fn line_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> QuadVaryings {
    let call = call_at(instance);
    let element = load_uints(mesh, index / 6u);
    let start = load_floats(mesh, element.x);
    let end = load_floats(mesh, element.y);
    var range = vec2(0.0, 1.0);
    let count = plane_count(call.draw);
    for (var number = 0u; number < count; number++) {
        let plane = load_floats(draw_list, call.draw + PLANES + number);
        range = clip_range(range, dot(plane, start), dot(plane, end));
    }
    // It is cut just outside the target too: far away, `f32` would lose its width.
    let half = half_size(call.draw);
    let reach = 1.0 + 2.0 * half;
    let a = to_clip(call.draw, start);
    let b = to_clip(call.draw, end);
    for (var axis = 0u; axis < 2u; axis++) {
        range = clip_range(range, reach[axis] * a.w + a[axis], reach[axis] * b.w + b[axis]);
        range = clip_range(range, reach[axis] * a.w - a[axis], reach[axis] * b.w - b[axis]);
    }
    let first = mix(a, b, range.x);
    let last = mix(a, b, range.y);
    let along = (last.xy * first.w - first.xy * last.w) / half;
    let longest = max(abs(along.x), abs(along.y));
    if !(range.x < range.y && longest > 0.0) {
        return DEGENERATE;
    }
    let corner = quad_corner(index);
    let across = corner.y * half * normalize(vec2(-along.y, along.x) / longest);
    return QuadVaryings(offset_in_ndc(select(first, last, corner.x > 0.0), across), vec2(0.0), id_of(call, index / 6u));
}

@fragment
fn quad_fragment(varyings: QuadVaryings) -> @location(0) u32 {
    if dot(varyings.from_centre, varyings.from_centre) > 1.0 {
        discard;
    }
    return varyings.id;
}
