//! Scenes as a whole.

use crate::convert::{self, matrix};
use crate::failure::{Failure, Outcome};
use crate::ffi::{Array, Bool, List, Object, Out, Scene};
use crate::handles::Handle;
use crate::results::set_bounds;

pub(crate) fn scene_create(scene: Out<Scene>) -> Outcome {
    scene.set(Scene::new(pick3d::Scene::new()))
}

pub(crate) fn scene_destroy(scene: Scene) -> Outcome {
    scene.destroy()
}

pub(crate) fn scene_clone(scene: Scene, clone: Out<Scene>) -> Outcome {
    scene.read(|scene| clone.set(Scene::new(scene.clone())))
}

pub(crate) fn scene_optimize(scene: Scene) -> Outcome {
    scene.read(|scene| {
        scene.optimize();
        Ok(())
    })
}

pub(crate) fn scene_prepare(scene: Scene) -> Outcome {
    scene.read(|scene| {
        scene.prepare();
        Ok(())
    })
}

pub(crate) fn scene_objects(scene: Scene, objects: List<Object>) -> Outcome {
    scene.read(|scene| objects.fill(scene.objects()))
}

pub(crate) fn scene_bounds(scene: Scene, min: Out<[f64; 3]>, max: Out<[f64; 3]>) -> Outcome {
    scene.read(|scene| set_bounds(scene.bounds(), min, max))
}

pub(crate) fn scene_set_sections(scene: Scene, planes: Array) -> Outcome {
    let planes = convert::planes(&planes)?;
    scene.change(|scene| scene.set_sections(&planes))
}

pub(crate) fn scene_set_caps(scene: Scene, has_caps: Bool) -> Outcome {
    scene.change(|scene| scene.set_caps(has_caps != 0))
}

pub(crate) fn scene_set_transforms(scene: Scene, objects: Vec<Object>, matrices: Array) -> Outcome {
    if matrices.len() != objects.len() {
        return Err(Failure::invalid(format!(
            "there are {} matrices for {} objects",
            matrices.len(),
            objects.len()
        )));
    }
    let matrices = matrices.any_items("matrices")?.into_iter().map(matrix);
    scene.write(|scene| Ok(scene.set_transforms(objects.into_iter().map(Into::into).zip(matrices))?))
}
