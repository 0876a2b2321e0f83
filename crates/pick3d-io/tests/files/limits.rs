use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use pick3d_io::Limit;
use serde_json::json;

use super::builder::*;
use super::*;

#[test]
fn each_limit_admits_what_it_says_and_no_more() {
    let chain = Gltf::new(json!([{"children": [1]}, {"children": [2]}, {"mesh": 0}, {}])).text();
    let mut morphed = Gltf::new(json!([{"mesh": 0}, {"mesh": 0}]));
    morphed.primitive()["targets"] = json!([{"POSITION": 0}, {"POSITION": 0}]);
    let mut cases: Vec<(Limit, u64, Vec<u8>)> = vec![
        (Limit::FileBytes, obj::TEXT.len() as u64, obj::TEXT.into()),
        (Limit::DecodedBytes, 36 + 1, Gltf::new(json!([{"name": "a", "mesh": 0}])).text().into()),
        (Limit::Vertices, 5, las::plain(2, 0, 5)),
        (Limit::Elements, 3, points::LISTS[0].0.into()),
        (Limit::Objects, 2, obj::TEXT.replace("f 1 3", "o other\nf 1 3").into()),
        (Limit::Objects, 4, chain.clone().into()),
        (Limit::Objects, 3, instancing::row().glb()),
        (Limit::Instances, 2, instancing::row().glb()),
        (Limit::Depth, 3, chain.into()),
        (Limit::RigValues, 6, morphed.text().into()),
        (Limit::PoseValues, 4, morphed.text().into()),
    ];
    for square in [obj::TEXT.into(), stl::TEXT.into(), stl::binary("", 2), ply::TEXT.into(), gltf::glb()] {
        cases.extend([(Limit::Vertices, 4, square.clone()), (Limit::Elements, 2, square)]);
    }
    for (limit, needed, bytes) in cases {
        let load = |most| Loader::new().limit(limit, most).load_bytes(&bytes, "sample");
        load(needed).unwrap();
        let error = load(needed - 1).unwrap_err();
        assert_eq!(error.limit(), Some(limit));
        assert_mentions(&error.to_string(), &[&format!("more than {} ", needed - 1), &format!("`{limit}`")]);
    }
}

#[test]
fn an_image_past_a_limit_leaves_its_faces_whole() {
    for limit in [Limit::ImageTexels, Limit::MaskTexels] {
        let model = Loader::new().limit(limit, 3).load_bytes(&masks::leaf().glb(), "leaf").unwrap();
        assert_mentions(&warnings(&model), &["2 by 2", &limit.to_string()]);
    }
}

#[test]
fn a_small_file_that_repeats_its_data_is_refused_before_any_is_copied() {
    let mut file = Gltf::new(json!([{"mesh": 0}]));
    let primitive = json!({"attributes": {"POSITION": file.floats(&[[0.0; 3]; 30_000])}});
    file["meshes"][0]["primitives"] = vec![primitive; 20_000].into();
    // Copying a single primitive would go past this limit first.
    let loader = Loader::new().limit(Limit::DecodedBytes, 100);
    assert_eq!(loader.load_bytes(file.text().as_bytes(), "bomb").unwrap_err().limit(), Some(Limit::Vertices));
}

/// A function that breaks once it has been called `calls` times, and what it is told.
fn listener(calls: usize) -> (impl Fn(f64) -> ControlFlow<()>, Arc<Mutex<Vec<f64>>>) {
    let told = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&told);
    let report = move |fraction| {
        let mut told = told.lock().unwrap();
        told.push(fraction);
        if told.len() < calls { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    (report, heard)
}

/// Runs some work to its end, and then stops it at each of its reports in turn.
fn check_progress(
    work: impl Fn(Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>) -> Result<(), pick3d_io::Error>,
) {
    let (report, heard) = listener(usize::MAX);
    work(Box::new(report)).unwrap();
    let fractions = heard.lock().unwrap().clone();
    assert!(fractions.len() > 3 && fractions.is_sorted() && fractions[0] < 0.2, "{fractions:?}");
    assert_eq!(fractions.last(), Some(&1.0));
    for calls in 1..=fractions.len() {
        let (report, heard) = listener(calls);
        assert!(work(Box::new(report)).unwrap_err().is_cancelled());
        assert_eq!(heard.lock().unwrap().len(), calls);
    }
}

#[test]
fn a_load_reports_in_order_and_can_be_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let texts = [obj::TEXT, stl::TEXT, ply::TEXT, points::LISTS[0].0].map(Vec::from);
    for bytes in texts.into_iter().chain([stl::binary("", 2), gltf::glb(), las::plain(2, 0, 5)]) {
        std::fs::write(&path, bytes).unwrap();
        check_progress(|report| Loader::new().progress(report).load(&path).map(drop));
    }
}

#[test]
fn a_bake_that_is_stopped_leaves_the_old_file() {
    let (folder, model) = (tempfile::tempdir().unwrap(), load(obj::TEXT));
    let path = folder.path().join("square.baked");
    check_progress(|report| {
        std::fs::write(&path, "old").unwrap();
        let done = model.bake_with_progress(&path, report);
        let expected = if done.is_ok() { baked::baked(&model) } else { b"old".into() };
        assert!(std::fs::read(&path).unwrap() == expected);
        done
    });
}
