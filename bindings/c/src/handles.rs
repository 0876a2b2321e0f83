//! The values that the caller owns. Each has an id that is never given again, and a lock that is never waited for.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, TryLockError};

use crate::failure::{Failure, Outcome};
use crate::ffi;
use crate::functions::{SceneDrag, SceneEdit};

type Entry = Arc<dyn Any + Send + Sync>;

static TABLE: RwLock<BTreeMap<u64, Entry>> = RwLock::new(BTreeMap::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

pub(crate) fn count() -> usize {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).len()
}

pub(crate) trait Handle: Copy {
    type Value: Send + Sync + 'static;
    const KIND: &str;

    fn from_id(id: u64) -> Self;

    fn id(self) -> u64;

    fn new(value: Self::Value) -> Self {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        TABLE.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(RwLock::new(value)));
        Self::from_id(id)
    }

    fn destroy(self) -> Outcome {
        if self.id() == 0 {
            return Ok(());
        }
        // Held here so that it drops after the table is unlocked: that may call the caller's release function.
        let _value = find(self)?;
        let removed = TABLE.write().unwrap_or_else(PoisonError::into_inner).remove(&self.id());
        removed.map(drop).ok_or_else(|| stale(Self::KIND, self.id()))
    }

    fn read<T>(self, body: impl FnOnce(&Self::Value) -> Outcome<T>) -> Outcome<T> {
        body(&*find(self)?.try_read().map_err(|error| locked(Self::KIND, &error, "changing"))?)
    }

    fn write<T>(self, body: impl FnOnce(&mut Self::Value) -> Outcome<T>) -> Outcome<T> {
        body(&mut *find(self)?.try_write().map_err(|error| locked(Self::KIND, &error, "using"))?)
    }

    /// For a change that cannot fail.
    fn change<T>(self, body: impl FnOnce(&mut Self::Value) -> T) -> Outcome<T> {
        self.write(|value| Ok(body(value)))
    }
}

fn find<H: Handle>(handle: H) -> Outcome<Arc<RwLock<H::Value>>> {
    let entry = TABLE.read().unwrap_or_else(PoisonError::into_inner).get(&handle.id()).cloned();
    entry.and_then(|entry| entry.downcast().ok()).ok_or_else(|| stale(H::KIND, handle.id()))
}

fn stale(kind: &str, id: u64) -> Failure {
    let why = if id == 0 { "is null".into() } else { format!("{id} was destroyed, or never was a {kind}") };
    Failure::new(ffi::STALE_HANDLE, format!("the {kind} {why}"))
}

fn locked<T>(kind: &str, error: &TryLockError<T>, doing: &str) -> Failure {
    match error {
        TryLockError::WouldBlock => Failure::new(ffi::BUSY, format!("another call is {doing} the {kind}")),
        TryLockError::Poisoned(_) => {
            Failure::new(ffi::INTERNAL, format!("a bug in pick3d left the {kind} half changed; destroy it"))
        }
    }
}

macro_rules! handles {
    ($($handle:ident $kind:literal: $value:ty,)*) => {$(
        impl Handle for ffi::$handle {
            type Value = $value;
            const KIND: &str = $kind;

            fn from_id(id: u64) -> Self {
                Self { id }
            }

            fn id(self) -> u64 {
                self.id
            }
        }
    )*};
}

handles! {
    Scene "scene": pick3d::Scene,
    View "view": pick3d::View,
    Selection "selection": pick3d::Selection,
    Cycler "cycler": pick3d::Cycler,
    Drag "drag": SceneDrag,
    MeshEdit "mesh edit": SceneEdit,
    MeshMapping "mesh mapping": pick3d::MeshMapping,
}
