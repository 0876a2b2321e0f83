use std::collections::BTreeSet;

use glam::DMat4;
use pick3d::{Mode, Object, Selection, Target};
use pick3d_testkit::Random;

use crate::models::{Edges, Faces, Model, POLYGONS, STORAGES, Storage, chain, closure};

fn outline(model: &Model, faces: &Faces) -> Edges {
    let is_outer = |own: &Faces| !own.is_disjoint(faces) && (own.len() == 1 || !own.is_subset(faces));
    model.edges().into_iter().filter(|(_, own)| is_outer(own)).map(|(edge, _)| edge).collect()
}

/// Floods every region whole. The empty one lies beyond the borders.
fn inner_region(model: &Model, cuts: &Edges) -> Faces {
    let (edges, all) = (model.edges(), model.all_faces());
    let open = edges.iter().filter(|(edge, _)| !cuts.contains(*edge)).map(|(_, faces)| faces);
    let joined: BTreeSet<_> =
        open.flat_map(|it| it.iter().flat_map(|&a| it.iter().map(move |&b| (a, b)))).collect();
    let mut regions = vec![Faces::new()];
    for &face in &all {
        if !regions.iter().any(|region| region.contains(&face)) {
            regions.push(closure([face], &all, |a, b| joined.contains(&(a, b))));
        }
    }
    let is_at =
        |region: &Faces, faces: &Faces| !region.is_disjoint(faces) || region.is_empty() && faces.len() == 1;
    let meet = |a: &Faces, b: &Faces| cuts.iter().any(|cut| is_at(a, &edges[cut]) && is_at(b, &edges[cut]));
    let size = |region: &Faces| (region.is_empty(), region.len(), region.first().copied());
    let (mut layer, mut rest): (Vec<_>, Vec<_>) =
        regions.iter().partition(|a| regions.iter().all(|b| !meet(a, b) || size(a) >= size(b)));
    let (mut inside, mut is_inside) = (Faces::new(), false);
    while !layer.is_empty() {
        inside.extend(layer.iter().copied().flatten().filter(|_| is_inside));
        (layer, rest) = rest.into_iter().partition(|a| layer.iter().any(|b| meet(a, b)));
        is_inside = !is_inside;
    }
    inside
}

#[test]
fn outlines_and_inner_regions_agree_with_flooding_everything() {
    let mut random = Random::new(21);
    for round in 0..48 {
        let model = [Model::blocks(&mut random), Model::torus(), Model::grid([14, 14])][round % 3].clone();
        let (stored, share) = (model.stored(POLYGONS[round % 2]), [0.03, 0.2, 0.9][random.below(3)]);
        let faces: Faces = model.all_faces().into_iter().filter(|_| random.chance(share)).collect();
        let mut cuts = stored.edges(stored.select_faces(&faces).outline(&stored.scene));
        assert_eq!(cuts, outline(&model, &faces));
        cuts.retain(|_| !random.chance(0.02));
        let inside = stored.select_edges(cuts.clone()).inner_region(&stored.scene);
        assert_eq!(stored.faces(inside), inner_region(&model, &cuts), "round {round}");
    }
}

#[test]
fn the_inside_of_an_outline_is_what_was_outlined() {
    let frame = (0..121)
        .filter(|face| [face % 11, face / 11].map(|at: u32| at.abs_diff(5)).into_iter().max() == Some(3));
    let cases: [(Model, Faces); 5] = [
        (Model::grid([12, 12]), frame.collect()),
        (Model::grid([6, 6]), (0..20).collect()),
        (Model::grid([6, 6]), (0..25).collect()),
        (Model::globe(), (32..48).collect()),
        (Model::torus(), (0..48).collect()),
    ];
    for (model, faces) in cases {
        for stored in STORAGES.map(|storage| model.stored(storage)) {
            let outline = stored.select_faces(&faces).outline(&stored.scene).unwrap();
            assert_eq!(stored.faces(outline.inner_region(&stored.scene)), faces);
        }
    }
}

#[test]
fn a_loop_has_the_smaller_side_inside_and_one_that_divides_nothing_has_nothing() {
    let inside = |model: Model, cuts: Edges| {
        let stored = model.stored(Storage::Soup);
        stored.faces(stored.select_edges(cuts).inner_region(&stored.scene))
    };
    assert_eq!(inside(Model::tube(), chain((36..48).chain([36]))), (36..48).collect());
    assert_eq!(inside(Model::tube(), chain(36..48)), [].into());
    assert_eq!(inside(Model::torus(), chain((0..16).chain([0]))), [].into());
}

#[test]
fn sharp_and_non_manifold_edges_agree_with_looking_at_every_edge() {
    let mut random = Random::new(22);
    for storage in STORAGES.repeat(6) {
        let mut model = Model::blocks(&mut random);
        model.faces.iter_mut().step_by(19).for_each(|face| face.reverse());
        let shear = DMat4::from_scale(glam::DVec3::new(-1.0, 3.0, 0.5)) * random.transform(5.0);
        let (stored, angle) = (model.placed(storage, shear, Object::new, None), random.between(0.0, 3.0));
        let world = |point: u32| shear.transform_point3(model.points[point as usize]);
        let (mut sharp, mut faulty) = (Edges::new(), Edges::new());
        for (edge @ [a, b], faces) in model.edges() {
            let forward = faces.iter().filter(|&&face| model.sides(face).any(|side| side == edge)).count();
            faulty.extend((faces.len() != 2 || forward != 1).then_some(edge));
            let wings = faces.iter().map(|&face| {
                let tip = model.faces[face as usize].iter().find(|corner| !edge.contains(corner));
                (world(*tip.unwrap()) - world(a)).reject_from(world(b) - world(a))
            });
            sharp.extend(
                matches!(Vec::from_iter(wings)[..], [c, d] if c.angle_between(-d) > angle).then_some(edge),
            );
        }
        let everything = Selection::all(&stored.scene, Target::Object);
        assert_eq!(stored.edges(everything.sharp_edges(&stored.scene, angle)), sharp);
        assert_eq!(stored.edges(everything.non_manifold_edges(&stored.scene)), faulty);

        let some = stored.select_faces(&(0..9).collect());
        let theirs = stored.touched_edges(&some.converted(&stored.scene, Target::Edge, Mode::Touch));
        assert_eq!(stored.edges(some.sharp_edges(&stored.scene, angle)), &sharp & &theirs);
    }
}

#[test]
fn an_outline_needs_faces_and_sharp_edges_an_angle() {
    let (scene, edges) = (pick3d::Scene::new(), Selection::new(Target::Edge));
    assert_eq!(edges.outline(&scene).unwrap_err().to_string(), "the selection must be of faces");
    assert_eq!(
        edges.sharp_edges(&scene, -1.0).unwrap_err().to_string(),
        "the crease angle must not be negative"
    );
    assert_eq!(
        edges.sharp_edges(&scene, f64::NAN).unwrap_err().to_string(),
        "the crease angle is not finite"
    );
}
