//! The container of a baked file, and its records. It knows no scene. `docs/baking.md` describes the bytes.
//!
//! Each module says what it stores, in a `baked.rs` of its own. Small values go in records, which are checked in full
//! on opening. Large arrays are borrowed unread, so whatever reads one must bear any contents.

mod attachment;
mod container;
mod record;
mod stored;

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use self::container::{Container, MAGIC};
use self::record::{ACCELERATION, SOURCE};
use crate::base::Error;

pub use attachment::Attachment;
pub(crate) use record::{Reader, Writer};
pub(crate) use stored::{ArrayItem, Stored, stored_fields};

/// Raise this with any change to what nodes, patches or the acceleration record mean. Files with another still open.
const LAYOUT: u32 = 1;

/// The records of a file.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) source: Writer,
    pub(crate) acceleration: Writer,
}

impl Output {
    pub(crate) fn write_file(&self, attachments: &[(&str, &[u8])], out: &mut dyn Write) -> io::Result<()> {
        let Self { source, acceleration } = self;
        let names = attachment::names(attachments);
        // What opening reads comes first, and together.
        let mut sections =
            vec![source.record(SOURCE), acceleration.record(ACCELERATION), names.record(attachment::TAGS)];
        sections.extend(attachment::sections(attachments));
        sections.extend(source.arrays(SOURCE).chain(acceleration.arrays(ACCELERATION)));
        container::write(&sections, LAYOUT, out)
    }
}

pub(crate) struct Input<'a> {
    pub(crate) source: Reader<'a>,
    /// `None` if it has another layout, and must be worked out again.
    pub(crate) acceleration: Option<Reader<'a>>,
}

/// The bytes of a baked scene: a memory map, a `Vec` or a static slice. Cloning is cheap, and shares them.
///
/// Opening refuses a truncated or newer file, and reads no large array. Damage in one can give wrong answers, but
/// nothing worse, and [`verify`](Self::verify) finds it.
///
/// Bytes that start on a multiple of 64, as a map's do, are used where they are. Others are copied once. To embed a
/// file with no copy, align it:
///
/// ```
/// # macro_rules! include_bytes { ($path:expr) => { &[0_u8; 1] } }
/// #[repr(C, align(64))]
/// struct Aligned<Bytes: ?Sized>(Bytes);
///
/// static LEVEL: &Aligned<[u8]> = &Aligned(*include_bytes!("level.baked"));
/// let scene = pick3d::Scene::from_baked(&LEVEL.0);
/// # assert!(LEVEL.0.as_ptr().addr() % 64 == 0 && scene.is_err());
/// ```
#[derive(Clone)]
pub struct Baked(Arc<Container>);

impl Baked {
    /// Whether bytes begin as a baked file does. The first eight are enough.
    pub fn recognises(start: &[u8]) -> bool {
        // The first byte alone is also that of a PNG.
        start.len() > 1 && MAGIC.starts_with(&start[..start.len().min(MAGIC.len())])
    }

    /// Checks the header and the lengths.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Container::open(Arc::new(bytes)).map(|container| Self(Arc::new(container)))
    }

    pub(crate) fn input(&self) -> Result<Input<'_>, Error> {
        let source = Reader::of(&self.0, SOURCE)?;
        let acceleration = (!self.needs_rebuild()).then(|| Reader::of(&self.0, ACCELERATION)).transpose()?;
        Ok(Input { source, acceleration })
    }

    /// Reads the whole file, and finds damage anywhere in it by checksum.
    ///
    /// ```
    /// let mut bytes = Vec::new();
    /// pick3d::Scene::new().bake(&mut bytes)?;
    /// assert!(pick3d::Baked::new(bytes.clone())?.verify().is_ok());
    ///
    /// *bytes.last_mut().unwrap() ^= 1;
    /// assert!(pick3d::Baked::new(bytes)?.verify().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(&self) -> Result<(), Error> {
        self.0.verify()
    }

    /// Whether it was baked by a release with other indexes, so that [`scene`](Self::scene) builds them again.
    pub fn needs_rebuild(&self) -> bool {
        self.0.layout != LAYOUT
    }
}

impl fmt::Debug for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baked").field("sections", &self.0.sections.len()).finish_non_exhaustive()
    }
}
