//! Variable-length records, which hold what a LAS file says besides its points.

use super::extra_bytes::up_to_zero;
use super::header::{read_uint, write_uint};

pub(super) type VlrId = (&'static str, usize);
pub(super) const LASZIP: VlrId = ("laszip encoded", 22204);
pub(super) const EXTRA_BYTES: VlrId = ("LASF_Spec", 4);

const HEADER_SIZE: usize = 54;
const EXTENDED_HEADER_SIZE: usize = 60;

#[derive(Clone, Debug)]
pub(super) struct Vlr {
    /// With its header.
    pub(super) bytes: Vec<u8>,
    header_size: usize,
}

impl Vlr {
    /// `data` has at most 65,535 bytes.
    pub(super) fn new((user, number): VlrId, data: &[u8]) -> Self {
        let mut bytes = vec![0; HEADER_SIZE];
        bytes[2..][..user.len()].copy_from_slice(user.as_bytes());
        write_uint(&mut bytes, 18, 2, number);
        write_uint(&mut bytes, 20, 2, data.len());
        bytes.extend_from_slice(data);
        Self { bytes, header_size: HEADER_SIZE }
    }

    /// Takes one from the start of `rest`, if that holds a whole one. Extended ones come after the points.
    pub(super) fn take(rest: &mut &[u8], is_extended: bool) -> Option<Self> {
        let (header_size, length_size) =
            if is_extended { (EXTENDED_HEADER_SIZE, 8) } else { (HEADER_SIZE, 2) };
        let length = read_uint(rest.get(..header_size)?, 20, length_size);
        Some(Self { bytes: rest.split_off(..length.checked_add(header_size)?)?.to_vec(), header_size })
    }

    pub(super) fn user(&self) -> &[u8] {
        up_to_zero(&self.bytes[2..18])
    }

    pub(super) fn is(&self, (user, number): VlrId) -> bool {
        self.user() == user.as_bytes() && read_uint(&self.bytes, 18, 2) == number
    }

    pub(super) fn data(&self) -> &[u8] {
        &self.bytes[self.header_size..]
    }

    /// Whether it tells where in the file the points are, which saving changes.
    pub(super) fn is_layout(&self) -> bool {
        self.is(LASZIP) || self.is(("LAStools", 30)) || self.user() == b"copc"
    }
}
