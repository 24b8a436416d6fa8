//! Threads that take none of the program's signals.

use std::cell::Cell;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Starts a thread with all signals blocked. It does not keep the program from ending.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    spawn_joinable(name, work).map(drop)
}

/// For a thread that must be gone before the program ends, or a leak checker would report it.
pub fn spawn_joinable(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    let builder = thread::Builder::new().name(format!("copt-{name}"));
    // A thread inherits its mask, so there is no moment at which it could take a signal.
    without_signals(|| builder.spawn(work))
}

/// Holds this thread's signals back until the work is done.
#[cfg(unix)]
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigSet, SigmaskHow};

    struct Restore(Option<SigSet>);
    impl Drop for Restore {
        fn drop(&mut self) {
            if let Some(mask) = self.0 {
                let _ = mask.thread_set_mask();
            }
        }
    }
    let _restore = Restore(SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK).ok());
    work()
}

#[cfg(not(unix))]
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Takes a lock even if a thread has panicked with it, so that one bug does not fail every call.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A time to wait. Less than nothing is nothing, and infinity is the longest that there is.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// Tells the program's living threads apart. Unlike Rust's own ids, it works in one that is ending.
#[derive(Clone, Copy, PartialEq)]
pub struct ThreadMark(usize);

thread_local!(static ACTS_FOR: Cell<Option<ThreadMark>> = const { Cell::new(None) });

impl ThreadMark {
    pub fn current() -> Self {
        ACTS_FOR.with(|cell| cell.get().unwrap_or(Self(std::ptr::from_ref(cell).addr())))
    }

    /// From now on, the calling thread counts as the marked one.
    pub fn act_for(self) {
        ACTS_FOR.set(Some(self));
    }
}
