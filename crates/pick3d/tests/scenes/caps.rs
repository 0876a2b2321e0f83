use glam::{DMat4, DVec3};
use pick3d::id_buffer::CpuRenderer;
use pick3d::intersect::{Aabb, Capsule, Cylinder, Plane, Rectangle, Sphere};
use pick3d::{Cull, Geometry, Mesh, Mode, Object, Query, Ray, Region, Scene, Side, Target};
use pick3d_testkit::meshes::{self, Triangles};
use pick3d_testkit::{Random, reference};

use crate::setup::{add, at, card, picked, selected, view};

fn below(z: f64) -> Plane {
    Plane::new([0.0, 0.0, z], [0.0, 0.0, -1.0]).unwrap()
}

fn cut(scene: &mut Scene, planes: &[Plane]) {
    scene.set_sections(planes);
    scene.set_caps(true);
}

/// One mesh of them all, and the number of the piece that each face is from.
fn merged(pieces: &[Triangles]) -> (Triangles, Vec<u32>) {
    let (mut all, mut groups) = (Triangles::default(), Vec::new());
    for (piece, group) in pieces.iter().zip(0..) {
        let first = all.positions.len() as u32;
        all.positions.extend(&piece.positions);
        all.indices.extend(piece.indices.iter().map(|corners| corners.map(|vertex| first + vertex)));
        groups.resize(all.indices.len(), group);
    }
    (all, groups)
}

fn mesh(triangles: &Triangles) -> Mesh {
    Mesh::new(&triangles.positions, &triangles.indices).unwrap()
}

fn cube_at(x: f64) -> Triangles {
    meshes::cube(2).map(|point| point + DVec3::X * x)
}

fn area(triangles: &[[[f64; 3]; 3]]) -> f64 {
    let corners = triangles.iter().map(|corners| corners.map(DVec3::from));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn length(line: &[[f64; 3]]) -> f64 {
    line.windows(2).map(|ends| DVec3::from(ends[0]).distance(ends[1].into())).sum()
}

#[test]
fn a_ray_hits_a_cap_wherever_it_crosses_a_plane_inside_a_solid() {
    let (mut random, mut hit_count) = (Random::new(1), 0);
    for round in 0..40 {
        // Balls that overlap, and a cavity.
        let mut pieces: Vec<_> = (0..3)
            .map(|seed| (seed, random.point(0.7)))
            .map(|(seed, centre)| meshes::bumpy_ball(4, seed).map(|point| point + centre))
            .collect();
        pieces.push(meshes::cube(1).map(|point| point * -0.4));
        let (triangles, transform) = (merged(&pieces).0, random.transform(0.5));
        let faces: Vec<_> = reference::world_faces(0, &triangles, transform).collect();
        let planes: Vec<_> = (0..1 + round % 4)
            .map(|_| (random.point(0.3), random.direction()))
            .map(|(point, normal)| Plane::new(point - normal * 0.4, normal).unwrap())
            .collect();

        let mut scene = Scene::new();
        let geometry = scene.add_geometry(mesh(&triangles));
        scene
            .add(Object::new(geometry).transform(transform.to_cols_array_2d()).sections(&planes[1..]))
            .unwrap();
        cut(&mut scene, &planes[..1]);
        for _ in 0..100 {
            let (origin, target) = (random.direction() * 6.0, random.point(1.2));
            let direction = (target - origin).normalize();
            let height = |plane: &Plane, point: DVec3| {
                DVec3::from(plane.normal()).dot(point - DVec3::from(plane.origin()))
            };
            let crossings = reference::cast(&faces, origin, direction, f64::INFINITY);
            let mut expected = Vec::new();
            for (plane, section) in planes.iter().zip(0..) {
                let distance = -height(plane, origin) / direction.dot(plane.normal().into());
                let passed = crossings.iter().filter(|crossing| crossing.0 < distance);
                let winding: f64 = passed.map(|(.., face)| face.normal.dot(direction).signum()).sum();
                let point = origin + direction * distance;
                if winding != 0.0 && planes.iter().all(|other| height(other, point) > -1e-12) {
                    expected.push((section, distance, -DVec3::from(plane.normal())));
                }
            }
            expected.sort_by(|a, b| a.1.total_cmp(&b.1));
            let mut hits = scene.query_world().cast_all(&Ray::new(origin, direction).unwrap());
            assert_eq!(
                hits.first(),
                scene.query_world().cast(&Ray::new(origin, direction).unwrap()).as_ref()
            );
            hits.retain(|hit| hit.face.is_none());
            assert_eq!(hits.len(), expected.len(), "round {round}");
            for (hit, (section, distance, normal)) in hits.iter().zip(expected) {
                assert_eq!(hit.section, Some(section));
                assert!((hit.distance - distance).abs() < 1e-9 && normal.distance(hit.normal.into()) < 1e-12);
                hit_count += 1;
            }
        }
    }
    assert!(hit_count > 1000, "{hit_count}");
}

#[test]
fn no_ray_gets_inside_a_capped_solid() {
    let mut random = Random::new(2);
    let solids: [Geometry; 5] = [
        Mesh::new(&meshes::bumpy_ball(6, 1).positions_f32(), &meshes::bumpy_ball(6, 1).indices)
            .unwrap()
            .into(),
        Sphere::new([0.0; 3], 1.0).unwrap().into(),
        Aabb::new([-1.0; 3], [1.0; 3]).unwrap().into(),
        Cylinder::new([-1.0, 0.0, 0.0], [1.0, 0.2, 0.0], 0.8).unwrap().into(),
        Capsule::new([-0.5, 0.0, 0.0], [0.5, 0.2, 0.0], 0.8).unwrap().into(),
    ];
    for solid in solids.iter().cycle().take(50) {
        let (mut scene, transform) = (Scene::new(), random.transform(0.1));
        let geometry = scene.add_geometry(solid.clone());
        scene.add(Object::new(geometry).transform(transform.to_cols_array_2d())).unwrap();
        let normals = [random.direction(), random.direction()];
        cut(&mut scene, &normals.map(|normal| Plane::new(normal * -0.3, normal).unwrap()));
        let cuts = scene.query_world().cross_sections();
        assert!(!cuts.is_empty());
        for ends in cuts.iter().flat_map(|it| &it.outline).flat_map(|line| line.windows(2)) {
            // Just beside the rim, where a gap would be.
            let target = DVec3::from(ends[0]).midpoint(ends[1].into()) + random.point(3e-5);
            let hit = scene.query_world().cast(&Ray::new(target * 5.0, -target).unwrap()).unwrap();
            assert_eq!(hit.side, Side::Front, "{solid:?}");
        }
    }
}

#[test]
fn a_cap_hides_and_selects_as_a_face_does() {
    let solids: [Geometry; 2] =
        [mesh(&meshes::cube(1).map(|point| point * 2.0)).into(), Sphere::new([0.0; 3], 2.0).unwrap().into()];
    for solid in solids {
        let (mut scene, view) = (Scene::new(), view());
        let (outer, inner) = (add(&mut scene, solid, 0.0), add(&mut scene, card(0.5), -1.0));
        scene.set_sections(&[below(0.0)]);
        assert_eq!(selected(scene.query(&view).visible_only(), [-0.2, -0.2, 0.2, 0.2]), [inner]);

        scene.set_caps(true);
        let (query, mut renderer) = (scene.query(&view), CpuRenderer);
        assert_eq!(picked(query.cull(Cull::Back), 0.1, 0.2), Some(outer));
        assert_eq!(selected(query.visible_only(), [-3.0, -3.0, 3.0, 3.0]), [outer]);
        assert_eq!(selected(query.cull(Cull::Back), [0.8, 0.8, 0.9, 0.9]), [outer]);
        let everything = Region::rectangle(at(-0.9, -0.9), at(0.9, 0.9)).unwrap();
        assert!(query.visible_only().select(&everything, Target::Face).unwrap().is_empty());
        assert_eq!(
            query.by_buffer(&mut renderer).pick(at(0.1, 0.2)).unwrap(),
            query.pick(at(0.1, 0.2)).unwrap()
        );
        assert!(
            query
                .select_volume(Sphere::new([1.0, 0.0, 0.0], 0.1).unwrap(), Target::Object)
                .contains_object(outer)
        );
        assert_eq!(picked(query.filter(&|object| object.id() != outer), 0.1, 0.2), Some(inner));

        let mut bytes = Vec::new();
        scene.bake(&mut bytes).unwrap();
        assert_eq!(picked(Scene::from_baked(bytes).unwrap().query(&view), 0.1, 0.2), Some(outer));
    }
}

#[test]
fn a_section_box_inside_a_solid_leaves_a_block_of_caps() {
    let (mut scene, view) = (Scene::new(), view());
    let solid = add(&mut scene, mesh(&meshes::cube(1).map(|point| point * 4.0)), 0.0);
    let sides = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    cut(&mut scene, &sides.map(|side| Plane::new(side, -side).unwrap()).collect::<Vec<_>>());
    let query = scene.query(&view);
    assert_eq!((picked(query, 0.9, 0.9), picked(query, 1.1, 0.9)), (Some(solid), None));
    assert_eq!(selected(query.mode(Mode::Enclose), [-1.1, -1.1, 1.1, 1.1]), [solid]);
    assert_eq!(selected(query.mode(Mode::Enclose), [-1.1, -1.1, 0.9, 1.1]), []);
    let sizes: Vec<_> =
        query.cross_sections().iter().map(|it| (area(&it.cap), length(&it.outline[0]))).collect();
    assert_eq!(sizes, [(4.0, 8.0); 6]);
}

#[test]
fn each_closed_part_that_is_shown_has_a_cap_of_its_group() {
    let mut open = cube_at(3.0);
    open.indices.pop();
    let (triangles, groups) = merged(&[cube_at(-2.0), cube_at(0.0), open]);
    let (view, row) = (view(), Region::rectangle(at(-2.5, -0.5), at(3.5, 0.5)).unwrap());
    let caps = |query: Query<'_>| {
        [-2.0, 0.0, 3.0]
            .map(|x| query.pick(at(x, 0.1)).unwrap().and_then(|hit| hit.section.map(|_| hit.group)))
    };

    let mut scene = Scene::new();
    let parts = add(&mut scene, mesh(&triangles).with_separate_parts(&groups).unwrap(), 0.0);
    cut(&mut scene, &[below(0.5)]);
    assert_eq!(caps(scene.query(&view)), [Some(Some(0)), Some(Some(1)), None]);
    scene.object_mut(parts).unwrap().set_hidden_groups([0, 2]);
    let (query, mut renderer) = (scene.query(&view).cull(Cull::Back), CpuRenderer);
    assert_eq!(caps(query), [None, Some(Some(1)), None]);
    let by_buffer = query.visible_only().by_buffer(&mut renderer);
    assert_eq!(by_buffer.pick(at(0.0, 0.1)).unwrap(), query.pick(at(0.0, 0.1)).unwrap());
    let found = [
        query.select(&row, Target::Group),
        query.visible_only().select(&row, Target::Group),
        by_buffer.select(&row, Target::Group),
    ];
    assert_eq!(found.map(|it| Vec::from_iter(it.unwrap().elements(parts))), [[1]; 3]);
    assert!(query.mode(Mode::Enclose).select(&row, Target::Group).unwrap().is_empty());

    // Groups that only label faces are one mesh, which is closed once its open piece is hidden.
    let mut scene = Scene::new();
    let whole = add(&mut scene, mesh(&triangles).with_groups(&groups).unwrap(), 0.0);
    cut(&mut scene, &[below(0.5)]);
    assert_eq!(caps(scene.query(&view)), [None; 3]);
    scene.object_mut(whole).unwrap().set_hidden_groups([2]);
    assert_eq!(caps(scene.query(&view)), [Some(None), Some(None), None]);
}

#[test]
fn a_cap_follows_its_plane_and_its_object() {
    let (mut scene, view) = (Scene::new(), view());
    let cube = add(&mut scene, mesh(&meshes::cube(1)), 0.0);
    let top = |scene: &Scene, x| {
        scene.query(&view).pick(at(x, 0.1)).unwrap().map(|hit| (hit.point[2], hit.section))
    };
    cut(&mut scene, &[below(0.5)]);
    assert_eq!(top(&scene, 0.2), Some((0.5, Some(0))));
    scene.set_sections(&[below(1.0)]);
    assert_eq!(top(&scene, 0.2), Some((1.0, None)), "a face in the plane needs no cap");
    scene
        .object_mut(cube)
        .unwrap()
        .set_transform(DMat4::from_translation(DVec3::new(3.0, 0.0, 1.5)).to_cols_array_2d())
        .unwrap();
    assert_eq!((top(&scene, 0.2), top(&scene, 3.0)), (None, Some((1.0, Some(0)))));
    add(&mut scene, Sphere::new([0.0; 3], 2.0).unwrap(), 0.0);
    assert_eq!([top(&scene, 0.2), top(&scene, 3.0)], [Some((1.0, Some(0))); 2]);
}

#[test]
fn outlines_have_only_true_corners_and_open_surfaces_have_no_cap() {
    let mut random = Random::new(3);
    for _ in 0..20 {
        let turn = DMat4::from_quat(random.rotation());
        let cube = meshes::cube(5).map(|point| turn.transform_point3(point));
        let mut scene = Scene::new();
        add(&mut scene, Mesh::new(&cube.positions_f32(), &cube.indices).unwrap(), 0.0);
        scene.set_sections(&[Plane::new(turn.z_axis.truncate() * 0.13, -turn.z_axis.truncate()).unwrap()]);
        let [square] = &scene.query_world().cross_sections()[..] else { panic!() };
        assert_eq!(Vec::from_iter(square.outline.iter().map(Vec::len)), [5]);
        assert!((length(&square.outline[0]) - 8.0).abs() < 1e-5 && (area(&square.cap) - 4.0).abs() < 1e-5);
    }
    let sheets: [Geometry; 2] = [
        card(1.0).into(),
        Rectangle::new([-1.0, -1.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]).unwrap().into(),
    ];
    for sheet in sheets {
        let mut scene = Scene::new();
        add(&mut scene, sheet, 0.0);
        scene.set_sections(&[Plane::new([0.5, 0.0, 0.0], [-1.0, 0.0, 0.0]).unwrap()]);
        let [line] = &scene.query_world().cross_sections()[..] else { panic!() };
        assert_eq!(
            (line.outline.len(), line.outline[0].len(), length(&line.outline[0]), line.cap.len()),
            (1, 2, 2.0, 0)
        );
    }
}
