//! From the text of a document to its parts.

use serde::de::DeserializeOwned;
use serde_json::{Error, Value};

use super::schema::{Asset, AssetHeader, Document};
use crate::error::{Diagnostic, Result, diagnostic};
use crate::warning::Warnings;

pub(super) fn parse(json: &str, warnings: &mut Warnings) -> Result<Document> {
    let document = serde_json::from_str(json).or_else(|strict: Error| {
        // Another version, or other JSON, fails anywhere; to say what it is helps more than to say where.
        if let Ok(AssetHeader { asset }) = serde_json::from_str(json) {
            check_version(asset.as_ref())?;
        }
        // A `Value` is too slow for every file, but keeps the last of a repeated key, as browsers do.
        let mut value = serde_json::from_str(json).map_err(|error| malformed(&error, json))?;
        remove_nulls(&mut value);
        let document = serde_json::from_value(value).map_err(|error| {
            // Only the first error has a place.
            malformed(if strict.to_string().starts_with(&error.to_string()) { &strict } else { &error }, json)
        })?;
        warnings.add("json", || diagnostic!("skipped a null or a repeated key: {strict}"));
        Result::<Document>::Ok(document)
    })?;
    check_version(document.asset.as_ref()).map(|()| document)
}

/// Other parts of a document that [`parse`] has accepted.
pub(super) fn parse_again<T: DeserializeOwned + Default>(json: &str) -> T {
    let leniently = |_| {
        serde_json::from_str(json).and_then(|mut value| {
            remove_nulls(&mut value);
            serde_json::from_value(value)
        })
    };
    serde_json::from_str(json).or_else(leniently).unwrap_or_default()
}

/// The parser has limited the depth.
pub(super) fn remove_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}

fn malformed(error: &Error, json: &str) -> Diagnostic {
    if error.is_eof() {
        return diagnostic!("the file is cut short: {error}");
    }
    match word_at(error, json).filter(|word| word.parse::<f64>().is_ok_and(|number| !number.is_finite())) {
        Some(word) => diagnostic!("is not valid glTF: JSON has no number {word}: {error}"),
        None => diagnostic!("is not valid glTF: {error}"),
    }
}

fn word_at<'a>(error: &Error, json: &'a str) -> Option<&'a str> {
    let line = json.split('\n').nth(error.line().checked_sub(1)?)?;
    let (before, after) = line.split_at_checked(error.column())?;
    let is_word = |letter: char| letter.is_ascii_alphabetic() || letter == '-';
    Some(&line[before.trim_end_matches(is_word).len()..line.len() - after.trim_start_matches(is_word).len()])
}

fn check_version(asset: Option<&Asset>) -> Result<()> {
    let Asset { version, min_version } =
        asset.ok_or_else(|| diagnostic!(Unsupported, "is JSON, but not glTF 2: it has no `asset`"))?;
    let parts = |version: &Value| -> Vec<u32> {
        version.to_string().trim_matches('"').split('.').map_while(|part| part.parse().ok()).take(2).collect()
    };
    if parts(version).first() != Some(&2) {
        return Err(diagnostic!(Unsupported, "is glTF version {version}, and only version 2 is read"));
    }
    if parts(min_version) > vec![2, 0] {
        return Err(diagnostic!(Unsupported, "needs a reader of glTF {min_version}, and only 2.0 is read"));
    }
    Ok(())
}
