//! Has `host::fork` called around each fork of the program, from the moment this library is loaded.

use crate::host::fork;

#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static ON_LOAD: extern "C" fn() = watch_forks;

extern "C" fn watch_forks() {
    // SAFETY: the handlers take no arguments and do not unwind, and the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

extern "C" fn before() {
    fork::before();
}

extern "C" fn in_parent() {
    fork::after_in_parent();
}

extern "C" fn in_child() {
    // SAFETY: `after_in_child` passes only descriptors whose owners will never use or close them.
    fork::after_in_child(|descriptor| _ = unsafe { libc::close(descriptor) });
}

#[cfg(test)]
#[path = "fork_tests.rs"]
mod tests;
