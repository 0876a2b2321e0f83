//! What lasts from one frame to the next.

use pick3d::id_buffer::{CpuRenderer, IdFormat, IdRenderer};
use pick3d::{Object, Scene};
use pick3d_gl::Gl;

use super::renderer;
use super::scenes::*;

pub(crate) fn late_pixels_name_what_was_drawn(gl: Gl) {
    let (mut renderer, mut scene, view) = (renderer(&gl, IdFormat::Rgb565), Scene::new(), ortho_view([4, 4]));
    assert!(renderer.poll().unwrap().is_none());
    let mut drawn = Vec::new();
    for count in 1..=6 {
        let geometry = scene.add_geometry(triangle_per_pixel([4, 4], count));
        let object = scene.add(Object::new(geometry)).unwrap();
        let plan = viewport_plan(&scene, &view);
        drawn.push((object, CpuRenderer.render(plan.clone()).unwrap()));
        renderer.submit(plan).unwrap();
        // The next object takes its slot.
        scene.remove(object).unwrap();
    }
    assert_matches_cpu(&mut renderer, mixed_plan());
    assert_eq!(renderer.in_flight(), 6);
    for (object, expected) in drawn {
        let buffer = std::iter::repeat_with(|| renderer.poll().unwrap()).flatten().next().unwrap();
        assert_eq!(buffer.ids(), expected.ids());
        let named = buffer.name_at([0.5, 3.5]).unwrap().unwrap();
        assert_eq!((named.object, buffer.is_stale(&scene)), (Some(object), true));
    }
    assert_eq!(renderer.in_flight(), 0);
}

pub(crate) fn meshes_stay_until_the_budget_is_spent(gl: Gl) {
    let plans =
        [(); 3].map(|()| viewport_plan(&scene_of(triangle_per_pixel([4, 4], 16)), &ortho_view([4, 4])));
    let mut renderer = renderer(&gl, IdFormat::Rgb565);
    renderer.render(plans[0].clone()).unwrap();
    let one = renderer.memory_used();
    let mut renderer = renderer.memory_budget(2 * one);
    for (plan, uploads) in [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3), (1, 4)] {
        assert_matches_cpu(&mut renderer, plans[plan].clone());
        assert_eq!(renderer.upload_count(), uploads);
    }
    assert_eq!(renderer.memory_used(), 2 * one);
}

pub(crate) fn an_idle_mesh_is_dropped(gl: Gl) {
    let (mut renderer, view) = (renderer(&gl, IdFormat::Rgb565), ortho_view([1, 1]));
    renderer.render(viewport_plan(&scene_of(square(2.0)), &view)).unwrap();
    let empty = viewport_plan(&Scene::new(), &view);
    let frames = (0..5000).position(|_| {
        renderer.render(empty.clone()).unwrap();
        renderer.memory_used() == 0
    });
    assert!(frames > Some(4000), "{frames:?}");
}
