//! Where eight boxes appear on the screen, never missing a pixel that one of them touches.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;

use fearless_simd::{f32x8, f64x8, mask32x8, prelude::*};
use glam::{DAffine3, DVec2, DVec4};

use super::projected_vertices::ProjectorF32;
use super::projection::{Screen, ScreenBounds, ScreenRect};
use crate::base::{baseline, with_simd};
use crate::bvh::{Bvh, BvhFrame, Leaf, Node, WIDTH};
use crate::math::{ROUNDING, plane_distance};

/// A linear function over a tree's frame.
#[derive(Clone, Copy)]
pub(super) struct LinearForm {
    pub(super) equation: DVec4,
    pub(super) error: f64,
}

impl LinearForm {
    /// From a plane over the world less the eye, for a tree whose space `to_eye` takes there.
    #[inline(always)]
    pub(super) fn over(frame: &BvhFrame, to_eye: &DAffine3) -> impl Fn(DVec4) -> Self + Copy {
        let matrix = to_eye.matrix3 * frame.scale.recip();
        let origin = to_eye.transform_point3(frame.anchor);
        let reach = frame.anchor.abs() + BvhFrame::REACH / frame.scale;
        let magnitude = to_eye.matrix3.abs() * reach + to_eye.translation.abs();
        move |plane| Self {
            equation: matrix.transpose_mul_vec3(plane.truncate()).extend(plane_distance(plane, origin)),
            error: 2.0 * ROUNDING * plane_distance(plane.abs(), magnitude),
        }
    }

    /// No point of the frame gives more.
    #[inline(always)]
    pub(super) fn size(&self) -> f64 {
        self.equation.truncate().abs().element_sum() * BvhFrame::REACH + self.equation.w.abs()
    }
}

pub(crate) struct NodeProjector {
    pub(super) rows: [LinearForm; 3],
    depth: LinearForm,
    pub(super) near_and_far: [LinearForm; 2],
    pub(super) sections: Vec<LinearForm>,
    pub(super) in_f32: OnceCell<ProjectorF32>,
    sides: [LinearForm; 4],
    window: ScreenRect,
    epsilon: f64,
}

/// The [`ScreenBounds`]s of a node's boxes, side by side.
pub(crate) struct NodeScreenBounds {
    min: [[f64; WIDTH]; 2],
    max: [[f64; WIDTH]; 2],
    /// The least and the greatest.
    depths: [[f64; WIDTH]; 2],
    whole: u64,
    /// A bit for each box that may be shown.
    pub(crate) shown: u64,
}

impl NodeScreenBounds {
    pub(crate) fn deepest(&self, lane: usize) -> f64 {
        self.depths[1][lane]
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> Option<ScreenBounds> {
        let corner = |corners: &[[f64; WIDTH]; 2]| DVec2::new(corners[0][lane], corners[1][lane]);
        (self.shown >> lane & 1 == 1).then(|| ScreenBounds {
            window: [corner(&self.min), corner(&self.max)],
            depth: self.depths[0][lane],
            is_whole: self.whole >> lane & 1 == 1,
        })
    }
}

impl NodeProjector {
    /// For a tree whose space `to_eye` takes to the world, less the eye.
    pub(crate) fn new(screen: &Screen<'_>, frame: &BvhFrame, to_eye: &DAffine3, sections: &[DVec4]) -> Self {
        let row = LinearForm::over(frame, to_eye);
        let ([x, y, w], [left, right, top, bottom]) = (screen.rows, screen.sides());
        Self {
            rows: [row(x), row(y), row(w)],
            depth: row(screen.view.forward.extend(0.0)),
            near_and_far: [row(screen.view.projection.near), row(screen.view.projection.far)],
            sections: sections.iter().copied().map(row).collect(),
            in_f32: OnceCell::new(),
            sides: [row(left), row(right), row(top), row(bottom)],
            window: screen.window,
            epsilon: screen.epsilon,
        }
    }

    /// Boxes count as this much nearer, and as this much deeper.
    pub(crate) fn with_depth_margin(mut self, margin: f64) -> Self {
        self.depth.error += margin;
        self
    }

    pub(crate) fn project(&self, node: &Node) -> NodeScreenBounds {
        with_simd!(simd => self.project_boxes(NodeBoxes::of(simd, node)))
    }

    /// The nearest walk, in the order of a `key` of depth that is not negative. `is_open` is asked about each box when
    /// its turn comes, and the walk skips it if not.
    pub(crate) fn nearest(
        &self,
        tree: &Bvh,
        key: &dyn Fn(f64) -> f32,
        is_open: &dyn Fn(&ScreenBounds) -> bool,
        prefetch: &dyn Fn(&Leaf),
        leaf: &mut dyn FnMut(Leaf) -> ControlFlow<()>,
    ) {
        let path: RefCell<Vec<(*const Node, NodeScreenBounds)>> = RefCell::new(Vec::with_capacity(8));
        // `project` chooses its own instructions, and the rest is too little to be worth a copy for each level.
        let simd = baseline();
        let keys = |node: &Node| {
            let bounds = self.project(node);
            let keys = f32x8::load_array(simd, bounds.depths[0].map(|depth| key(depth).max(0.0)));
            let shown = mask32x8::from_bitmask(simd, bounds.shown);
            path.borrow_mut().push((node, bounds));
            (keys, shown)
        };
        let is_open = |parent: &Node, lane: usize| {
            let mut path = path.borrow_mut();
            while path.pop_if(|(node, _)| !std::ptr::eq(*node, parent)).is_some() {}
            path.last().and_then(|(_, bounds)| bounds.get(lane)).is_some_and(|bounds| is_open(&bounds))
        };
        tree.nearest(
            f32::INFINITY,
            keys,
            |leaf| prefetch(&leaf),
            is_open,
            |it| if leaf(it).is_break() { -1.0 } else { f32::INFINITY },
        );
    }

    #[inline(always)]
    fn project_boxes<S: Simd>(&self, boxes: NodeBoxes<S>) -> NodeScreenBounds {
        let mut shown = boxes.halves[0].simd_ge(0.0);
        let mut whole = shown;
        for row in self.near_and_far.iter().chain(&self.sections) {
            let (middle, reach) = (boxes.middle(row), boxes.reach(row));
            shown &= (middle + reach).simd_ge(0.0);
            whole &= (middle - reach).simd_ge(0.0);
        }
        // A box that reaches behind the eye has no outline, but can still be beside the window.
        if (shown & !whole).any_true() {
            for row in &self.sides {
                shown &= (boxes.middle(row) + boxes.reach(row)).simd_ge(0.0);
            }
        }

        let w = &self.rows[2];
        let (middle_w, one) = (boxes.middle(w), f64x8::splat(boxes.halves[0].simd, 1.0));
        let least_w = middle_w - boxes.reach(w);
        let (ahead, per_middle, per_least) = (least_w.simd_gt(0.0), one / middle_w, one / least_w);
        let (mut min, mut max) = ([[0.0; WIDTH]; 2], [[0.0; WIDTH]; 2]);
        for axis in 0..2 {
            let row = &self.rows[axis];
            let centre = boxes.middle(row) * per_middle;
            let mut reach = centre.abs() * w.error + row.error;
            for (along, half) in boxes.halves.into_iter().enumerate() {
                reach += (centre * w.equation[along] - row.equation[along]).abs() * half;
            }
            let reach = reach * per_least + self.epsilon;
            let low = ahead.select(centre - reach, one * f64::NEG_INFINITY);
            let high = ahead.select(centre + reach, one * f64::INFINITY);
            shown &= low.simd_le(self.window[1][axis]) & high.simd_ge(self.window[0][axis]);
            (min[axis], max[axis]) = (low.to_array(), high.to_array());
        }
        let (middle, reach) = (boxes.middle(&self.depth), boxes.reach(&self.depth));
        let depths = [(middle - reach).to_array(), (middle + reach).to_array()];
        NodeScreenBounds { min, max, depths, whole: whole.to_bitmask(), shown: shown.to_bitmask() }
    }
}

struct NodeBoxes<S: Simd> {
    centres: [f64x8<S>; 3],
    halves: [f64x8<S>; 3],
}

impl<S: Simd> NodeBoxes<S> {
    #[inline(always)]
    fn of(simd: S, node: &Node) -> Self {
        let zero = [f64x8::splat(simd, 0.0); 3];
        let mut boxes = Self { centres: zero, halves: zero };
        for axis in 0..3 {
            let (min, max) = (widen(simd, &node.planes[axis]), widen(simd, &node.planes[axis + 3]));
            (boxes.centres[axis], boxes.halves[axis]) = ((max + min) * 0.5, (max - min) * 0.5);
        }
        boxes
    }

    #[inline(always)]
    fn middle(&self, LinearForm { equation, .. }: &LinearForm) -> f64x8<S> {
        let [x, y, z] = self.centres;
        x * equation.x + y * equation.y + (z * equation.z + equation.w)
    }

    #[inline(always)]
    fn reach(&self, LinearForm { equation, error }: &LinearForm) -> f64x8<S> {
        let [x, y, z] = self.halves;
        x * equation.x.abs() + y * equation.y.abs() + (z * equation.z.abs() + *error)
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, row: &[f32; WIDTH]) -> f64x8<S> {
    let (low, high) = simd.widen_f32x8(f32x8::load_array_ref(simd, row));
    low.combine(high)
}
