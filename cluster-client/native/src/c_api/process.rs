//! Tells the sessions when the program forks and when it ends.

use std::panic::catch_unwind;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::session::{self, Family};

#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static ON_LOAD: extern "C" fn() = watch_from_the_start;

/// The children of a program that has made no environment are a family too.
extern "C" fn watch_from_the_start() {
    session::before_tokens(watch_for_tokens);
    // SAFETY: the handler takes no arguments and does not unwind, and the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(found_family), None, None) };
}

/// These handlers allocate. One that is added this late runs before the allocator's own handler has
/// taken its locks for the fork.
fn watch_for_tokens() {
    static IS_WATCHED: AtomicBool = AtomicBool::new(false);
    if !IS_WATCHED.swap(true, SeqCst) {
        // SAFETY: as above.
        unsafe {
            libc::pthread_atfork(Some(join_family), None, None);
            libc::atexit(leave_all);
        }
    }
}

extern "C" fn found_family() {
    session::found_family(shared_family);
}

extern "C" fn join_family() {
    found_family();
    let _ = catch_unwind(session::join_family);
}

extern "C" fn leave_all() {
    let _ = catch_unwind(session::leave_all);
}

/// Without shared memory, each process gets a family of its own.
fn shared_family() -> &'static Family {
    static ALONE: Family = Family::new();
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_SHARED | libc::MAP_ANON;
    // SAFETY: it asks for new memory, wherever there is room.
    match unsafe { libc::mmap(ptr::null_mut(), size_of::<Family>(), access, kind, -1, 0) } {
        libc::MAP_FAILED => &ALONE,
        // SAFETY: the page is aligned, zeroed and never unmapped, and a family has only atomics.
        page => unsafe { &*page.cast() },
    }
}
