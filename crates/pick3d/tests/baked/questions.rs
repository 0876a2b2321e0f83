//! Every kind of query, selection operation and edit, for the sample.

use std::fmt::Debug;

use glam::{DMat4, DVec3};
use pick3d::id_buffer::{Area, CpuRenderer, Granularity, IdRenderer};
use pick3d::intersect::Sphere;
use pick3d::*;

use crate::sample::{ROW, spot};

const TARGETS: [Target; 5] = [Target::Object, Target::Group, Target::Face, Target::Edge, Target::Vertex];

#[derive(Default)]
struct Answers(Vec<String>);

impl Answers {
    fn add(&mut self, answer: impl Debug) {
        self.0.push(format!("{answer:?}"));
    }

    fn add_hits(&mut self, scene: &Scene, hits: Vec<Hit>) {
        for hit in &hits {
            let geometry = scene.object(hit.object).unwrap().picked_geometry().unwrap();
            assert!(hit.face.is_none_or(|face| (face as usize) < geometry.face_count()));
            assert!(hit.vertices.iter().flatten().all(|&vertex| (vertex as usize) < geometry.vertex_count()));
        }
        self.add(hits);
    }

    fn add_selection(&mut self, scene: &Scene, selection: &Selection) {
        if selection.target() == Target::Group {
            // Damage may have put the groups out of order, so that pruning does not find them.
            for id in selection.objects() {
                let geometry = scene.object(id).unwrap().picked_geometry();
                let Some(Geometry::Mesh(mesh)) = geometry else { panic!("it has no groups") };
                assert!(selection.elements(id).all(|group| mesh.groups().contains(&group)));
            }
        } else {
            assert_eq!(*selection, selection.pruned(scene), "it names what does not exist");
        }
        self.add(
            selection
                .objects()
                .map(|id| (id, selection.elements(id).collect::<Vec<_>>()))
                .collect::<Vec<_>>(),
        );
    }
}

/// The answers, as text. It panics if one names an element that does not exist.
pub(crate) fn answers(scene: &Scene) -> Vec<String> {
    let mut answers = Answers::default();
    ask(scene, &mut answers).unwrap();
    answers.0
}

fn ask(scene: &Scene, answers: &mut Answers) -> Result<(), Error> {
    let lens = Lens::perspective(1.0, 0.1, 100.0);
    let view = View::look_at([5.0, 4.0, 16.0], [6.0, 6.0, 0.0], [0.0, 1.0, 0.0], lens, [200.0, 200.0])?;
    let query = scene.query(&view);
    for index in 0..ROW * ROW {
        for offset in [DVec3::new(0.3, 0.1, 0.0), DVec3::new(-0.6, -0.7, 0.0), DVec3::ZERO] {
            let ray = Ray::new(spot(index) + offset + DVec3::Z * 9.0, -DVec3::Z)?;
            answers.add_hits(scene, query.cast_all(&ray));
            answers.add((query.cast(&ray), query.cast_any(&ray), query.layers(2).cast(&ray)));
            answers.add(
                [Accuracy::BoundingSphere, Accuracy::BoundingBox].map(|it| query.accuracy(it).cast(&ray)),
            );
            answers.add(query.explain_cast(&ray).candidates);
            let _ = (
                query.signed_distance(ray.at(8.5), f64::INFINITY),
                query.sweep_cone(&ray, 0.2, 0.05),
                query.nearest_points(ray.at(8.5), 3, 9.0),
            );
        }
        let cursor = [30.0 + 35.0 * (index % ROW) as f64, 168.0 - 33.0 * (index / ROW) as f64];
        let kind = [Snap::VERTEX, Snap::EDGE, Snap::MIDPOINT, Snap::FACE];
        answers.add(kind.map(|kind| query.snap(cursor, 9.0, kind)));
        answers.add((query.feature_edges(0.3)?.snap(cursor, 9.0, Snap::EDGE), query.click(cursor, 5.0)));
    }
    let lasso = Region::lasso(&[[5.0, 195.0], [190.0, 175.0], [120.0, 40.0], [25.0, 90.0]])?;
    for target in TARGETS {
        let touched = query.select(&lasso, target)?;
        let selections = [
            query.mode(Mode::Enclose).select(&lasso, target)?,
            query.point_size(2.0)?.visible_only().select(&lasso, target)?,
            query.select_volume(Sphere::new([4.0, 0.0, 0.0], 4.5)?, target),
            touched.grown(scene),
            touched.shrunk(scene),
            touched.connected(scene),
            touched.flooded(scene, 0.2).unwrap_or(touched.clone()),
        ];
        let along_edges =
            [Selection::edge_loops, Selection::face_loops, Selection::boundary_loops, Selection::outline];
        along_edges
            .iter()
            .filter_map(|select| select(&touched, scene).ok())
            .for_each(|it| answers.add_selection(scene, &it));
        let converted = TARGETS.map(|to| touched.converted(scene, to, Mode::Enclose));
        [touched].iter().chain(&selections).chain(&converted).for_each(|it| answers.add_selection(scene, it));
    }
    let plan = query.plan(Area::Rectangle([[10.0, 90.0], [190.0, 190.0]]), Granularity::Element)?;
    for draw in plan.draws() {
        let (count, drawable) = (draw.drawable.positions().len(), &draw.drawable);
        assert!(drawable.indices().iter().all(|&index| (index as usize) < count));
        assert!(draw.runs.iter().all(|run| run.elements.end <= drawable.element_count()));
    }
    // The ids themselves follow the tree's order.
    let buffer = CpuRenderer.render(plan)?;
    answers.add(buffer.ids().iter().filter(|&&id| id > 0).count());
    answers.add_selection(scene, &buffer.select(&lasso, Target::Face)?);
    answers.add((scene.bounds(), scene.sections()));
    for id in scene.objects() {
        let _ = query.distance(id, scene.objects().nth((id.index() + 3) % 9).unwrap_or(id), f64::INFINITY);
        let object = scene.object(id)?;
        answers.add((id, object.name(), object.tag(), object.layers(), object.is_hidden(), object.parent()));
        answers.add((object.line_width(), object.click_size(), object.is_on_top(), object.priority()));
        answers.add((object.children().collect::<Vec<_>>(), object.geometry(), object.world_transform()));
        answers.add(scene.query_world().vertex_weights(id, &[Bone::new([0.0; 3], [9.0, 0.0, 0.0], 1.0)?]));
        if let Some(geometry) = object.picked_geometry() {
            answers.add((
                geometry.topology_revision(),
                Vec::from_iter((0..).map_while(|edge| geometry.edge(edge))),
            ));
        }
        if let Some(Geometry::Mesh(mesh)) = object.picked_geometry() {
            let mut triangles: Vec<_> = mesh.triangles().map(|it| (it.face, it.vertices)).collect();
            triangles.sort_unstable();
            answers.add(triangles);
        }
    }
    Ok(())
}

/// Changes every object and geometry. An edit may be refused, since damage may have changed what there is.
pub(crate) fn edit(scene: &mut Scene) {
    for id in scene.objects().collect::<Vec<_>>() {
        let Ok(object) = scene.object(id) else { continue };
        let (transform, geometry) = (DMat4::from_cols_array_2d(&object.transform()), object.geometry());
        let depth = if id.index() % 3 == 0 { 0.0 } else { 1.5 };
        let moved = transform * DMat4::from_scale(DVec3::new(0.9, 1.1, depth));
        let _ = scene.object_mut(id).and_then(|mut object| object.set_transform(moved.to_cols_array_2d()));
        if id.index() % 7 == 6 {
            scene.remove(id).unwrap();
        }
        if let Some(geometry) = geometry {
            let all = scene.geometry(geometry).unwrap();
            let lifted = (0..).map_while(|vertex| all.position(vertex)).map(|[x, y, z]| [x, y, z + x / 8.0]);
            let lifted: Vec<_> = lifted.collect();
            for moved in [&lifted[..lifted.len() / 20], &lifted] {
                let _ = scene.set_vertices(geometry, 0, moved);
            }
            let mut edit = MeshEdit::new(scene.geometry(geometry).unwrap());
            edit.move_vertex(2, [0.0, -1.0, 0.5]);
            edit.remove_face(1);
            let _ = scene.edit_mesh(geometry, &edit);
        }
    }
}
