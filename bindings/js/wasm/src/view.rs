//! Views, which JavaScript keeps as numbers and sends with each call.

use pick3d::{DepthRange, Error, Lens, View, Viewport};

use crate::arguments::Arguments;
use crate::call::{Outcome, export};
use crate::reply::Reply;

export!(check_view, view_ray, project, unproject);

pub(crate) fn view(args: &mut Arguments) -> Result<View, Error> {
    let viewport = Viewport::new(args.vector::<2>()).offset(args.vector::<2>()).scale_factor(args.number());
    let viewport = if args.flag() { viewport.y_down() } else { viewport };
    if args.flag() {
        let depths = args.choice(&[DepthRange::MinusOneToOne, DepthRange::ZeroToOne, DepthRange::ReversedZ]);
        return View::from_matrices(args.matrix(), args.matrix(), depths, viewport);
    }
    let lens = if args.flag() { Lens::orthographic } else { Lens::perspective };
    let lens = lens(args.number(), args.number(), args.number());
    View::look_at(args.vector::<3>(), args.vector::<3>(), args.vector::<3>(), lens, viewport)
}

fn check_view(args: &mut Arguments, _: &mut Reply) -> Outcome {
    view(args).map(drop)
}

fn view_ray(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&view(args)?.ray(args.vector::<2>())?);
    Ok(())
}

fn project(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&view(args)?.project(args.vector::<3>()));
    Ok(())
}

fn unproject(args: &mut Arguments, reply: &mut Reply) -> Outcome {
    reply.put(&view(args)?.unproject(args.vector::<2>(), args.number())?);
    Ok(())
}
