//! The battery on the software renderer.

pick3d_battery::battery!(pick3d::id_buffer::CpuRenderer);
