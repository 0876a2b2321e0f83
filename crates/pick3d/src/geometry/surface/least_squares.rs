//! Small linear least-squares and eigenvalue problems.

use glam::{DMat3, DVec3};

/// The normal equations of a problem in `N` unknowns, gathered a row at a time.
pub(super) struct LeastSquares<const N: usize> {
    matrix: [[f64; N]; N],
    right: [f64; N],
}

impl<const N: usize> LeastSquares<N> {
    pub(super) fn new() -> Self {
        Self { matrix: [[0.0; N]; N], right: [0.0; N] }
    }

    /// Asks that the dot product of `row` and the unknowns be `value`.
    #[inline(always)]
    pub(super) fn add(&mut self, row: [f64; N], value: f64) {
        for i in 0..N {
            // Only the lower triangle is read. Whole groups of four are quicker to fill.
            for j in 0..N.min((i | 3) + 1) {
                self.matrix[i][j] += row[i] * row[j];
            }
            self.right[i] += row[i] * value;
        }
    }

    /// By Cholesky's method. An unknown that the rows do not tell from earlier ones is zero.
    pub(super) fn solve(self) -> [f64; N] {
        self.solve_and_explain().0
    }

    /// Also how much of the values' sum of squares the solution accounts for.
    pub(super) fn solve_and_explain(self) -> ([f64; N], f64) {
        /// A pivot that is this small a part of its diagonal is rounding.
        const DEPENDENT: f64 = 1e-14;
        let Self { matrix: mut lower, right: mut x } = self;
        let mut inverse_pivots = [0.0; N];
        for i in 0..N {
            for j in 0..i {
                let known: f64 = (0..j).map(|k| lower[i][k] * lower[j][k]).sum();
                lower[i][j] = (lower[i][j] - known) * inverse_pivots[j];
            }
            let pivot = lower[i][i] - (0..i).map(|k| lower[i][k] * lower[i][k]).sum::<f64>();
            inverse_pivots[i] = if pivot > DEPENDENT * lower[i][i] { pivot.sqrt().recip() } else { 0.0 };
            x[i] = (x[i] - (0..i).map(|k| lower[i][k] * x[k]).sum::<f64>()) * inverse_pivots[i];
        }
        let explained = x.iter().map(|x| x * x).sum();
        for i in (0..N).rev() {
            x[i] = (x[i] - (i + 1..N).map(|k| lower[k][i] * x[k]).sum::<f64>()) * inverse_pivots[i];
        }
        (x, explained)
    }
}

/// The matrix that takes `v` to `a` times the dot product of `b` and `v`.
#[inline]
pub(super) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The unit eigenvectors of a symmetric matrix, from the least eigenvalue up, by Jacobi's rotations.
pub(super) fn eigenvectors(matrix: DMat3) -> [DVec3; 3] {
    const SWEEPS: usize = 6;
    let (mut m, mut vectors) = (matrix.to_cols_array_2d(), DVec3::AXES);
    let negligible = f64::EPSILON * (m[0][0].abs() + m[1][1].abs() + m[2][2].abs());
    for _ in 0..SWEEPS {
        for (p, q, r) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let off = m[p][q];
            if off.abs() > negligible {
                let half_gap = (m[q][q] - m[p][p]) / 2.0;
                let tan = off / (half_gap + (half_gap * half_gap + off * off).sqrt().copysign(half_gap));
                let cos = (1.0 + tan * tan).sqrt().recip();
                let sin = tan * cos;
                (m[p][p], m[q][q]) = (m[p][p] - tan * off, m[q][q] + tan * off);
                (m[p][r], m[q][r]) = (cos * m[p][r] - sin * m[q][r], sin * m[p][r] + cos * m[q][r]);
                (m[p][q], m[q][p], m[r][p], m[r][q]) = (0.0, 0.0, m[p][r], m[q][r]);
                (vectors[p], vectors[q]) =
                    (vectors[p] * cos - vectors[q] * sin, vectors[p] * sin + vectors[q] * cos);
            }
        }
    }
    let mut order = [0, 1, 2];
    order.sort_unstable_by(|&a, &b| m[a][a].total_cmp(&m[b][b]));
    order.map(|at| vectors[at])
}
