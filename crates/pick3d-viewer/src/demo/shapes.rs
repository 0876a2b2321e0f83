//! The geometry of the built-in scene.

use std::f64::consts::{PI, TAU};

use pick3d::{AlphaMask, Cutout, Error, Mesh, Polylines, Wrap};

/// Spins a profile of radii and heights, from the bottom up, round the y axis, and closes each end with a face.
pub(super) fn lathe(profile: &[[f64; 2]], sides: usize) -> Result<Mesh, Error> {
    let ring = |&[radius, y]: &[f64; 2]| {
        (0..sides)
            .map(move |side| TAU * side as f64 / sides as f64)
            .map(move |turn| [radius * turn.sin(), y, radius * turn.cos()])
    };
    let positions: Vec<_> = profile.iter().flat_map(ring).collect();
    let top = positions.len() - sides;
    let quads = (0..top).map(|vertex| {
        let next = vertex - vertex % sides + (vertex + 1) % sides;
        vec![vertex, next, next + sides, vertex + sides]
    });
    Mesh::from_polygons(&positions, quads.chain([(0..sides).rev().collect(), (top..top + sides).collect()]))
}

pub(super) fn ball() -> Result<Mesh, Error> {
    let profile: Vec<_> =
        (0..20).map(|ring| PI * (f64::from(ring) + 0.5) / 20.0).map(|arc| [arc.sin(), -arc.cos()]).collect();
    lathe(&profile, 40)
}

pub(super) fn drum(radius: f64, height: f64, sides: usize) -> Result<Mesh, Error> {
    let (bevel, top) = (height / 5.0, height / 2.0);
    lathe(
        &[[radius - bevel, -top], [radius, bevel - top], [radius, top - bevel], [radius - bevel, top]],
        sides,
    )
}

pub(super) fn block(half: [f64; 3]) -> Result<Mesh, Error> {
    let corner =
        |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] });
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::from_polygons(&std::array::from_fn::<_, 8, _>(corner), faces)
}

pub(super) fn frustum() -> Result<Polylines, Error> {
    let points = [[0.0; 3], [-0.4, -0.27, -0.9], [0.4, -0.27, -0.9], [0.4, 0.27, -0.9], [-0.4, 0.27, -0.9]];
    Polylines::new(&points, [&[1, 2, 3, 4, 1][..], &[1, 0, 2], &[3, 0, 4]])
}

/// A bent card, 1 high, and the mask that makes a split leaf of it.
pub(super) fn leaf() -> Result<(Mesh, Cutout), Error> {
    const ROWS: u32 = 12;
    const TEXELS: u32 = 768;
    let uvs: Vec<_> =
        (0..=ROWS).flat_map(|row| [0.0, 0.5, 1.0].map(|u| [u, f64::from(row) / f64::from(ROWS)])).collect();
    let positions: Vec<_> =
        uvs.iter().map(|&[u, v]| [0.7 * (u - 0.5), v, 0.3 * (u - 0.5_f64).abs() - 0.25 * v * v]).collect();
    let quads = (0..3 * ROWS)
        .filter(|vertex| vertex % 3 != 2)
        .map(|vertex| [vertex, vertex + 1, vertex + 4, vertex + 3]);

    let texel =
        |index: u32| [index % TEXELS, index / TEXELS].map(|at| (f64::from(at) + 0.5) / f64::from(TEXELS));
    let alpha: Vec<u8> = (0..TEXELS * TEXELS).map(|index| 255 * u8::from(is_leaf(texel(index)))).collect();
    let mask = AlphaMask::new([TEXELS; 2], &alpha, 0.5)?.wrap(Wrap::Clamp, Wrap::Clamp);
    Ok((
        Mesh::from_polygons(&positions, quads)?,
        Cutout::new(&uvs)?.mask(0..2 * ROWS, mask, Cutout::IDENTITY)?,
    ))
}

fn is_leaf([u, v]: [f64; 2]) -> bool {
    let (across, up) = ((u - 0.5).abs(), (v - 0.22) / 0.78);
    let is_stalk = across < 0.016 && v < 0.5;
    let is_blade = up > 0.0 && across < 0.48 * (PI * up.powf(0.62)).sin();
    let is_slit = ((up - 0.6 * across) * 5.5).rem_euclid(1.0) < (across - 0.07).min(0.2) * 1.3;
    is_stalk || is_blade && !is_slit
}
