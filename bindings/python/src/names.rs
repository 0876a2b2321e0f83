//! Options that Python gives as strings.

use crate::error::{Error, Result};

/// The value with this name, or an error that lists the names.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(impl AsRef<str>, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0.as_ref() == name).map(|choice| choice.1);
    found.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0.as_ref()).collect();
        Error::value(format!("{what} cannot be {name:?}; choose from {}", names.join(", ")))
    })
}
