//! Holes that a texture makes in a mesh.

mod baked;
mod mask;
mod mend;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine2, DVec2, DVec3};

use super::Geometry;
use super::mesh::Triangle;
use crate::base::{Buffer, Error, Scalar, vec2};

pub(crate) use mask::TexelBlock;
pub use mask::{AlphaMask, Wrap};
pub(super) use mend::CutoutEdit;

/// The alpha masks of a mesh's faces. Where one is not opaque, nothing is hit, snapped to or visible, and nothing is
/// hidden.
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
/// let leaf = scene.add_geometry(Mesh::from_polygons(&uvs.map(|[u, v]| [u, v, 0.0]), [[0, 1, 2, 3]])?);
/// scene.add(Object::new(leaf))?;
///
/// let right_half = AlphaMask::new([2, 1], &[0, 255], 0.5)?;
/// scene.set_cutout(leaf, Some(Cutout::new(&uvs)?.mask(0..1, right_half, Cutout::IDENTITY)?))?;
/// let is_hit = |x| Ray::new([x, 0.5, 1.0], [0.0, 0.0, -1.0]).map(|ray| scene.query_world().cast_any(&ray));
/// assert_eq!((is_hit(0.25)?, is_hit(0.75)?), (false, true));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("alpha test", "alpha mask", "alpha clip"))]
pub struct Cutout {
    pub(crate) uvs: Buffer<[f32; 2]>,
    /// A face, a vertex, and the bits of the texture coordinates of that corner, in ascending order.
    pub(crate) corners: Buffer<[u32; 4]>,
    /// In place of those once the mesh has been edited, by face and vertex.
    edited_corners: Option<Arc<CornerUvs>>,
    /// By their first faces.
    pub(crate) layers: BTreeMap<u32, Layer>,
}

type CornerUvs = BTreeMap<[u32; 2], [f32; 2]>;

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub(crate) faces: Range<u32>,
    pub(crate) mask: AlphaMask,
    pub(crate) uv_transform: DAffine2,
}

/// One triangle's mask.
pub(crate) struct TriangleMask<'a> {
    pub(crate) mask: &'a AlphaMask,
    /// For each axis of the mask, where the three corners are, in texels.
    pub(crate) corners: [DVec3; 2],
}

impl Cutout {
    /// The texture transform that changes nothing.
    pub const IDENTITY: [[f64; 2]; 3] = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];

    /// With a texture coordinate for each vertex of the mesh, and no masks yet. They are kept as `f32`, as a GPU does.
    pub fn new<S: Scalar>(uvs: &[impl Copy + Into<[S; 2]>]) -> Result<Self, Error> {
        let uvs: Buffer<[f32; 2]> = uvs.iter().map(|&uv| vec2(uv).as_vec2().into()).collect();
        Error::unless_finite(
            uvs.as_flattened().iter().all(|value| value.is_finite()),
            "a texture coordinate",
        )?;
        Ok(Self { uvs, corners: Buffer::default(), edited_corners: None, layers: BTreeMap::new() })
    }

    /// Gives some corners texture coordinates of their own, as those along a seam need. Each is a face, one of its
    /// vertices, and what that vertex has in that face. They replace any given before; of repeats, the first counts.
    ///
    /// ```
    /// # use pick3d::*;
    /// let uvs = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    /// let mesh = Mesh::new(&uvs.map(|[u, v]| [u, v, 0.0]), &[[0, 1, 2], [0, 2, 1]])?;
    /// let cutout = Cutout::new(&uvs)?.corner_uvs([(1, 0, [0.5, 0.5])])?;
    /// let cutout = cutout.mask(0..2, AlphaMask::new([2, 1], &[0, 255], 0.5)?, Cutout::IDENTITY)?;
    /// let firsts: Vec<_> = mesh.triangles().map(|it| cutout.mask_of(it).unwrap().1[0]).collect();
    /// assert_eq!(firsts, [[0.0, 0.0], [0.5, 0.5]]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("seam", "face-varying"))]
    pub fn corner_uvs<S: Scalar>(
        self,
        corners: impl IntoIterator<Item = (u32, u32, impl Into<[S; 2]>)>,
    ) -> Result<Self, Error> {
        let row = |(face, vertex, uv)| {
            let uv = vec2(uv).as_vec2();
            Error::unless_finite(uv.is_finite(), "a texture coordinate")?;
            Ok([face, vertex, uv.x.to_bits(), uv.y.to_bits()])
        };
        let mut corners: Vec<[u32; 4]> = corners.into_iter().map(row).collect::<Result<_, Error>>()?;
        corners.sort_by_key(|&[face, vertex, ..]| [face, vertex]);
        Ok(Self { corners: corners.into(), edited_corners: None, ..self })
    }

    /// Gives these faces a mask. A face can have only one, and is opaque with none.
    ///
    /// The transform is applied to the texture coordinates first. It is three columns, with the offset in the last.
    pub fn mask(
        mut self,
        faces: Range<u32>,
        mask: AlphaMask,
        uv_transform: [[f64; 2]; 3],
    ) -> Result<Self, Error> {
        let uv_transform = DAffine2::from_cols_array_2d(&uv_transform);
        Error::unless_finite(uv_transform.is_finite(), "the texture transform")?;
        if !faces.is_empty() {
            let is_free = self
                .layers
                .range(..faces.end)
                .next_back()
                .is_none_or(|(_, last)| last.faces.end <= faces.start);
            Error::unless(is_free, "a face", "is given two masks")?;
            self.layers.insert(faces.start, Layer { faces, mask, uv_transform });
        }
        Ok(self)
    }

    /// A triangle's mask, and the transformed texture coordinates of its corners: what it takes to draw the same holes.
    ///
    /// ```
    /// # use pick3d::*;
    /// let uvs = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    /// let mesh = Mesh::new(&uvs.map(|[u, v]| [u, v, 0.0]), &[[0, 1, 2], [2, 1, 0]])?;
    /// let twice_as_wide = [[2.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
    /// let cutout = Cutout::new(&uvs)?.mask(0..1, AlphaMask::new([2, 1], &[0, 255], 0.5)?, twice_as_wide)?;
    /// let corners: Vec<_> = mesh.triangles().map(|it| cutout.mask_of(it).map(|(_, uvs)| uvs)).collect();
    /// assert_eq!(corners, [Some([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]), None]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn mask_of(&self, triangle: Triangle) -> Option<(&AlphaMask, [[f32; 2]; 3])> {
        let TriangleMask { mask, corners } = self.triangle_mask(triangle)?;
        let uv = |corner| [0, 1].map(|axis| (corners[axis][corner] / f64::from(mask.size[axis])) as f32);
        Some((mask, [0, 1, 2].map(uv)))
    }

    pub(crate) fn check_fit(&self, geometry: &Geometry) -> Result<(), Error> {
        const WHAT: &str = "the cut-out";
        Error::unless(geometry.as_mesh().is_some(), WHAT, "needs a mesh")?;
        Error::unless(
            self.uvs.len() == geometry.vertex_count(),
            WHAT,
            "must have a texture coordinate for each vertex",
        )?;
        let end = self.layers.last_key_value().map_or(0, |(_, last)| last.faces.end);
        Error::unless(end as usize <= geometry.face_count(), WHAT, "names a face that the mesh does not have")
    }

    /// `None` if the face is opaque.
    pub(crate) fn triangle_mask(&self, Triangle { face, vertices }: Triangle) -> Option<TriangleMask<'_>> {
        let Layer { mask, uv_transform, .. } = self.layer_of(face)?;
        let size = DVec2::from_array(mask.size.map(f64::from));
        let texel = |corner: usize| {
            let uv = self.uv(face, vertices[corner])?;
            Some(uv_transform.transform_point2(vec2(uv)) * size)
        };
        let [a, b, c] = [texel(0)?, texel(1)?, texel(2)?];
        Some(TriangleMask { mask, corners: [DVec3::new(a.x, b.x, c.x), DVec3::new(a.y, b.y, c.y)] })
    }

    #[inline]
    fn layer_of(&self, face: u32) -> Option<&Layer> {
        self.layers
            .range(..=face)
            .next_back()
            .map(|(_, layer)| layer)
            .filter(|layer| layer.faces.contains(&face))
    }

    #[inline]
    fn uv(&self, face: u32, vertex: u32) -> Option<[f32; 2]> {
        let at = self.corners.partition_point(|own| (own[0], own[1]) < (face, vertex));
        match self.corners.get(at) {
            Some(&[f, v, x, y]) if (f, v) == (face, vertex) => Some([x, y].map(f32::from_bits)),
            _ => {
                let own = self.edited_corners.as_ref().and_then(|corners| corners.get(&[face, vertex]));
                own.or(self.uvs.get(vertex as usize)).copied()
            }
        }
    }
}

impl TriangleMask<'_> {
    /// The texels round the point with these weights. One on the triangle's border gets a texel from inside it.
    pub(crate) fn block(&self, weights: DVec3) -> TexelBlock {
        self.mask.block(self.corners.map(|at| {
            let texel = (at.x + weights.y * (at.y - at.x) + weights.z * (at.z - at.x)).floor();
            texel.min(at.max_element().ceil() - 1.0).max(at.min_element().floor())
        }))
    }
}
