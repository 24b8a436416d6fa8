//! Lets the processes that come of one program's forks ask each other for idle tokens.
//!
//! A pool's workers keep their environments for life, and their parent waits for them. None of them
//! can offer another's session to a node, since only its own process knows that it is idle.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};

/// It lies in memory that all those processes share. All zeros is its first state.
pub struct Family {
    /// How many of them have ever held a token.
    holders: AtomicI64,
    /// How often one of them has called for a token.
    calls: AtomicI64,
}

impl Family {
    pub const fn new() -> Self {
        Self {
            holders: AtomicI64::new(0),
            calls: AtomicI64::new(0),
        }
    }
}

/// One process's part in its family.
#[derive(Default)]
pub(super) struct Member {
    is_holder: AtomicBool,
    own_calls: AtomicI64,
}

impl Member {
    pub fn note_token(&self, family: &Family) {
        if !self.is_holder.swap(true, SeqCst) {
            family.holders.fetch_add(1, SeqCst);
        }
    }

    pub fn has_holding_relatives(&self, family: &Family) -> bool {
        family.holders.load(SeqCst) > self.is_holder.load(SeqCst).into()
    }

    pub fn call(&self, family: &Family) {
        self.own_calls.fetch_add(1, SeqCst);
        family.calls.fetch_add(1, SeqCst);
    }

    /// It may be too low for a moment, but never too high.
    pub fn calls_of_relatives(&self, family: &Family) -> i64 {
        let all = family.calls.load(SeqCst);
        all - self.own_calls.load(SeqCst)
    }
}
