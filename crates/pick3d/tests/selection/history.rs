use pick3d::{Operation, Selection, SelectionHistory, Target};
use pick3d_testkit::Random;

use crate::fixtures::{OPERATIONS, TARGETS, random_selection};

#[test]
fn a_history_agrees_with_a_list_of_copies() {
    let mut random = Random::new(3);
    let (mut copies, mut now, mut depth) = (vec![Selection::new(Target::Face)], 0, 100);
    let mut history = SelectionHistory::new(copies[0].clone());
    for _ in 0..3000 {
        let mut next = copies[now].clone();
        let mut was_recorded = false;
        match random.below(12) {
            0..4 => {
                assert_eq!(history.undo(), now > 0);
                now = now.saturating_sub(1);
                next = copies[now].clone();
            }
            4..7 => {
                assert_eq!(history.redo(), now + 1 < copies.len());
                now = (now + 1).min(copies.len() - 1);
                next = copies[now].clone();
            }
            7 => {
                depth = [0, 1, 3, 100][random.below(4)];
                history.set_depth(depth);
            }
            8 => {
                next = random_selection(TARGETS[random.below(4)], &mut random);
                was_recorded = history.record(next.clone());
            }
            _ => {
                let (other, operation) =
                    (random_selection(next.target(), &mut random), OPERATIONS[random.below(5)]);
                next.combine(&other, operation).unwrap();
                was_recorded = history.combine(&other, operation).unwrap();
            }
        }
        assert_eq!(was_recorded, next != copies[now]);
        if was_recorded {
            now += 1;
            copies.splice(now.., [next]);
        }
        while copies.len() > depth + 1 {
            copies.remove(if now > 0 { 0 } else { copies.len() - 1 });
            now = now.saturating_sub(1);
        }
        assert_eq!(history.current(), &copies[now]);
        assert_eq!((history.can_undo(), history.can_redo()), (now > 0, now + 1 < copies.len()));
    }
}

#[test]
fn a_refused_change_makes_no_step() {
    let mut history = SelectionHistory::new(Selection::new(Target::Face));
    assert!(history.combine(&Selection::new(Target::Edge), Operation::Replace).is_err());
    assert!(!history.can_undo());
}
