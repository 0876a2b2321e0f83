//! Embree 4 behind a safe interface.

mod ffi;

use std::ffi::c_void;
use std::ptr;

use ffi::*;
pub use ffi::{
    QUALITY_HIGH, QUALITY_LOW, QUALITY_MEDIUM, Ray, SCENE_COMPACT, SCENE_DEFAULT, SCENE_DYNAMIC, SCENE_ROBUST,
};

pub type Mesh = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// A device that is never released, and the settings of its scenes.
pub struct Device {
    handle: Handle,
    flags: u32,
    quality: u32,
}

pub struct Scene {
    handle: Handle,
    /// Embree reads these in place.
    meshes: Vec<Mesh>,
    instance_count: usize,
}

pub struct Hit {
    pub distance: f32,
    /// Zero for a mesh that stands alone.
    pub instance: u32,
    pub face: u32,
}

impl Ray {
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        Self { origin, direction, far: f32::INFINITY, mask: u32::MAX, ..Self::default() }
    }
}

impl Device {
    pub fn new(all_cores: bool, flags: u32, quality: u32) -> Self {
        // SAFETY: the configuration is a C string.
        let handle = unsafe { rtcNewDevice(if all_cores { c"" } else { c"threads=1" }.as_ptr()) };
        assert!(!handle.is_null(), "Embree could not start");
        Self { handle, flags, quality }
    }

    /// Tells `monitor` of every change in the bytes that Embree holds.
    pub fn monitor_memory(&self, monitor: extern "C" fn(*mut c_void, isize, bool) -> bool) {
        // SAFETY: the device is valid, and a safe function cannot rely on its pointer.
        unsafe { rtcSetDeviceMemoryMonitorFunction(self.handle, monitor, ptr::null_mut()) };
    }

    /// Each instance is a mesh's number and four columns. With none, the first mesh stands alone.
    pub fn build(
        &self,
        mut meshes: Vec<Mesh>,
        instances: impl Iterator<Item = (usize, [[f32; 4]; 4])>,
    ) -> Scene {
        // SAFETY: the buffers have the stated formats and lengths, and `Scene` keeps them until its release. An
        // instance holds a reference to its scene, and copies its matrix.
        unsafe {
            let prototype = |(positions, triangles): &mut Mesh| {
                // Embree loads 16 bytes for a vertex, so it reads past the last one.
                positions.push([0.0; 3]);
                let mesh = rtcNewGeometry(self.handle, GEOMETRY_TRIANGLE);
                share(mesh, BUFFER_VERTEX, FORMAT_FLOAT3, &positions[..positions.len() - 1]);
                share(mesh, BUFFER_INDEX, FORMAT_UINT3, triangles);
                rtcSetGeometryBuildQuality(
                    mesh,
                    if self.flags == SCENE_DYNAMIC { QUALITY_REFIT } else { self.quality },
                );
                self.scene_of(vec![mesh])
            };
            let mut prototypes: Vec<Handle> = meshes.iter_mut().map(prototype).collect();
            let instance = |(mesh, matrix): (usize, [[f32; 4]; 4])| {
                let instance = rtcNewGeometry(self.handle, GEOMETRY_INSTANCE);
                rtcSetGeometryInstancedScene(instance, prototypes[mesh]);
                rtcSetGeometryTransform(instance, 0, FORMAT_FLOAT4X4_COLUMN_MAJOR, matrix.as_ptr().cast());
                instance
            };
            let instances: Vec<Handle> = instances.map(instance).collect();
            let instance_count = instances.len();
            let handle = if instances.is_empty() { prototypes.remove(0) } else { self.scene_of(instances) };
            prototypes.into_iter().for_each(|scene| rtcReleaseScene(scene));
            assert_eq!(rtcGetDeviceError(self.handle), 0, "Embree's build failed");
            Scene { handle, meshes, instance_count }
        }
    }

    /// A committed scene that takes over these geometries.
    ///
    /// # Safety
    /// They must be complete geometries of this device.
    unsafe fn scene_of(&self, geometries: Vec<Handle>) -> Handle {
        // SAFETY: the device is never released, and the caller vouches for the geometries.
        unsafe {
            let scene = rtcNewScene(self.handle);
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

/// # Safety
/// The items must outlive their use by the geometry, and have this format.
unsafe fn share<T>(geometry: Handle, kind: u32, format: u32, items: &[T]) {
    // SAFETY: the caller vouches for the items.
    unsafe {
        rtcSetSharedGeometryBuffer(
            geometry,
            kind,
            0,
            format,
            items.as_ptr().cast(),
            0,
            size_of::<T>(),
            items.len(),
        )
    }
}

impl Scene {
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let hit = RawHit { geometry: INVALID_ID, instance: INVALID_ID, ..RawHit::default() };
        let mut found = RayHit { ray: *ray, hit };
        // SAFETY: the scene is committed, and `RayHit` has the layout and alignment of `RTCRayHit`.
        unsafe { rtcIntersect1(self.handle, &mut found, ptr::null_mut()) };
        let instance = if self.instance_count == 0 { 0 } else { found.hit.instance };
        (found.hit.geometry != INVALID_ID).then_some(Hit {
            distance: found.ray.far,
            instance,
            face: found.hit.primitive,
        })
    }

    /// Moves some instances, and commits once.
    pub fn set_transforms(&mut self, transforms: impl IntoIterator<Item = (usize, [[f32; 4]; 4])>) {
        // SAFETY: the instances were attached in order, and the matrix is copied.
        unsafe {
            for (instance, transform) in transforms {
                assert!(instance < self.instance_count, "there is no instance {instance}");
                let instance = rtcGetGeometry(self.handle, instance as u32);
                rtcSetGeometryTransform(instance, 0, FORMAT_FLOAT4X4_COLUMN_MAJOR, transform.as_ptr().cast());
                rtcCommitGeometry(instance);
            }
            rtcCommitScene(self.handle);
        }
    }

    /// Swaps in new positions for a mesh that stands alone.
    pub fn set_vertices(&mut self, positions: &mut Vec<[f32; 3]>) {
        let (count, shared) = (positions.len(), &mut self.meshes[0].0);
        assert!(self.instance_count == 0 && count + 1 == shared.len(), "the vertices do not fit");
        positions.push([0.0; 3]);
        std::mem::swap(shared, positions);
        // SAFETY: the scene's one geometry is the mesh, and the new buffer is as long as the old and is kept as it was.
        unsafe {
            let mesh = rtcGetGeometry(self.handle, 0);
            share(mesh, BUFFER_VERTEX, FORMAT_FLOAT3, &shared[..count]);
            rtcCommitGeometry(mesh);
            rtcCommitScene(self.handle);
        }
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the scene.
        unsafe { rtcReleaseScene(self.handle) }
    }
}
