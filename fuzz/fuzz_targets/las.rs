#![no_main]

use std::panic;

/// libFuzzer's hook aborts, even where the reader would turn the decoder's panic into an error.
fn let_the_decoder_unwind() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("/laz-")) {
            abort(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: let_the_decoder_unwind(), |bytes: &[u8]| pick3d_fuzz::model(bytes, "sample.las"));
