//! Selections, which JavaScript keeps as sorted arrays and sends with each call.

use pick3d::{Error, Mode, Operation, PathMetric, Selection, Similarity, Target};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::{Put, Reply};

export!(select_all, shortest_path, derive_selection);

pub(crate) const TARGETS: &[Target] =
    &[Target::Object, Target::Face, Target::Edge, Target::Vertex, Target::Group];
pub(crate) const MODES: &[Mode] = &[Mode::Touch, Mode::Enclose];

impl Put for Selection {
    #[inline(never)]
    fn put(&self, reply: &mut Reply) {
        reply.put(&self.objects().len());
        for object in self.objects() {
            reply.put(&object).array(Vec::from_iter(self.elements(object)));
        }
    }
}

fn selection(args: &mut Arguments) -> Result<Selection, Error> {
    let mut selection = Selection::new(args.choice(TARGETS));
    for _ in 0..args.integer() {
        let object = args.object();
        if selection.target() == Target::Object {
            selection.insert_object(object)?;
        }
        for &element in args.array::<u32>() {
            selection.insert(object, element)?;
        }
    }
    Ok(selection)
}

fn select_all(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&Selection::all(args.scene(), args.choice(TARGETS)));
    Ok(())
}

fn shortest_path(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    let (scene, object, target) = (args.scene(), args.object(), args.choice(TARGETS));
    let (ends, metric) =
        ([args.integer(), args.integer()], args.choice(&[PathMetric::Length, PathMetric::Steps]));
    reply.put(&Selection::shortest_path(scene, object, target, ends, metric)?);
    Ok(())
}

fn derive_selection(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    use Operation::{Add, Intersect, Replace, Subtract, Toggle};
    let (scene, mut given) = (args.scene(), selection(args)?);
    reply.put(&match args.integer() {
        0 => {
            given.combine(&selection(args)?, args.choice(&[Replace, Add, Subtract, Intersect, Toggle]))?;
            given
        }
        1 => given.inverted(scene),
        2 => given.grown(scene),
        3 => given.shrunk(scene),
        4 => given.connected(scene),
        5 => given.flooded(scene, args.number())?,
        6 => given.converted(scene, args.choice(TARGETS), args.choice(MODES)),
        7 => given.pruned(scene),
        8 => given.outline(scene)?,
        9 => given.inner_region(scene)?,
        10 => given.edge_loops(scene)?,
        11 => given.edge_rings(scene)?,
        12 => given.face_loops(scene)?,
        13 => given.boundary_loops(scene)?,
        14 => given.similar(scene, Similarity::Normal(args.number()))?,
        15 => given.similar(scene, Similarity::Area(args.number()))?,
        _ => given.similar(scene, Similarity::Group)?,
    });
    Ok(())
}
