//! Surviving `fork`. A child has copies of its parent's locks and sockets, but not of its threads.
//!
//! The C layer has `before`, `after_in_parent` and `after_in_child` called around each fork.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use super::threads::{lock, without_signals};

const GATE_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// Held during a fork, and during work that a fork must not cut in two. It is no `Mutex`, since one
/// function takes it and another gives it back.
static GATE: AtomicBool = AtomicBool::new(false);
static SLOW_CALLS: AtomicU32 = AtomicU32::new(0);
static FORKS: AtomicU32 = AtomicU32::new(0);

/// How many forks lie between this process and the one that loaded the library.
#[inline]
pub fn generation() -> u32 {
    FORKS.load(SeqCst)
}

/// Tells the process that made something from the children that have inherited it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Process {
    id: u32,
    /// A descendant may get the id of a process that has ended.
    forks: u32,
}

impl Process {
    pub fn current() -> Self {
        Self {
            id: process::id(),
            forks: generation(),
        }
    }

    pub fn is_current(self) -> bool {
        self == Self::current()
    }
}

/// A static of which each process has its own, so that a child never meets its parent's locks.
pub struct PerProcess<T>(Mutex<Option<(Process, Arc<T>)>>);

impl<T: Default> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn get(&self) -> Arc<T> {
        without_fork(|| {
            let mut slot = lock(&self.0);
            match &*slot {
                Some((owner, value)) if owner.is_current() => Arc::clone(value),
                _ => {
                    let value = Arc::<T>::default();
                    // The parent's may have been half changed, so it is not even dropped.
                    mem::forget(slot.replace((Process::current(), Arc::clone(&value))));
                    value
                }
            }
        })
    }
}

/// Makes any fork wait for this work, which must be brief and must not call this function.
pub fn without_fork<T>(work: impl FnOnce() -> T) -> T {
    struct Reopen;
    impl Drop for Reopen {
        fn drop(&mut self) {
            GATE.store(false, SeqCst);
        }
    }
    // A signal handler that forked here would wait for its own thread.
    without_signals(|| {
        close_gate();
        let _reopen = Reopen;
        work()
    })
}

/// Like `without_fork`, for a call of the system that may be slow. A fork waits only a while for it:
/// a call that takes longer is waiting for the network, and seldom with a lock.
pub fn delaying_fork<T>(work: impl FnOnce() -> T) -> T {
    without_fork(|| SLOW_CALLS.fetch_add(1, SeqCst));
    let result = work();
    SLOW_CALLS.fetch_sub(1, SeqCst);
    result
}

pub fn before() {
    close_gate();
    let began = Instant::now();
    while SLOW_CALLS.load(SeqCst) > 0 && began.elapsed() < LONGEST_DELAY {
        thread::sleep(GATE_PAUSE);
    }
}

pub fn after_in_parent() {
    GATE.store(false, SeqCst);
}

/// `close` gets each socket of the parent. A child that kept them open would hide the parent's
/// death from the server. Closing a copy sends nothing.
#[cfg(unix)]
pub fn after_in_child(close: impl Fn(std::os::fd::RawFd)) {
    FORKS.fetch_add(1, SeqCst);
    SLOW_CALLS.store(0, SeqCst);
    super::socket::forget_all(close);
    GATE.store(false, SeqCst);
}

fn close_gate() {
    while GATE.swap(true, SeqCst) {
        thread::sleep(GATE_PAUSE);
    }
}
