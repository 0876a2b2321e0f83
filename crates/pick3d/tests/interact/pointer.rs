//! Clicks, drags and marquees.

use pick3d::Operation;
use pick3d::interact::PointerEvent::*;
use pick3d::interact::{Modifiers, PointerEvent, PointerTracker};

const A: Option<char> = Some('a');
const B: Option<char> = Some('b');

fn click(
    tracker: &mut PointerTracker<char>,
    x: f64,
    over: Option<char>,
    seconds: f64,
) -> Vec<PointerEvent<char>> {
    tracker.press([x, 0.0], over, Modifiers::NONE, seconds).unwrap();
    tracker.release([x + 2.0, 0.0], over).unwrap()
}

#[test]
fn hovering_leaves_before_it_enters() {
    let mut tracker = PointerTracker::new();
    assert_eq!(tracker.move_to([0.0, 0.0], A).unwrap(), [Enter('a')]);
    assert_eq!(tracker.move_to([1.0, 0.0], A).unwrap(), []);
    assert_eq!(tracker.move_to([1.0, 0.0], B).unwrap(), [Leave('a'), Enter('b')]);
    assert_eq!(tracker.leave(), [Leave('b')]);
}

#[test]
fn only_a_second_quick_click_on_the_same_thing_is_double() {
    let mut tracker = PointerTracker::new();
    let clicks = [(0.0, A, 0.0), (1.0, A, 0.2), (1.0, A, 0.3), (1.0, A, 1.0), (50.0, A, 1.1), (50.0, B, 1.2)];
    let doubled = clicks.map(|(x, over, seconds)| match click(&mut tracker, x, over, seconds)[..] {
        [Click { .. }] => false,
        [Click { .. }, DoubleClick { .. }] => true,
        ref other => panic!("{other:?}"),
    });
    assert_eq!(doubled, [false, true, false, false, false, false]);
}

#[test]
fn a_drag_starts_from_the_press_and_keeps_its_target() {
    let mut tracker = PointerTracker::new();
    tracker.press([0.0, 0.0], A, Modifiers::NONE, 0.0).unwrap();
    assert_eq!(tracker.move_to([4.0, 0.0], B).unwrap(), []);
    let events = tracker.move_to([5.0, 0.0], B).unwrap();
    assert!(matches!(
        events[..],
        [DragStart { target: 'a', from: [0.0, 0.0], .. }, Drag { to: [5.0, 0.0], .. }]
    ));
    assert_eq!(tracker.leave(), []);
    let events = tracker.release([0.0, 0.0], B).unwrap();
    assert!(matches!(events[..], [Drag { .. }, DragEnd { target: 'a', .. }, Leave('a'), Enter('b')]));
}

#[test]
fn shift_and_ctrl_choose_the_operation() {
    for (shift, ctrl, of_click, of_marquee) in [
        (false, false, Operation::Replace, Operation::Replace),
        (true, false, Operation::Add, Operation::Add),
        (false, true, Operation::Toggle, Operation::Subtract),
        (true, true, Operation::Toggle, Operation::Intersect),
    ] {
        let [clicked, swept] = [0.0, 90.0].map(|x| {
            let mut tracker = PointerTracker::<char>::new();
            tracker.press([0.0, 0.0], None, Modifiers::new(shift, ctrl), 0.0).unwrap();
            tracker.release([x, 0.0], None).unwrap()
        });
        assert!(matches!(clicked[..], [Click { target: None, operation, .. }] if operation == of_click));
        assert!(
            matches!(swept[..], [Marquee { .. }, MarqueeEnd { operation, .. }] if operation == of_marquee)
        );
    }
}

#[test]
fn a_cancelled_drag_ends_in_nothing() {
    let mut tracker = PointerTracker::new();
    tracker.press([0.0, 0.0], A, Modifiers::NONE, 0.0).unwrap();
    tracker.move_to([50.0, 0.0], A).unwrap();
    assert_eq!(tracker.clone().press([0.0, 0.0], A, Modifiers::NONE, 1.0).unwrap(), [Cancel]);
    assert_eq!(tracker.cancel(), [Cancel]);
    assert_eq!(tracker.release([0.0, 0.0], A).unwrap(), []);
}
