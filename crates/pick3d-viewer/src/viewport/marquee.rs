//! A rectangle, a lasso or a brush stroke that is being drawn, and what it selects.

use pick3d::{Operation, Region, Selection};

use super::context::GestureContext;
use crate::labels::{counted, nouns};
use crate::result::Result;
use crate::settings::{Settings, Tool};

pub(super) struct Marquee {
    pub(super) path: Vec<[f64; 2]>,
    pub(super) operation: Operation,
    /// What releasing would do, unless the path has grown since that was worked out.
    pub(super) preview: Option<Preview>,
}

pub(super) struct Preview {
    pub(super) selection: Selection,
    /// How many things the region itself takes.
    count: usize,
}

impl Marquee {
    fn region(&self, settings: Settings) -> Result<Region> {
        Ok(match settings.tool {
            Tool::Lasso => Region::lasso(&self.path)?,
            Tool::Brush => Region::brush(&self.path, settings.brush_radius)?,
            _ => Region::rectangle(self.path[0], self.path[self.path.len() - 1])?,
        })
    }

    pub(super) fn outcome(&self, context: &GestureContext<'_>) -> Result<Preview> {
        let taken = context.picker()?.select(&self.region(context.settings)?)?;
        Ok(Preview { selection: context.editor.combined(&taken, self.operation)?, count: taken.len() })
    }

    /// Selects, and says how much was left out for being behind something.
    pub(super) fn finish(mut self, context: &mut GestureContext<'_>) -> Result {
        let Preview { selection, count } = self.preview.take().map_or_else(|| self.outcome(context), Ok)?;
        let all = match context.settings.x_ray {
            true => count,
            false => context.picker()?.count_in_x_ray(&self.region(context.settings)?)?,
        };
        let editor = &mut *context.editor;
        let nouns = nouns(&editor.document, selection.target());
        editor.select(selection);
        if all > count {
            let left_out = counted(all - count, nouns);
            editor.notice =
                Some(format!("Left out {left_out} hidden behind others. X-ray (Alt+Z) takes those too."));
        }
        Ok(())
    }
}
