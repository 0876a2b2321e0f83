//! Weights an arm's vertices by their nearness to two bones, skins it with them, and picks it as it bends.

use glam::{DMat4, DVec3};
use pick3d::{Bone, Mesh, Object, Pose, Ray, Rig, Scene};

fn main() -> Result<(), pick3d::Error> {
    // A ribbon along x, from the shoulder at 0 to the wrist at 4.
    let positions: Vec<_> = (0..=4).flat_map(|x| [-0.2, 0.2].map(|y| [f64::from(x), y, 0.0])).collect();
    let quads = (0..8).step_by(2).map(|a| [a, a + 2, a + 3, a + 1]);
    let mut scene = Scene::new();
    let mesh = scene.add_geometry(Mesh::from_polygons(&positions, quads)?);
    let arm = scene.add(Object::new(mesh))?;

    let (shoulder, elbow, wrist) = (DVec3::ZERO, DVec3::X * 2.0, DVec3::X * 4.0);
    let bones = [Bone::new(shoulder, elbow, 0.8)?, Bone::new(elbow, wrist, 0.8)?];
    let found = scene.query_world().vertex_weights(arm, &bones)?.normalized();
    let mut weights = vec![[0.0; 2]; positions.len()];
    for influence in found.influences() {
        weights[influence.vertex as usize][influence.bone as usize] = influence.weight;
    }
    println!("weights from shoulder to wrist: {:?}", weights.iter().step_by(2).collect::<Vec<_>>());
    assert_eq!([weights[0], weights[4], weights[8]], [[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]]);

    scene.set_rig(mesh, Rig::new().skin(&vec![[0, 1]; positions.len()], &weights)?)?;
    let turn = DMat4::from_rotation_z(90_f64.to_radians());
    let bend = DMat4::from_translation(elbow) * turn * DMat4::from_translation(-elbow);
    let pose = Pose::new().joints(&[DMat4::IDENTITY.to_cols_array_2d(), bend.to_cols_array_2d()])?;
    scene.object_mut(arm)?.set_pose(Some(pose))?;

    let hit =
        scene.query_world().cast(&Ray::new([2.0, 1.5, 5.0], [0.0, 0.0, -1.0])?).expect("the forearm is up");
    println!("face {:?} is now above the elbow", hit.face);
    assert_eq!(hit.face, Some(3));
    Ok(())
}
