//! From presses and moves to clicks, drags and marquees.

use glam::DVec2;

use crate::base::{Error, Scalar, finite_vec2, non_negative};
use crate::scene::ObjectId;
use crate::selection::Operation;

/// The keys that are held at a press.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    shift: bool,
    ctrl: bool,
}

impl Modifiers {
    /// Neither key.
    pub const NONE: Self = Self::new(false, false);

    /// On macOS, pass Command for `ctrl`.
    pub const fn new(shift: bool, ctrl: bool) -> Self {
        Self { shift, ctrl }
    }

    /// What a click does to the selection: Shift adds, and Ctrl toggles.
    pub fn for_click(self) -> Operation {
        if self.ctrl { Operation::Toggle } else { self.for_region() }
    }

    /// What a marquee, a lasso or a brush does: Shift adds, Ctrl subtracts, and both intersect.
    pub fn for_region(self) -> Operation {
        match (self.shift, self.ctrl) {
            (false, false) => Operation::Replace,
            (true, false) => Operation::Add,
            (false, true) => Operation::Subtract,
            (true, true) => Operation::Intersect,
        }
    }
}

/// What the pointer did. `from` is where it was pressed, and `to` or `at` where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields mean the same in every variant")]
pub enum PointerEvent<T = ObjectId> {
    /// It came over a target.
    Enter(T),
    /// It is no longer over a target.
    Leave(T),
    /// It was released without having passed the drag threshold.
    #[non_exhaustive]
    Click { target: Option<T>, at: [f64; 2], operation: Operation },
    /// Follows the second of two quick clicks in one place, on one target.
    #[non_exhaustive]
    DoubleClick { target: Option<T>, at: [f64; 2] },
    /// It passed the threshold after a press on a target. A `Drag` follows at once.
    #[non_exhaustive]
    DragStart { target: T, from: [f64; 2] },
    /// It moved during a drag.
    #[non_exhaustive]
    Drag { target: T, from: [f64; 2], to: [f64; 2] },
    /// It was released after a drag.
    #[non_exhaustive]
    DragEnd { target: T, from: [f64; 2], to: [f64; 2] },
    /// It moved, having passed the threshold after a press on nothing.
    #[non_exhaustive]
    Marquee { from: [f64; 2], to: [f64; 2], operation: Operation },
    /// It was released after a marquee.
    #[non_exhaustive]
    MarqueeEnd { from: [f64; 2], to: [f64; 2], operation: Operation },
    /// A drag or a marquee was given up.
    Cancel,
}

/// Turns the presses and moves of one button into [`PointerEvent`]s.
///
/// The caller says what is under the cursor, as any type `T`: an object, a face, a gizmo's handle.
///
/// ```
/// use pick3d::interact::{Modifiers, PointerEvent, PointerTracker};
///
/// let mut tracker = PointerTracker::new();
/// assert_eq!(tracker.press([10.0, 10.0], Some("ball"), Modifiers::NONE, 0.0)?, [PointerEvent::Enter("ball")]);
/// assert_eq!(tracker.move_to([11.0, 10.0], Some("ball"))?, []);
/// let events = tracker.release([11.0, 10.0], Some("ball"))?;
/// assert!(matches!(events[..], [PointerEvent::Click { target: Some("ball"), .. }]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PointerTracker<T = ObjectId> {
    threshold: f64,
    double_click_time: f64,
    hovered: Option<T>,
    press: Option<Press<T>>,
    /// The last press, if it was a click that a second may double.
    click: Option<Press<T>>,
}

#[derive(Clone, Copy, Debug)]
struct Press<T> {
    at: DVec2,
    seconds: f64,
    target: Option<T>,
    modifiers: Modifiers,
    /// The last cursor, once one has passed the threshold.
    dragged_to: Option<DVec2>,
}

impl<T> Default for PointerTracker<T> {
    fn default() -> Self {
        Self { threshold: 4.0, double_click_time: 0.4, hovered: None, press: None, click: None }
    }
}

impl<T: Copy + PartialEq> PointerTracker<T> {
    /// One with a drag threshold of 4 pixels, and 0.4 seconds for a double click.
    pub fn new() -> Self {
        Self::default()
    }

    /// A press becomes a drag or a marquee once it moves further than this.
    pub fn threshold(self, pixels: f64) -> Result<Self, Error> {
        Ok(Self { threshold: non_negative(pixels, "the drag threshold")?, ..self })
    }

    /// The longest time between the presses of a double click.
    pub fn double_click_time(self, seconds: f64) -> Result<Self, Error> {
        Ok(Self { double_click_time: non_negative(seconds, "the double-click time")?, ..self })
    }

    /// What the pointer is over. It does not change during a drag or a marquee.
    pub fn hovered(&self) -> Option<T> {
        self.hovered
    }

    /// The pointer is here, over this. Call it too when the scene moves under a still pointer.
    pub fn move_to<S: Scalar>(
        &mut self,
        cursor: impl Into<[S; 2]>,
        over: Option<T>,
    ) -> Result<Vec<PointerEvent<T>>, Error> {
        let cursor = finite_vec2(cursor, "the cursor")?;
        let Some(press) = &mut self.press else { return Ok(self.hover(over)) };
        let is_start = press.dragged_to.is_none();
        if press.dragged_to == Some(cursor) || is_start && press.at.distance(cursor) <= self.threshold {
            return Ok(Vec::new());
        }
        (press.dragged_to, self.click) = (Some(cursor), None);
        let (from, to) = (press.at.into(), cursor.into());
        Ok(match press.target {
            Some(target) => {
                let start = is_start.then_some(PointerEvent::DragStart { target, from });
                start.into_iter().chain([PointerEvent::Drag { target, from, to }]).collect()
            }
            None => vec![PointerEvent::Marquee { from, to, operation: press.modifiers.for_region() }],
        })
    }

    /// The button went down, at this time on any clock. A press that was never released is cancelled.
    pub fn press<S: Scalar>(
        &mut self,
        cursor: impl Into<[S; 2]>,
        over: Option<T>,
        modifiers: Modifiers,
        seconds: f64,
    ) -> Result<Vec<PointerEvent<T>>, Error> {
        let at = finite_vec2(cursor, "the cursor")?;
        Error::unless_finite(seconds.is_finite(), "the time")?;
        let events = [self.cancel(), self.hover(over)].concat();
        self.press = Some(Press { at, seconds, target: over, modifiers, dragged_to: None });
        Ok(events)
    }

    /// The button came up.
    pub fn release<S: Scalar>(
        &mut self,
        cursor: impl Into<[S; 2]>,
        over: Option<T>,
    ) -> Result<Vec<PointerEvent<T>>, Error> {
        let mut events = self.move_to(cursor, over)?;
        let Some(press) = self.press.take() else { return Ok(events) };
        let (from, target, modifiers) = (press.at.into(), press.target, press.modifiers);
        match (press.dragged_to.map(Into::into), target) {
            (Some(to), Some(target)) => events.push(PointerEvent::DragEnd { target, from, to }),
            (Some(to), None) => {
                events.push(PointerEvent::MarqueeEnd { from, to, operation: modifiers.for_region() });
            }
            (None, _) => {
                events.push(PointerEvent::Click { target, at: from, operation: modifiers.for_click() });
                match self.click.take().filter(|first| self.is_double(first, &press)) {
                    Some(_) => events.push(PointerEvent::DoubleClick { target, at: from }),
                    None => self.click = Some(press),
                }
            }
        }
        events.extend(self.hover(over));
        Ok(events)
    }

    /// The pointer left the window. A drag goes on, since most systems still report its moves.
    pub fn leave(&mut self) -> Vec<PointerEvent<T>> {
        if self.press.is_some() { Vec::new() } else { self.hover(None) }
    }

    /// Gives up the press, as for Escape or lost focus. Its release will be no click.
    pub fn cancel(&mut self) -> Vec<PointerEvent<T>> {
        self.press
            .take()
            .and_then(|press| press.dragged_to)
            .map(|_| PointerEvent::Cancel)
            .into_iter()
            .collect()
    }

    fn hover(&mut self, over: Option<T>) -> Vec<PointerEvent<T>> {
        let before = std::mem::replace(&mut self.hovered, over);
        if before == over {
            return Vec::new();
        }
        before.map(PointerEvent::Leave).into_iter().chain(over.map(PointerEvent::Enter)).collect()
    }

    fn is_double(&self, first: &Press<T>, second: &Press<T>) -> bool {
        first.target == second.target
            && first.at.distance(second.at) <= self.threshold
            && (0.0..=self.double_click_time).contains(&(second.seconds - first.seconds))
    }
}
