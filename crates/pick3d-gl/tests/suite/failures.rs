//! Errors that say what is wrong.

use std::sync::Arc;

use pick3d::id_buffer::{Codec, IdFormat, IdRenderer};
use pick3d_gl::{Error, Gl, IdTarget, StateGuard, glow};

use super::scenes::*;
use super::{function_address, renderer};

pub(crate) fn an_oversized_target_is_an_error(gl: Gl) {
    let mut renderer = renderer(&gl, IdFormat::Rgb565);
    let error = renderer.render(viewport_plan(&scene_of(square(1.0)), &ortho_view([65_000, 1]))).unwrap_err();
    assert!(error.to_string().starts_with("the target's width is too large: 65000"), "{error}");
    assert_matches_cpu(&mut renderer, mixed_plan());

    let mut target = IdTarget::new(&gl, Codec::new(IdFormat::Rgb565)).unwrap();
    for size in [[0, 1], [1, u32::MAX], [16_384, 16_384]] {
        assert!(target.draw(size, u32::MAX, (), |_| panic!("nothing is drawn")).is_err(), "{size:?}");
    }
}

/// Mesa's software driver never resets, but it ignores calls in the same way once no context is current.
pub(crate) fn a_lost_context_is_an_error(owner: Gl) {
    // SAFETY: the context is current. Once it is gone, libEGL's dispatch makes every call do nothing.
    let gl = unsafe { Gl::new(Arc::new(glow::Context::from_loader_function(function_address))) }.unwrap();
    let mut renderer = renderer(&gl, IdFormat::Rgb565);
    renderer.submit(mixed_plan()).unwrap();
    drop(owner);
    assert_eq!(renderer.poll().err(), Some(Error::ContextLost));
    assert_eq!(renderer.submit(mixed_plan()).err(), Some(Error::ContextLost));
    assert_eq!(StateGuard::new(&gl).err(), Some(Error::ContextLost));
}
