//! Generated triangle meshes. Closed ones wind anticlockwise seen from outside.

use std::collections::HashMap;

use glam::DVec3;

use crate::Random;

/// An indexed triangle mesh as plain arrays.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// The vertices.
    pub positions: Vec<[f64; 3]>,
    /// Three vertex numbers for each face.
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// The vertices, rounded to f32.
    pub fn positions_f32(&self) -> Vec<[f32; 3]> {
        self.positions.iter().map(|position| position.map(|x| x as f32)).collect()
    }

    /// The corners of one face.
    pub fn corners(&self, face: usize) -> [DVec3; 3] {
        self.indices[face].map(|vertex| self.positions[vertex as usize].into())
    }

    /// The same mesh with every vertex moved.
    pub fn map(mut self, mut moved: impl FnMut(DVec3) -> DVec3) -> Self {
        for position in &mut self.positions {
            *position = moved((*position).into()).into();
        }
        self
    }
}

/// A square from -1 to 1 in the plane z = 0 that faces +z, with two triangles in each of `cells`² cells.
pub fn grid(cells: u32) -> Triangles {
    let side = cells + 1;
    let along = |step: u32| f64::from(2 * step) / f64::from(cells) - 1.0;
    let positions = (0..side * side).map(|i| [along(i % side), along(i / side), 0.0]).collect();
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let indices = corners.flat_map(|a| [[a, a + 1, a + side + 1], [a, a + side + 1, a + side]]).collect();
    Triangles { positions, indices }
}

/// A closed cube from -1 to 1, with `cells`² pairs of triangles on each side.
pub fn cube(cells: u32) -> Triangles {
    let side = grid(cells);
    let mut cube = Triangles::default();
    let mut numbers = HashMap::new();
    for axis in 0..3 {
        for outward in [1.0, -1.0] {
            for face in 0..side.indices.len() {
                let mut triangle = side.corners(face).map(|corner| {
                    let mut position = [corner.x, corner.y, outward];
                    position.rotate_right(axis);
                    *numbers.entry(position.map(f64::to_bits)).or_insert_with(|| {
                        cube.positions.push(position);
                        cube.positions.len() as u32 - 1
                    })
                });
                if outward < 0.0 {
                    triangle.reverse();
                }
                cube.indices.push(triangle);
            }
        }
    }
    cube
}

/// A closed, bumpy, irregular ball of about unit radius round the origin, with 12 `cells`² triangles.
pub fn bumpy_ball(cells: u32, seed: u64) -> Triangles {
    let mut random = Random::new(seed);
    let waves: Vec<_> = [2.0, 3.0, 5.0, 9.0, 17.0, 31.0, 59.0]
        .map(|frequency| (random.direction() * frequency, random.between(0.0, 6.0), 0.2 / frequency))
        .into();
    // Small enough that no triangle folds over its neighbour.
    let jitter = 0.3 / f64::from(cells);
    cube(cells).map(|on_cube| {
        let outward = (on_cube + random.point(jitter)).normalize();
        let bumps = waves.iter().map(|(wave, phase, height)| height * (wave.dot(outward) + phase).sin());
        outward * (1.0 + bumps.sum::<f64>())
    })
}

/// Unconnected triangles of about this size that cross each other, in the cube from -1 to 1.
pub fn soup(count: u32, size: f64, random: &mut Random) -> Triangles {
    let mut soup = Triangles::default();
    for face in 0..count {
        let centre = random.point(1.0);
        soup.positions.extend([(); 3].map(|()| (centre + random.point(size)).to_array()));
        soup.indices.push([0, 1, 2].map(|corner| 3 * face + corner));
    }
    soup
}
