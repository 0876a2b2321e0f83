//! What an object's name says about the object that it stands in for.

/// These may be joined to the name with no separator, as in `DoorCollision`, and may stand alone.
const WORDS: &[&str] = &["collision", "collisions", "collider"];
/// Godot's, and the plain word.
const SUFFIXES: &[&str] = &["col", "colonly", "convcol", "convcolonly", "proxy"];
/// Unreal's: convex, box, sphere and capsule.
const PREFIXES: &[&str] = &["ucx", "ubx", "usp", "ucp"];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

#[derive(Debug, PartialEq)]
pub(super) enum ProxyName {
    /// It stands in for its parent.
    Bare,
    /// It stands in for the first of these that some object has as its name.
    Named(Vec<String>),
}

/// `name` is in lower case. Gives nothing for an ordinary object.
pub(super) fn proxy_name(name: &str) -> Option<ProxyName> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(SEPARATORS);
    if WORDS.contains(&stem) {
        return Some(ProxyName::Bare);
    }
    let joined = WORDS.iter().find_map(|word| stem.strip_suffix(word));
    let parted = || SUFFIXES.iter().find_map(|word| stem.strip_suffix(word)?.strip_suffix(SEPARATORS));
    let after_prefix =
        || PREFIXES.iter().chain(WORDS).find_map(|word| stem.strip_prefix(word)?.strip_prefix(SEPARATORS));
    let object = joined.or_else(parted).or_else(after_prefix)?.trim_matches(SEPARATORS);
    // A number may be the object's, as in `door_collision.001` for `door.001`, or count the object's proxies.
    let number = &name[stem.len()..];
    Some(ProxyName::Named(vec![format!("{object}{number}"), object.into()]))
}
