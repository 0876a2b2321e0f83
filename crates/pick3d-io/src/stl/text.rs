//! ASCII STL: solids of facets of vertices.

use super::weld::Welder;
use crate::description::{Description, ObjectRanges};
use crate::error::{Result, diagnostic};
use crate::progress::PARSING;
use crate::source::Source;
use crate::text::{Keyword, Scanner, decode_lossy, quote};
use crate::warning::Warnings;

pub(crate) fn read_text(text: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    let mut scanner = Scanner::new(text);
    let mut welder = Welder::default();
    source.progress.begin(PARSING, text.len());
    let parts = solids(&mut scanner, &mut welder, source, warnings);
    let parts = parts.map_err(|diagnostic| diagnostic.at(scanner.location()))?;
    scanner.warn_of_decimal_commas(warnings);
    Description::from_parts(welder.into_mesh().with_precision(scanner.precision()), parts, &source.budget)
}

fn solids(
    scanner: &mut Scanner,
    welder: &mut Welder<f64>,
    source: &Source,
    warnings: &mut Warnings,
) -> Result<Vec<ObjectRanges>> {
    let unnamed = source.stem();
    let mut parts = vec![ObjectRanges::new(unnamed.clone(), 0..0)];
    let mut ended = false;
    while scanner.seek_word() {
        source.advance_to(scanner.offset(), || welder.size())?;
        let word = scanner.word();
        match Keyword::new(word).as_bytes() {
            b"solid" => {
                let name = scanner.name();
                if memchr::memmem::find(&name.to_ascii_lowercase(), b"facet normal").is_some() {
                    return Err(diagnostic!(
                        "the solid's name runs into its facets; put a line end after it"
                    ));
                }
                let first = welder.polygons.len();
                parts.push(ObjectRanges::new(
                    if name.is_empty() { unnamed.clone() } else { decode_lossy(&name) },
                    first..first,
                ));
                ended = false;
            }
            b"facet" => {
                facet(scanner, welder)?;
                let last = parts.len() - 1;
                parts[last].faces[0].end += 1;
                ended = false;
            }
            b"endsolid" | b"end" => {
                scanner.skip_comment();
                ended = true;
            }
            b"vertex" | b"outer" | b"endloop" | b"endfacet" => {
                return Err(diagnostic!("expected `facet`, found {}", quote(word)));
            }
            _ => {
                warnings.add("stray line", || {
                    diagnostic!("skipped a line that starts with {}", quote(word)).at(scanner.location())
                });
                scanner.skip_comment();
            }
        }
    }
    if !ended {
        warnings.add_at("there is no `endsolid`, so the file may be cut short", || scanner.location());
    }
    Ok(parts)
}

/// Reads what follows `facet`, through `endfacet`.
fn facet(scanner: &mut Scanner, welder: &mut Welder<f64>) -> Result<()> {
    let mut begun = false;
    while scanner.seek_word() {
        let word = scanner.word();
        // Some programs write `end loop` and `end facet`.
        let (is_end, rest) = match word.split_at_checked(3) {
            Some((end, [])) if end.eq_ignore_ascii_case(b"end") => (true, scanner.word()),
            Some((end, rest)) if end.eq_ignore_ascii_case(b"end") => (true, rest),
            _ => (false, word),
        };
        match Keyword::new(rest).as_bytes() {
            b"vertex" if !is_end => {
                welder.push_corner(scanner.position()?)?;
                begun = true;
            }
            b"facet" if is_end && welder.polygons.close() => return Ok(()),
            b"facet" if is_end => return Err(diagnostic!("a facet has fewer than three vertices")),
            b"loop" if is_end => {}
            b"outer" | b"loop" | b"normal" if !begun => {}
            // The order of the corners gives the normal, so it does not matter how its numbers are spelled.
            [b'+'..=b'9', ..] | [b'n', b'a', b'n', ..] | [b'i', b'n', b'f', ..] if !begun => {}
            _ if scanner.rest().is_empty() => break,
            _ => return Err(diagnostic!("expected `vertex` or `endfacet`, found {}", quote(word))),
        }
    }
    Err(diagnostic!("the file is cut short: it ends within a facet"))
}
