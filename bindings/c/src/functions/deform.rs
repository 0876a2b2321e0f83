//! Changing what a geometry looks like: its vertices, its rig and poses, and its cut-out.

use pick3d::{Cutout, Pose};

use crate::convert::{matrix, wrap};
use crate::failure::{Failure, Outcome};
use crate::ffi::{AlphaMask, Array, Geometry, NONE, Object, Rig, Scene};
use crate::handles::Handle;

pub(crate) fn geometry_set_vertices(
    scene: Scene,
    geometry: Geometry,
    first: u32,
    positions: Array,
) -> Outcome {
    let positions = positions.strided(3, "positions")?;
    scene.write(|scene| Ok(scene.set_vertices_strided(geometry.into(), first as usize, positions)?))
}

pub(crate) fn geometry_set_rig(scene: Scene, geometry: Geometry, def: Rig) -> Outcome {
    let mut rig = pick3d::Rig::new();
    if def.joints.present().or(def.weights.present()).is_some() {
        let width = def.joints_per_vertex;
        if width == 0 {
            return Err(Failure::invalid("`joints_per_vertex` must be at least 1"));
        }
        let (joints, weights) =
            (def.joints.integers(width, "joints")?, def.weights.numbers(width, "weights")?);
        rig = rig.skin(&Vec::from_iter(joints.chunks(width)), &Vec::from_iter(weights.chunks(width)))?;
    }
    for offsets in def.morph_targets()? {
        rig = rig.morph_target(&offsets.items::<3>("morph_targets")?)?;
    }
    scene.write(|scene| Ok(scene.set_rig(geometry.into(), rig)?))
}

pub(crate) fn object_set_pose(
    scene: Scene,
    object: Object,
    joint_matrices: Array,
    morph_weights: Array,
) -> Outcome {
    let joints = Vec::from_iter(joint_matrices.any_items("joint_matrices")?.into_iter().map(matrix));
    let weights = morph_weights.any_items::<1>("morph_weights")?;
    let pose = Pose::new().joints(&joints)?.morph_weights(weights.as_flattened())?;
    let pose = (!joints.is_empty() || !weights.is_empty()).then_some(pose);
    scene.write(|scene| Ok(scene.object_mut(object.into())?.set_pose(pose)?))
}

pub(crate) fn geometry_set_cutout(
    scene: Scene,
    geometry: Geometry,
    uvs: Array,
    masks: Vec<AlphaMask>,
) -> Outcome {
    scene.write(|scene| {
        let face_count = scene.geometry(geometry.into())?.face_count() as u32;
        let cutout = (!masks.is_empty()).then(|| cutout(&uvs, &masks, face_count)).transpose()?;
        Ok(scene.set_cutout(geometry.into(), cutout)?)
    })
}

fn cutout(uvs: &Array, masks: &[AlphaMask], face_count: u32) -> Outcome<Cutout> {
    masks.iter().try_fold(Cutout::new(&uvs.items::<2>("uvs")?)?, |cutout, mask| {
        let texels =
            pick3d::AlphaMask::new([mask.width, mask.height], &mask.alpha.bytes("alpha")?, mask.cutoff)?;
        let texels = texels.wrap(wrap(mask.wrap_u)?, wrap(mask.wrap_v)?);
        let end = if mask.face_count == NONE {
            face_count
        } else {
            mask.first_face.saturating_add(mask.face_count)
        };
        let [a, b, c, d, u, v] = mask.transform;
        Ok(cutout.mask(mask.first_face..end, texels, [[a, b], [c, d], [u, v]])?)
    })
}
