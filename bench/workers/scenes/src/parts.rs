//! Many small things: what each of 100,000 boxes costs to keep, and what it costs to move them together.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, DVec3, Mat4, Quat, Vec3};
use pick3d::{Mesh, Object, ObjectId, Ray, Region, Scene, Snap, Target};
use pick3d_testkit::Random;
use pick3d_testkit::meshes::cube;

use crate::model::{Model, VIEWPORT, rays_under};
use crate::real::cursors;
use crate::{report, seconds};

const PARTS: usize = 100_000;
const PASSES: usize = 5;
const FRAMES: usize = 6;

/// The parent's transform in a frame.
type Motion = fn(f32) -> Mat4;

const MOTIONS: [(&str, Motion); 3] = [
    ("translation", |frame| Mat4::from_translation(Vec3::new(0.7, 0.2, -0.4) * frame)),
    ("rotation", |frame| Mat4::from_quat(Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), 0.05 * frame))),
    ("scale", |frame| Mat4::from_scale(Vec3::new(0.02, 0.01, -0.01) * frame + 1.0)),
];

/// Turned boxes of many sizes, some four of their sizes apart. Each has a mesh of its own.
fn boxes(count: usize) -> Model {
    let (random, cube) = (&mut Random::new(1), cube(1));
    let (mut meshes, mut instances) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for part in 0..count {
        let size = random.point(0.25) + 0.5;
        meshes.push((cube.clone().map(|corner| corner * size).positions_f32(), cube.indices.clone()));
        let (turn, place) = (random.rotation().as_quat(), random.point(90.0).as_vec3());
        instances.push((part, Mat4::from_rotation_translation(turn, place)));
    }
    Model { name: "boxes".into(), meshes, instances }
}

/// Counts the growth of the process, since Embree's monitor hears only of its buffers and trees.
pub fn run_small_meshes() -> Result<()> {
    let model = boxes(PARTS);
    let (view, rays) = (model.views()?[0], rays(&model, 200_000)?);
    let start = resident_bytes()?;
    let scene = model.scene()?;
    rays.iter().for_each(|(ray, _)| _ = black_box(scene.query_world().cast(ray)));
    let ours = resident_bytes()? - start;
    let embree = model.embree(embree::QUALITY_MEDIUM);
    let theirs = resident_bytes()? - start - ours;
    check(&scene, &embree, &rays)?;
    let each = |ours: f64| [ours, theirs].map(|bytes| bytes / PARTS as f64);
    report("small-meshes", &model.name, each(ours));

    let (query, all) = (scene.query(&view), Region::rectangle([0.0; 2], VIEWPORT)?);
    let grown = || anyhow::Ok(each(resident_bytes()? - start - theirs));
    cursors(1080.0, 1_000).into_iter().try_for_each(|at| query.snap(at, 8.0, Snap::VERTEX).map(drop))?;
    report("small-meshes-after", "1,000 snaps", grown()?);
    for (name, target) in
        [("all objects", Target::Object), ("all faces", Target::Face), ("all edges", Target::Edge)]
    {
        ensure!(
            query.select(&all, target)?.objects().count() > PARTS * 9 / 10,
            "the selection lacks objects"
        );
        report("small-meshes-after", &format!("selecting {name}"), grown()?);
    }
    Ok(())
}

fn resident_bytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("this case needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("there is no VmRSS")?;
    Ok(1024.0 * line.trim_end_matches("kB").trim().parse::<f64>()?)
}

pub fn run_move_parent() -> Result<()> {
    for (company, others) in [("alone", 0), ("among 20,000 others", 20_000)] {
        let mut model = boxes(PARTS + others);
        model.meshes.truncate(1);
        model.instances.iter_mut().for_each(|(mesh, _)| *mesh = 0);
        let (rays, device) =
            (rays(&model, 20_000)?, embree::Device::new(false, embree::SCENE_DYNAMIC, embree::QUALITY_LOW));
        let mut embree = model.embree_on(&device, model.meshes.clone());
        let (still, parent) = under_a_parent(&model)?;
        for (name, motion) in MOTIONS {
            let (mut scene, mut times) = (still.clone(), Vec::new());
            for (frame, (ray, their_ray)) in rays[..=PASSES * FRAMES].iter().enumerate() {
                let transform = motion(frame as f32 + 1.0);
                let worlds =
                    model.instances[..PARTS].iter().map(|(_, own)| (transform * *own).to_cols_array_2d());
                let worlds = Vec::from_iter(worlds.enumerate());
                let theirs = seconds(|| {
                    embree.set_transforms(worlds.iter().copied());
                    embree.cast(their_ray)
                });
                times.push(DVec2::new(move_and_cast(&mut scene, parent, transform, ray)?, theirs));
            }
            check(&scene, &embree, &rays)?;
            let mut fresh = under_a_parent(&model)?.0;
            let placed = fresh
                .objects()
                .map(|id| Ok((id, scene.object(id)?.transform())))
                .collect::<Result<Vec<_>>>()?;
            fresh.set_transforms(placed)?;
            let cast_all =
                |scene: &Scene| Vec::from_iter(rays.iter().map(|(ray, _)| scene.query_world().cast(ray)));
            ensure!(cast_all(&scene) == cast_all(&fresh), "a fresh scene gives other hits");

            let name = format!("{name}, {company}");
            let means = times[1..].chunks(FRAMES).map(|pass| pass.iter().sum::<DVec2>() / FRAMES as f64);
            let best = means.fold(DVec2::INFINITY, DVec2::min);
            report("move-parent", &name, best.into());
            report("move-parent-first", &name, [times[0].x, best.y]);
            let passes =
                (0..PASSES).map(|_| DVec2::from([&scene, &fresh].map(|scene| seconds(|| cast_all(scene)))));
            report("move-parent-after", &name, passes.fold(DVec2::INFINITY, DVec2::min).into());
        }
        if others == 0 {
            let theirs =
                crate::best_of(PASSES, || embree.set_transforms([(0, Mat4::IDENTITY.to_cols_array_2d())]));
            report("move-outward", &model.name, [worst_frame_outward(&still, &rays)?, theirs]);
        }
    }
    Ok(())
}

/// An object's index is its instance's number. The first `PARTS` have the parent.
fn under_a_parent(model: &Model) -> Result<(Scene, ObjectId)> {
    let (mut scene, (positions, triangles)) = (Scene::new(), &model.meshes[0]);
    let mesh = scene.add_geometry(Mesh::new(positions, triangles)?);
    let objects =
        model.instances.iter().map(|(_, own)| scene.add(Object::new(mesh).transform(own.to_cols_array_2d())));
    let (objects, parent) = (objects.collect::<Result<Vec<_>, _>>()?, scene.add(Object::group())?);
    objects[..PARTS].iter().try_for_each(|&id| scene.object_mut(id)?.set_parent(Some(parent)))?;
    _ = scene.query_world();
    Ok((scene, parent))
}

/// One object goes to 2,000 times the scene's size. Each frame counts with its best of three runs.
fn worst_frame_outward(still: &Scene, rays: &[(Ray, embree::Ray)]) -> Result<f64> {
    let (mut times, object) = (vec![f64::INFINITY; 200_000], still.objects().next().context("it is empty")?);
    for _ in 0..3 {
        let mut scene = still.clone();
        for (frame, time) in times.iter_mut().enumerate() {
            let transform = Mat4::from_translation((DVec3::new(1.8, 0.3, -0.5) * frame as f64).as_vec3());
            *time = time.min(move_and_cast(&mut scene, object, transform, &rays[frame % rays.len()].0)?);
        }
    }
    Ok(times.into_iter().fold(0.0, f64::max))
}

fn move_and_cast(scene: &mut Scene, object: ObjectId, transform: Mat4, ray: &Ray) -> Result<f64> {
    let mut moved = Ok(());
    let time = seconds(|| {
        moved = scene.object_mut(object).and_then(|mut it| it.set_transform(transform.to_cols_array_2d()));
        scene.query_world().cast(ray)
    });
    Ok(moved.map(|()| time)?)
}

fn rays(model: &Model, count: usize) -> Result<Vec<(Ray, embree::Ray)>> {
    let view = model.views()?[0];
    cursors(1080.0, count).into_iter().map(|cursor| rays_under(&view, cursor)).collect()
}

/// Embree rounds in f32, so a few rays may differ.
fn check(scene: &Scene, embree: &embree::Scene, rays: &[(Ray, embree::Ray)]) -> Result<()> {
    let (mut hits, mut differences) = (0, 0);
    for (ours, theirs) in rays {
        let ours = scene.query_world().cast(ours).map(|hit| (hit.object.index() as u32, hit.face));
        hits += usize::from(ours.is_some());
        differences += usize::from(ours != embree.cast(theirs).map(|hit| (hit.instance, Some(hit.face))));
    }
    ensure!(
        hits > rays.len() / 4 && differences <= rays.len() / 1000,
        "{differences} rays differ, and {hits} hit"
    );
    Ok(())
}
