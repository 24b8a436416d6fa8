//! A lock on something that a forked child may go on using, unless the fork caught it in use.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::thread;
use std::time::Duration;

use super::fork;

/// A thread of this process notes its hold a moment after it has taken the lock.
const LOOKS: u32 = 1000;
const PAUSE: Duration = Duration::from_millis(1);

pub struct InheritedLock<T> {
    value: Mutex<T>,
    /// Tells in which process it was last taken.
    generation: AtomicU32,
}

impl<T> InheritedLock<T> {
    pub fn new(value: T) -> Self {
        Self {
            value: Mutex::new(value),
            generation: AtomicU32::new(fork::generation()),
        }
    }

    /// None if the value may be half changed, since its holder has panicked or is in the parent.
    #[inline]
    pub fn lock(&self) -> Option<MutexGuard<'_, T>> {
        let generation = fork::generation();
        for _ in 0..LOOKS {
            match self.value.try_lock() {
                Ok(held) => {
                    self.generation.store(generation, Relaxed);
                    return Some(held);
                }
                Err(TryLockError::Poisoned(_)) => return None,
                Err(_) if self.generation.load(Relaxed) == generation => {
                    return self.value.lock().ok();
                }
                Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            }
        }
        None
    }
}
