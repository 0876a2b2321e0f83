//! Sizes in pixels, priorities and objects on top, on random scenes.
//!
//! The reference takes one object at a time. It measures what is drawn by brute force, and asks what is visible of a
//! plain copy of the scene, in which no other object is selectable.

use glam::{BVec3, DMat4, DVec2, DVec3};
use pick3d::*;
use pick3d_testkit::Random;

use crate::fixtures::*;

const TOLERANCE: f64 = 1e-5;

fn styled(random: &mut Random) -> Setup {
    let mut setup = setups::tangle(random);
    for number in 0..5 {
        let size = [random.between(10.0, 150.0), random.between(10.0, 60.0)];
        let marker = match number {
            0 => Marker::new(size[1]),
            _ => Marker::rectangle(size, random.point(60.0).truncate()),
        };
        add(&mut setup.scene, marker.unwrap(), setup.to_world * DMat4::from_translation(random.point(2.0)));
    }
    let priorities = [[0; 3], [-1, 0, 1], [i32::MIN, 7, i32::MAX]][random.below(3)];
    for id in Vec::from_iter(setup.scene.objects()) {
        let mut object = setup.scene.object_mut(id).unwrap();
        object.set_line_width(random.between(-8.0, 30.0).max(0.0)).unwrap();
        object.set_click_size(random.between(-8.0, 30.0).max(0.0)).unwrap();
        object.set_on_top(random.chance(0.2));
        object.set_priority(priorities[random.below(3)]);
        object.set_occluding(random.chance(0.8));
    }
    setup
}

/// One object, and a plain scene with all that can hide it.
struct Alone<'a> {
    setup: &'a Setup,
    object: ObjectRef<'a>,
    plain: Scene,
}

impl<'a> Alone<'a> {
    fn each(setup: &'a Setup) -> Vec<Self> {
        let alone = |id| {
            let (object, mut plain) = (setup.scene.object(id).unwrap(), Scene::new());
            for other in setup.scene.objects().map(|id| setup.scene.object(id).unwrap()) {
                let geometry = plain.add_geometry(other.picked_geometry().unwrap().clone());
                let copy = Object::new(geometry).transform(other.transform()).occluding(other.is_occluding());
                plain
                    .add(copy.selectable(other.id() == id).hidden(object.is_on_top() && !other.is_on_top()))
                    .unwrap();
            }
            Self { setup, object, plain }
        };
        setup.scene.objects().map(alone).collect()
    }

    fn query(&self) -> Query<'_> {
        query(self.setup, &self.plain)
    }

    /// A vertex, in the reference's space.
    fn point(&self, local: impl Into<DVec3>) -> DVec3 {
        (self.setup.to_world.inverse() * DMat4::from_cols_array_2d(&self.object.transform()))
            .transform_point3(local.into())
    }

    fn depth(&self, point: DVec3) -> f64 {
        self.setup.camera.forward.dot(point - self.setup.camera.eye)
    }

    fn depth_of(&self, hit: &Hit) -> f64 {
        self.depth(self.setup.to_world.inverse().transform_point3(hit.point.into()))
    }

    /// The first of the other objects that occlude, or of those among them that are on top.
    fn occluder(&self, position: DVec2, must_be_on_top: bool) -> Option<Hit> {
        let is_on_top = |id| self.setup.scene.object(id).unwrap().is_on_top();
        let occludes = |it: ObjectRef<'_>| {
            it.is_occluding() && it.id() != self.object.id() && (!must_be_on_top || is_on_top(it.id()))
        };
        let mut unlocked = self.plain.clone();
        self.plain.objects().for_each(|id| unlocked.object_mut(id).unwrap().set_selectable(true));
        query(self.setup, &unlocked).filter(&occludes).pick(position).unwrap()
    }

    fn is_drawn_over(&self, position: DVec2) -> bool {
        !self.object.is_on_top() && self.occluder(position, true).is_some()
    }

    fn is_unhidden(&self, position: DVec2, depth: f64) -> bool {
        !self.is_drawn_over(position)
            && self.occluder(position, false).is_none_or(|hit| self.depth_of(&hit) >= depth - TOLERANCE)
    }

    /// Where the part of a segment between near and far appears nearest to the cursor, and its depth there.
    fn nearest(&self, [a, b]: [DVec3; 2], cursor: DVec2) -> Option<(DVec2, f64)> {
        let (camera, [from, to]) = (&self.setup.camera, [a, b].map(|end| self.depth(end)));
        (from.max(to) >= camera.near && from.min(to) <= camera.far).then_some(())?;
        let depths = [from, to].map(|depth| depth.clamp(camera.near, camera.far));
        let [p, q] = depths
            .map(|depth| camera.project(if a == b { a } else { a.lerp(b, (depth - from) / (to - from)) }));
        let share =
            if p == q { 0.0 } else { ((cursor - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0) };
        let linear = |depth: f64| if camera.perspective { depth.recip() } else { depth };
        Some((p.lerp(q, share), linear(linear(depths[0]) * (1.0 - share) + linear(depths[1]) * share)))
    }

    /// The rectangle of a label, and its depth.
    fn rectangle(&self) -> Option<([DVec2; 2], f64)> {
        let Geometry::Marker(marker) = self.object.picked_geometry()? else { return None };
        let (anchor, depth) = self.nearest([self.point(DVec3::ZERO); 2], DVec2::ZERO)?;
        let (centre, half) = (anchor + DVec2::from(marker.offset()), DVec2::from(marker.size()?) / 2.0);
        Some(([centre - half, centre + half], depth))
    }

    fn depth_under(&self, cursor: DVec2) -> Option<f64> {
        let (geometry, camera) = (self.object.picked_geometry()?, &self.setup.camera);
        let points = || (0..geometry.vertex_count() as u32).map(|vertex| [vertex; 2]).collect();
        let (elements, size): (Vec<[u32; 2]>, _) = match geometry {
            Geometry::Marker(marker) if marker.size().is_some() => {
                return self
                    .rectangle()
                    .filter(|([min, max], _)| cursor.clamp(*min, *max) == cursor)
                    .map(|it| it.1);
            }
            Geometry::Marker(marker) => (points(), 2.0 * marker.radius()),
            Geometry::PointCloud(_) => (points(), self.object.click_size()),
            Geometry::Polylines(_) => {
                ((0..).map_while(|edge| geometry.edge(edge)).collect(), self.object.line_width())
            }
            _ => return self.query().x_ray().pick(cursor).unwrap().map(|hit| self.depth_of(&hit)),
        };
        let nearest = |ends: [u32; 2]| {
            self.nearest(ends.map(|end| self.point(geometry.position(end).unwrap())), cursor)
        };
        let is_shown = |at: DVec2| at.clamp(camera.corner, camera.corner + camera.size) == at;
        let covering =
            elements.into_iter().filter_map(nearest).filter(|it| it.0.distance(cursor) <= size / 2.0);
        covering.filter(|it| is_shown(it.0)).map(|it| it.1).reduce(f64::min)
    }

    /// The width of its box on the screen, by trying directions. Points and lines have none.
    fn width(&self) -> f64 {
        let geometry = self.object.picked_geometry().unwrap();
        if !matches!(geometry, Geometry::Mesh(_) | Geometry::Shape(_)) {
            return 0.0;
        }
        let Some(bounds) = scene_of(geometry.clone(), DMat4::IDENTITY).bounds() else { return f64::INFINITY };
        let [min, max] = [bounds.min(), bounds.max()].map(DVec3::from);
        let corner = |bits: u8| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min);
        let corners = Vec::from_iter((0..8).map(|bits| self.point(corner(bits))));
        if self.setup.camera.perspective && corners.iter().any(|&corner| self.depth(corner) <= 0.0) {
            return f64::INFINITY;
        }
        let across = |step: i32| {
            let along = DVec2::from_angle(f64::from(step) / 300.0);
            let offsets = corners.iter().map(|&corner| along.dot(self.setup.camera.project(corner)));
            offsets.clone().fold(f64::MIN, f64::max) - offsets.fold(f64::MAX, f64::min)
        };
        (0..943).map(across).fold(f64::MAX, f64::min)
    }

    /// What a click sorts it by, the least first: its precedence negated, how it is reached, and its depth or its pixels.
    fn key(&self, cursor: DVec2, radius: f64, is_small: bool) -> Option<(i64, u8, f64)> {
        let precedence = 2 * i64::from(self.object.priority()) + i64::from(is_small);
        if let Some(depth) = self.depth_under(cursor).filter(|&depth| self.is_unhidden(cursor, depth)) {
            return Some((-precedence, u8::from(!self.object.is_on_top()), depth));
        }
        let snap = |kind| {
            let found = self.query().snap(cursor, radius, kind).unwrap();
            found.filter(|it| !self.is_drawn_over(it.position.into())).map(|it| it.pixels)
        };
        let pixels = match self.object.picked_geometry()? {
            Geometry::Marker(marker) if marker.size().is_some() => {
                let ([min, max], depth) = self.rectangle()?;
                let nearest = cursor.clamp(min, max);
                Some(nearest.distance(cursor))
                    .filter(|&gap| gap <= radius && self.is_unhidden(nearest, depth))
            }
            Geometry::Marker(_) | Geometry::PointCloud(_) => snap(Snap::VERTEX),
            Geometry::Polylines(_) => snap(Snap::EDGE),
            _ => snap(Snap::FACE).filter(|_| precedence > 0),
        };
        Some((-precedence, 2, pixels?))
    }
}

fn query<'a>(setup: &'a Setup, scene: &'a Scene) -> Query<'a> {
    scene.query(&setup.view).cull(if setup.cull { Cull::Back } else { Cull::None })
}

/// Mostly near a vertex, and never so near the viewport's border that it cuts what is in range.
fn cursor(setup: &Setup, random: &mut Random) -> DVec2 {
    let (camera, body) = (&setup.camera, &setup.bodies[0][random.below(setup.bodies[0].len())]);
    let near =
        camera.project(body.positions[random.below(body.positions.len())]) + random.point(20.0).truncate();
    let is_inside = near.clamp(camera.corner + 40.0, camera.corner + camera.size - 40.0) == near;
    if is_inside && random.chance(0.7) { near } else { setup.position(-0.2, random) }
}

#[test]
fn a_click_takes_the_best_that_is_visible_and_in_range() {
    let mut ways = [0; 3];
    setups::each(styled, 60, |seed, setup, random| {
        let objects = Alone::each(setup);
        let widths = Vec::from_iter(objects.iter().map(Alone::width));
        for _ in 0..20 {
            let (cursor, radius) = (cursor(setup, random), random.between(0.0, 30.0));
            let small = Some(random.between(-300.0, 300.0))
                .filter(|&size| size > 0.0 && widths.iter().all(|width| (width - size).abs() > 3.0));
            let query = query(setup, &setup.scene);
            let query = small.map_or(query, |size| query.prefer_small(size).unwrap());
            let key = |number: usize| {
                objects[number].key(cursor, radius, small.is_some_and(|size| widths[number] <= size))
            };
            let keys = Vec::from_iter((0..objects.len()).map(key));
            let best = keys.iter().flatten().min_by(|a, b| a.partial_cmp(b).unwrap());
            let (found, all) =
                (query.click(cursor, radius).unwrap(), query.click_all(cursor, radius).unwrap());
            let case = format!("seed {seed} at {cursor} within {radius}, {small:?}: {found:?} of {keys:?}");
            assert_eq!((found, found.is_some()), (all.first().copied(), best.is_some()), "{case}");
            if let Some((found, best)) = found.zip(best) {
                let own = keys[found.object.index()].expect(&case);
                assert!((own.0, own.1) == (best.0, best.1) && own.2 <= best.2 + TOLERANCE, "{case}");
                ways[usize::from(best.1)] += 1;
            }
            for (alone, key) in objects.iter().zip(&keys) {
                let is_listed = all.iter().any(|it| it.object == alone.object.id());
                assert_eq!(
                    is_listed,
                    key.is_some() || alone.depth_under(cursor).is_some(),
                    "{case}: {all:?}"
                );
            }
        }
    });
    assert!(ways.iter().all(|&count| count > 50), "{ways:?}");
}

#[test]
fn a_snap_takes_the_nearest_of_the_highest_priority() {
    let mut count = 0;
    setups::each(styled, 40, |seed, setup, random| {
        let objects = Alone::each(setup);
        for kind in [Snap::VERTEX, Snap::MIDPOINT, Snap::CORNER, Snap::EDGE, Snap::FACE].repeat(3) {
            let (cursor, query) = (cursor(setup, random), query(setup, &setup.scene));
            let key = |object: ObjectRef<'_>, found: Snapped| (-i64::from(object.priority()), found.pixels);
            let keys = objects
                .iter()
                .filter_map(|it| Some(key(it.object, it.query().snap(cursor, 30.0, kind).unwrap()?)));
            let best = keys.min_by(|a, b| a.partial_cmp(b).unwrap());
            let found = query.snap(cursor, 30.0, kind).unwrap();
            let own = found.map(|found| key(setup.scene.object(found.object).unwrap(), found));
            let agrees = own.zip(best).map_or(own == best, |(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-3);
            assert!(agrees, "seed {seed}, {kind:?} at {cursor}: {found:?}, not {best:?}");
            assert_eq!(query.snap_all(cursor, 30.0, kind).unwrap().first().copied(), found, "seed {seed}");
            count += found.iter().count();
        }
    });
    assert!(count > 200, "{count}");
}

#[test]
fn a_region_takes_what_is_on_top_and_the_rectangles_of_labels() {
    let mut labels = 0;
    setups::each(styled, 40, |seed, setup, random| {
        let mut objects = Alone::each(setup);
        let corners = [(); 4].map(|()| setup.position(0.1, random));
        let region = &Region::lasso(&corners).unwrap();
        for (visible_only, mode, target) in [
            (true, Mode::Touch, Target::Vertex),
            (true, Mode::Touch, Target::Face),
            (true, Mode::Touch, Target::Object),
            (true, Mode::Enclose, Target::Object),
            (false, Mode::Touch, Target::Object),
            (false, Mode::Enclose, Target::Object),
        ] {
            let select = |scene: &Scene| {
                let query = query(setup, scene).mode(mode);
                if visible_only { query.visible_only() } else { query }.select(region, target).unwrap()
            };
            let found = select(&setup.scene);
            for alone in &mut objects {
                let id = alone.object.id();
                if let Some(([min, max], depth)) = alone.rectangle().filter(|_| target == Target::Object) {
                    let corners = [min, min.with_y(max.y), max, min.with_x(max.x)];
                    let corners =
                        corners.map(|at| setup.to_world.transform_point3(setup.camera.unproject(at, depth)));
                    let quad =
                        alone.plain.add_geometry(Mesh::from_polygons(&corners, [[0, 1, 2, 3]]).unwrap());
                    let mut object = alone.plain.object_mut(id).unwrap();
                    object.set_geometry(Some(quad)).unwrap();
                    object.set_transform(DMat4::IDENTITY.to_cols_array_2d()).unwrap();
                    labels += usize::from(found.contains_object(id));
                }
                let expected = select(&alone.plain);
                let agrees = found.contains_object(id) == expected.contains_object(id);
                assert!(
                    agrees && found.elements(id).eq(expected.elements(id)),
                    "seed {seed}, {target:?} {mode:?} {id:?}"
                );
            }
        }
    });
    assert!(labels > 50, "{labels}");
}
