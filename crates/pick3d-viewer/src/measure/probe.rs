//! Asks what is under the cursor on another thread, since finding a big mesh's surfaces can take seconds.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use pick3d::View;

use super::{Entity, Measurement};
use crate::picking::visibility;
use crate::result::Result;
use crate::settings::Settings;
use crate::snapshot::Snapshot;

/// How long a frame waits for a new question. Most are answered in that time, so that the highlight does not lag.
const WAIT: Duration = Duration::from_millis(8);
/// For this long the last answer is shown in place of the next, so that the highlight does not flicker.
pub(super) const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub(super) struct Question {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) view: View,
    pub(super) cursor: [f64; 2],
    pub(super) settings: Settings,
    /// What to measure from.
    pub(super) first: Option<Arc<Entity>>,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && self.first.as_ref().map(Arc::as_ptr) == other.first.as_ref().map(Arc::as_ptr)
            && (self.view, self.cursor, self.settings) == (other.view, other.cursor, other.settings)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Answer {
    pub(crate) entity: Option<Arc<Entity>>,
    /// From the first entity to this one.
    pub(crate) measurement: Option<Measurement>,
}

impl Question {
    fn answer(&self) -> Result<Answer> {
        let query = visibility(self.snapshot.query(&self.view), self.settings)?;
        let entity = Entity::at(&self.snapshot.scene, query, self.cursor, self.settings.measured)?;
        let entity = entity.map(Arc::new);
        let measurement = match (&self.first, &entity) {
            (Some(from), Some(to)) => Measurement::between(query, from, to)?,
            _ => None,
        };
        Ok(Answer { entity, measurement })
    }
}

struct Job {
    question: Question,
    start: Instant,
    answer: Receiver<Result<Answer>>,
}

/// It works on one question at a time, and skips those that come and go meanwhile.
#[derive(Default)]
pub(super) struct Probe {
    job: Option<Job>,
    last: Option<(Question, Answer)>,
}

impl Probe {
    /// The answer, if it is ready. If not, another frame comes when there is reason to ask again.
    pub(super) fn ask(&mut self, question: &Question, context: &Context) -> Result<Option<Answer>> {
        self.collect(Duration::ZERO)?;
        if self.job.is_none() && self.answer_to(question).is_none() {
            let (sender, answer) = channel();
            self.job = Some(Job { question: question.clone(), start: Instant::now(), answer });
            let (question, context) = (question.clone(), context.clone());
            std::thread::Builder::new().spawn(move || {
                _ = sender.send(question.answer());
                context.request_repaint();
            })?;
            self.collect(WAIT)?;
        }
        if self.job.is_some() {
            context.request_repaint_after(GRACE);
        }
        Ok(self.answer_to(question))
    }

    fn answer_to(&self, question: &Question) -> Option<Answer> {
        self.last.as_ref().filter(|(asked, _)| asked == question).map(|(_, answer)| answer.clone())
    }

    fn collect(&mut self, wait: Duration) -> Result {
        let Some(job) = self.job.take() else { return Ok(()) };
        let outcome = match job.answer.recv_timeout(wait) {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Disconnected) => Err("measuring crashed".into()),
            Err(RecvTimeoutError::Timeout) => {
                self.job = Some(job);
                return Ok(());
            }
        };
        // A question that fails is not asked again.
        self.last = Some((job.question, outcome.as_ref().cloned().unwrap_or_default()));
        outcome.map(drop)
    }

    pub(super) fn last_answer(&self) -> Option<Answer> {
        self.last.as_ref().map(|(_, answer)| answer.clone())
    }

    /// How long it has been at its question.
    pub(super) fn waited(&self) -> Option<Duration> {
        self.job.as_ref().map(|job| job.start.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::RwLock;

    use pick3d::{Lens, Mesh, Object, Scene};

    use super::*;
    use crate::omissions::Filters;

    #[test]
    fn a_slow_question_does_not_hold_up_the_frame() {
        static GATE: RwLock<()> = RwLock::new(());
        let mut scene = Scene::new();
        let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
        let triangle = scene.add_geometry(Mesh::unindexed(&corners).unwrap());
        let object = scene.add(Object::new(triangle)).unwrap();
        let lens = Lens::perspective(1.0, 0.1, 10.0);
        // The query stalls at the triangle for as long as the gate is shut.
        let filters = Filters { objects: None, elements: Some(Arc::new(|_, _| GATE.read().is_ok())) };
        let question = Question {
            snapshot: Snapshot { scene, filters }.into(),
            view: View::look_at([0.0, 0.0, 3.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [400.0; 2]).unwrap(),
            cursor: [200.0; 2],
            settings: Settings::default(),
            first: None,
        };
        let (mut probe, context, shut) = (Probe::default(), Context::default(), GATE.write().unwrap());
        assert!(probe.ask(&question, &context).unwrap().is_none());
        drop(shut);
        probe.collect(Duration::MAX).unwrap();
        assert_eq!(probe.ask(&question, &context).unwrap().unwrap().entity.unwrap().object, object);
    }
}
