//! One call from JavaScript: it allocates the arguments, calls an export, reads the reply, and releases that.

use pick3d::Error;

use crate::arguments::Arguments;
use crate::reply::Reply;

pub(crate) type Outcome = Result<(), Error>;

/// Exports each function under its own name.
macro_rules! export {
    ($($name:ident),+ $(,)?) => {
        $(const _: () = {
            #[unsafe(export_name = stringify!($name))]
            unsafe extern "C" fn exported(words: *mut f64, count: usize) -> *const f64 {
                // SAFETY: JavaScript passes what `allocate` gave it, filled in.
                unsafe { $crate::call::run($name, words, count) }
            }
        };)+
    };
}
pub(crate) use export;

/// Room for the arguments, or null if there is none.
#[unsafe(no_mangle)]
extern "C" fn allocate(count: usize) -> *mut f64 {
    // SAFETY: the size is not zero.
    layout(count).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) }.cast())
}

fn layout(count: usize) -> Option<std::alloc::Layout> {
    std::alloc::Layout::array::<f64>(count.max(1)).ok()
}

/// Apart from the call, so that the arguments are freed after a trap too.
#[unsafe(no_mangle)]
unsafe extern "C" fn deallocate(words: *mut f64, count: usize) {
    if let Some(layout) = layout(count) {
        // SAFETY: JavaScript passes what `allocate` gave it, once.
        unsafe { std::alloc::dealloc(words.cast(), layout) }
    }
}

/// Returns the words of the reply: what to release, any error, and then the answer.
///
/// # Safety
/// `words` must point to `count` words, laid out as the function reads them.
#[inline(never)]
pub(crate) unsafe fn run(
    function: fn(&mut Arguments, &mut Reply) -> Outcome,
    words: *const f64,
    count: usize,
) -> *const f64 {
    let owner = Box::into_raw(Box::<Reply>::default());
    // SAFETY: the reply is new, and the caller vouches for the words.
    let (reply, mut arguments) =
        unsafe { (&mut *owner, Arguments::new(std::slice::from_raw_parts(words, count))) };
    reply.put(&owner.expose_provenance()).put(&false);
    if let Err(error) = function(&mut arguments, reply) {
        *reply = Reply::default();
        reply.put(&owner.expose_provenance()).put(&true).text(error.code().as_str()).text(&error.to_string());
    }
    reply.address()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn release(reply: *mut Reply) {
    // SAFETY: JavaScript passes the first word of a reply, once.
    drop(unsafe { Box::from_raw(reply) });
}
