//! Feature edges, linked end to end where each is the other's straightest way on.

use glam::DVec3;

use crate::base::sort_indirectly;
use crate::math::unit;

/// The end of an edge: twice the edge's number, plus 1 for its second vertex.
type End = u32;

const UNLINKED: End = End::MAX;

/// The cosine of 75 degrees. A pentagon turns by less, and no sharper turn is within an arc.
const SHARPEST_TURN: f64 = 0.258_819;

/// Every pair of edges at a vertex is compared, so chains end at one that has more than this.
pub(super) const MOST_EDGES: usize = 64;

/// Shows `visit` the vertices of each chain. One that is closed repeats its first at its end.
pub(super) fn for_each_chain(
    edges: &[[u32; 2]],
    point: impl Fn(u32) -> DVec3,
    mut visit: impl FnMut(&mut Vec<u32>),
) {
    let (vertices, links) = (edges.as_flattened(), links(edges, point));
    let (mut is_taken, mut chain) = (vec![false; edges.len()], Vec::new());
    let ends = 0..vertices.len();
    for first in ends.clone().filter(|&end| links[end] == UNLINKED).chain(ends) {
        chain.clear();
        chain.push(vertices[first]);
        let mut end = first;
        while is_taken.get(end / 2) == Some(&false) {
            is_taken[end / 2] = true;
            chain.push(vertices[end ^ 1]);
            end = links[end ^ 1] as usize;
        }
        if chain.len() > 1 {
            visit(&mut chain);
        }
    }
}

/// For each end, the one of another edge that it is linked to.
fn links(edges: &[[u32; 2]], point: impl Fn(u32) -> DVec3) -> Vec<End> {
    let vertices = edges.as_flattened();
    let mut ends: Vec<(u32, End)> = vertices.iter().copied().zip(0..).collect();
    ends.sort_unstable();
    let (mut links, mut directions, mut pairs) = (vec![UNLINKED; ends.len()], Vec::new(), Vec::new());
    for junction in ends.chunk_by(|a, b| a.0 == b.0).filter(|ends| (2..=MOST_EDGES).contains(&ends.len())) {
        let here = point(junction[0].0);
        let direction = |end: End| unit(point(vertices[end as usize ^ 1]) - here).unwrap_or_default();
        directions.clear();
        directions.extend(junction.iter().map(|&(_, end)| (end, direction(end))));
        for (at, &(a, out)) in directions.iter().enumerate() {
            let turns = directions[..at].iter().map(|&(b, back)| (-out.dot(back), [a, b]));
            pairs.extend(turns.filter(|&(cosine, _)| cosine > SHARPEST_TURN));
        }
        sort_indirectly(&mut pairs, |a, b| b.0.total_cmp(&a.0));
        for (_, [a, b]) in pairs.drain(..) {
            if links[a as usize] == UNLINKED && links[b as usize] == UNLINKED {
                (links[a as usize], links[b as usize]) = (b, a);
            }
        }
    }
    links
}
