//! A scene's geometry.

use std::arch::wasm32::{u16x8_max, u16x8_min, u32x4_max, u32x4_min, v128};

use bytemuck::Pod;
use pick3d::{AlphaMask, Cutout, Error, Geometry, Marker, Mesh, PointCloud, Polylines, Rig, Wrap};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::Reply;

export!(add_geometry, remove_geometry, set_vertices, set_rig, set_cutout, count_elements, edges, position);
export!(index_range);

fn add_geometry(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let geometry: Geometry = match args.integer() {
        0 => mesh(args)?.into(),
        1 => Polylines::from_strided(args.positions(), args.optional(Arguments::indices))?.into(),
        2 => PointCloud::from_strided(args.positions())?.into(),
        3 => Marker::new(args.number())?.into(),
        4 => Marker::rectangle(args.vector::<2>(), args.vector::<2>())?.into(),
        5 => args.shape()?,
        _ => geometry(args)?.clone(),
    };
    reply.put(&args.scene_mut().add_geometry(geometry));
    Ok(())
}

fn geometry<'a>(args: &mut Arguments<'a>) -> Result<&'a Geometry, Error> {
    args.scene().geometry(args.geometry())
}

fn mesh(args: &mut Arguments) -> Result<Mesh, Error> {
    let mesh = match args.integer() {
        0 => match (args.array::<[f32; 3]>(), args.flag()) {
            (positions, false) => Mesh::new(positions, args.array::<[u32; 3]>())?,
            (positions, true) => Mesh::new(positions, args.array::<[u16; 3]>())?,
        },
        1 => Mesh::from_strided(args.positions(), args.optional(Arguments::indices))?,
        _ => polygons(args)?,
    };
    match (args.optional(Arguments::array::<u32>), args.flag()) {
        (None, _) => Ok(mesh),
        (Some(groups), false) => mesh.with_groups(groups),
        (Some(groups), true) => mesh.with_separate_parts(groups),
    }
}

fn polygons(args: &mut Arguments) -> Result<Mesh, Error> {
    let (points, sizes, mut corners) =
        (args.positions().to_vec::<3>()?, args.array::<u32>(), args.array::<u32>());
    let faces = sizes.iter().map(|&size| corners.split_off(..size as usize).unwrap_or_default());
    // A mesh's precision is that of its vertices' type.
    if args.flag() {
        return Mesh::from_polygons(&points, faces);
    }
    Mesh::from_polygons(&Vec::from_iter(points.iter().map(|point| point.map(|x| x as f32))), faces)
}

/// The least index and the greatest. A loop in JavaScript would be slow until it had been compiled.
fn index_range(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    fn range<T: Pod + Into<u32>>(indices: &[T], widen: impl Fn([v128; 2], &v128) -> [v128; 2]) -> [u32; 2] {
        let (head, vectors, tail) = bytemuck::pod_align_to::<T, v128>(indices);
        let ends = vectors.first().map(|&first| vectors.iter().fold([first; 2], widen));
        let rest = [head, bytemuck::cast_slice(ends.as_slice()), tail].concat().into_iter().map(T::into);
        rest.fold([u32::MAX, 0], |[least, greatest], index| [least.min(index), greatest.max(index)])
    }
    reply.put(&match args.flag() {
        true => range(args.array::<u16>(), |[a, b], &next| [u16x8_min(a, next), u16x8_max(b, next)]),
        false => range(args.array::<u32>(), |[a, b], &next| [u32x4_min(a, next), u32x4_max(b, next)]),
    });
    Ok(())
}

/// It stays if an object still uses it.
fn remove_geometry(args: &mut Arguments, _: &mut Reply) -> Outcome {
    _ = args.scene_mut().remove_geometry(args.geometry());
    Ok(())
}

fn set_vertices(args: &mut Arguments, _: &mut Reply) -> Outcome {
    args.scene_mut().set_vertices_strided(args.geometry(), args.integer() as usize, args.positions())
}

fn set_rig(args: &mut Arguments, _: &mut Reply) -> Outcome {
    let (scene, geometry, mut rig) = (args.scene_mut(), args.geometry(), Rig::new());
    if let Some(per_vertex) = args.optional(|args| args.integer() as usize) {
        let joints = Vec::from_iter(args.array::<u32>().chunks(per_vertex));
        rig = rig.skin(&joints, &Vec::from_iter(args.array::<f64>().chunks(per_vertex)))?;
    }
    for _ in 0..args.integer() {
        rig = rig.morph_target(args.array::<[f64; 3]>())?;
    }
    scene.set_rig(geometry, rig)
}

fn set_cutout(args: &mut Arguments, _: &mut Reply) -> Outcome {
    let (scene, geometry) = (args.scene_mut(), args.geometry());
    scene.set_cutout(geometry, args.optional(cutout).transpose()?)
}

fn cutout(args: &mut Arguments) -> Result<Cutout, Error> {
    const WRAPS: &[Wrap] = &[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
    let mut cutout = Cutout::new(args.array::<[f64; 2]>())?;
    for _ in 0..args.integer() {
        let mask = AlphaMask::new([args.integer(), args.integer()], args.bytes(), args.number())?;
        let mask = mask.wrap(args.choice(WRAPS), args.choice(WRAPS));
        cutout = cutout.mask(args.integer()..args.integer(), mask, bytemuck::cast(args.vector::<6>()))?;
    }
    Ok(cutout)
}

/// One kind at a time, since counting edges builds a table.
fn count_elements(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let geometry = geometry(args)?;
    reply.put(&args.choice(&[Geometry::vertex_count, Geometry::edge_count, Geometry::face_count])(geometry));
    Ok(())
}

/// Leaves out those that do not exist.
fn edges(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let geometry = geometry(args)?;
    reply.array(Vec::from_iter(args.array::<u32>().iter().filter_map(|&edge| geometry.edge(edge))));
    Ok(())
}

fn position(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&geometry(args)?.position(args.integer()));
    Ok(())
}
