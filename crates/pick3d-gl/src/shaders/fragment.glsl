#ifdef ES2
    varying vec4 color;
#else
    #ifdef INDEXED
        uniform uint first_id;
        uniform uint id_step;
        #define ID (first_id + id_step * uint(gl_PrimitiveID))
    #else
        flat in uint id;
        #define ID id
    #endif
    #ifdef INTEGER
        layout(location = 0) out uint word;
    #else
        layout(location = 0) out vec4 color;
    #endif
#endif

#if defined(TRIANGLES) && PLANES > 0
    uniform vec4 planes[PLANES];
    VARYING vec3 vertex;
#endif

#ifdef POINTS
    VARYING vec2 from_centre;
#endif

#ifdef MASKED
    // Each texel holds 8 x 4 of the mask's: a row in each channel, and a column in each bit.
    uniform mediump sampler2D mask;
    // The mask's width and height, and then the texture's.
    uniform vec4 mask_size;
    // After how many copies it repeats: 1, 2 if every other is mirrored, or 0 if it is clamped.
    uniform vec2 mask_period;
    VARYING vec2 mask_uv;

    // ES 2 repeats only textures whose sides are powers of two.
    float wrapped(float coordinate, float period) {
        if (period == 0.0) return coordinate;
        float within = mod(coordinate, period);
        return within > 1.0 ? 2.0 - within : within;
    }

    bool is_opaque() {
        vec2 uv = vec2(wrapped(mask_uv.x, mask_period.x), wrapped(mask_uv.y, mask_period.y));
        vec2 texel = clamp(floor(uv * mask_size.xy), vec2(0.0), mask_size.xy - 1.0);
        vec2 block = floor(texel / vec2(8.0, 4.0));
        vec2 inside = texel - block * vec2(8.0, 4.0);
        vec4 rows = TEXTURE(mask, (block + 0.5) / mask_size.zw);
        float row = floor(dot(rows, vec4(equal(vec4(inside.y), vec4(0.0, 1.0, 2.0, 3.0)))) * 255.0 + 0.5);
        return fract((row + 0.5) / exp2(inside.x + 1.0)) > 0.5;
    }
#endif

void main() {
#ifdef MASKED
    if (!is_opaque()) discard;
#endif
#if defined(TRIANGLES) && PLANES > 0
    for (int plane = 0; plane < PLANES; plane++) {
        if (dot(planes[plane], vec4(vertex, 1.0)) < 0.0) discard;
    }
#endif
#ifdef POINTS
    if (dot(from_centre, from_centre) > 1.0) discard;
#endif

#if defined(ES2)
    gl_FragColor = color;
#elif defined(INTEGER)
    word = pick3d_id_word(ID, uint(PASS));
#else
    color = pick3d_id_color(ID, uint(PASS));
#endif
}
