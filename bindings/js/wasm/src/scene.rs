//! Making, baking and freeing scenes, and what is set on a whole one.

use pick3d::{Baked, Scene};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::Reply;
use crate::results::halves;

export!(new_scene, open_baked, bake, prepare, set_sections, set_transforms, scene_bounds);

fn new_scene(_: &mut Arguments, reply: &mut Reply) -> Outcome {
    hand_over(Scene::new(), reply);
    Ok(())
}

fn hand_over(scene: Scene, reply: &mut Reply) {
    reply.put(&Box::into_raw(Box::new(scene)).expose_provenance());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free_scene(scene: *mut Scene) {
    // SAFETY: JavaScript passes what `hand_over` gave it, once, and not during a query.
    drop(unsafe { Box::from_raw(scene) });
}

/// Replies with each object and its geometries, and then the scene.
fn open_baked(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let baked = Baked::new(args.bytes().to_vec())?;
    baked.verify()?;
    let scene = baked.scene()?;
    reply.put(&scene.objects().count());
    for id in scene.objects() {
        let object = scene.object(id)?;
        reply.put(&halves(id.to_bits())).put(&object.geometry()).put(&object.proxy());
    }
    hand_over(scene, reply);
    Ok(())
}

fn bake(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let mut bytes = Vec::new();
    assert!(args.scene().bake(&mut bytes).is_ok(), "writing to a vector cannot fail");
    reply.array(bytes);
    Ok(())
}

fn prepare(args: &mut Arguments, _: &mut Reply) -> Outcome {
    args.scene().prepare();
    Ok(())
}

fn set_sections(args: &mut Arguments, _: &mut Reply) -> Outcome {
    let scene = args.scene_mut();
    scene.set_sections(&args.planes()?);
    if let Some(has_caps) = args.optional(Arguments::flag) {
        scene.set_caps(has_caps);
    }
    Ok(())
}

fn set_transforms(args: &mut Arguments, _: &mut Reply) -> Outcome {
    let (scene, objects) = (args.scene_mut(), args.objects());
    scene.set_transforms(objects.into_iter().zip(args.array::<[[f64; 4]; 4]>().iter().copied()))
}

fn scene_bounds(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&args.scene().bounds());
    Ok(())
}
