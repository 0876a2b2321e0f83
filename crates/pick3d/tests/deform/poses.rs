use glam::{DMat4, DVec3};
use pick3d::intersect::Sphere;
use pick3d::{Mesh, Object, PointCloud, Polylines, Pose, Rig, Scene, Target};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::{self, Triangles};

use crate::fixtures::*;

const JOINTS: usize = 6;

/// A rig as an engine holds it, zeros and all.
struct Dense {
    joints: Vec<[usize; 5]>,
    weights: Vec<[f64; 5]>,
    targets: Vec<Vec<DVec3>>,
}

impl Dense {
    fn random(count: usize, random: &mut Random) -> Self {
        let mut weight = || if random.chance(0.5) { 0.0 } else { random.between(0.0, 3.0) };
        let weights = (0..count).map(|_| [(); 5].map(|()| weight())).collect();
        let joints = (0..count).map(|_| [(); 5].map(|()| random.below(JOINTS))).collect();
        let mut target = |share| {
            (0..count).map(|_| if random.chance(share) { random.point(0.5) } else { DVec3::ZERO }).collect()
        };
        Self { joints, weights, targets: vec![target(0.0), target(0.05), target(1.0)] }
    }

    fn rig(&self) -> Rig {
        let skinned = Rig::new().skin(&self.joints, &self.weights).unwrap();
        self.targets.iter().fold(skinned, |rig, target| rig.morph_target(target).unwrap())
    }

    fn posed(&self, rest: &Triangles, matrices: &[DMat4], morph_weights: &[f64]) -> Triangles {
        let mut posed = rest.clone();
        for (vertex, point) in posed.positions.iter_mut().enumerate() {
            let offsets =
                self.targets.iter().zip(morph_weights).map(|(target, weight)| target[vertex] * *weight);
            let morphed = DVec3::from(*point) + offsets.sum::<DVec3>();
            let total: f64 = self.weights[vertex].iter().sum();
            let influences = self.joints[vertex].iter().zip(self.weights[vertex]);
            let sum: DVec3 =
                influences.map(|(&joint, weight)| matrices[joint].transform_point3(morphed) * weight).sum();
            *point = if total > 0.0 { sum / total } else { morphed }.into();
        }
        posed
    }
}

#[test]
fn instances_hold_their_own_poses_through_edits() {
    let mut random = Random::new(1);
    let mut rest = meshes::bumpy_ball(5, 1);
    let dense = Dense::random(rest.positions.len(), &mut random);
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(mesh(&rest));
    scene.set_rig(geometry, dense.rig()).unwrap();
    let transforms = [(); 3].map(|()| random.transform(4.0));
    let objects =
        transforms.map(|to| scene.add(Object::new(geometry).transform(to.to_cols_array_2d())).unwrap());
    let mut poses: [Option<([DMat4; JOINTS], [f64; 3])>; 3] = [None; 3];
    for _ in 0..60 {
        let which = random.below(3);
        if random.chance(0.3) {
            let length = [1, rest.positions.len()][random.below(2)];
            rest.positions[..length].fill_with(|| random.point(5.0).into());
            scene.set_vertices(geometry, 0, &rest.positions[..length]).unwrap();
        } else {
            let numbers =
                ([(); JOINTS].map(|()| random.transform(5.0)), [(); 3].map(|()| random.between(-2.0, 2.0)));
            poses[which] = random.chance(0.8).then_some(numbers);
            let pose = poses[which].map(|(matrices, weights)| {
                let pose = Pose::new().joints(&matrices.map(|matrix| matrix.to_cols_array_2d())).unwrap();
                pose.morph_weights(&weights).unwrap()
            });
            scene.object_mut(objects[which]).unwrap().set_pose(pose.clone()).unwrap();
            assert_eq!(scene.object(objects[which]).unwrap().pose(), pose.as_ref());
        }
        let expected =
            poses.map(|pose| pose.map_or(rest.clone(), |(at, weights)| dense.posed(&rest, &at, &weights)));
        assert_hits(&scene, &Vec::from_iter(expected.iter().zip(transforms)), &mut random);
    }
}

#[test]
fn far_joints_keep_the_detail_of_an_f32_mesh() {
    let small = meshes::grid(8).map(|point| (point * 0.01).as_vec3().as_dvec3());
    let (mut scene, geometry, object) = scene_of(Mesh::new(&small.positions_f32(), &small.indices).unwrap());
    let count = small.positions.len();
    let rig = Rig::new().skin(&vec![[0_u8; 3]; count], &vec![[0.1_f32, 0.2, 0.7]; count]).unwrap();
    scene.set_rig(geometry, rig).unwrap();
    scene.object_mut(object).unwrap().set_pose(Some(shifted(6e6, -4e6, 0.0))).unwrap();
    let far = small.map(|point| point + DVec3::new(6e6, -4e6, 0.0));
    let posed = scene.object(object).unwrap().picked_geometry().unwrap();
    assert!((0..).map_while(|vertex| posed.position(vertex)).eq(far.positions.iter().copied()));
    assert_hits(&scene, &[(&far, DMat4::IDENTITY)], &mut Random::new(1));
}

#[test]
fn points_and_lines_are_posed() {
    let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let lifted = Sphere::new([1.0, 5.0, -2.0], 0.1).unwrap();
    for (mut scene, geometry, object) in
        [scene_of(PointCloud::new(&points).unwrap()), scene_of(Polylines::new(&points, [[0, 1]]).unwrap())]
    {
        scene.set_rig(geometry, rigid(2).morph_target(&[[0.0; 3], [0.0, 0.0, 1.0]]).unwrap()).unwrap();
        let pose = shifted(0.0, 5.0, 0.0).morph_weights(&[-2.0]).unwrap();
        scene.object_mut(object).unwrap().set_pose(Some(pose)).unwrap();
        let selection = scene.query_world().select_volume(lifted, Target::Vertex);
        assert_eq!(Vec::from_iter(selection.elements(object)), [1]);
    }
}

#[test]
fn a_flattened_object_is_posed_first() {
    let (mut scene, geometry, object) = scene_of(mesh(&meshes::grid(1)));
    scene.set_rig(geometry, rigid(4)).unwrap();
    let flat = DMat4::from_scale(DVec3::new(2.0, 1.0, 0.0)).to_cols_array_2d();
    scene.object_mut(object).unwrap().set_transform(flat).unwrap();
    for x in [5.0, -20.0] {
        scene.object_mut(object).unwrap().set_pose(Some(shifted(x, 0.0, 3.0))).unwrap();
        assert_eq!(scene.query_world().cast(&down(2.0 * x, 0.5)).map(|hit| hit.distance), Some(10.0));
    }
}

#[test]
fn a_proxy_is_posed_only_if_it_has_a_rig() {
    let (mut scene, geometry, _) = scene_of(mesh(&meshes::grid(2)));
    scene.set_rig(geometry, rigid(9)).unwrap();
    let proxy = scene.add_geometry(mesh(&meshes::grid(1).map(|point| point + DVec3::Z)));
    scene.add(Object::new(geometry).proxy(proxy).pose(shifted(0.0, 0.0, 3.0))).unwrap();
    assert_eq!(scene.query_world().cast(&down(0.1, 0.2)).unwrap().distance, 9.0);
    scene.set_rig(proxy, rigid(4)).unwrap();
    assert_eq!(scene.query_world().cast(&down(0.1, 0.2)).unwrap().distance, 6.0);
}

#[test]
fn bad_rigs_and_poses_are_refused() {
    assert!(Rig::new().skin(&[[0, 1]], &[[1.0]]).is_err() && Rig::new().skin(&[[0]; 2], &[[1.0]]).is_err());
    for (joint, weight) in [(0, f64::NAN), (0, -1.0), (-1, 1.0), (i32::MAX, 1.0)] {
        assert!(Rig::new().skin(&[[joint]], &[[weight]]).is_err());
    }
    assert!(Rig::new().skin(&[[0, -1]], &[[1.0, 0.0]]).is_ok());
    assert!(Rig::new().morph_target(&[[0.0, f32::NAN, 0.0]]).is_err());
    assert!(
        Pose::new().morph_weights(&[f64::INFINITY]).is_err() && Pose::new().joints(&[[[1.0; 4]; 4]]).is_err()
    );
}

#[test]
fn a_pose_must_fit_its_rig_whichever_changes() {
    let (mut scene, geometry, object) = scene_of(mesh(&meshes::grid(1)));
    let (pose, two_joints) = (shifted(0.0, 0.0, 1.0), Rig::new().skin(&[[1]; 4], &[[1.0]; 4]).unwrap());
    assert!(scene.add(Object::new(geometry).pose(pose.clone())).is_err());
    assert!(scene.set_rig(geometry, rigid(3)).is_err());
    assert!(scene.set_rig(geometry, Rig::new().morph_target(&[[0.0; 3]]).unwrap()).is_err());
    scene.set_rig(geometry, rigid(4)).unwrap();
    scene.object_mut(object).unwrap().set_pose(Some(pose.clone())).unwrap();

    let [bare, other] = [(); 2].map(|()| scene.add_geometry(mesh(&meshes::grid(1))));
    scene.set_rig(other, two_joints.clone()).unwrap();
    assert!(scene.set_rig(geometry, two_joints).is_err() && scene.set_rig(geometry, Rig::new()).is_err());
    let mut edit = scene.object_mut(object).unwrap();
    assert!(edit.set_pose(Some(pose.morph_weights(&[1.0]).unwrap())).is_err());
    assert!(edit.set_geometry(Some(bare)).is_err() && edit.set_proxy(Some(other)).is_err());
    assert_eq!(scene.query_world().cast(&down(0.1, 0.2)).unwrap().distance, 9.0);
}
