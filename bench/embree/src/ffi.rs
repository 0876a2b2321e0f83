//! The part of Embree 4's C interface that the benchmarks use.

use std::ffi::{c_char, c_void};

/// A device, a scene or a geometry.
pub type Handle = *mut c_void;

pub const INVALID_ID: u32 = u32::MAX;
pub const BUFFER_INDEX: u32 = 0;
pub const BUFFER_VERTEX: u32 = 1;
pub const FORMAT_UINT3: u32 = 0x5003;
pub const FORMAT_FLOAT3: u32 = 0x9003;
pub const FORMAT_FLOAT4X4_COLUMN_MAJOR: u32 = 0x9244;
pub const GEOMETRY_TRIANGLE: u32 = 0;
pub const GEOMETRY_INSTANCE: u32 = 121;
pub const QUALITY_LOW: u32 = 0;
pub const QUALITY_MEDIUM: u32 = 1;
pub const QUALITY_HIGH: u32 = 2;
pub const QUALITY_REFIT: u32 = 3;
pub const SCENE_DEFAULT: u32 = 0;
pub const SCENE_DYNAMIC: u32 = 1;
pub const SCENE_COMPACT: u32 = 2;
pub const SCENE_ROBUST: u32 = 4;

#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Ray {
    pub origin: [f32; 3],
    pub near: f32,
    pub direction: [f32; 3],
    pub time: f32,
    pub far: f32,
    pub mask: u32,
    pub id: u32,
    pub flags: u32,
}

#[derive(Default)]
#[repr(C, align(16))]
pub struct RawHit {
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub primitive: u32,
    pub geometry: u32,
    pub instance: u32,
    pub instance_primitive: u32,
}

#[repr(C)]
pub struct RayHit {
    pub ray: Ray,
    pub hit: RawHit,
}

pub type MemoryMonitor = extern "C" fn(user: *mut c_void, bytes: isize, after: bool) -> bool;

#[link(name = "embree4")]
unsafe extern "C" {
    pub fn rtcNewDevice(config: *const c_char) -> Handle;
    pub fn rtcGetDeviceError(device: Handle) -> u32;
    pub fn rtcSetDeviceMemoryMonitorFunction(device: Handle, monitor: MemoryMonitor, user: *mut c_void);

    pub fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    pub fn rtcSetSharedGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        data: *const c_void,
        offset: usize,
        stride: usize,
        count: usize,
    );
    pub fn rtcSetGeometryBuildQuality(geometry: Handle, quality: u32);
    pub fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    pub fn rtcSetGeometryTransform(geometry: Handle, time_step: u32, format: u32, matrix: *const c_void);
    pub fn rtcCommitGeometry(geometry: Handle);
    pub fn rtcReleaseGeometry(geometry: Handle);

    pub fn rtcNewScene(device: Handle) -> Handle;
    pub fn rtcSetSceneFlags(scene: Handle, flags: u32);
    pub fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    pub fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    pub fn rtcGetGeometry(scene: Handle, id: u32) -> Handle;
    pub fn rtcCommitScene(scene: Handle);
    pub fn rtcReleaseScene(scene: Handle);

    pub fn rtcIntersect1(scene: Handle, ray_hit: *mut RayHit, arguments: *mut c_void);
}
