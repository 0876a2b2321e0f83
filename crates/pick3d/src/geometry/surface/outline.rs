//! The loops of sides that bound a set of faces.

use glam::DVec3;

use super::smooth::for_each_edge;
use crate::base::{BitSet, sort_indirectly};
use crate::geometry::mesh::Mesh;
use crate::math::length;

/// Each loop starts at its least point, and the longest comes first, whatever the order of the faces and vertices.
///
/// Only the sides of `outer_faces` are looked at.
pub(super) fn outline(mesh: &Mesh, faces: &[u32], outer_faces: &[u32]) -> Vec<Vec<DVec3>> {
    let positions = mesh.welded_positions();
    let mut loops = Vec::new();
    for vertices in chains(&border(mesh, faces, outer_faces)) {
        let mut points: Vec<DVec3> = vertices.into_iter().map(|vertex| positions.get(vertex)).collect();
        let order =
            |a: &DVec3, b: &DVec3| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z));
        let least = (0..points.len()).min_by(|&a, &b| order(&points[a], &points[b])).unwrap_or(0);
        points.rotate_left(least);
        points.push(points[0]);
        loops.push((points.windows(2).map(|side| length(side[1] - side[0])).sum::<f64>(), points));
    }
    let by_start = |a: &[DVec3], b: &[DVec3]| {
        a[0].to_array().partial_cmp(&b[0].to_array()).unwrap_or(std::cmp::Ordering::Equal)
    };
    sort_indirectly(&mut loops, |a, b| b.0.total_cmp(&a.0).then_with(|| by_start(&a.1, &b.1)));
    loops.into_iter().map(|(_, points)| points).collect()
}

/// The sides that do not have one of the faces on both hands, from welded vertex to welded vertex.
fn border(mesh: &Mesh, faces: &[u32], outer_faces: &[u32]) -> Vec<[u32; 2]> {
    let winged = mesh.winged_edges();
    let mut members = BitSet::default();
    faces.iter().for_each(|&face| _ = members.insert(face));
    let mut sides = Vec::new();
    for &prim_index in outer_faces.iter().flat_map(|&face| mesh.prims_of_face(face)) {
        for_each_edge(mesh, prim_index, |edge, side| {
            let edge = &winged.by_edge[edge as usize];
            let is_inside = edge.wing_count == 2 && edge.wings.iter().all(|wing| members.contains(wing.face));
            if !is_inside && mesh.blas().points(prim_index).iter().all(|corner| corner.is_finite()) {
                sides.push(side);
            }
        });
    }
    sides
}

/// Joins sides end to end. A side is only followed backwards where windings disagree.
fn chains(sides: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let ends = sides.iter().enumerate().flat_map(|(side, &[from, to])| [(from, 0, side), (to, 1, side)]);
    let mut ends: Vec<(u32, usize, usize)> = ends.collect();
    ends.sort_unstable();
    // For the first end at each vertex, how many of the ends there are known to be used.
    let mut passed = vec![0; ends.len()];
    let (mut is_used, mut chains) = (vec![false; sides.len()], Vec::new());
    for (first, &[start, mut vertex]) in sides.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = vec![start];
        while vertex != start {
            chain.push(vertex);
            let at = ends.partition_point(|&(other, ..)| other < vertex);
            let mut here = ends[at + passed[at]..]
                .iter()
                .take_while(|&&(other, ..)| other == vertex)
                .inspect(|_| passed[at] += 1);
            let Some(&(_, end, side)) = here.find(|&&(.., side)| !is_used[side]) else { break };
            is_used[side] = true;
            vertex = sides[side][1 - end];
        }
        chains.push(chain);
    }
    chains
}
