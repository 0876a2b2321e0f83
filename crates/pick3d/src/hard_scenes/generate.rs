//! Scenes on which a simple method takes seconds. The tests count visits on them, and `bench/run cliffs` times them.

use std::f64::consts::TAU;

use glam::{DMat4, DQuat, DVec2, DVec3, dvec3};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{Triangles, bumpy_ball, cube, grid};

use crate::intersect::{Capsule, Cylinder, Plane, Sphere};
use crate::{Geometry, Lens, Mesh, Object, PointCloud, Query, Region, Scene, Snap, Target, View};

const CENTRE: DVec2 = DVec2::new(960.0, 540.0);

const KINDS: [Snap; 10] = [
    Snap::VERTEX,
    Snap::CORNER,
    Snap::INTERSECTION,
    Snap::CENTER,
    Snap::MIDPOINT,
    Snap::FACE_CENTER,
    Snap::APPARENT_INTERSECTION,
    Snap::PERPENDICULAR,
    Snap::EDGE,
    Snap::FACE,
];

/// Takes the size, as a share of the full one.
type Generator = fn(f64) -> HardScene;

pub(crate) const HARD_SCENES: [(&str, Generator); 15] = [
    ("analytic-pipes", analytic_pipes),
    ("analytic-spheres", analytic_spheres),
    ("zero-scale", zero_scale),
    ("ball-in-shell", ball_in_shell),
    ("fan", fan),
    ("tube", |size| HardScene::near().with(&slanted(tube(scaled(5_000, size), 0.5)))),
    ("rack", rack),
    ("grilles", grilles),
    ("coincident-quads", |size| {
        HardScene::near().with(&slanted(merged((0..scaled(5_000, size)).map(|_| grid(1)))))
    }),
    ("copies", |size| {
        HardScene::near().with_instances(&ball(2_000), (0..scaled(1_000, size)).map(|_| DMat4::IDENTITY))
    }),
    ("heap", heap),
    ("dense-points", dense_points),
    ("edge-on-grid", edge_on_grid),
    ("dome", dome),
    ("scan", scan),
];

pub(crate) struct HardScene {
    pub(super) scene: Scene,
    view: View,
    point_size: f64,
    targets: &'static [Target],
    /// How many pixels from the middle the cursors go.
    reach: f64,
}

/// A description, and a query that returns how many things it found.
pub(crate) type Trial<'a> = (String, Box<dyn Fn() -> usize + 'a>);

impl HardScene {
    fn seen_from(distance: f64) -> Self {
        let lens = Lens::perspective(45_f64.to_radians(), 0.1, f64::INFINITY);
        let view = View::look_at(DVec3::Z * distance, DVec3::ZERO, DVec3::Y, lens, (CENTRE * 2.0).to_array())
            .unwrap();
        Self {
            scene: Scene::new(),
            view,
            point_size: 0.0,
            targets: &[Target::Object, Target::Face],
            reach: 200.0,
        }
    }

    /// A ball of unit radius just fits the selected square.
    fn near() -> Self {
        Self::seen_from(7.0)
    }

    fn with(self, triangles: &Triangles) -> Self {
        self.with_instances(triangles, [DMat4::IDENTITY])
    }

    fn with_instances(mut self, triangles: &Triangles, transforms: impl IntoIterator<Item = DMat4>) -> Self {
        let mesh =
            self.scene.add_geometry(Mesh::new(&triangles.positions_f32(), &triangles.indices).unwrap());
        for transform in transforms {
            self.scene.add(Object::new(mesh).transform(transform.to_cols_array_2d())).unwrap();
        }
        self
    }

    fn with_geometry(mut self, geometry: impl Into<Geometry>, sections: &[Plane]) -> Self {
        let geometry = self.scene.add_geometry(geometry);
        self.scene.add(Object::new(geometry).sections(sections)).unwrap();
        self
    }

    fn with_cloud(self, points: impl Iterator<Item = DVec3>, point_size: f64) -> Self {
        let cloud = PointCloud::new(&points.map(|point| point.as_vec3()).collect::<Vec<_>>()).unwrap();
        Self { point_size, targets: &[Target::Vertex], ..self.with_geometry(cloud, &[]) }
    }

    fn query(&self) -> Query<'_> {
        self.scene.query(&self.view).point_size(self.point_size).unwrap()
    }

    /// Each kind of snap and click, beside the middle of the view and at random cursors round it.
    pub(crate) fn snaps(&self) -> Vec<Trial<'_>> {
        let (random, query) = (&mut Random::new(1), self.query());
        let query = query.perpendicular_from([0.3, -0.4, 0.5]).unwrap();
        let features = query.feature_edges(30_f64.to_radians()).unwrap();
        let offsets = (0..24).map(|_| random.point(self.reach).truncate()).chain([DVec2::new(0.3, 0.2)]);
        let mut trials: Vec<Trial<'_>> = Vec::new();
        for at in offsets.map(|offset| CENTRE + offset) {
            let kinds = KINDS.map(|kind| (query, kind, ""));
            for (query, kinds, note) in
                kinds.into_iter().chain([(features, Snap::MIDPOINT | Snap::EDGE, " of features")])
            {
                let snap = move || query.snap(at, 8.0, kinds).unwrap().iter().count();
                trials.push((format!("{kinds:?}{note} at {at}"), Box::new(snap)));
            }
            for (query, note) in [(query, "click"), (query.prefer_small(44.0).unwrap(), "touch")] {
                let click = move || query.click(at, 8.0).unwrap().iter().count();
                trials.push((format!("{note} at {at}"), Box::new(click)));
            }
        }
        trials
    }

    /// A square of 400 pixels, visible only and seeing through.
    pub(crate) fn selections(&self) -> Vec<Trial<'_>> {
        let mut trials: Vec<Trial<'_>> = Vec::new();
        for &target in self.targets {
            for (query, note) in [(self.query().visible_only(), "visible"), (self.query(), "any")] {
                let square = Region::rectangle(CENTRE - 200.0, CENTRE + 200.0).unwrap();
                trials.push((
                    format!("{note} {target:?}"),
                    Box::new(move || query.select(&square, target).unwrap().len()),
                ));
            }
        }
        trials
    }
}

fn scaled(count: u32, size: f64) -> u32 {
    (f64::from(count) * size).ceil() as u32
}

fn ball(triangles: u32) -> Triangles {
    bumpy_ball((triangles / 12).isqrt().max(1), 1)
}

fn sheet(triangles: u32) -> Triangles {
    grid((triangles / 2).isqrt())
}

fn slanted(triangles: Triangles) -> Triangles {
    let turn = DQuat::from_rotation_arc(DVec3::Z, dvec3(1.0, 1.1, 0.9).normalize());
    triangles.map(|point| turn * point)
}

fn merged(parts: impl IntoIterator<Item = Triangles>) -> Triangles {
    let mut all = Triangles::default();
    for part in parts {
        let first = all.positions.len() as u32;
        all.indices.extend(part.indices.iter().map(|corners| corners.map(|vertex| first + vertex)));
        all.positions.extend(part.positions);
    }
    all
}

fn rim(sides: u32, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..sides).map(move |side| DVec2::from_angle(TAU * f64::from(side) / f64::from(sides)) * radius)
}

/// Along z from -2 to 2, with two full-length slivers on each side.
fn tube(sides: u32, radius: f64) -> Triangles {
    let positions = rim(sides, radius).flat_map(|at| [-2.0, 2.0].map(|z| at.extend(z).into())).collect();
    let quads = (0..sides).map(|side| [2 * side, 2 * ((side + 1) % sides)]);
    Triangles { positions, indices: quads.flat_map(|[a, b]| [[a, b, b + 1], [a, b + 1, a + 1]]).collect() }
}

fn analytic_pipes(size: f64) -> HardScene {
    let past_camera = Cylinder::new([0.3, -0.2, 20.0], [0.1, 0.1, -2.0], 0.15).unwrap();
    let through_section = Capsule::new([-3.0, -1.0, 3.0], [1.0, 0.8, -1.0], 0.3).unwrap();
    let section = Plane::new([-0.3, 0.0, 0.3], [1.0, 0.2, -0.8]).unwrap();
    let wall = sheet(scaled(20_000, size)).map(|point| point * 3.0 - DVec3::Z * 3.0);
    HardScene::near().with(&wall).with_geometry(past_camera, &[]).with_geometry(through_section, &[section])
}

fn analytic_spheres(size: f64) -> HardScene {
    // Fewer spheres are larger, so that they hide as much of each other.
    let (random, radius) = (&mut Random::new(2), 0.3 / size.cbrt());
    (0..scaled(100, size)).fold(HardScene::near(), |hard, _| {
        hard.with_geometry(Sphere::new(random.point(1.0), radius * random.between(0.5, 1.5)).unwrap(), &[])
    })
}

fn zero_scale(size: f64) -> HardScene {
    let scales = [DVec3::ZERO, DVec3::X].map(DMat4::from_scale);
    HardScene::near().with_instances(&ball(scaled(20_000, size)), scales)
}

fn ball_in_shell(size: f64) -> HardScene {
    let shell = ball(200).map(|point| point * 1.6);
    HardScene { reach: 25.0, ..HardScene::seen_from(100.0).with(&ball(scaled(2_000_000, size))).with(&shell) }
}

fn fan(size: f64) -> HardScene {
    let sides = scaled(100_000, size);
    let positions = rim(sides, 1.0).chain([DVec2::ZERO]).map(|at| at.extend(0.0).into()).collect();
    let indices = (0..sides).map(|side| [sides, side, (side + 1) % sides]).collect();
    HardScene::near().with(&Triangles { positions, indices })
}

fn rack(size: f64) -> HardScene {
    let side = scaled(900, size).isqrt();
    let offset =
        |pipe: u32| (DVec2::new((pipe % side).into(), (pipe / side).into()) / f64::from(side) - 0.5) * 2.0;
    let pipe = |pipe| tube(16, 0.7 / f64::from(side)).map(|point| point + offset(pipe).extend(0.0));
    HardScene::near().with(&slanted(merged((0..side * side).map(pipe))))
}

fn grilles(size: f64) -> HardScene {
    let bars = scaled(100, size.sqrt());
    let grille = |angle: f64, z: f64| {
        let pitch = 3.0 / f64::from(bars);
        let centre = |bar| dvec3(0.0, f64::from(bar) * pitch - 1.5, z);
        let bar = |bar| cube(1).map(|point| point * dvec3(2.0, 0.3 * pitch, 0.3 * pitch) + centre(bar));
        merged((0..bars).map(bar)).map(|point| DQuat::from_rotation_z(angle) * point)
    };
    HardScene::near().with(&grille(0.6, 0.5)).with(&grille(-0.8, 1.0)).with(&sheet(scaled(200_000, size)))
}

fn heap(size: f64) -> HardScene {
    let (random, scale) = (&mut Random::new(3), DVec3::splat(0.08 / size.cbrt()));
    let transform = |_| DMat4::from_scale_rotation_translation(scale, random.rotation(), random.point(1.0));
    HardScene::near().with_instances(&ball(500), (0..scaled(10_000, size)).map(transform))
}

fn dense_points(size: f64) -> HardScene {
    let random = &mut Random::new(4);
    let points = (0..scaled(1_000_000, size)).map(|_| random.point(1.0));
    HardScene { reach: 30.0, ..HardScene::seen_from(58.0).with_cloud(points, 3.0) }
}

fn edge_on_grid(size: f64) -> HardScene {
    let floor = sheet(scaled(1_000_000, size)).map(|point| dvec3(point.x, 0.0, point.y));
    HardScene { targets: &[Target::Vertex], reach: 8.0, ..HardScene::near().with(&floor) }
}

fn dome(size: f64) -> HardScene {
    let (random, half) = (&mut Random::new(5), 0.004 / size.sqrt());
    let cubes = (0..scaled(100_000, size)).map(|_| {
        let centre = random.point(1.0) * dvec3(4.0, 2.5, 1.0);
        cube(1).map(|point| point * half + centre)
    });
    HardScene::near().with(&merged(cubes.chain([ball(500).map(|point| point * 5e8)])))
}

/// A ball that fills the view, with its points listed face by face as a scanner lists neighbours together.
fn scan(size: f64) -> HardScene {
    let (random, ball, count) = (&mut Random::new(6), ball(100_000), scaled(10_000_000, size) as usize);
    let points = (0..count).map(|point| {
        let [a, b, c] = ball.corners(point * ball.indices.len() / count);
        a.lerp(b.lerp(c, random.between(0.0, 1.0)), random.between(0.0, 1.0).sqrt())
    });
    HardScene::seen_from(3.0).with_cloud(points, 2.0)
}
