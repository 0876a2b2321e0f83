//! Cut-outs and the caller's test of hits, as outlines on the screen.

use glam::{DVec2, DVec3};

use super::Stage;
use crate::cutout::{Block, Stencil};
use crate::query::instance::Instance;
use crate::view::{Facet, widened};
use crate::{Hit, Side, Triangle};

impl Stage<'_> {
    /// Whether a triangle of a mesh or, with no place, of a shape's tile is opaque at a position. Appends the lines
    /// round the position within which it stays so: texels, or else a pixel.
    pub(super) fn is_opaque(
        &self,
        instance: &Instance<'_>,
        place: Option<u32>,
        facet: &Facet,
        position: DVec2,
        lines: &mut Vec<DVec3>,
    ) -> bool {
        let triangle = || instance.simplices()?.triangle(place?);
        let (first, mut is_opaque, mut by_pixel) = (lines.len(), true, false);
        if let Some(stencil) = self.scope.stencil(instance.placed, triangle) {
            let block = stencil.block(facet.weights(position));
            (is_opaque, by_pixel) =
                (block.is_opaque, !outline_block(&stencil, &block, facet, position, lines));
            if by_pixel {
                lines.truncate(first);
            }
        }
        if let Some(accepts) = self.scope.accept.filter(|_| is_opaque) {
            (is_opaque, by_pixel) = (accepts(&self.hit(instance, triangle(), facet, position)), true);
        }
        if by_pixel {
            let min = position.floor();
            lines.extend([
                DVec2::X.extend(-min.x),
                DVec2::Y.extend(-min.y),
                DVec2::NEG_X.extend(min.x + 1.0),
                DVec2::NEG_Y.extend(min.y + 1.0),
            ]);
        }
        for line in &mut lines[first..] {
            // Rounding may have left the position just outside.
            line.z -= line.dot(position.extend(1.0)).min(0.0);
            *line = widened(*line, 2.0 * self.screen.grain);
        }
        is_opaque
    }

    fn hit(
        &self,
        instance: &Instance<'_>,
        triangle: Option<Triangle>,
        facet: &Facet,
        position: DVec2,
    ) -> Hit {
        let weights = facet.weights_inside(position);
        let point = facet.point(weights);
        Hit {
            object: instance.placed.id,
            tag: instance.placed.tag,
            distance: self.screen.distance(point),
            point: (self.screen.view.eye + point).into(),
            normal: instance.front_normal(facet).into(),
            side: if facet.faces_eye == instance.is_mirrored { Side::Back } else { Side::Front },
            face: triangle.map(|triangle| triangle.face),
            vertices: triangle.map(|triangle| triangle.vertices),
            barycentric: triangle.map(|_| weights.into()),
        }
    }
}

/// Fails if the block is so small on the screen that following it could take for ever.
fn outline_block(
    stencil: &Stencil<'_>,
    block: &Block,
    facet: &Facet,
    position: DVec2,
    lines: &mut Vec<DVec3>,
) -> bool {
    const LEAST_PIXELS: f64 = 1.0 / 8.0;
    stencil.corners.into_iter().zip(&block.texels).all(|(corners, texels)| {
        let first = lines.len();
        let limits = [corners - texels.start, texels.end - corners];
        lines.extend(
            limits
                .into_iter()
                .filter(|values| values.min_element() < 0.0)
                .map(|values| facet.line_of(values)),
        );
        let pixels_to = |line: &DVec3| line.dot(position.extend(1.0)) / line.truncate().abs().max_element();
        lines[first..].iter().all(|line| line.is_finite())
            && (lines.len() < first + 2 || lines[first..].iter().map(pixels_to).sum::<f64>() >= LEAST_PIXELS)
    })
}
