//! The loop of a worker that reads files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::message;

/// A library that reads model files.
pub trait Reader {
    type Arrays;
    type Scene;

    fn read(path: &Path) -> Result<Self::Arrays>;

    /// Where each corner of each face is, in the file's order. This is not timed.
    fn corners(arrays: &Self::Arrays) -> Vec<[f32; 3]>;

    /// Makes a scene of a file, and casts a ray in it.
    fn open(_path: &Path) -> Result<Self::Scene> {
        bail!("this library does not pick")
    }
}

/// Answers the driver's requests until it hangs up.
pub fn serve_files<R: Reader>() -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut path = PathBuf::new();
    while let Some(request) = message::read(&mut input)? {
        let name = request.name.as_str();
        let figure = match name {
            // Every worker starts with these, and this kind has no scene.
            "positions" | "triangles" | "transforms" | "build" => 0.0,
            "file" => {
                path = String::from_utf8(request.items()?)?.into();
                0.0
            }
            "load" => time(|| R::read(&path))?,
            "open" => time(|| R::open(&path))?,
            "peak" => peak_bytes()?,
            "corners" => {
                message::write(&mut output, name, &R::corners(&R::read(&path)?))?;
                continue;
            }
            _ => bail!("there is no request `{name}`"),
        };
        message::write(&mut output, name, &[figure])?;
    }
    Ok(())
}

/// Freeing the result is not timed.
fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _result = std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// The most that this process has had resident. It does not count what ran before `exec`.
fn peak_bytes() -> Result<f64> {
    let status =
        std::fs::read_to_string("/proc/self/status").context("peak memory is measured only on Linux")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(1024.0 * peak.context("the kernel gives no VmHWM")?.trim().parse::<f64>()?)
}
