//! Every kind of query, with answers as text that does not depend on how edges are numbered.

use std::collections::BTreeSet;
use std::fmt::Debug;

use glam::{DMat4, DVec2, DVec3};
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::{Aabb, Sphere};
use pick3d::*;
use pick3d_testkit::Random;

const TARGETS: [Target; 5] = [Target::Object, Target::Group, Target::Face, Target::Edge, Target::Vertex];
const SIZE: f64 = 400.0;

pub(super) struct Questions<'a> {
    scene: &'a Scene,
    random: Random,
    /// They are about this point in the world, from this view.
    focus: DVec3,
    view: View,
    answers: Vec<(String, String)>,
}

/// What an edge has in common with its copies.
fn place_of(geometry: &Geometry, edge: u32) -> BTreeSet<[u64; 3]> {
    geometry.edge(edge).unwrap().map(|end| geometry.position(end).unwrap().map(f64::to_bits)).into()
}

impl<'a> Questions<'a> {
    /// Each question and its answer, round a place in the mesh. A random part of the kinds is left out, so that edits
    /// meet tables that are built and tables that are not.
    pub(super) fn ask(scene: &'a Scene, place: DVec3, seed: u64) -> Result<Vec<(String, String)>, Error> {
        let mut random = Random::new(seed);
        let objects: Vec<_> = scene.objects().collect();
        let object = objects[random.below(objects.len())];
        let focus =
            DMat4::from_cols_array_2d(&scene.object(object)?.world_transform()).transform_point3(place);
        let lens = match random.chance(0.7) {
            true => Lens::perspective(0.7, 0.1, 100.0),
            false => Lens::orthographic(3.0, 0.1, 100.0),
        };
        let eye = focus + (place.normalize_or_zero() + random.direction() * 0.9) * random.between(2.0, 6.0);
        let view = View::look_at(eye, focus, random.direction(), lens, [SIZE; 2])?;
        let mut questions = Self { scene, random, focus, view, answers: Vec::new() };
        let kinds = [
            Self::rays,
            Self::snaps,
            Self::feature_snaps,
            Self::regions,
            Self::volumes,
            Self::nearness,
            Self::id_buffer,
            Self::neighbours,
            Self::adjacency,
            Self::surfaces,
        ];
        for kind in kinds {
            if questions.random.chance(0.6) {
                kind(&mut questions)?;
            }
        }
        Ok(questions.answers)
    }

    /// Sums may be taken in another order, so the last digits do not count.
    fn add(&mut self, question: impl Debug, answer: impl Debug) {
        let answer = format!("{answer:.7?}").replace("-0.0000000", "0.0000000");
        self.answers.push((format!("{question:?}"), answer));
    }

    fn add_selection(&mut self, question: impl Debug, selection: &Selection) -> Result<(), Error> {
        selection.check(self.scene)?;
        let listed = selection.objects().map(|object| {
            let elements = selection.elements(object);
            let elements = match selection.target() {
                Target::Edge => self.ends(object, elements),
                _ => elements.map(|element| [element; 2]).collect(),
            };
            (object.index(), BTreeSet::from_iter(elements))
        });
        let listed: Vec<_> = listed.collect();
        self.add((question, selection.target()), listed);
        Ok(())
    }

    fn ends(&self, object: ObjectId, edges: impl IntoIterator<Item = u32>) -> Vec<[u32; 2]> {
        let geometry = self.scene.object(object).unwrap().picked_geometry().unwrap();
        edges.into_iter().map(|edge| geometry.edge(edge).unwrap()).collect()
    }

    fn cursor(&mut self) -> DVec2 {
        self.random.point(40.0).truncate() + SIZE / 2.0
    }

    fn point(&mut self) -> DVec3 {
        self.focus + self.random.point(0.5)
    }

    fn rays(&mut self) -> Result<(), Error> {
        for _ in 0..10 {
            let (query, direction) = (self.scene.query_world(), self.random.direction());
            let ray = Ray::new(self.point() - direction * 9.0, direction)?;
            self.add(ray, (query.cast_all(&ray), query.cull(Cull::Back).cast(&ray), query.cast_any(&ray)));
        }
        self.add("bounds", self.scene.bounds());
        Ok(())
    }

    fn snap(&mut self, name: &str, query: Query<'_>, kinds: &[Snap]) -> Result<(), Error> {
        for &kind in kinds {
            let (cursor, query) =
                (self.cursor(), if self.random.chance(0.3) { query.x_ray() } else { query });
            let found = query.snap(cursor, 25.0, kind)?;
            // Where several edges or faces meet, the one that is named follows the order of the tree.
            let may_tie = [Snap::INTERSECTION, Snap::EDGE, Snap::FACE].contains(&kind);
            let named = found.as_ref().map(|it| (it.object, it.point, (!may_tie).then_some(&it.feature)));
            self.add((name, kind, cursor), named);
            if let Some(found) = found.as_ref().filter(|it| kind == Snap::EDGE && it.section.is_none()) {
                assert!(found.element(self.scene, Target::Edge).is_some(), "{found:?} is on no edge");
            }
            for curve in found.iter().filter(|_| kind == Snap::MIDPOINT).flat_map(|it| it.curves(self.scene))
            {
                let geometry = self.scene.object(curve.object)?.picked_geometry().unwrap();
                let places = BTreeSet::from_iter(curve.edges.iter().map(|&edge| place_of(geometry, edge)));
                self.add(("curve", name, kind, cursor), (places, curve.length));
            }
        }
        Ok(())
    }

    fn snaps(&mut self) -> Result<(), Error> {
        let view = self.view;
        self.snap("snap", self.scene.query(&view), &[Snap::VERTEX, Snap::MIDPOINT, Snap::EDGE, Snap::FACE])
    }

    fn feature_snaps(&mut self) -> Result<(), Error> {
        let (view, angle) = (self.view, [0.5, 0.5, 0.1][self.random.below(3)]);
        let query = self.scene.query(&view).feature_edges(angle)?.perpendicular_from(self.point())?;
        self.snap("feature snap", query, &[Snap::VERTEX, Snap::MIDPOINT, Snap::EDGE])?;
        if self.random.chance(0.5) {
            self.snap("measuring snap", query, &[Snap::CORNER, Snap::CENTER, Snap::FACE_CENTER])?;
            self.snap(
                "crossing snap",
                query,
                &[Snap::INTERSECTION, Snap::APPARENT_INTERSECTION, Snap::PERPENDICULAR],
            )?;
        }
        Ok(())
    }

    fn regions(&mut self) -> Result<(), Error> {
        let lasso = Region::lasso(&[(); 5].map(|()| self.cursor() * 3.0 - SIZE))?;
        let (view, whole) = (self.view, Region::rectangle([0.0; 2], [SIZE; 2])?);
        for target in TARGETS {
            let mode = [Mode::Touch, Mode::Enclose][self.random.below(2)];
            let query = self.scene.query(&view).mode(mode);
            self.add_selection(("lasso", mode), &query.select(&lasso, target)?)?;
            self.add_selection(("whole view", mode), &query.select(&whole, target)?)?;
            self.add_selection(("visible lasso", mode), &query.visible_only().select(&lasso, target)?)?;
        }
        Ok(())
    }

    fn volumes(&mut self) -> Result<(), Error> {
        let (ball, block) =
            (Sphere::new(self.point(), 0.6)?, Aabb::new(self.point() - 1.5, self.point() + 1.5)?);
        for target in TARGETS {
            let query = self.scene.query_world().mode([Mode::Touch, Mode::Enclose][self.random.below(2)]);
            self.add_selection(ball, &query.select_volume(ball, target))?;
            self.add_selection(block, &query.select_volume(block, target))?;
            self.add_selection("all", &Selection::all(self.scene, target))?;
        }
        Ok(())
    }

    fn nearness(&mut self) -> Result<(), Error> {
        let query = self.scene.query_world();
        for _ in 0..4 {
            let (point, direction) = (self.point(), self.random.direction());
            // Several faces tie at a nearest edge or vertex, but for rounding.
            let place = |hit: Option<ProximityHit>| hit.map(|hit| (hit.distance, hit.point));
            self.add(("nearest", point), place(query.nearest(point, f64::INFINITY)?));
            self.add(("signed", point), (place(query.signed_distance(point, 9.0)?), query.contains(point)?));
            self.add(
                ("sweep", point),
                place(query.sweep(&Ray::new(point - direction * 9.0, direction)?, 0.1)?),
            );
        }
        if let [from, to, ..] = Vec::from_iter(self.scene.objects())[..] {
            self.add("distance", query.distance(from, to, f64::INFINITY)?.map(|apart| apart.distance));
        }
        Ok(())
    }

    fn id_buffer(&mut self) -> Result<(), Error> {
        let corners = [[SIZE / 2.0 - 40.0; 2], [SIZE / 2.0 + 40.0; 2]];
        let plan = self.scene.query(&self.view).plan(Area::Rectangle(corners), Granularity::Element)?;
        let buffer = CpuRenderer.render(plan)?;
        self.add("pixels", buffer.ids().iter().filter(|&&id| id > 0).count());
        for _ in 0..40 {
            let cursor = self.cursor().floor() + 0.5;
            // Which of two coincident faces has a pixel follows the order in which they are drawn.
            let hits = self.scene.query(&self.view).pick_all(cursor)?;
            if !matches!(&hits[..], [first, second, ..] if second.distance - first.distance < 0.01) {
                self.add(("pixel", cursor), buffer.hit(cursor)?);
            }
        }
        buffer.select(&Region::rectangle(corners[0], corners[1])?, Target::Face)?.check(self.scene)
    }

    fn neighbours(&mut self) -> Result<(), Error> {
        let (scene, ball) = (self.scene, Sphere::new(self.focus, 0.3)?);
        for target in [Target::Face, Target::Edge, Target::Vertex] {
            let near = scene.query_world().select_volume(ball, target);
            self.add_selection("grown", &near.grown(scene))?;
            self.add_selection("shrunk", &near.shrunk(scene))?;
            self.add_selection("connected", &near.connected(scene))?;
            let to = TARGETS[self.random.below(TARGETS.len())];
            self.add_selection(("enclosed by", target), &near.converted(scene, to, Mode::Enclose))?;
            if target == Target::Face {
                self.add_selection("flooded", &near.flooded(scene, 0.3)?)?;
            }
        }
        Ok(())
    }

    fn adjacency(&mut self) -> Result<(), Error> {
        let Some(object) = self.scene.objects().next() else { return Ok(()) };
        let geometry = self.scene.object(object)?.picked_geometry().unwrap();
        let plain = geometry.adjacency();
        // Of an edge's copies the lowest-numbered answers.
        let place = |edge| place_of(geometry, edge);
        for (is_welded, adjacency) in [(false, plain), (true, plain.welded())] {
            for face in (0..geometry.face_count() as u32).rev().take(40) {
                let sides = Vec::from_iter(adjacency.face_edges(face).into_iter().map(place));
                let round_edges = Vec::from_iter(plain.face_edges(face).into_iter().map(|edge| {
                    let copies = BTreeSet::from_iter(self.ends(object, adjacency.coincident_edges(edge)));
                    (copies, adjacency.edge_faces(edge))
                }));
                let round_vertices =
                    Vec::from_iter(adjacency.face_vertices(face).into_iter().map(|vertex| {
                        let edges =
                            BTreeSet::from_iter(adjacency.vertex_edges(vertex).into_iter().map(place));
                        (adjacency.coincident_vertices(vertex), adjacency.vertex_faces(vertex), edges)
                    }));
                self.add(("adjacency", is_welded, face), (sides, round_edges, round_vertices));
            }
        }
        Ok(())
    }

    fn surfaces(&mut self) -> Result<(), Error> {
        let (view, cursor) = (self.view, self.cursor());
        let query = self.scene.query(&view);
        let surface = query.pick(cursor)?.map(|hit| query.surface(&hit)).transpose()?.flatten();
        self.add(("surface", cursor), surface.map(|surface| (surface.kind, surface.faces, surface.area)));
        Ok(())
    }
}
