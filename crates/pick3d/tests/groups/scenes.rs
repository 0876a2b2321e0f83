//! Random scenes that hide groups, each with a twin whose meshes lack those faces.

use glam::{DMat4, DVec3};
use pick3d::intersect::Plane;
use pick3d::{Lens, Mesh, Object, ObjectId, Pose, Region, Rig, Scene, View};
use pick3d_testkit::{Random, meshes};

use crate::fixtures::scale;

pub(crate) const SIZE: [f64; 2] = [160.0, 120.0];

pub(crate) struct Twins {
    pub(crate) hiding: Scene,
    /// Its hidden faces are still numbered, but lie on a vertex that is not finite.
    pub(crate) lacking: Scene,
    pub(crate) view: View,
}

struct Source {
    positions: Vec<[f64; 3]>,
    faces: Vec<Vec<u32>>,
    groups: Vec<u32>,
}

impl Source {
    fn random(random: &mut Random) -> Self {
        let (positions, faces): (_, Vec<Vec<u32>>) = match random.below(4) {
            0 => {
                let corner = |at: u32| [f64::from(at % 9) / 4.0 - 1.0, f64::from(at / 9) / 4.0 - 1.0, 0.0];
                let quads = (0..72).filter(|at| at % 9 < 8).map(|at| vec![at, at + 1, at + 10, at + 9]);
                ((0..81).map(corner).collect(), quads.collect())
            }
            kind => {
                let mesh = if kind == 1 { meshes::soup(60, 0.5, random) } else { meshes::bumpy_ball(7, 7) };
                (mesh.positions, mesh.indices.iter().map(|face| face.to_vec()).collect())
            }
        };
        let (run, count) = ([1, 7, 40][random.below(3)], [1, 3, 50][random.below(3)]);
        let mut numbers: Vec<u32> = (0..count).map(|_| (random.below(1 << 16) * 65_537) as u32).collect();
        numbers[0] = u32::MAX;
        let runs: Vec<u32> = faces.chunks(run).map(|_| numbers[random.below(count)]).collect();
        Self { groups: (0..faces.len()).map(|face| runs[face / run]).collect(), positions, faces }
    }

    fn add_to(&self, scene: &mut Scene, is_dropped: impl Fn(u32) -> bool) -> pick3d::GeometryId {
        let (mut positions, mut faces) = (self.positions.clone(), self.faces.clone());
        if self.groups.iter().any(|&group| is_dropped(group)) {
            let dropped = faces.iter_mut().zip(&self.groups).filter(|(_, group)| is_dropped(**group));
            dropped.for_each(|(face, _)| *face = vec![positions.len() as u32; 3]);
            positions.push([f64::NAN; 3]);
        }
        let id = scene
            .add_geometry(Mesh::from_polygons(&positions, faces).unwrap().with_groups(&self.groups).unwrap());
        let bend = |[x, ..]: &[f64; 3]| [0.0, 0.0, if x.is_finite() { x * x } else { 0.0 }];
        scene
            .set_rig(id, Rig::new().morph_target(&Vec::from_iter(positions.iter().map(bend))).unwrap())
            .unwrap();
        id
    }
}

impl Twins {
    /// Sheared, mirrored, flattened and posed instances, some of which coincide and hide different groups.
    pub(crate) fn random(random: &mut Random) -> Self {
        let (mut hiding, mut lacking) = (Scene::new(), Scene::new());
        for _ in 0..3 {
            let source = Source::random(random);
            let shared = source.add_to(&mut hiding, |_| false);
            let mut transform = random.transform(1.0);
            for _ in 0..1 + random.below(2) {
                if random.chance(0.5) {
                    transform = random.transform(1.0) * scale(1.0, 1.0, f64::from(random.chance(0.8)));
                }
                let share = [0.0, 0.02, 0.3][random.below(3)];
                let mut listed = source.groups.clone();
                listed.dedup();
                listed.retain(|_| random.chance(share));
                listed.push(12_345);
                let (isolates, is_posed) = (random.chance(0.3), random.chance(0.3));
                let place = |object: Object| {
                    let object = object.transform(transform.to_cols_array_2d());
                    if is_posed { object.pose(Pose::new().morph_weights(&[0.5]).unwrap()) } else { object }
                };
                let own = source.add_to(&mut lacking, |group| listed.contains(&group) != isolates);
                lacking.add(place(Object::new(own))).unwrap();
                let object = place(Object::new(shared));
                hiding
                    .add(if isolates { object.isolated_groups(listed) } else { object.hidden_groups(listed) })
                    .unwrap();
            }
        }
        if random.chance(0.3) {
            let planes = [Plane::new(random.point(0.3), random.point(1.0)).unwrap()];
            hiding.set_sections(&planes);
            lacking.set_sections(&planes);
        }
        let lens = if random.chance(0.5) {
            Lens::perspective(0.8, 0.1, 50.0)
        } else {
            Lens::orthographic(5.0, 0.1, 50.0)
        };
        let turn = DMat4::from_quat(random.rotation());
        let [eye, up] = [DVec3::Z * 6.0, DVec3::Y].map(|it| turn.transform_vector3(it));
        Self { hiding, lacking, view: View::look_at(eye, DVec3::ZERO, up, lens, SIZE).unwrap() }
    }
}

pub(crate) fn cursor(random: &mut Random) -> [f64; 2] {
    SIZE.map(|side| side * random.between(0.2, 0.8))
}

pub(crate) fn region(random: &mut Random) -> Region {
    match random.below(3) {
        0 => Region::rectangle([-5.0; 2], [SIZE[0] * random.between(0.4, 1.0), 200.0]),
        1 => Region::circle(cursor(random), random.between(10.0, 50.0)),
        _ => Region::lasso(&[(); 6].map(|()| cursor(random))),
    }
    .unwrap()
}

pub(crate) fn mesh_of(scene: &Scene, id: ObjectId) -> &Mesh {
    match scene.object(id).unwrap().picked_geometry() {
        Some(pick3d::Geometry::Mesh(mesh)) => mesh,
        other => panic!("{other:?} is no mesh"),
    }
}

pub(crate) fn reopened(scene: &Scene) -> Scene {
    let mut bytes = Vec::new();
    scene.bake(&mut bytes).unwrap();
    Scene::from_baked(bytes).unwrap()
}
