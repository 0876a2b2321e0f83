//! Scenes as files that open with no rebuild. `docs/baked-format.md` describes the bytes.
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

use crate::{Error, Scene};
pub use attachment::Attachment;
use container::{Container, MAGIC};
use record::{ACCELERATION, SOURCE};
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

pub(crate) struct Input<'a> {
    pub(crate) source: Reader<'a>,
    /// `None` if it has another layout, and must be worked out again.
    pub(crate) acceleration: Option<Reader<'a>>,
}

impl Scene {
    /// Writes the scene with its indexes, for [`Scene::from_baked`]. The same scene always gives the same bytes.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Ray, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let sail = Mesh::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let sail = scene.add_geometry(sail);
    /// let sail = scene.add(Object::new(sail))?;
    /// let mut bytes = Vec::new();
    /// scene.bake(&mut bytes)?;
    ///
    /// let opened = Scene::from_baked(bytes)?;
    /// let hit = opened.query_world().cast(&Ray::new([0.25, 0.25, 5.0], [0.0, 0.0, -1.0])?);
    /// assert_eq!(hit.map(|hit| hit.object), Some(sail));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bake(&self, out: impl Write) -> io::Result<()> {
        self.bake_with(&[], out)
    }

    /// The same, with named bytes of the caller's own, which come back as [attachments](Baked::attachment).
    pub fn bake_with(&self, attachments: &[(&str, &[u8])], mut out: impl Write) -> io::Result<()> {
        let mut output = Output::default();
        self.write(&mut output);
        let Output { source, acceleration } = &output;
        let names = attachment::names(attachments);
        // What opening reads comes first, and together.
        let mut sections =
            vec![source.record(SOURCE), acceleration.record(ACCELERATION), names.record(attachment::KINDS)];
        sections.extend(attachment::sections(attachments));
        sections.extend(source.arrays(SOURCE).chain(acceleration.arrays(ACCELERATION)));
        container::write(&sections, LAYOUT, &mut out)
    }

    /// Opens what [`Scene::bake`] or `pick3d bake` wrote. Short for `Baked::new(bytes)?.scene()`, which [says](Baked)
    /// what is checked and what is copied.
    pub fn from_baked(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Baked::new(bytes)?.scene()
    }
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

    /// The scene, in time proportional to the number of its objects and geometries, which keep their ids.
    ///
    /// It can be edited like any other. An array is copied when it is first changed, and the bytes never are.
    pub fn scene(&self) -> Result<Scene, Error> {
        let source = Reader::of(&self.0, SOURCE)?;
        let acceleration = (!self.needs_rebuild()).then(|| Reader::of(&self.0, ACCELERATION)).transpose()?;
        Scene::read(&mut Input { source, acceleration })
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
