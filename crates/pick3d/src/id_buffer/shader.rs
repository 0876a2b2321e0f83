//! A codec's arithmetic as shader source.

use super::codec::{Codec, low_bits};

/// A version of the OpenGL shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlslDialect {
    /// `#version 330`, for OpenGL 3.3.
    Gl330,
    /// `#version 300 es`, for OpenGL ES 3 and WebGL 2.
    Es300,
    /// `#version 100`, for OpenGL ES 2 and WebGL 1.
    Es100,
}

impl Codec {
    /// WGSL for [`word`](Self::word) and [`color`](Self::color), to paste into a shader:
    ///
    /// ```wgsl
    /// fn pick3d_id_word(id: u32, pass_index: u32) -> u32
    /// fn pick3d_id_color(id: u32, pass_index: u32) -> vec4<f32>
    /// ```
    pub fn wgsl(&self) -> String {
        let (bits, mask) = (self.digit_bits(), low_bits(self.digit_bits()));
        let check = self.if_checked(format!(
            "    var state = 0u;
    for (var shift = 0u; shift < 32u; shift += 8u) {{
        let sum = (state + ((word >> shift) & 255u)) % 2048u;
        let mixed = sum * (2u * sum + 1265u) % 2048u;
        state = mixed / 32u + mixed % 32u * 64u;
    }}
    word |= (state & {}u) << {bits}u;
",
            low_bits(self.check_bits)
        ));
        let [shifts, tops, opaque] = self.integer_channels();
        format!(
            "fn pick3d_id_word(id: u32, pass_index: u32) -> u32 {{
    let start = pass_index * {bits}u;
    var word = select(0u, (id >> (start % 32u)) & {mask}u, start < 32u);
{check}    return word;
}}

fn pick3d_id_color(id: u32, pass_index: u32) -> vec4<f32> {{
    let tops = vec4<u32>({tops});
    let word = vec4<u32>(pick3d_id_word(id, pass_index));
    let levels = ((word >> vec4<u32>({shifts})) & tops) | vec4<u32>({opaque});
    let bytes = (255u * levels + tops - 1u) / tops;
    return min((vec4<f32>(bytes) + 0.25) / 255.0, vec4<f32>(1.0));
}}
"
        )
    }

    /// GLSL for [`word`](Self::word) and [`color`](Self::color), to paste after the `#version` line:
    ///
    /// ```glsl
    /// uint pick3d_id_word(uint id, uint pass_index)
    /// vec4 pick3d_id_color(uint id, uint pass_index)
    /// ```
    ///
    /// [`Es100`](GlslDialect::Es100) has no wide integers. There the id is its low and its high 16 bits, and `highp`
    /// must be a 32-bit float, so call the function in the vertex shader:
    ///
    /// ```glsl
    /// vec4 pick3d_id_color(vec2 id, float pass_index)
    /// ```
    pub fn glsl(&self, dialect: GlslDialect) -> String {
        match dialect {
            GlslDialect::Gl330 | GlslDialect::Es300 => self.integer_glsl(),
            GlslDialect::Es100 => self.float_glsl(),
        }
    }

    fn integer_glsl(&self) -> String {
        let (bits, mask) = (self.digit_bits(), low_bits(self.digit_bits()));
        let check = self.if_checked(format!(
            "    highp uint state = 0u;
    for (uint shift = 0u; shift < 32u; shift += 8u) {{
        highp uint sum = (state + ((word >> shift) & 255u)) % 2048u;
        highp uint mixed = sum * (2u * sum + 1265u) % 2048u;
        state = mixed / 32u + mixed % 32u * 64u;
    }}
    word |= (state & {}u) << {bits}u;
",
            low_bits(self.check_bits)
        ));
        let [shifts, tops, opaque] = self.integer_channels();
        format!(
            "highp uint pick3d_id_word(highp uint id, highp uint pass_index) {{
    highp uint start = pass_index * {bits}u;
    highp uint word = start < 32u ? (id >> start) & {mask}u : 0u;
{check}    return word;
}}

highp vec4 pick3d_id_color(highp uint id, highp uint pass_index) {{
    highp uvec4 tops = uvec4({tops});
    highp uvec4 word = uvec4(pick3d_id_word(id, pass_index));
    highp uvec4 levels = ((word >> uvec4({shifts})) & tops) | uvec4({opaque});
    highp uvec4 bytes = (255u * levels + tops - 1u) / tops;
    return min((vec4(bytes) + 0.25) / 255.0, 1.0);
}}
"
        )
    }

    /// Shifts and masks are divisions and remainders by powers of two, which floats do exactly.
    fn float_glsl(&self) -> String {
        let power = |exponent: u32| format!("{}.0", 1_u64 << exponent);
        let bits = self.digit_bits();
        let (base, low, high) = (power(bits), power(bits.min(16)), power(bits.saturating_sub(16)));
        let check = self.if_checked(format!(
            "    highp vec4 parts = mod(floor(id.xxyy / vec4(1.0, 256.0, 1.0, 256.0)), 256.0);
    highp float state = 0.0;
    for (int part = 0; part < 4; part++) {{
        highp float sum = mod(state + parts[part], 2048.0);
        highp float mixed = mod(sum * (2.0 * sum + 1265.0), 2048.0);
        state = floor(mixed / 32.0) + mod(mixed, 32.0) * 64.0;
    }}
    id.{} += mod(state, {}) * {};
",
            if bits < 16 { "x" } else { "y" },
            power(self.check_bits),
            power(bits % 16),
        ));
        let (shifts, widths) = (self.format().channel_shifts(), self.format().channel_bits());
        let halves = shifts.map(|shift| if shift < 16 { "x" } else { "y" }).concat();
        let steps = shifts.map(|shift| power(shift % 16)).join(", ");
        let sizes = widths.map(|width| power(width.max(1))).join(", ");
        let opaque = widths.map(|width| if width == 0 { "1.0" } else { "0.0" }).join(", ");
        format!(
            "highp vec4 pick3d_id_color(highp vec2 id, highp float pass_index) {{
    for (int earlier = 0; earlier < 3; earlier++) {{
        if (float(earlier) + 0.5 < pass_index) {{
            id = floor(id / {base}) + vec2(mod(floor(id.y * (65536.0 / {base})), 65536.0), 0.0);
        }}
    }}
    id = mod(id, vec2({low}, {high}));
{check}    highp vec4 sizes = vec4({sizes});
    highp vec4 levels = max(mod(floor(id.{halves} / vec4({steps})), sizes), vec4({opaque}));
    highp vec4 bytes = floor((255.0 * levels + sizes - 1.5) / (sizes - 1.0));
    return min((bytes + 0.25) / 255.0, 1.0);
}}
"
        )
    }

    fn if_checked(&self, source: String) -> String {
        if self.check_bits == 0 { String::new() } else { source }
    }

    /// Each channel's shift, its top level, and 1 if the format lacks it, which makes it one bit that is always set.
    fn integer_channels(&self) -> [String; 3] {
        let widths = self.format().channel_bits();
        let (tops, opaque) =
            (widths.map(|width| low_bits(width.max(1))), widths.map(|width| u32::from(width == 0)));
        [self.format().channel_shifts(), tops, opaque]
            .map(|list| list.map(|value| format!("{value}u")).join(", "))
    }
}
