//! What a renderer is given to draw.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DAffine3, DVec4};

use crate::geometry::{AlphaMask, Cutout, Geometry, Primitives, Triangle};
use crate::screen::ScreenRect;

/// One object of a [`Plan`](super::Plan), or the round ends of its lines.
#[doc(alias("draw call", "instance"))]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Its vertices and elements.
    pub drawable: Drawable,
    /// Four columns, from a vertex to the clip space of the plan's own rectangle: y is up, and depth is from 0 to 1.
    ///
    /// It is worked out in `f64`, so nothing large is left in it, and its depth range is fitted to what is drawn.
    /// Objects on top have the nearer half of that range to themselves.
    pub clip_from_vertex: [[f32; 4]; 4],
    /// A fragment is kept where its vertex position, with a 1 after it, has no negative dot product with any of these.
    pub planes: Vec<[f32; 4]>,
    /// The elements that may be in the rectangle, ascending.
    pub runs: Vec<Run>,
    /// Triangles that turn this way on the screen are dropped.
    pub cull: Option<Winding>,
    /// In pixels: the diameter of a point's disc, or the width of a line.
    pub size: f32,
    pub(super) exact: DrawF64,
}

/// The same in `f64`, for the CPU.
#[derive(Clone, Debug)]
pub(super) struct DrawF64 {
    /// From the geometry's space to the world, less the eye.
    pub(super) transform: DAffine3,
    pub(super) sections: Vec<DVec4>,
    /// Holds all of it, in logical pixels.
    pub(super) window: ScreenRect,
    pub(super) is_on_top: bool,
}

/// Elements that follow one another, and their ids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("draw range"))]
pub struct Run {
    /// As the drawable numbers them.
    pub elements: Range<u32>,
    /// The id of the first. A locked occluder has 0, so that it hides things and is background.
    pub first_id: u32,
    /// How much greater each one's id is than the last one's: 0 or 1.
    pub id_step: u32,
}

/// The way in which a triangle's corners turn, as a person sees them on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winding {
    /// As a clock's hands do.
    Clockwise,
    /// The other way.
    Anticlockwise,
}

/// What a drawable's elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("topology"))]
pub enum Primitive {
    /// Discs, with one vertex each.
    Points,
    /// Lines, with two.
    Lines,
    /// Triangles, with three.
    Triangles,
}

/// Geometry as a renderer needs it. Its elements are in an order of its own, which keeps near ones together.
#[derive(Clone, Debug)]
pub struct Drawable {
    /// Never a shape.
    pub(super) geometry: Geometry,
    pub(super) cutout: Option<Cutout>,
    pub(super) key: Option<u64>,
    /// For a disc at one end of each segment, which end that is.
    pub(super) end: Option<usize>,
    /// Its indices, unless they are the geometry's own. A damaged file's are brought into range.
    own_indices: OnceLock<Option<Vec<u32>>>,
}

/// The cut-outs of a [`Drawable`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias("alpha test"))]
pub struct Masks {
    /// Each once.
    pub masks: Vec<AlphaMask>,
    /// Which of them each triangle has, if any.
    pub by_element: Vec<Option<u32>>,
    /// The texture coordinates of each triangle's corners, with the texture transform applied.
    pub uvs: Vec<[[f32; 2]; 3]>,
}

impl Drawable {
    pub(super) fn new(geometry: Geometry, cutout: Option<Cutout>, key: Option<u64>) -> Self {
        Self { geometry, cutout, key, end: None, own_indices: OnceLock::new() }
    }

    /// Equal only while its data is, so that a renderer can keep it. `None` if it was made for this plan alone.
    pub fn key(&self) -> Option<u64> {
        self.key
    }

    /// What its elements are.
    pub fn primitive(&self) -> Primitive {
        match self.primitives() {
            Primitives::Points(_) => Primitive::Points,
            Primitives::Lines(_) if self.end.is_some() => Primitive::Points,
            Primitives::Lines(_) => Primitive::Lines,
            Primitives::Triangles(_) => Primitive::Triangles,
        }
    }

    /// How many elements it has.
    pub fn element_count(&self) -> u32 {
        self.primitives().len()
    }

    /// Its vertices, moved and scaled to where `f32` is fine enough. One that no run uses may not be finite.
    pub fn positions(&self) -> Vec<[f32; 3]> {
        let frame = &self.primitives().tree().frame;
        self.primitives().positions().iter().map(|point| frame.local(point).as_vec3().into()).collect()
    }

    /// One, two or three vertices for each element.
    pub fn indices(&self) -> &[u32] {
        let indices = self.primitives().vertices(0..self.element_count());
        let last = self.geometry.vertex_count().saturating_sub(1) as u32;
        let own_indices = self.own_indices.get_or_init(|| {
            let (first, step) = self.end.map_or((0, 1), |end| (end, 2));
            let own = || indices.iter().skip(first).step_by(step).map(|&index| index.min(last)).collect();
            (self.end.is_some() || indices.iter().copied().fold(0, u32::max) > last).then(own)
        });
        own_indices.as_deref().unwrap_or(indices)
    }

    /// Its cut-outs, if it has any.
    pub fn masks(&self) -> Option<Masks> {
        let cutout = self.cutout.as_ref()?;
        let mut all = Masks { masks: Vec::new(), by_element: Vec::new(), uvs: Vec::new() };
        let mut numbers = BTreeMap::new();
        for prim_index in 0..self.element_count() {
            let masked = self.triangle(prim_index).and_then(|triangle| cutout.mask_of(triangle));
            all.uvs.push(masked.map_or([[0.0; 2]; 3], |(_, uvs)| uvs));
            all.by_element.push(masked.map(|(mask, _)| {
                *numbers.entry(mask.key()).or_insert_with(|| {
                    all.masks.push(mask.clone());
                    all.masks.len() as u32 - 1
                })
            }));
        }
        Some(all)
    }

    pub(super) fn primitives(&self) -> Primitives<'_> {
        self.geometry.primitives().expect("a shape is drawn as a mesh of its tessellation patches")
    }

    pub(super) fn triangle(&self, prim_index: u32) -> Option<Triangle> {
        self.primitives().triangle(prim_index)
    }
}
