//! All of a LAS file but its points, and how that is written round other points.

use std::io::{self, Write};

use super::extra_bytes::ExtraField;
use super::grid::Grid;
use super::header::{Header, SIZE, SIZE_1_4, read_uint, write_uint};
use super::vlr::{EXTRA_BYTES, Vlr};
use crate::text::quote;

#[derive(Debug)]
pub(crate) struct LasContainer {
    header: Vec<u8>,
    pub(crate) grid: Grid,
    vlrs: Vec<Vlr>,
    /// What lies between those and the points.
    padding: Vec<u8>,
    extended_vlrs: Vec<Vlr>,
    /// Which of the extended ones holds the waveforms.
    waveforms: Option<usize>,
}

impl LasContainer {
    /// Also says whether every record that the header counts was there.
    pub(super) fn read(file: &[u8], header: &Header) -> (Self, bool) {
        let (head, mut rest) = file[..header.points.start].split_at(read_uint(file, 94, 2));
        let count = read_uint(head, 100, 4);
        let mut vlrs = Vec::from_iter((0..count).map_while(|_| Vlr::take(&mut rest, false)));
        let mut is_whole = vlrs.len() == count;
        vlrs.retain(|vlr| !vlr.is_layout());

        let (mut extended_vlrs, mut waveforms) = (Vec::new(), None);
        let runs = header.extended_vlrs.into_iter().chain(header.waveforms.map(|start| (start, 1)));
        for (start, count) in runs.filter(|&(start, _)| start >= header.points.start) {
            let mut after = file.get(start..).unwrap_or_default();
            for _ in 0..count {
                let is_waveforms = header.waveforms == Some(file.len() - after.len());
                let Some(vlr) = Vlr::take(&mut after, true) else {
                    is_whole = false;
                    break;
                };
                // In LAS 1.4, the header points to the waveforms and also counts them among the others.
                let is_repeat = is_waveforms && waveforms.is_some();
                if !vlr.is_layout() && !is_repeat {
                    waveforms = waveforms.or(is_waveforms.then_some(extended_vlrs.len()));
                    extended_vlrs.push(vlr);
                }
            }
        }
        let (header, grid, padding) = (head.to_vec(), header.grid, rest.to_vec());
        (Self { header, grid, vlrs, padding, extended_vlrs, waveforms }, is_whole)
    }

    /// For LAS 1.4, in one of the formats from 6 on.
    pub(crate) fn new(format: u8, record_size: usize, extra: &[ExtraField], grid: Grid) -> Self {
        let mut header = vec![0; SIZE_1_4];
        // The flag says that a coordinate system would be WKT, as these formats must.
        for (at, bytes) in
            [(0, &b"LASF"[..]), (6, &[16]), (24, &[1, 4]), (26, b"EXTRACTION"), (58, b"pick3d")]
        {
            header[at..][..bytes.len()].copy_from_slice(bytes);
        }
        write_uint(&mut header, 94, 2, SIZE_1_4);
        header[104] = format;
        write_uint(&mut header, 105, 2, record_size);
        let descriptors = Vec::from_iter(extra.iter().flat_map(ExtraField::descriptor));
        let vlrs = Vec::from_iter((!extra.is_empty()).then(|| Vlr::new(EXTRA_BYTES, &descriptors)));
        Self { header, grid, vlrs, padding: Vec::new(), extended_vlrs: Vec::new(), waveforms: None }
    }

    pub(super) fn extra_bytes(&self) -> &[u8] {
        self.all_vlrs().find(|vlr| vlr.is(EXTRA_BYTES)).map_or(&[], Vlr::data)
    }

    /// Names what it holds that is not a column, with repeats.
    pub(crate) fn contents(&self) -> impl Iterator<Item = String> {
        self.all_vlrs().filter(|vlr| !vlr.is(EXTRA_BYTES)).map(|vlr| match vlr.user() {
            b"LASF_Projection" | b"liblas" => "the coordinate system".into(),
            user => format!("the LAS record {}", quote(user)),
        })
    }

    fn all_vlrs(&self) -> impl Iterator<Item = &Vlr> {
        self.vlrs.iter().chain(&self.extended_vlrs)
    }

    fn format(&self) -> u8 {
        self.header[104] & 0x3F
    }

    /// Writes a file of these records, whose coordinates are on `grid`.
    pub(crate) fn write(
        &self,
        records: &[u8],
        grid: &Grid,
        compresses: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let record_size = read_uint(&self.header, 105, 2);
        let size_of = |vlrs: &[Vlr]| vlrs.iter().map(|vlr| vlr.bytes.len()).sum::<usize>();
        let head_size = self.header.len() + size_of(&self.vlrs) + self.padding.len();
        let compressed = compresses
            .then(|| super::compress(records, self.format(), record_size, head_size))
            .transpose()?;
        let (laszip, points) =
            compressed.as_ref().map_or((None, records), |(vlr, points)| (Some(vlr), points));
        let start = head_size + laszip.map_or(0, |vlr| vlr.bytes.len());
        let end = start + points.len();

        let mut header = self.header.clone();
        write_uint(&mut header, 96, 4, start);
        write_uint(&mut header, 100, 4, self.vlrs.len() + usize::from(compresses));
        header[104] = self.format() | if compresses { 0x80 } else { 0 };
        self.summarise(records.chunks_exact(record_size), grid, &mut header);
        if let Some(index) = self.waveforms {
            write_uint(&mut header, SIZE, 8, end + size_of(&self.extended_vlrs[..index]));
        }
        if Header::is_1_4(&header) {
            write_uint(&mut header, 235, 8, if self.extended_vlrs.is_empty() { 0 } else { end });
            write_uint(&mut header, 243, 4, self.extended_vlrs.len());
        }

        out.write_all(&header)?;
        self.vlrs.iter().chain(laszip).try_for_each(|vlr| out.write_all(&vlr.bytes))?;
        out.write_all(&self.padding)?;
        out.write_all(points)?;
        self.extended_vlrs.iter().try_for_each(|vlr| out.write_all(&vlr.bytes))
    }

    /// Puts the counts, the grid and the bounds in a header.
    fn summarise<'a>(&self, records: impl Iterator<Item = &'a [u8]>, grid: &Grid, header: &mut [u8]) {
        let is_legacy = self.format() < 6;
        // All points, and then those of each return number.
        let mut counts = [0; 16];
        let mut bounds = [[f64::NEG_INFINITY, f64::INFINITY]; 3];
        for record in records {
            let return_number = usize::from(record[14] & if is_legacy { 7 } else { 15 });
            counts[0] += 1;
            counts[return_number] += usize::from(return_number > 0);
            for ([most, least], x) in bounds.iter_mut().zip(grid.position(record)) {
                (*most, *least) = (most.max(x), least.min(x));
            }
        }
        let floats = grid.scale.iter().chain(&grid.offset).chain(bounds.as_flattened());
        header[131..SIZE]
            .iter_mut()
            .zip(floats.flat_map(|x| x.to_le_bytes()))
            .for_each(|(to, byte)| *to = byte);

        let is_1_4 = Header::is_1_4(header);
        for (index, count) in counts.into_iter().enumerate() {
            if index <= 5 {
                write_uint(header, 107 + 4 * index, 4, if is_legacy || !is_1_4 { count } else { 0 });
            }
            if is_1_4 {
                write_uint(header, 247 + 8 * index, 8, count);
            }
        }
    }
}
