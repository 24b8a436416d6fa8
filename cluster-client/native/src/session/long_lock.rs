//! A lock that is held while the network is waited for, so that the wait for it can be stopped.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::host::{lock, threads::duration};
use crate::link::{STOP_CHECK_SECONDS, StopSignal};

#[derive(Default)]
pub struct LongLock {
    is_held: Mutex<bool>,
    freed: Condvar,
}

pub struct Hold<'a>(&'a LongLock);

impl LongLock {
    pub fn try_take(&self) -> Option<Hold<'_>> {
        let was_held = std::mem::replace(&mut *lock(&self.is_held), true);
        (!was_held).then(|| Hold(self))
    }

    pub fn take(&self) -> Hold<'_> {
        loop {
            if let Some(hold) = self.take_soon() {
                return hold;
            }
        }
    }

    /// A lock that is free, or is freed at once, is taken whatever the signal says.
    pub fn take_unless(&self, stop: &StopSignal) -> Option<Hold<'_>> {
        loop {
            let hold = self.take_soon();
            if hold.is_some() || stop.is_raised() {
                return hold;
            }
        }
    }

    fn take_soon(&self) -> Option<Hold<'_>> {
        let (is_held, time) = (lock(&self.is_held), duration(STOP_CHECK_SECONDS));
        let waited = self.freed.wait_timeout_while(is_held, time, |held| *held);
        let (mut is_held, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (!std::mem::replace(&mut *is_held, true)).then(|| Hold(self))
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        *lock(&self.0.is_held) = false;
        self.0.freed.notify_one();
    }
}
