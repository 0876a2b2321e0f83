//! The queries.

use pick3d::intersect::Sphere;
use pick3d::{
    Accuracy, Cull, Error, Hit, HitColumns, Object, ObjectRef, Query, QuerySettings, Ray, Region, Scene,
    Snap, Snapped, Target, Volume,
};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::Reply;
use crate::selection::{MODES, TARGETS};
use crate::view::view;

export!(query_world, query_view);

#[link(wasm_import_module = "callbacks")]
unsafe extern "C" {
    safe fn filter(object: usize) -> bool;
    safe fn accept(hit: *const f64) -> bool;
}

fn settings(args: &mut Arguments) -> Result<QuerySettings, Error> {
    let mut settings = QuerySettings::new();
    for _ in 0..args.integer() {
        settings = match args.integer() {
            0 => settings.layers64(args.integer().into()),
            1 => settings.within(args.object()),
            2 => settings.only(args.objects()),
            3 => settings.except(args.objects()),
            4 => settings.cull(args.choice(&[Cull::None, Cull::Back])),
            5 => settings.accuracy(args.choice(&[
                Accuracy::Exact,
                Accuracy::BoundingBox,
                Accuracy::BoundingSphere,
            ])),
            6 => settings.mode(args.choice(MODES)),
            7 if args.flag() => settings.visible_only(),
            8 if args.flag() => settings.x_ray(),
            9 if args.flag() => settings.near_misses(),
            10 => settings.prefer_small(args.number())?,
            11 => settings.point_size(args.number())?,
            12 => settings.feature_edges(args.number())?,
            13 => settings.perpendicular_from(args.vector::<3>())?,
            _ => settings,
        };
    }
    Ok(settings)
}

fn with_callbacks<'a, V>(query: Query<'a, V>, args: &mut Arguments) -> Query<'a, V> {
    let query =
        if args.flag() { query.filter(&|object: ObjectRef| filter(object.id().index())) } else { query };
    if args.flag() { query.accept(&|hit: &Hit| accept(Reply::default().put(hit).address())) } else { query }
}

fn query_world(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let (scene, settings) = (args.scene(), settings(args)?);
    let query = with_callbacks(scene.query_world().settings(&settings)?, args);
    match args.integer() {
        0 => reply.put(&query.cast(&args.ray()?)),
        1 => reply.put(&query.cast_all(&args.ray()?)),
        2 => reply.put(&query.cast_any(&args.ray()?)),
        3 => return cast_many(&query, args, reply),
        4 => reply.put(&query.try_select_volume(args.shape::<Volume>()?, args.choice(TARGETS))?),
        5 => reply.put(&query.cross_sections()),
        6 => reply.put(&query.surface(&hit(args)?)?),
        7 => reply.put(&query.nearest(args.vector::<3>(), args.number())?),
        8 => reply.put(&query.nearest_points(args.vector::<3>(), args.number() as usize, args.number())?),
        9 => reply.put(&query.signed_distance(args.vector::<3>(), args.number())?),
        10 => reply.put(&query.contains(args.vector::<3>())?),
        11 => reply.put(&query.distance(args.object(), args.object(), args.number())?),
        _ => reply.put(&query.sweep_cone(&args.ray()?, args.number(), args.number())?),
    };
    Ok(())
}

/// What a surface is found from. Only a query can make a `Hit`, so this overwrites one.
fn hit(args: &mut Arguments) -> Result<Hit, Error> {
    let mut scene = Scene::new();
    let ball = scene.add_geometry(Sphere::new([0.0; 3], 1.0)?);
    scene.add(Object::new(ball))?;
    let mut hit =
        scene.query_world().cast(&Ray::new([0.0; 3], [1.0; 3])?).expect("the ray starts in the ball");
    (hit.object, hit.point, hit.normal) = (args.object(), args.vector(), args.vector());
    [hit.face, hit.group, hit.section] = [(); 3].map(|()| args.optional(Arguments::integer));
    Ok(hit)
}

fn cast_many(query: &Query<()>, args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let (origins, directions) = (args.array::<[f64; 3]>(), args.array::<[f64; 3]>());
    let count = origins.len();
    let (mut objects, mut distances, mut faces) = (vec![0; count], vec![0.0; count], vec![0; count]);
    let (mut points, mut normals) = (vec![[0.0; 3]; count], vec![[0.0; 3]; count]);
    let mut columns = HitColumns::default();
    columns.object = Some(&mut objects);
    columns.distance = Some(&mut distances);
    columns.face = Some(&mut faces);
    columns.point = Some(&mut points);
    columns.normal = Some(&mut normals);
    query.cast_into(origins.into(), directions.into(), args.number(), columns)?;
    reply.array(objects).array(distances).array(faces).array(points).array(normals);
    Ok(())
}

fn query_view(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let (view, scene, settings) = (view(args)?, args.scene(), settings(args)?);
    let query = with_callbacks(scene.query(&view).settings(&settings)?, args);
    match args.integer() {
        0 => reply.put(&query.pick(args.vector::<2>())?),
        1 => reply.put(&query.pick_all(args.vector::<2>())?),
        2 => put_snaps(query.click(args.vector::<2>(), args.number())?.as_slice(), scene, reply),
        3 => put_snaps(&query.click_all(args.vector::<2>(), args.number())?, scene, reply),
        4 => put_snaps(snap(&query, args)?.as_slice(), scene, reply),
        5 => put_snaps(&query.snap_all(args.vector::<2>(), args.number(), kinds(args))?, scene, reply),
        6 => reply.put(&snap(&query, args)?.map_or_else(Vec::new, |snapped| snapped.curves(scene))),
        _ => reply.put(&query.select(&region(args)?, args.choice(TARGETS))?),
    };
    Ok(())
}

fn snap(query: &Query, args: &mut Arguments) -> Result<Option<Snapped>, Error> {
    query.snap(args.vector::<2>(), args.number(), kinds(args))
}

fn put_snaps<'r>(snaps: &[Snapped], scene: &Scene, reply: &'r mut Reply) -> &'r mut Reply {
    reply.put(&snaps.len());
    for snapped in snaps {
        reply.put(snapped).put(&snapped.element(scene, Target::Group));
    }
    reply
}

fn kinds(args: &mut Arguments) -> Snap {
    const KINDS: &[Snap] = &[
        Snap::VERTEX,
        Snap::CORNER,
        Snap::INTERSECTION,
        Snap::CENTER,
        Snap::MIDPOINT,
        Snap::FACE_CENTER,
        Snap::APPARENT_INTERSECTION,
        Snap::PERPENDICULAR,
        Snap::EDGE,
        Snap::FACE,
    ];
    (1..args.integer()).fold(args.choice(KINDS), |kinds, _| kinds | args.choice(KINDS))
}

fn region(args: &mut Arguments) -> Result<Region, Error> {
    match args.integer() {
        0 => Region::lasso(args.array::<[f64; 2]>()),
        1 => Region::rectangle(args.vector::<2>(), args.vector::<2>()),
        2 => Region::circle(args.vector::<2>(), args.number()),
        _ => Region::brush(args.array::<[f64; 2]>(), args.number()),
    }
}
