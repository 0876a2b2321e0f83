//! Embree 4, with its default settings or with `--robust`, `--compact`, `--low-quality`, `--high-quality` or `--dynamic`.

use std::ffi::c_void;
use std::mem;

use anyhow::Result;
use bench_protocol::{Arrays, FirstHit, Library, count_foreign_bytes, serve, wants_all_cores};
use embree::*;

struct Embree(Device);

impl Library for Embree {
    type Scene = Scene;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray::new(origin, direction))
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Scene> {
        let Arrays { positions, triangles, transforms } = mem::take(arrays);
        Ok(self.0.build(vec![(positions, triangles)], transforms.into_iter().map(|matrix| (0, matrix))))
    }

    fn set_transform(scene: &mut Scene, instance: usize, transform: [[f32; 4]; 4]) -> Result<()> {
        scene.set_transforms([(instance, transform)]);
        Ok(())
    }

    fn set_vertices(scene: &mut Scene, positions: &mut Vec<[f32; 3]>) -> Result<()> {
        scene.set_vertices(positions);
        Ok(())
    }

    fn cast(scene: &Scene, ray: &Ray) -> FirstHit {
        scene.cast(ray).map_or(FirstHit::MISS, |Hit { distance, instance, face }| FirstHit {
            distance,
            instance,
            face,
        })
    }
}

extern "C" fn monitor_memory(_: *mut c_void, bytes: isize, _: bool) -> bool {
    count_foreign_bytes(bytes);
    true
}

/// Embree asks for this on x86, where arithmetic on denormals is slow.
fn flush_denormals_to_zero() {
    #[cfg(target_arch = "x86_64")]
    {
        const DEFAULT_WITH_FTZ_AND_DAZ: u32 = 0x1f80 | 0x8000 | 0x0040;
        // SAFETY: this process's own Rust code only moves floats and converts durations, which are never denormal.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &DEFAULT_WITH_FTZ_AND_DAZ, options(nostack)) };
    }
}

fn main() -> Result<()> {
    flush_denormals_to_zero();
    let (flags, quality) = match std::env::args().nth(1).as_deref() {
        Some("--robust") => (SCENE_ROBUST, QUALITY_MEDIUM),
        Some("--compact") => (SCENE_COMPACT, QUALITY_MEDIUM),
        Some("--low-quality") => (SCENE_DEFAULT, QUALITY_LOW),
        Some("--high-quality") => (SCENE_DEFAULT, QUALITY_HIGH),
        // Only a scene of low quality refits its meshes.
        Some("--dynamic") => (SCENE_DYNAMIC, QUALITY_LOW),
        _ => (SCENE_DEFAULT, QUALITY_MEDIUM),
    };
    let device = Device::new(wants_all_cores(), flags, quality);
    device.monitor_memory(monitor_memory);
    serve(&Embree(device))
}
