//! Every SIMD level builds the same trees, gives the same answers and bakes the same bytes, to the bit.

use glam::DVec3;
use pick3d_testkit::{Random, meshes};

use crate::base::simd::at_every_level;
use crate::geometry::Mesh;
use crate::intersect::Ray;
use crate::scene::{Object, Scene};

#[test]
fn simd_levels_agree() {
    let answers = at_every_level(|| {
        let mut random = Random::new(5);
        let (ball, soup) = (meshes::bumpy_ball(20, 1), meshes::soup(500, 0.2, &mut random));
        let mut scene = Scene::new();
        let single = scene.add_geometry(Mesh::new(&ball.positions_f32(), &ball.indices).unwrap());
        let double = scene.add_geometry(Mesh::new(&soup.positions, &soup.indices).unwrap());
        let few = meshes::soup(20, 0.5, &mut random);
        let packed = scene.add_geometry(Mesh::new(&few.positions, &few.indices).unwrap());
        scene.add(Object::new(single)).unwrap();
        for geometry in [single, double, packed].repeat(20) {
            scene.add(Object::new(geometry).transform(random.transform(4.0).to_cols_array_2d())).unwrap();
        }
        let vertices = ball.positions_f32().into_iter().map(|vertex| DVec3::from(vertex.map(f64::from)));
        let mut rays: Vec<Ray> =
            vertices.take(200).map(|vertex| Ray::new(DVec3::ZERO, vertex).unwrap()).collect();
        rays.extend((0..500).map(|_| Ray::new(random.point(5.0), random.direction()).unwrap()));
        let query = scene.query_world();
        let mut baked = Vec::new();
        scene.bake(&mut baked).unwrap();
        (
            rays.iter()
                .map(|ray| (query.cast_all(ray), query.cast(ray), query.explain_cast(ray)))
                .collect::<Vec<_>>(),
            baked,
        )
    });
    assert!(answers.len() >= 2 && answers[0].1.0.iter().filter(|(hits, ..)| !hits.is_empty()).count() > 400);
    for (level, answer) in &answers {
        assert!(*answer == answers[0].1, "{level:?} differs");
    }
}
