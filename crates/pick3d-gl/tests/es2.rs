//! OpenGL ES 2.0, which has no integers, instances, pixel buffers or fences.

mod suite;

use pick3d::id_buffer::{Codec, IdFormat};
use pick3d_gl::IdTarget;

suite::suite!(suite::exactly(pick3d_gl::Api::Es2));
pick3d_battery::battery!(suite::renderer(&context(), IdFormat::Rgb565));

#[test]
fn an_integer_target_is_refused() {
    let error = IdTarget::new(&context(), Codec::new(IdFormat::R32Uint)).unwrap_err();
    assert_eq!(error.to_string(), "this OpenGL context does not offer R32Uint targets");
}
