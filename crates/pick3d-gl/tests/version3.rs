//! OpenGL 3.3, and OpenGL ES 3.0, which has no `gl_PrimitiveID`.

mod suite;

use pick3d::id_buffer::IdFormat;
use pick3d_gl::Api;

mod desktop {
    use super::*;
    suite::suite!(suite::exactly(Api::Desktop));
    pick3d_battery::battery!(suite::renderer(&context(), IdFormat::R32Uint));
}

mod es {
    use super::*;
    suite::suite!(suite::exactly(Api::Es3));
    pick3d_battery::battery!(suite::renderer(&context(), IdFormat::Rgba8));
}
