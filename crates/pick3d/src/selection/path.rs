//! Shortest paths along edges and across faces.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DMat3, DVec3};

use super::paged_set::PagedSet;
use super::shown::{ShownGeometry, linear_to_world};
use super::{Selection, Target};
use crate::base::Error;
use crate::geometry::ascending;
use crate::math::length;
use crate::scene::{ObjectId, Scene};

/// What a [shortest path](Selection::shortest_path) has least of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathMetric {
    /// Length, in the world.
    #[default]
    Length,
    /// Elements, and then length.
    #[doc(alias("topology distance"))]
    Steps,
}

impl Selection {
    /// The vertices, edges or faces on the shortest way between two of an object's, with those two. It is empty if there is
    /// no way.
    ///
    /// Vertices and edges are joined along edges. Faces are joined across them, from the centre of one through the middle
    /// of the edge to the centre of the next. Equal positions are welded, and every copy of a vertex or edge is selected.
    /// Once the tables are built, the cost follows how much of the mesh is nearer to the first end than the second is.
    ///
    /// ```
    /// use pick3d::{Object, PathMetric, Polylines, Scene, Selection, Target};
    ///
    /// let stops = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0], [1.5, 9.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let ring = scene.add_geometry(Polylines::new(&stops, [[0, 1, 2, 3, 4, 0]])?);
    /// let ring = scene.add(Object::new(ring))?;
    ///
    /// let path = |metric| Selection::shortest_path(&scene, ring, Target::Vertex, [0, 3], metric);
    /// assert!(path(PathMetric::Length)?.elements(ring).eq([0, 1, 2, 3]));
    /// assert!(path(PathMetric::Steps)?.elements(ring).eq([0, 3, 4]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("dijkstra", "pick shortest path"))]
    pub fn shortest_path(
        scene: &Scene,
        object: ObjectId,
        target: Target,
        ends: [u32; 2],
        metric: PathMetric,
    ) -> Result<Self, Error> {
        let is_joined = matches!(target, Target::Vertex | Target::Edge | Target::Face);
        Error::unless(is_joined, "a path", "must be of vertices, edges or faces")?;
        let object = scene.object(object)?;
        let geometry = object.picked_geometry();
        let count = geometry.map_or(0, |geometry| target.count_in(geometry));
        for (end, what) in ends.into_iter().zip(["the start of the path", "the end of the path"]) {
            Error::unless((end as usize) < count, what, "is not an element of the object")?;
        }
        let path = geometry.map(|geometry| {
            let graph =
                Graph { shown: ShownGeometry { object, geometry }, to_world: linear_to_world(object) };
            (object.id(), target.numbers(geometry, &graph.path(target, ends, metric)))
        });
        Ok(Self::of(scene, target, path.into_iter()))
    }
}

/// A path goes from vertex to vertex, or by turns from a face to an edge and from an edge to a face. All are welded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Vertex(u32),
    Edge([u32; 2]),
    Face(u32),
}

/// The best way to a node that is known so far.
#[derive(Clone, Copy)]
struct Arrival {
    point: DVec3,
    /// The steps, if they count, and the length.
    cost: (u32, f64),
    /// The node itself at the start.
    previous: Node,
    is_final: bool,
}

struct Graph<'a> {
    shown: ShownGeometry<'a>,
    to_world: DMat3,
}

impl Graph<'_> {
    fn path(&self, target: Target, ends: [u32; 2], metric: PathMetric) -> PagedSet {
        let (shown, mut path) = (self.shown, PagedSet::default());
        let [starts, goals] = ends.map(|end| self.nodes_of(target, end));
        let Some(nodes) = self.search(&starts, &goals, metric) else { return path };
        let vertices =
            nodes.iter().filter_map(|&node| if let Node::Vertex(it) = node { Some(it) } else { None });
        let vertices: Vec<_> = vertices.collect();
        match target {
            Target::Vertex => {
                vertices.iter().for_each(|&it| shown.geometry.for_each_vertex_of(it, |it| path.extend([it])))
            }
            Target::Edge => {
                let steps = vertices.windows(2).map(|step| [step[0], step[1]]);
                path = shown.edges(steps.chain(shown.welded_edges(ends)));
            }
            _ => path.extend(
                nodes.iter().filter_map(|&node| if let Node::Face(it) = node { Some(it) } else { None }),
            ),
        }
        path
    }

    /// Where a path from or to an element may end.
    fn nodes_of(&self, target: Target, element: u32) -> Vec<Node> {
        let (shown, mut vertices) = (self.shown, Vec::new());
        match target {
            Target::Vertex => shown.geometry.for_each_welded_of(element, |welded| vertices.push(welded)),
            Target::Edge => vertices = shown.welded_edges([element]).concat(),
            _ => return Vec::from_iter(shown.sides_of(element).next().map(|_| Node::Face(element))),
        }
        ascending(vertices)
            .into_iter()
            .filter(|&it| shown.half_edges_at(it).next().is_some())
            .map(Node::Vertex)
            .collect()
    }

    fn neighbours(&self, node: Node, found: &mut Vec<Node>) {
        match node {
            Node::Vertex(at) => {
                found.extend(self.shown.half_edges_at(at).map(|it| Node::Vertex(it.other_end(at))))
            }
            Node::Edge(ends) => found.extend(self.shown.faces_along(ends).map(Node::Face)),
            Node::Face(face) => found.extend(self.shown.sides_of(face).map(Node::Edge)),
        }
        found.sort_unstable();
        found.dedup();
    }

    /// In the object's space.
    fn point(&self, node: Node) -> DVec3 {
        let geometry = self.shown.geometry;
        match node {
            Node::Vertex(welded) => {
                let vertex = geometry.as_mesh().map_or(welded, |mesh| mesh.vertex_of_welded(welded));
                geometry.position(vertex).map_or(DVec3::NAN, DVec3::from)
            }
            Node::Edge([a, b]) => self.point(Node::Vertex(a)).midpoint(self.point(Node::Vertex(b))),
            Node::Face(face) => {
                // In an order that is not the tree's, so that the sum rounds alike however the mesh was built.
                let sides = ascending(self.shown.sides_of(face));
                sides.iter().map(|&side| self.point(Node::Edge(side))).sum::<DVec3>() / sides.len() as f64
            }
        }
    }

    /// A* (Hart, Nilsson and Raphael 1968), led by the straight distance that is left. The nodes come from the goal back.
    fn search(&self, starts: &[Node], goals: &[Node], metric: PathMetric) -> Option<Vec<Node>> {
        let distance = |a: DVec3, b: DVec3| length(self.to_world * (b - a));
        let goal_points: Vec<_> =
            goals.iter().map(|&goal| self.point(goal)).filter(|it| it.is_finite()).collect();
        // Lengths are not negative, so their bits order as they do.
        let entry = |node: Node, Arrival { point, cost: (steps, length), .. }| {
            let left = goal_points.iter().map(|&goal| distance(point, goal)).reduce(f64::min)?;
            Some(Reverse((steps, (length + left).to_bits(), node)))
        };
        let (mut arrivals, mut pending) = (HashMap::new(), BinaryHeap::new());
        for &start in starts {
            let arrival =
                Arrival { point: self.point(start), cost: (0, 0.0), previous: start, is_final: false };
            arrivals.insert(start, arrival);
            pending.extend(entry(start, arrival));
        }
        let mut neighbours = Vec::new();
        while let Some(Reverse((.., node))) = pending.pop() {
            if goals.binary_search(&node).is_ok() {
                let back = |node: &Node| Some(arrivals[node].previous).filter(|previous| previous != node);
                return Some(std::iter::successors(Some(node), back).collect());
            }
            let here = arrivals.get_mut(&node)?;
            if std::mem::replace(&mut here.is_final, true) {
                continue;
            }
            let Arrival { point, cost: (steps, length), .. } = *here;
            self.neighbours(node, &mut neighbours);
            for next in neighbours.drain(..) {
                let cost = (u32::MAX, f64::INFINITY);
                let unreached = || Arrival { point: self.point(next), cost, previous: node, is_final: false };
                let there = arrivals.entry(next).or_insert_with(unreached);
                let cost =
                    (steps + u32::from(metric == PathMetric::Steps), length + distance(point, there.point));
                if !there.is_final && cost.1.is_finite() && cost < there.cost {
                    (there.cost, there.previous) = (cost, node);
                    pending.extend(entry(next, *there));
                }
            }
        }
        None
    }
}
