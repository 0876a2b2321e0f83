//! Clipping for callers who draw points and lines themselves.

use glam::DVec4;

use super::view::View;
use crate::base::{Scalar, vec3};
use crate::intersect::Plane;
use crate::math::clipped;

impl View {
    /// The part of a world segment that lies between the near and far planes and that these section planes keep, as
    /// queries see it. Its ends keep their order. For a point, give it twice.
    ///
    /// The sides of the viewport do not cut, since a wide line or point reaches in from beyond them. `None` if nothing
    /// is left, or if an end is not finite.
    ///
    /// ```
    /// # use pick3d::*;
    /// let lens = Lens::orthographic(2.0, 1.0, 9.0);
    /// let view = View::look_at([0.0; 3], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
    /// let kept = view.clip_segment([[0.0, 0.0, 4.0], [0.0, 0.0, -4.0]], &[]);
    /// assert_eq!(kept, Some([[0.0, 0.0, -1.0], [0.0, 0.0, -4.0]]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("near plane clipping", "clip line"))]
    pub fn clip_segment<S: Scalar>(
        &self,
        ends: [impl Into<[S; 3]>; 2],
        sections: &[Plane],
    ) -> Option<[[f64; 3]; 2]> {
        let ends = Some(ends.map(vec3)).filter(|[from, to]| from.is_finite() && to.is_finite())?;
        // The planes move to the world, and not the ends to the eye, so that an end that is kept comes back exactly.
        let in_world = |plane: DVec4| plane.with_w(plane.dot((-self.eye).extend(1.0)));
        let near_and_far = [self.projection.near, self.projection.far].map(in_world);
        let sections = sections.iter().map(|plane| plane.equation().into());
        let kept = clipped(&ends, near_and_far.into_iter().chain(sections));
        Some([*kept.first()?, *kept.last()?].map(Into::into))
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::camera::Lens;

    #[test]
    fn near_far_and_sections_cut_but_the_viewport_does_not() {
        let wall = [Plane::new([0.0, 0.0, 3.0], [0.0, 0.0, 1.0]).unwrap()];
        let at = |z: f64| DVec3::new(500.0, 0.0, z);
        for (lens, end) in [
            (Lens::orthographic(2.0, 1.0, 9.0), 1.0),
            (Lens::perspective(1.0, 1.0, 9.0), 1.0),
            (Lens::perspective(1.0, 1.0, f64::INFINITY), -20.0),
        ] {
            let view =
                View::look_at([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [80.0, 60.0]).unwrap();
            let clip = |ends: [f64; 2], sections: &[Plane]| {
                let kept = view.clip_segment(ends.map(at), sections)?;
                Some(kept.map(|[_, _, z]| (z * 1e9).round() / 1e9))
            };
            assert_eq!(clip([20.0, -20.0], &[]), Some([9.0, end]));
            assert_eq!(clip([-20.0, 20.0], &wall), Some([3.0, 9.0]));
            assert_eq!(clip([2.0, 3.0], &wall), Some([3.0; 2]), "what is on a plane is kept");
            assert_eq!(view.clip_segment([at(4.1); 2], &wall), Some([at(4.1).to_array(); 2]));
            for gone in [[2.0; 2], [9.5, 20.0], [4.0, f64::NAN], [4.0, f64::INFINITY]] {
                assert_eq!(clip(gone, &wall), None, "{gone:?}");
            }
        }
    }
}
