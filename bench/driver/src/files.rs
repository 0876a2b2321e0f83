//! The mesh as files, as common exporters write them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use bench_protocol::Arrays;
use bytemuck::cast_slice;

use crate::worker::Worker;

/// Binary files are written in the machine's byte order, which must be little-endian.
pub type Writer = fn(&Arrays, &mut dyn Write) -> io::Result<()>;

/// A file that is in the page cache, and is removed with this.
pub struct TempFile(PathBuf);

impl TempFile {
    pub fn new(mesh: &Arrays, write: Writer) -> Result<Self> {
        let path = std::env::temp_dir().join(format!("bench-{}.model", std::process::id()));
        let mut out = BufWriter::new(File::create_new(&path)?);
        let file = Self(path);
        write(mesh, &mut out)?;
        // Writing back must not fall in a timed pass.
        out.into_inner()?.sync_all()?;
        Ok(file)
    }

    pub fn give_to(&self, worker: &mut Worker) -> Result<()> {
        worker
            .send("file", self.0.to_str().context("the temporary folder's name is not UTF-8")?.as_bytes())
            .map(drop)
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// With six decimals, as from Blender.
pub fn obj(mesh: &Arrays, out: &mut dyn Write) -> io::Result<()> {
    mesh.positions.iter().try_for_each(|[x, y, z]| writeln!(out, "v {x:.6} {y:.6} {z:.6}"))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

pub fn stl(mesh: &Arrays, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&[0; 80])?;
    out.write_all(&(mesh.triangles.len() as u32).to_le_bytes())?;
    mesh.triangles.iter().try_for_each(|triangle| {
        let corners = triangle.map(|vertex| mesh.positions[vertex as usize]);
        out.write_all(&[&[0; 12], cast_slice(&corners), &[0; 2]].concat())
    })
}

pub fn ply(mesh: &Arrays, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", mesh.positions.len())?;
    writeln!(out, "property float x\nproperty float y\nproperty float z")?;
    writeln!(
        out,
        "element face {}\nproperty list uchar int vertex_indices\nend_header",
        mesh.triangles.len()
    )?;
    out.write_all(cast_slice(&mesh.positions))?;
    mesh.triangles
        .iter()
        .try_for_each(|triangle| out.write_all(&[&[3], cast_slice::<_, u8>(triangle)].concat()))
}

pub fn glb(mesh: &Arrays, out: &mut dyn Write) -> io::Result<()> {
    glb_of(mesh, r#"{"mesh":0}"#, out)
}

/// 100,000 nodes, each the child of the last and a step aside from it, and each with the mesh's first triangle.
pub fn deep_glb(mesh: &Arrays, out: &mut dyn Write) -> io::Result<()> {
    let positions = mesh.triangles[0].map(|vertex| mesh.positions[vertex as usize]).into();
    let link = |child| format!(r#"{{"mesh":0,"translation":[0.01,0,0],"children":[{child}]}},"#);
    let nodes = (1..100_000).map(link).collect::<String>() + r#"{"mesh":0}"#;
    glb_of(&Arrays { positions, triangles: vec![[0, 1, 2]], ..Arrays::default() }, &nodes, out)
}

fn glb_of(mesh: &Arrays, nodes: &str, out: &mut dyn Write) -> io::Result<()> {
    let binary: Vec<u8> = [cast_slice(&mesh.positions), cast_slice(&mesh.triangles)].concat();
    let (length, vertices, corners) = (binary.len(), mesh.positions.len(), 3 * mesh.triangles.len());
    let mut json = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{nodes}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":{vertices},"type":"VEC3"}},
        {{"bufferView":0,"byteOffset":{},"componentType":5125,"count":{corners},"type":"SCALAR"}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"buffers":[{{"byteLength":{length}}}]}}"#,
        12 * vertices
    );
    json += &" ".repeat(json.len().wrapping_neg() % 4);
    let [whole, text, data] =
        [28 + json.len() + length, json.len(), length].map(|it| (it as u32).to_le_bytes());
    let pieces: [&[u8]; 8] =
        [b"glTF\x02\0\0\0", &whole, &text, b"JSON", json.as_bytes(), &data, b"BIN\0", &binary];
    pieces.iter().try_for_each(|piece| out.write_all(piece))
}
