//! Names and numbers for the kinds of error.

use super::error::Error;

/// Declares [`ErrorCode`], with a variant for each of [`Error`]'s.
macro_rules! error_codes {
    ($($variant:ident = $number:literal $name:literal,)*) => {
        /// The kind of an [`Error`], for other languages. Its number (`code as u32`) and its name never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum ErrorCode {
            $(#[doc = concat!("[`Error::", stringify!($variant), "`].")] $variant = $number,)*
        }

        impl ErrorCode {
            /// Its name in snake case, such as `not_finite`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl Error {
            /// Its kind.
            pub fn code(&self) -> ErrorCode {
                match self {
                    $(Self::$variant { .. } => ErrorCode::$variant,)*
                }
            }
        }
    };
}

error_codes! {
    NotFinite = 1 "not_finite",
    Invalid = 2 "invalid",
    InvalidRow = 3 "invalid_row",
    TooLarge = 4 "too_large",
    VertexOutOfRange = 5 "vertex_out_of_range",
    TooFewCorners = 6 "too_few_corners",
    CorruptPixel = 7 "corrupt_pixel",
    UnknownObject = 8 "unknown_object",
    UnknownGeometry = 9 "unknown_geometry",
    Cancelled = 10 "cancelled",
    NotBaked = 11 "not_baked",
    NewerFormat = 12 "newer_format",
    Truncated = 13 "truncated",
    Damaged = 14 "damaged",
    StaleSelection = 15 "stale_selection",
    InvalidElement = 16 "invalid_element",
}
