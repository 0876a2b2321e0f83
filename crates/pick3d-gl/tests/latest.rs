//! The latest OpenGL and OpenGL ES that the driver has, with their viewport arrays and clip control.

mod suite;

use pick3d::id_buffer::IdFormat;
use pick3d_gl::{Api, Gl};

mod desktop {
    use super::*;
    suite::suite!(Gl::headless(Api::Desktop).unwrap());
}

mod es {
    use super::*;
    suite::suite!(Gl::headless(Api::Es3).unwrap());
    pick3d_battery::battery!(suite::renderer(&context(), IdFormat::Rgb565));
}
