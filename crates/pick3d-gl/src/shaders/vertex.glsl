uniform mat4 clip_from_vertex;
// Takes depth from 0..1 to the range that the context clips to.
uniform vec2 depth_map;

INPUT vec3 position;

#ifdef ES2
    // The low and high 16 bits of the element, and the corner of its quad.
    INPUT vec4 element_and_corner;
    // What element 0 would have, in the same halves, and the step twice.
    uniform vec2 first_id;
    uniform vec2 id_step;
    varying vec4 color;
    #define CORNER element_and_corner.z

    void send_id() {
        vec2 sum = first_id + id_step * element_and_corner.xy;
        sum.y += floor(sum.x / 65536.0);
        color = pick3d_id_color(mod(sum, 65536.0), float(PASS));
    }
#else
    // Of the call's first element, or of element 0 where `gl_VertexID` counts from there.
    uniform uint first_id;
    uniform uint id_step;
    #define CORNER float(gl_VertexID)

    #ifdef INDEXED
        void send_id() {}
    #else
        flat out uint id;

        void send_id() {
        #ifdef TRIANGLES
            id = first_id + id_step * uint(gl_VertexID / 3);
        #else
            id = first_id + id_step * uint(gl_InstanceID);
        #endif
        }
    #endif
#endif

#ifdef TRIANGLES
    #if PLANES > 0
        VARYING vec3 vertex;
    #endif
    #ifdef MASKED
        INPUT vec2 uv;
        VARYING vec2 mask_uv;
    #endif

    vec4 clip_position() {
    #if PLANES > 0
        vertex = position;
    #endif
    #ifdef MASKED
        mask_uv = uv;
    #endif
        return clip_from_vertex * vec4(position, 1.0);
    }
#else
    // Points and lines are quads, since OpenGL limits their sizes and drops a point whose centre is out of view.
    // Planes cut the point or the line itself, before it is given a width.

    // Half its size, in device coordinates along x and along y.
    uniform vec2 half_size;
    #if PLANES > 0
        uniform vec4 planes[PLANES];
    #endif

    // A quad whose corners are all here has no pixels.
    const vec4 DEGENERATE = vec4(0.0, 0.0, 0.0, 1.0);

    vec2 corner() {
        return vec2(floor(CORNER / 2.0), mod(CORNER, 2.0)) * 2.0 - 1.0;
    }

    vec4 offset_in_ndc(vec4 point, vec2 by) {
        return vec4(point.xy + by * point.w, point.zw);
    }
#endif

#ifdef POINTS
    VARYING vec2 from_centre;

    vec4 clip_position() {
        from_centre = corner();
    #if PLANES > 0
        for (int plane = 0; plane < PLANES; plane++) {
            if (dot(planes[plane], vec4(position, 1.0)) < 0.0) return DEGENERATE;
        }
    #endif
        return offset_in_ndc(clip_from_vertex * vec4(position, 1.0), corner() * half_size);
    }
#endif

#ifdef LINES
    INPUT vec3 end;

    // Narrows a range along the line to where a function that is `a` and `b` at its ends is not negative.
    vec2 clip_range(vec2 range, float a, float b) {
        if (a < 0.0 && b < 0.0) return vec2(1.0, 0.0);
        if (a < 0.0) return vec2(max(range.x, a / (a - b)), range.y);
        if (b < 0.0) return vec2(range.x, min(range.y, a / (a - b)));
        return range;
    }

    vec4 clip_position() {
        vec4 a = vec4(position, 1.0), b = vec4(end, 1.0);
        vec2 range = vec2(0.0, 1.0);
    #if PLANES > 0
        for (int plane = 0; plane < PLANES; plane++) {
            range = clip_range(range, dot(planes[plane], a), dot(planes[plane], b));
        }
    #endif
        // It is cut just outside the target too: far away, a float would lose its width.
        a = clip_from_vertex * a;
        b = clip_from_vertex * b;
        vec2 reach = 1.0 + 2.0 * half_size;
        for (int axis = 0; axis < 2; axis++) {
            range = clip_range(range, reach[axis] * a.w + a[axis], reach[axis] * b.w + b[axis]);
            range = clip_range(range, reach[axis] * a.w - a[axis], reach[axis] * b.w - b[axis]);
        }
        vec4 first = mix(a, b, range.x), last = mix(a, b, range.y);
        vec2 along = (last.xy * first.w - first.xy * last.w) / half_size;
        float longest = max(abs(along.x), abs(along.y));
        if (!(range.x < range.y && longest > 0.0)) return DEGENERATE;
        vec2 across = normalize(vec2(-along.y, along.x) / longest);
        return offset_in_ndc(corner().x < 0.0 ? first : last, corner().y * across * half_size);
    }
#endif

void main() {
    send_id();
    vec4 clip = clip_position();
    gl_Position = vec4(clip.xy, dot(depth_map, clip.zw), clip.w);
}
