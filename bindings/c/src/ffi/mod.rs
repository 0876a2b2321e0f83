//! The header's declarations, and all that follows a pointer of the caller's. No other module has unsafe code.
//!
//! The pointers in these structs are private, so a struct that has one came from the caller, who keeps it valid for the
//! call. Such a struct must not be stored.

mod array;
mod callbacks;
mod columns;
mod defaults;
mod memory;
mod pointers;

pub(crate) use self::callbacks::Release;
pub(crate) use self::memory::{Bytes, map_file};
pub(crate) use self::pointers::{List, Out};

use self::callbacks::Callback;
use self::memory::read_bytes;
use self::pointers::{Plain, init, read, read_items, read_text};
use crate::failure::call;

include!(concat!(env!("OUT_DIR"), "/pick3d.rs"));
