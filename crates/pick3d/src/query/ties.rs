//! Contacts at one distance: their order, and which of them are one crossing.

use super::hit::Contact;
use crate::Ray;
use crate::intersect::triangle::Spot;

/// The farthest distance that ties with this one.
///
/// Coincident faces give distances that differ by rounding, and that must not decide between them. The origin rounds
/// a few times on its way into an object's space. A distance rounds some ten times, and more on a slanted face.
#[inline]
pub(super) fn tie_limit(ray: &Ray, distance: f64) -> f64 {
    distance + f64::EPSILON * (16.0 * ray.origin.abs().max_element() + 256.0 * distance)
}

/// Sorts from near to far, gives ties one distance, and leaves one contact for each crossing.
pub(super) fn settle(contacts: &mut Vec<Contact<'_>>, ray: &Ray) {
    contacts.sort_unstable_by(|a, b| a.distance().total_cmp(&b.distance()));
    let mut distance = f64::NEG_INFINITY;
    let mut limit = distance;
    for contact in contacts.iter_mut() {
        if contact.distance() > limit {
            distance = contact.distance();
            limit = tie_limit(ray, distance);
        }
        contact.passage.distance = distance;
    }
    contacts.sort_by(|a, b| a.distance().total_cmp(&b.distance()).then_with(|| a.rank().cmp(&b.rank())));
    let meetings = contacts.chunk_by(|a, b| a.distance() == b.distance() && a.placed.id == b.placed.id);
    *contacts = meetings.flat_map(crossings).collect();
}

/// Of one object's contacts at one distance, those that are separate crossings.
///
/// All the triangles round an edge or vertex are hit, but only one in each sheet of surface owns the spot. The lowest
/// face speaks for its sheet, and also stands where the ray only grazes, and nothing owns the spot.
fn crossings<'m, 'a>(meeting: &'m [Contact<'a>]) -> impl Iterator<Item = Contact<'a>> + 'm {
    let owns = |at: &usize| meeting[*at].passage.spot == Spot::Border { owns: true };
    let lowest = meeting.iter().position(Contact::is_on_border);
    let spoken_for = lowest.and_then(|lowest| {
        (0..meeting.len())
            .filter(owns)
            .min_by_key(|&at| meeting[at].passage.side != meeting[lowest].passage.side)
    });
    let kept = move |at: &usize| {
        !meeting[*at].is_on_border() || Some(*at) == lowest || (owns(at) && Some(*at) != spoken_for)
    };
    (0..meeting.len()).filter(kept).map(|at| meeting[at])
}
