//! One library's process, seen from the driver.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use bench_protocol::message::{self, Message};
use bench_protocol::{Arrays, FirstHit, ScreenReply, ScreenRequest};
use bytemuck::Pod;

use crate::worker_spec::{Threads, WorkerSpec};

pub struct Worker {
    pub name: &'static str,
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    /// Starts a worker and has it build this scene.
    pub fn start(spec: &WorkerSpec, threads: Threads, arrays: &Arrays) -> Result<Self> {
        let mut command = spec.command(threads);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.with_context(|| format!("cannot start {}", spec.name))?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut worker = Self { name: spec.name, process, replies };
        worker.send("positions", &arrays.positions)?;
        worker.send("triangles", &arrays.triangles)?;
        worker.send("transforms", &arrays.transforms)?;
        worker.measure("build")?;
        Ok(worker)
    }

    /// Sends a request and waits for its reply.
    pub fn send<T: Pod>(&mut self, request: &str, items: &[T]) -> Result<Message> {
        let requests = self.process.stdin.as_mut().expect("it is piped");
        let reply = message::write(requests, request, items).and_then(|()| message::read(&mut self.replies));
        let reply = reply.and_then(|reply| reply.context("its worker stopped"));
        let reply = reply.with_context(|| format!("{} did not answer `{request}`", self.name))?;
        ensure!(reply.name == request, "{} answered `{request}` with `{}`", self.name, reply.name);
        Ok(reply)
    }

    /// Runs one pass of a request whose reply is a figure.
    pub fn measure(&mut self, request: &str) -> Result<f64> {
        let figure = self.send::<u8>(request, &[])?.items()?.pop();
        figure.with_context(|| format!("{} gave no figure for `{request}`", self.name))
    }

    /// Runs one pass of a request about the screen.
    pub fn find(&mut self, request: &str, screen_request: &ScreenRequest) -> Result<ScreenReply> {
        ScreenReply::from_numbers(&self.send(request, &screen_request.to_numbers())?.items()?)
    }

    /// Replaces the worker's rays, and casts them.
    pub fn answers(&mut self, rays: &[bench_protocol::Ray]) -> Result<Vec<FirstHit>> {
        self.send("rays", rays)?;
        let answers = self.send::<u8>("answers", &[])?.items()?;
        ensure!(
            answers.len() == rays.len(),
            "{} answered {} of {} rays",
            self.name,
            answers.len(),
            rays.len()
        );
        Ok(answers)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it. Its exit must not overlap the next timed pass.
        let _ = self.process.wait();
    }
}
