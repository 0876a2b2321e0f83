//! OpenGL 3.3, and OpenGL ES 3.0, which has no `gl_PrimitiveID`.

mod suite;

use pick3d_gl::Api;

mod desktop {
    use super::*;
    suite::suite!(suite::exactly(Api::Desktop));
}

mod es {
    use super::*;
    suite::suite!(suite::exactly(Api::Es3));
}
