//! Where in a text something is.

/// The line that an offset is in, for a message. Costs a pass over the text.
pub(crate) fn location(text: &[u8], offset: usize) -> String {
    let ends_line = |&i: &usize| text[i] == b'\n' || text.get(i + 1) != Some(&b'\n');
    format!("line {}", 1 + memchr::memchr2_iter(b'\n', b'\r', &text[..offset]).filter(ends_line).count())
}
