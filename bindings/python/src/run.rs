//! How work leaves the interpreter: without the GIL, open to Ctrl-C, and safe from panics and forks.
//!
//! A forked child has none of its parent's threads. So each process makes its own pool, and a fork waits until no call
//! is under way, since the locks that one held would never be released in the child.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

crate::export!(before_fork, after_fork_in_parent, after_fork_in_child);

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// That of a main thread, on which the command reads the same files.
const STACK_BYTES: usize = 8 << 20;

static POOL: Mutex<Option<&'static ThreadPool>> = Mutex::new(None);
/// These two change only under the GIL.
static ACTIVE_CALLS: AtomicUsize = AtomicUsize::new(0);
static WAITING_FORKS: AtomicUsize = AtomicUsize::new(0);
static IS_FORKED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Where a call's work runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    /// On the calling thread, so that it neither wakes another nor queues behind a batch. Also for what cannot be cancelled.
    Brief,
    /// In the pool, while the calling thread listens for signals.
    Long,
}

impl Work {
    /// For this many rows, each of which takes microseconds.
    pub(crate) fn of_rows(count: usize) -> Self {
        if count <= 16 { Self::Brief } else { Self::Long }
    }

    /// Must be called within [`released`].
    pub(crate) fn run<T: Send>(self, work: impl FnOnce(&Interrupt) -> Result<T> + Send) -> Result<T> {
        let interrupt = &Interrupt::default();
        // Outside a pool the core falls back on rayon's global one, which a child may have inherited without its threads.
        if self == Self::Brief && !IS_FORKED.load(SeqCst) {
            return work(interrupt);
        }
        let (sender, receiver) = mpsc::channel();
        pool()?.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work(interrupt)));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return result,
                    // The scope passes on the panic that caused this.
                    Err(RecvTimeoutError::Disconnected) => return Err(pick3d::Error::Cancelled.into()),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                    interrupt.set();
                    return Err(raised.into());
                }
            }
        })
    }
}

/// Set once a call must end early, such as when the handler of Ctrl-C has raised an exception.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn set(&self) {
        self.0.store(true, SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// A progress function that cancels.
    pub(crate) fn progress(&self) -> impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static {
        let interrupt = self.clone();
        move |_| if interrupt.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Runs `call` on this thread without the GIL. Every lock is taken within it, and never in the pool, where a waiting
/// worker takes up other calls' jobs.
pub(crate) fn released<T: Send>(py: Python<'_>, call: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_IN_CALL.replace(true) {
        let why = "a signal's handler cannot use pick3d while it interrupts another call to it";
        return Err(PyRuntimeError::new_err(why).into());
    }
    wait_for(py, || WAITING_FORKS.load(SeqCst) == 0);
    ACTIVE_CALLS.fetch_add(1, SeqCst);
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(call)).map_err(Error::of_panic)?);
    ACTIVE_CALLS.fetch_sub(1, SeqCst);
    IS_IN_CALL.set(false);
    result
}

fn pool() -> Result<&'static ThreadPool> {
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pool) = *slot {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().stack_size(STACK_BYTES).thread_name(|n| format!("pick3d-{n}")).build();
    let pool =
        pool.map_err(|error| Error::from(std::io::Error::other(format!("cannot start threads: {error}"))))?;
    // Each thread takes its share of memory now, before any call asks what is left.
    pool.broadcast(|_| std::hint::black_box(Box::new(0)));
    // It is never dropped, since that would signal threads that a child does not have.
    Ok(*slot.insert(Box::leak(Box::new(pool))))
}

fn wait_for(py: Python<'_>, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

#[pyfunction]
fn before_fork(py: Python<'_>) {
    WAITING_FORKS.fetch_add(1, SeqCst);
    // A signal's handler that forks would wait for the call that it interrupts.
    wait_for(py, || IS_IN_CALL.get() || ACTIVE_CALLS.load(SeqCst) == 0);
}

#[pyfunction]
fn after_fork_in_parent() {
    // A fork that began before the import has not been counted.
    WAITING_FORKS.store(WAITING_FORKS.load(SeqCst).saturating_sub(1), SeqCst);
}

#[pyfunction]
fn after_fork_in_child() {
    WAITING_FORKS.store(0, SeqCst);
    IS_FORKED.store(true, SeqCst);
    *POOL.lock().unwrap_or_else(PoisonError::into_inner) = None;
}
