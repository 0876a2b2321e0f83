//! The measuring tool: what is under the cursor, the first click, and the results.

mod entity;
mod measurement;
mod probe;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Context;
use pick3d::View;

pub(crate) use self::entity::Entity;
pub(crate) use self::measurement::{Dimension, Measurement};
use self::probe::{Answer, GRACE, Probe, Question};
use crate::document::Document;
use crate::result::Result;
use crate::settings::{Settings, Tool};

#[derive(Default)]
pub(crate) struct Measuring {
    pub(crate) results: Vec<Measurement>,
    /// What the first of two clicks took.
    pub(crate) first: Option<Arc<Entity>>,
    pub(crate) hovered: Answer,
    /// How long an answer has been awaited, if one is.
    pub(crate) waited: Option<Duration>,
    clicks: VecDeque<Question>,
    probe: Probe,
}

impl Measuring {
    /// Takes a frame's clicks and its cursor.
    pub(crate) fn follow(
        &mut self,
        context: &Context,
        document: &Document,
        view: &View,
        settings: Settings,
        clicks: Vec<[f64; 2]>,
        cursor: Option<[f64; 2]>,
    ) -> Result {
        (self.hovered, self.waited) = Default::default();
        if settings.tool != Tool::Measure {
            self.cancel();
            return Ok(());
        }
        self.first.take_if(|first| first.has_moved(document.scene()));
        let question =
            |cursor| Question { snapshot: document.snapshot(), view: *view, cursor, settings, first: None };
        self.clicks.extend(clicks.into_iter().map(question));
        // Clicks are answered in turn, and before the cursor.
        while let Some(question) = self.clicks.front().cloned().or_else(|| cursor.map(question)) {
            let question = Question { first: self.first.clone(), ..question };
            let Some(answer) = self.probe.ask(&question, context)? else {
                self.waited = self.probe.waited();
                let stands_in = cursor.is_some() && !self.is_slow();
                self.hovered = self.probe.last_answer().filter(|_| stands_in).unwrap_or_default();
                break;
            };
            if self.clicks.pop_front().is_none() {
                self.hovered = answer;
                break;
            }
            // A click on nothing starts again.
            self.first = answer.entity.filter(|_| self.first.is_none());
            self.results.extend(answer.measurement);
            context.request_repaint();
        }
        Ok(())
    }

    pub(crate) fn is_slow(&self) -> bool {
        self.waited >= Some(GRACE)
    }

    /// Drops a measurement that is half made.
    pub(crate) fn cancel(&mut self) {
        self.first = None;
        self.clicks.clear();
    }
}
