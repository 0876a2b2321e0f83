#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pick3d_fuzz::model(bytes, "sample.3mf"));
