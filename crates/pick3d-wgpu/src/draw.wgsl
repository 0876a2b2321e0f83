// Draws a plan's elements as ids. frame.rs, mesh.rs and masks.rs say what the three tables hold.

@group(0) @binding(0) var frame: texture_2d<u32>;
@group(1) @binding(0) var mesh: texture_2d<u32>;
@group(2) @binding(0) var masks: texture_2d<u32>;

const ROW = 2048u;
// Where these lie after the start of a draw, whose matrix comes first.
const SIZES = 4u;
const PLANES = 5u;

fn entry(table: texture_2d<u32>, place: u32) -> vec4<u32> {
    return textureLoad(table, vec2(place % ROW, place / ROW), 0);
}

fn floats(table: texture_2d<u32>, place: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(entry(table, place));
}

struct Call {
    draw: u32,
    first_element: u32,
    first_id: u32,
    id_step: u32,
}

fn call_at(place: u32) -> Call {
    let call = entry(frame, place);
    return Call(call.x, call.y, call.z, call.w);
}

fn id_of(call: Call, element: u32) -> u32 {
    return call.first_id + call.id_step * (element - call.first_element);
}

fn to_clip(draw: u32, vertex: vec4<f32>) -> vec4<f32> {
    let x = floats(frame, draw);
    return mat4x4(x, floats(frame, draw + 1u), floats(frame, draw + 2u), floats(frame, draw + 3u)) * vertex;
}

fn plane_count(draw: u32) -> u32 {
    return u32(floats(frame, draw + SIZES).w);
}

fn is_kept(draw: u32, vertex: vec4<f32>) -> bool {
    let count = plane_count(draw);
    for (var plane = 0u; plane < count; plane++) {
        if dot(floats(frame, draw + PLANES + plane), vertex) < 0.0 {
            return false;
        }
    }
    return true;
}

// Triangles

struct Surface {
    @builtin(position) position: vec4<f32>,
    @location(0) vertex: vec3<f32>,
    @location(1) uv: vec2<f32>,
    // The draw; the id; the step of the id with the primitive index; and the mask's number plus one, or 0.
    @location(2) @interpolate(flat, either) facts: vec4<u32>,
}

@vertex
fn triangle_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Surface {
    let call = call_at(instance);
    let element = entry(mesh, index / 3u);
    let corner = index % 3u;
    let vertex = floats(mesh, element[corner]);
    let facts = vec4(call.draw, id_of(call, index / 3u), 0u, 0u);
    var surface = Surface(to_clip(call.draw, vertex), vertex.xyz, vec2(0.0), facts);
    if element.w != 0u {
        let pair = floats(mesh, element.w + corner / 2u);
        surface.uv = select(pair.xy, pair.zw, corner == 1u);
        surface.facts.w = entry(mesh, element.w + 1u).z + 1u;
    }
    return surface;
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
    let mask = entry(masks, number);
    let texel = texel_at(uv.y, mask.y, mask.z >> 2u) * mask.x + texel_at(uv.x, mask.x, mask.z & 3u);
    let words = entry(masks, mask.w + texel / 128u);
    return ((words[texel / 32u % 4u] >> (texel % 32u)) & 1u) == 1u;
}

@fragment
fn triangle_fragment(surface: Surface) -> @location(0) u32 {
    let is_cut_out = surface.facts.w != 0u && !is_opaque(surface.facts.w - 1u, surface.uv);
    if is_cut_out || !is_kept(surface.facts.x, vec4(surface.vertex, 1.0)) {
        discard;
    }
    return surface.facts.y;
}

// Points and lines, as quads. Planes cut the point or the line itself, before it is given a width.

struct Stroke {
    @builtin(position) position: vec4<f32>,
    // From a disc's centre, in radii. It is zero all over a line.
    @location(0) from_centre: vec2<f32>,
    @location(1) @interpolate(flat, either) id: u32,
}

// A quad whose corners are all here has no pixels.
const NOWHERE = Stroke(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), 0u);

fn quad_corner(index: u32) -> vec2<f32> {
    let bits = (vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u);
    return vec2<f32>(bits) * 2.0 - 1.0;
}

// Half the stroke's size, in device coordinates along x and y.
fn half_size(draw: u32) -> vec2<f32> {
    let sizes = floats(frame, draw + SIZES);
    return sizes.x / sizes.yz;
}

fn shifted(position: vec4<f32>, by: vec2<f32>) -> vec4<f32> {
    return vec4(position.xy + by * position.w, position.zw);
}

@vertex
fn point_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Stroke {
    let call = call_at(instance);
    let vertex = floats(mesh, entry(mesh, index / 6u).x);
    if !is_kept(call.draw, vertex) {
        return NOWHERE;
    }
    let corner = quad_corner(index);
    return Stroke(shifted(to_clip(call.draw, vertex), corner * half_size(call.draw)), corner, id_of(call, index / 6u));
}

// Narrows a range along a segment to where a function that is `a` and `b` at its ends is not negative.
fn narrowed(range: vec2<f32>, a: f32, b: f32) -> vec2<f32> {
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
fn line_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Stroke {
    let call = call_at(instance);
    let element = entry(mesh, index / 6u);
    let start = floats(mesh, element.x);
    let end = floats(mesh, element.y);
    var range = vec2(0.0, 1.0);
    let count = plane_count(call.draw);
    for (var number = 0u; number < count; number++) {
        let plane = floats(frame, call.draw + PLANES + number);
        range = narrowed(range, dot(plane, start), dot(plane, end));
    }
    // It is cut just outside the target too: far away, `f32` would lose its width.
    let half = half_size(call.draw);
    let reach = 1.0 + 2.0 * half;
    let a = to_clip(call.draw, start);
    let b = to_clip(call.draw, end);
    for (var axis = 0u; axis < 2u; axis++) {
        range = narrowed(range, reach[axis] * a.w + a[axis], reach[axis] * b.w + b[axis]);
        range = narrowed(range, reach[axis] * a.w - a[axis], reach[axis] * b.w - b[axis]);
    }
    let first = mix(a, b, range.x);
    let last = mix(a, b, range.y);
    let along = (last.xy * first.w - first.xy * last.w) / half;
    let longest = max(abs(along.x), abs(along.y));
    if !(range.x < range.y && longest > 0.0) {
        return NOWHERE;
    }
    let corner = quad_corner(index);
    let across = corner.y * half * normalize(vec2(-along.y, along.x) / longest);
    return Stroke(shifted(select(first, last, corner.x > 0.0), across), vec2(0.0), id_of(call, index / 6u));
}

@fragment
fn stroke_fragment(stroke: Stroke) -> @location(0) u32 {
    if dot(stroke.from_centre, stroke.from_centre) > 1.0 {
        discard;
    }
    return stroke.id;
}
