//! E57 laser scans, through the `e57` crate. Each scan is an object, and its pose is that one's transform.

mod table;

use std::error::Error;
use std::io::Cursor;

use e57::{CartesianCoordinate, E57Reader, PointCloud, RecordDataType, RecordName, Transform};
use quick_xml::events::Event;

use crate::description::motion::Trs;
use crate::description::{Description, Node, SourceIndexMap, element_number};
use crate::error::{Diagnostic, Result, diagnostic};
use crate::progress::PARSING;
use crate::scalar::length_at;
use crate::source::Source;
use crate::warning::Warnings;

/// The crate's XML parser recurses, and it unpacks a packet for every field at once.
const MAX_DEPTH: usize = 32;
const MAX_FIELDS: usize = 64;
/// Where the header has the file's length, whose low 32 bits are enough to show that it is cut short.
const LENGTH_OFFSET: usize = 16;

type Reader<'a> = E57Reader<Cursor<&'a [u8]>>;

pub(crate) fn read(bytes: &[u8], source: &Source, warnings: &mut Warnings) -> Result<Description> {
    if length_at(bytes, LENGTH_OFFSET).is_none_or(|length| length > bytes.len()) {
        return Err(diagnostic!("the file is cut short").at(format_args!("byte {}", bytes.len())));
    }
    check_depth(&Reader::raw_xml(Cursor::new(bytes)).map_err(damaged)?)?;
    let mut reader = Reader::new(Cursor::new(bytes)).map_err(damaged)?;
    let scans = reader.pointclouds();
    let count = scans.iter().map(|scan| scan.records).fold(0, u64::saturating_add);
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    source.budget.check_size(count, count)?;
    source.progress.begin(PARSING, count);

    let (mut description, mut done) = (Description::default(), 0);
    for (index, scan) in scans.iter().enumerate() {
        let location = format!("scan {index}");
        let name = scan.name.clone().filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| if scans.len() == 1 { source.stem() } else { location.clone() });
        let own = read_scan(&mut reader, scan, name, done, source).map_err(|it| it.at(&location))?;
        done += scan.records as usize;
        if own.meshes.is_empty() {
            warnings.add_at("skipped a scan that has no valid points", || &location);
        }
        let mesh = Some(description.meshes.len());
        description.nodes.extend(own.nodes.into_iter().map(|node| Node { mesh, ..node }));
        description.meshes.extend(own.meshes);
    }
    Ok(description)
}

/// `done` is how many points the scans before it have.
fn read_scan(
    reader: &mut Reader,
    scan: &PointCloud,
    name: String,
    done: usize,
    source: &Source,
) -> Result<Description> {
    let varies = |kind: &RecordDataType| match kind {
        RecordDataType::Integer { min, max } | RecordDataType::ScaledInteger { min, max, .. } => min < max,
        RecordDataType::Single { .. } | RecordDataType::Double { .. } => true,
    };
    // Points that take no bytes would never end.
    if scan.prototype.len() > MAX_FIELDS || !scan.prototype.iter().any(|field| varies(&field.data_type)) {
        return Err(diagnostic!(
            Unsupported,
            "its points have over {MAX_FIELDS} fields, or none that varies"
        ));
    }
    source.budget.spend_decoded(scan.records as usize, size_of::<[f64; 3]>())?;
    let mut points = reader.pointcloud_simple(scan).map_err(damaged)?;
    points.apply_pose(false);
    points.normalize_color(false);
    points.normalize_intensity(false);

    let (mut positions, mut numbers) = (Vec::new(), SourceIndexMap::default());
    // The crate gives `Internal` after a packet that completes no point, and reads on when it is asked again.
    for (number, point) in points.filter(|it| !matches!(it, Err(e57::Error::Internal { .. }))).enumerate() {
        source.progress.advance_to(done + number)?;
        let point = point.map_err(|error| damaged(error).at(format_args!("point {number}")))?;
        // The others are beams that met nothing.
        if let CartesianCoordinate::Valid { x, y, z } = point.cartesian {
            numbers.set_from(positions.len() as u32, element_number(number)?);
            positions.push([x, y, z]);
        }
    }
    let Transform { rotation: q, translation: t } = scan.transform.clone().unwrap_or_default();
    let pose = Trs::new([t.x, t.y, t.z], [q.x, q.y, q.z, q.w], [1.0; 3])
        .ok_or_else(|| diagnostic!("the rotation of its pose is not a unit quaternion"))?;

    let table = source.with_attributes.then(|| table::read(reader, scan, &source.budget)).transpose()?;
    let mut description = Description::from_points(positions, precision(scan), name)?.with_table(table);
    if let ([mesh], [node]) = (&mut description.meshes[..], &mut description.nodes[..]) {
        (mesh.metadata.vertices, node.transform) = (numbers, Some(pose.matrix()));
    }
    Ok(description)
}

fn precision(scan: &PointCloud) -> f64 {
    use RecordName::{CartesianX, CartesianY, CartesianZ, SphericalRange};
    let steps = scan.prototype.iter().filter_map(|field| match (&field.name, &field.data_type) {
        (
            CartesianX | CartesianY | CartesianZ | SphericalRange,
            RecordDataType::ScaledInteger { scale, .. },
        ) => Some(scale.abs()),
        _ => None,
    });
    steps.fold(0.0, f64::max) / 2.0
}

fn check_depth(xml: &[u8]) -> Result<()> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_reader(xml), 0);
    loop {
        match reader.read_event().map_err(|error| Diagnostic::new(error).at("its XML"))? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(diagnostic!("its XML is over {MAX_DEPTH} deep"));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn damaged(error: e57::Error) -> Diagnostic {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    Diagnostic::new(Vec::from_iter(causes.map(ToString::to_string)).join(": "))
}
