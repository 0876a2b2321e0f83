//! From faces to the edges round them, and back.

use std::collections::{HashMap, HashSet, VecDeque};

use super::paged_set::PagedSet;
use super::shown::ShownGeometry;
use super::{Selection, Target};
use crate::base::{Error, UnionFind};
use crate::geometry::ascending;
use crate::scene::Scene;

impl Selection {
    /// The edges round the selected faces: those where they meet an unselected face, or a border.
    ///
    /// Equal positions are welded, and every copy of an edge is selected. The selection must be of faces. Once the tables are
    /// built, the cost follows its size.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Selection, Target};
    ///
    /// let points: Vec<_> = (0..16).map(|at| [f64::from(at % 4), f64::from(at / 4), 0.0]).collect();
    /// let quads = [0, 1, 2, 4, 5, 6, 8, 9, 10].map(|at| [at, at + 1, at + 5, at + 4]);
    /// let mut scene = Scene::new();
    /// let grid = scene.add_geometry(Mesh::from_polygons(&points, quads)?);
    /// let grid = scene.add(Object::new(grid))?;
    ///
    /// let mut middle = Selection::new(Target::Face);
    /// middle.insert(grid, 4)?;
    /// let outline = middle.outline(&scene)?;
    /// assert_eq!(outline.len(), 4);
    /// assert_eq!(outline.inner_region(&scene)?, middle);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("region to loop", "boundary of selection", "perimeter"))]
    pub fn outline(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Face, Target::Edge], |shown, faces| {
            let mut sides: Vec<_> = faces.iter().flat_map(|face| shown.sides_of(face)).collect();
            sides.sort_unstable();
            let outer = sides.chunk_by(|a, b| a == b).filter(|selected| {
                selected.len() == 1 || shown.faces_along(selected[0]).nth(selected.len()).is_some()
            });
            shown.edges(outer.map(|selected| selected[0]))
        })
    }

    /// The faces inside the selected edges. Of two regions that a loop divides, that is the one with fewer faces.
    ///
    /// A loop within a loop makes a hole, and edges that divide nothing select nothing. What lies beyond a selected border
    /// is outside. The selection must be of edges. Once the tables are built, the cost follows the smaller side of each
    /// edge. See [`outline`](Self::outline) for an example.
    #[doc(alias("loop to region", "fill loop", "inside"))]
    pub fn inner_region(&self, scene: &Scene) -> Result<Self, Error> {
        self.mapped_where_shown(scene, [Target::Edge, Target::Face], |shown, edges| {
            let cuts = shown.welded_edges(edges.iter());
            let mut limit = 16 + cuts.len();
            loop {
                if let Some(regions) = Regions::beside(shown, &cuts, limit) {
                    return regions.inside();
                }
                limit = limit.saturating_mul(4);
            }
        })
    }
}

/// The regions into which some welded edges cut the faces.
struct Regions {
    /// The faces of each, the lowest first. `None` for one that was too large to finish, or lies beyond a border.
    faces: Vec<Option<Vec<u32>>>,
    /// The different regions at each cut.
    at_cuts: Vec<Vec<u32>>,
}

impl Regions {
    /// Floods no more than `limit` faces from each side of each cut. `None` if that does not show which side is larger.
    fn beside(shown: ShownGeometry, cuts: &[[u32; 2]], limit: usize) -> Option<Self> {
        const BEYOND: u32 = 0;
        let is_cut: HashSet<_> = cuts.iter().collect();
        let (mut faces, mut at_cuts) = (vec![None], Vec::new());
        let (mut region_of, mut meetings) = (HashMap::new(), Vec::new());
        let mut flood = |seed: u32| {
            let region = faces.len() as u32;
            let known = *region_of.entry(seed).or_insert(region);
            if known != region {
                return known;
            }
            let (mut members, mut done, mut crossed) = (vec![seed], 0, HashSet::new());
            // Only a flood that was left unfinished can be met, and then this one need not be finished either.
            let meetings_before = meetings.len();
            while done < members.len() && members.len() <= limit && meetings.len() == meetings_before {
                let open = shown
                    .sides_of(members[done])
                    .filter(|side| !is_cut.contains(side) && crossed.insert(*side));
                for face in open.flat_map(|side| shown.faces_along(side)) {
                    match region_of.insert(face, region) {
                        None => members.push(face),
                        Some(other) => meetings.extend((other != region).then_some([region, other])),
                    }
                }
                done += 1;
            }
            faces.push(
                (members.len() <= limit && meetings.len() == meetings_before).then(|| ascending(members)),
            );
            region
        };
        for &cut in cuts {
            let mut regions: Vec<_> = shown.faces_along(cut).map(&mut flood).collect();
            regions.extend((regions.len() == 1).then_some(BEYOND));
            at_cuts.push(regions);
        }
        let mut same = UnionFind::new(faces.len());
        meetings.into_iter().for_each(|[a, b]| same.union(a, b));
        for regions in &mut at_cuts {
            *regions = ascending(regions.iter().map(|&region| same.find(region)));
        }
        let unfinished =
            |regions: &Vec<u32>| regions.iter().filter(|&&it| faces[it as usize].is_none()).count();
        at_cuts.iter().all(|regions| unfinished(regions) <= 1).then_some(Self { faces, at_cuts })
    }

    /// A region that is larger than all its neighbours is outside. From those, inside and outside take turns.
    fn inside(self) -> PagedSet {
        let Self { faces, mut at_cuts } = self;
        let size =
            |&region: &u32| faces[region as usize].as_ref().map_or((usize::MAX, 0), |it| (it.len(), it[0]));
        let (mut cuts_at, mut depths) = (vec![Vec::new(); faces.len()], vec![Some(0); faces.len()]);
        for (cut, regions) in at_cuts.iter().enumerate() {
            let largest = regions.iter().copied().max_by_key(size);
            for &region in regions {
                cuts_at[region as usize].push(cut);
                depths[region as usize].take_if(|_| Some(region) != largest);
            }
        }
        let mut pending: VecDeque<_> = (0..faces.len()).filter(|&region| depths[region].is_some()).collect();
        while let Some(region) = pending.pop_front() {
            for next in cuts_at[region].iter().flat_map(|&cut| std::mem::take(&mut at_cuts[cut])) {
                if depths[next as usize].is_none() {
                    depths[next as usize] = depths[region].map(|depth| depth + 1);
                    pending.push_back(next as usize);
                }
            }
        }
        let inside = faces.into_iter().zip(depths).filter(|(_, depth)| depth.is_some_and(|it| it % 2 == 1));
        inside.flat_map(|(faces, _)| faces).flatten().collect()
    }
}
