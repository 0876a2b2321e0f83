//! Embree 4, with its default settings or with `--robust`, `--low-quality` or `--dynamic`.

mod ffi;

use std::ffi::c_void;
use std::{mem, ptr};

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, FirstHit, Library, count_foreign_bytes, serve, wants_all_cores};
use ffi::*;

struct Embree {
    device: Handle,
    flags: u32,
    quality: u32,
}

struct Scene {
    handle: Handle,
    /// Embree reads these in place.
    shared: Arrays,
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the scene.
        unsafe { rtcReleaseScene(self.handle) }
    }
}

impl Embree {
    /// A committed scene that takes over these geometries.
    ///
    /// # Safety
    /// They must be complete geometries of this device.
    unsafe fn scene_of(&self, geometries: impl IntoIterator<Item = Handle>) -> Handle {
        // SAFETY: the device is never released, and the caller vouches for the geometries.
        unsafe {
            let scene = rtcNewScene(self.device);
            rtcSetSceneFlags(scene, self.flags);
            rtcSetSceneBuildQuality(scene, self.quality);
            for geometry in geometries {
                rtcCommitGeometry(geometry);
                rtcAttachGeometry(scene, geometry);
                rtcReleaseGeometry(geometry);
            }
            rtcCommitScene(scene);
            scene
        }
    }
}

impl Library for Embree {
    type Scene = Scene;
    type Ray = Ray;

    fn prepare([origin, direction]: bench_protocol::Ray) -> Result<Ray> {
        Ok(Ray { origin, direction, far: f32::INFINITY, mask: u32::MAX, ..Ray::default() })
    }

    fn build(&self, arrays: &mut Arrays) -> Result<Scene> {
        let mut shared = mem::take(arrays);
        let vertices = shared.positions.len();
        // Embree loads 16 bytes for a vertex, so it reads past the last one.
        shared.positions.push([0.0; 3]);
        // SAFETY: the buffers have the stated formats and lengths, and `Scene` keeps them until its release.
        // An instance holds a reference to its scene.
        let (handle, error) = unsafe {
            let mesh = rtcNewGeometry(self.device, GEOMETRY_TRIANGLE);
            let share = |kind, format, data, count| {
                rtcSetSharedGeometryBuffer(mesh, kind, 0, format, data, 0, size_of::<[f32; 3]>(), count);
            };
            share(BUFFER_VERTEX, FORMAT_FLOAT3, shared.positions.as_ptr().cast(), vertices);
            share(BUFFER_INDEX, FORMAT_UINT3, shared.triangles.as_ptr().cast(), shared.triangles.len());
            rtcSetGeometryBuildQuality(
                mesh,
                if self.flags == SCENE_DYNAMIC { QUALITY_REFIT } else { self.quality },
            );
            let mut scene = self.scene_of([mesh]);
            if !shared.transforms.is_empty() {
                let prototype = scene;
                scene = self.scene_of(shared.transforms.iter().map(|matrix| {
                    let instance = rtcNewGeometry(self.device, GEOMETRY_INSTANCE);
                    rtcSetGeometryInstancedScene(instance, prototype);
                    rtcSetGeometryTransform(
                        instance,
                        0,
                        FORMAT_FLOAT4X4_COLUMN_MAJOR,
                        matrix.as_ptr().cast(),
                    );
                    instance
                }));
                rtcReleaseScene(prototype);
            }
            (scene, rtcGetDeviceError(self.device))
        };
        ensure!(error == 0, "Embree's build failed with error {error}");
        Ok(Scene { handle, shared })
    }

    fn set_transform(scene: &mut Scene, instance: usize, transform: [[f32; 4]; 4]) -> Result<()> {
        ensure!(instance < scene.shared.transforms.len(), "there is no instance {instance}");
        // SAFETY: the instances were attached in order, and the matrix is copied.
        unsafe {
            let instance = rtcGetGeometry(scene.handle, instance as u32);
            rtcSetGeometryTransform(instance, 0, FORMAT_FLOAT4X4_COLUMN_MAJOR, transform.as_ptr().cast());
            rtcCommitGeometry(instance);
            rtcCommitScene(scene.handle);
        }
        Ok(())
    }

    fn set_vertices(scene: &mut Scene, positions: &mut Vec<[f32; 3]>) -> Result<()> {
        let (count, shared) = (positions.len(), &mut scene.shared);
        ensure!(
            shared.transforms.is_empty() && count + 1 == shared.positions.len(),
            "the vertices do not fit"
        );
        positions.push([0.0; 3]);
        mem::swap(&mut shared.positions, positions);
        // SAFETY: the scene's one geometry is the mesh, and the new buffer is as long as the old and is kept as it was.
        unsafe {
            let (mesh, data) = (rtcGetGeometry(scene.handle, 0), shared.positions.as_ptr().cast());
            rtcSetSharedGeometryBuffer(
                mesh,
                BUFFER_VERTEX,
                0,
                FORMAT_FLOAT3,
                data,
                0,
                size_of::<[f32; 3]>(),
                count,
            );
            rtcCommitGeometry(mesh);
            rtcCommitScene(scene.handle);
        }
        Ok(())
    }

    fn cast(scene: &Scene, ray: &Ray) -> FirstHit {
        let hit = Hit { geometry: INVALID_ID, instance: INVALID_ID, ..Hit::default() };
        let mut found = RayHit { ray: *ray, hit };
        // SAFETY: the scene is committed, and `RayHit` has the layout and alignment of `RTCRayHit`.
        unsafe { rtcIntersect1(scene.handle, &mut found, ptr::null_mut()) };
        if found.hit.geometry == INVALID_ID {
            return FirstHit::MISS;
        }
        let instance = if scene.shared.transforms.is_empty() { 0 } else { found.hit.instance };
        FirstHit { distance: found.ray.far, instance, face: found.hit.primitive }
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
    let given = |flag| std::env::args().any(|argument| argument == flag);
    flush_denormals_to_zero();
    let config = if wants_all_cores() { c"" } else { c"threads=1" };
    // SAFETY: the configuration is a C string.
    let device = unsafe { rtcNewDevice(config.as_ptr()) };
    ensure!(!device.is_null(), "Embree could not start");
    // SAFETY: the device is valid, and the monitor ignores its pointer and may run on any thread.
    unsafe { rtcSetDeviceMemoryMonitorFunction(device, monitor_memory, ptr::null_mut()) };
    serve(&Embree {
        device,
        flags: if given("--robust") {
            SCENE_ROBUST
        } else if given("--dynamic") {
            SCENE_DYNAMIC
        } else {
            SCENE_DEFAULT
        },
        // Only a scene of low quality refits its meshes.
        quality: if given("--low-quality") || given("--dynamic") { QUALITY_LOW } else { QUALITY_MEDIUM },
    })
}
