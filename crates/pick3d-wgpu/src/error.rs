//! What can go wrong on the GPU.

use std::fmt;

/// Why nothing was drawn or read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The library refused the query or the pixels.
    Input(pick3d::Error),
    /// No adapter gave a device, with wgpu's reason.
    NoAdapter(String),
    /// The device was lost or destroyed. Nothing that was made on it will work again.
    DeviceLost,
    /// A target has no width or no height.
    EmptyTarget,
    /// The device cannot draw or read back so many pixels.
    #[non_exhaustive]
    TargetTooLarge {
        /// The width and height that were asked for.
        size: [u32; 2],
        /// The device's longest side.
        max_side: u32,
        /// The device's largest buffer, in bytes. A pixel takes four.
        max_bytes: u64,
    },
    /// Data that has to lie in one texture does not fit.
    #[non_exhaustive]
    DataTooLarge {
        /// Which data.
        what: &'static str,
        /// Its size in bytes.
        bytes: u64,
        /// The most that the device holds.
        max_bytes: u64,
    },
    /// Waiting did not bring the ids: their encoder was not submitted, or this is a browser.
    NotArrived,
    /// wgpu ran out of memory or refused a call, with its message.
    Gpu(String),
}

impl From<pick3d::Error> for Error {
    fn from(error: pick3d::Error) -> Self {
        Self::Input(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::NoAdapter(why) => {
                write!(f, "no wgpu adapter was found; is a GPU driver installed? ({why})")
            }
            Self::DeviceLost => write!(f, "the wgpu device was lost"),
            Self::TargetTooLarge { size: [width, height], max_side, max_bytes } => write!(
                f,
                "a target of {width}x{height} pixels is too large: \
                 the device allows {max_side} on a side and {} in all",
                max_bytes / 4
            ),
            Self::DataTooLarge { what, bytes, max_bytes } => {
                write!(f, "{what} take {bytes} bytes, and the device allows {max_bytes}")
            }
            Self::EmptyTarget => write!(f, "a target must have a width and a height"),
            Self::NotArrived => {
                write!(f, "the ids have not arrived: submit their encoder, and in a browser poll")
            }
            Self::Gpu(message) => write!(f, "wgpu failed: {message}"),
        }
    }
}

impl std::error::Error for Error {}
