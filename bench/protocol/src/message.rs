//! A message is the line `NAME BYTES`, then that many bytes of numbers in the machine's byte order.

use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;

pub struct Message {
    pub name: String,
    bytes: Vec<u8>,
}

impl Message {
    pub fn items<T: Pod>(&self) -> Result<Vec<T>> {
        ensure!(self.bytes.len().is_multiple_of(size_of::<T>()), "`{}` ends inside an item", self.name);
        Ok(self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}

pub fn write<T: Pod>(output: &mut impl Write, name: &str, items: &[T]) -> Result<()> {
    writeln!(output, "{name} {}", size_of_val(items))?;
    output.write_all(bytemuck::cast_slice(items))?;
    Ok(output.flush()?)
}

/// The next message, or `None` when the other side has hung up.
pub fn read(input: &mut impl BufRead) -> Result<Option<Message>> {
    let mut line = String::new();
    if input.read_line(&mut line)? == 0 {
        return Ok(None);
    }
    let header = line.trim_end().split_once(' ').and_then(|(name, size)| Some((name, size.parse().ok()?)));
    let (name, size) = header.with_context(|| format!("{line:?} does not start a message"))?;
    let mut bytes = vec![0; size];
    input.read_exact(&mut bytes)?;
    Ok(Some(Message { name: name.to_owned(), bytes }))
}
