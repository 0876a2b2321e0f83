//! The triangles that have reached a cell of an occlusion grid, summed until their edges cancel.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use crate::base::{greatest, least};

pub(super) type Lanes<T> = [T; 8];

/// The triangles of one winding and about one depth that have reached a cell, until their edges cancel.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Layer {
    pub(super) open_edges: [Lanes<i32>; 2],
    pub(super) near: Lanes<f32>,
    pub(super) far: Lanes<f32>,
    /// How many of them cover the cell's centre.
    pub(super) count: Lanes<i32>,
}

impl Layer {
    pub(super) const EMPTY: Self = Self {
        open_edges: [[0; 8]; 2],
        near: [f32::INFINITY; 8],
        far: [f32::NEG_INFINITY; 8],
        count: [0; 8],
    };
}

/// A [`Layer`] in registers.
#[derive(Clone, Copy)]
pub(super) struct LayerLanes<S: Simd> {
    pub(super) hash: [i32x8<S>; 2],
    pub(super) near: f32x8<S>,
    pub(super) far: f32x8<S>,
    pub(super) count: i32x8<S>,
}

impl<S: Simd> LayerLanes<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, Layer { open_edges, near, far, count }: &Layer) -> Self {
        Self {
            hash: [i32x8::load_array_ref(simd, &open_edges[0]), i32x8::load_array_ref(simd, &open_edges[1])],
            near: f32x8::load_array_ref(simd, near),
            far: f32x8::load_array_ref(simd, far),
            count: i32x8::load_array_ref(simd, count),
        }
    }

    /// At an index, which is given a new place if it is zero.
    #[inline(always)]
    pub(super) fn store(&self, layers: &mut Vec<Layer>, index: &mut u32) {
        if *index == 0 {
            *index = layers.len() as u32;
            layers.push(Layer::EMPTY);
        }
        let Self { hash: [low, high], near, far, count } = *self;
        layers[*index as usize] = Layer {
            open_edges: [low.to_array(), high.to_array()],
            near: near.to_array(),
            far: far.to_array(),
            count: count.to_array(),
        };
    }

    /// Empty in the other lanes.
    #[inline(always)]
    pub(super) fn only(&self, lanes: mask32x8<S>) -> Self {
        let empty = Self::load(self.near.simd, &Layer::EMPTY);
        Self {
            hash: [lanes.select(self.hash[0], empty.count), lanes.select(self.hash[1], empty.count)],
            near: lanes.select(self.near, empty.near),
            far: lanes.select(self.far, empty.far),
            count: lanes.select(self.count, empty.count),
        }
    }

    #[inline(always)]
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self {
            hash: [self.hash[0] + other.hash[0], self.hash[1] + other.hash[1]],
            near: least(self.near, other.near),
            far: greatest(self.far, other.far),
            count: self.count + other.count,
        }
    }

    #[inline(always)]
    pub(super) fn is_near(&self, other: &Self, gap: f32) -> mask32x8<S> {
        self.near.simd_le(other.far + gap) & self.far.simd_ge(other.near - gap)
    }

    #[inline(always)]
    pub(super) fn is_closed(&self) -> mask32x8<S> {
        (self.hash[0] | self.hash[1]).simd_eq(0)
    }
}
