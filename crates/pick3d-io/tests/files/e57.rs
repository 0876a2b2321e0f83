use std::io::Cursor;

use ::e57::{E57Writer, Quaternion, Record, RecordValue, Transform, Translation};
use pick3d_io::{Format, Limit};

use super::builder::{assert_near, vertices};
use super::*;

/// A turned scan whose first beam met nothing, and a spherical one with no name.
pub(super) fn sample() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = E57Writer::new(&mut file, "file").unwrap();
    let fields = [
        Record::CARTESIAN_X_F64,
        Record::CARTESIAN_Y_F64,
        Record::CARTESIAN_Z_F64,
        Record::CARTESIAN_INVALID_STATE,
    ];
    let mut scan = writer.add_pointcloud("a", fields.into()).unwrap();
    scan.set_name(Some("hall".into()));
    scan.set_sensor_model(Some("P40".into()));
    let rotation = Quaternion { w: 0.5f64.sqrt(), x: 0.0, y: 0.0, z: 0.5f64.sqrt() };
    scan.set_transform(Some(Transform { rotation, translation: Translation { x: 5e6, y: 0.0, z: 0.0 } }));
    for (position, state) in [([0.0; 3], 2), ([1.0, 2.0, 3.0], 0)] {
        let values = position.map(RecordValue::Double).into_iter().chain([RecordValue::Integer(state)]);
        scan.add_point(values.collect()).unwrap();
    }
    scan.finalize().unwrap();
    let fields =
        [Record::SPHERICAL_RANGE_F64, Record::SPHERICAL_AZIMUTH_F64, Record::SPHERICAL_ELEVATION_F64];
    let mut scan = writer.add_pointcloud("b", fields.into()).unwrap();
    scan.add_point([2.0, std::f64::consts::FRAC_PI_2, 0.0].map(RecordValue::Double).into()).unwrap();
    scan.finalize().unwrap();
    writer.finalize().unwrap();
    drop(writer);
    file.into_inner()
}

#[test]
fn each_scan_is_an_object_at_its_pose() {
    let model = load(sample());
    assert_eq!((model.format(), warnings(&model)), (Format::E57, String::new()));
    assert_near(&vertices(&model, "hall"), &[[5e6 - 2.0, 1.0, 3.0]]);
    assert_near(&vertices(&model, "scan 1"), &[[0.0, 2.0, 0.0]]);
    assert_eq!(model.vertex_number(model.scene().objects().next().unwrap(), 0), 1);
}

#[test]
fn damage_and_size_are_refused() {
    let mut bytes = sample();
    let error = Loader::new().limit(Limit::Vertices, 2).load_bytes(&bytes, "sample").unwrap_err();
    assert_eq!(error.limit(), Some(Limit::Vertices));
    assert_refused(&bytes[..1024], &["cut short"]);
    bytes[100] ^= 1;
    assert_refused(bytes, &["checksum"]);
}
