//! Cut-outs and the caller's test of hits, as outlines on the screen.

use glam::{DVec2, DVec3};

use super::VisibilityTester;
use crate::geometry::{TexelBlock, Triangle, TriangleMask};
use crate::intersect::Side;
use crate::math::rectangle_lines;
use crate::screen::{ScreenTriangle, widened};
use crate::traverse::{Hit, Instance};

impl VisibilityTester<'_> {
    /// Whether a triangle of an object that may have cut-outs is opaque all over.
    pub(super) fn is_solid(&self, instance: &Instance<'_>, prim_index: u32) -> bool {
        let mask =
            self.context.triangle_mask(instance.record, || instance.primitives()?.triangle(prim_index));
        self.context.accept.is_none()
            && mask.is_none_or(|mask| {
                let TexelBlock { is_opaque, texels } = mask.block(DVec3::splat(1.0 / 3.0));
                is_opaque
                    && mask.corners.iter().zip(texels).all(|(at, texels)| {
                        texels.start <= at.min_element() && at.max_element() <= texels.end
                    })
            })
    }
    /// Whether a triangle of a mesh or, with no prim index, of a shape's patch is opaque at a position. Appends the lines
    /// round the position within which it stays so: texels, or else a pixel.
    pub(super) fn is_opaque(
        &self,
        instance: &Instance<'_>,
        prim_index: Option<u32>,
        screen_triangle: &ScreenTriangle,
        position: DVec2,
        lines: &mut Vec<DVec3>,
    ) -> bool {
        let triangle = || instance.primitives()?.triangle(prim_index?);
        let (first, mut is_opaque, mut by_pixel) = (lines.len(), true, false);
        if let Some(triangle_mask) = self.context.triangle_mask(instance.record, triangle) {
            let block = triangle_mask.block(screen_triangle.weights(position));
            (is_opaque, by_pixel) =
                (block.is_opaque, !outline_block(&triangle_mask, &block, screen_triangle, position, lines));
            if by_pixel {
                lines.truncate(first);
            }
        }
        if let Some(accepts) = self.context.accept.filter(|_| is_opaque) {
            (is_opaque, by_pixel) =
                (accepts(&self.hit(instance, triangle(), screen_triangle, position)), true);
        }
        if by_pixel {
            lines.extend(pixel_outline(position));
        }
        for line in &mut lines[first..] {
            // Rounding may have left the position just outside.
            line.z -= line.dot(position.extend(1.0)).min(0.0);
            *line = widened(*line, 2.0 * self.screen.epsilon);
        }
        is_opaque
    }

    fn hit(
        &self,
        instance: &Instance<'_>,
        triangle: Option<Triangle>,
        screen_triangle: &ScreenTriangle,
        position: DVec2,
    ) -> Hit {
        let weights = screen_triangle.weights_inside(position);
        let side = if screen_triangle.faces_eye == instance.is_mirrored { Side::Back } else { Side::Front };
        Hit {
            face: triangle.map(|triangle| triangle.face),
            vertices: triangle.map(|triangle| triangle.vertices),
            barycentric: triangle.map(|_| weights.into()),
            group: triangle.and_then(|triangle| instance.bounded.geometry.as_mesh()?.group_of(triangle.face)),
            ..instance.hit(
                &self.screen,
                screen_triangle.point(weights),
                instance.front_normal(screen_triangle.corners),
                side,
            )
        }
    }
}

/// Fails if the block is so small on the screen that following it could take for ever.
fn outline_block(
    triangle_mask: &TriangleMask<'_>,
    block: &TexelBlock,
    screen_triangle: &ScreenTriangle,
    position: DVec2,
    lines: &mut Vec<DVec3>,
) -> bool {
    const LEAST_PIXELS: f64 = 1.0 / 8.0;
    triangle_mask.corners.into_iter().zip(&block.texels).all(|(corners, texels)| {
        let first = lines.len();
        let limits = [corners - texels.start, texels.end - corners];
        lines.extend(
            limits
                .into_iter()
                .filter(|values| values.min_element() < 0.0)
                .map(|values| screen_triangle.line_of(values)),
        );
        let pixels_to = |line: &DVec3| line.dot(position.extend(1.0)) / line.truncate().abs().max_element();
        lines[first..].iter().all(|line| line.is_finite())
            && (lines.len() < first + 2 || lines[first..].iter().map(pixels_to).sum::<f64>() >= LEAST_PIXELS)
    })
}

/// The sides of the pixel that holds a position.
pub(super) fn pixel_outline(position: DVec2) -> [DVec3; 4] {
    rectangle_lines([position.floor(), position.floor() + 1.0])
}
