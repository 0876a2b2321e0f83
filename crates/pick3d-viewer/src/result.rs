//! The one error type of the application.

/// Whatever goes wrong is shown to the user, so only its message matters.
pub(crate) type Result<T = (), E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;
