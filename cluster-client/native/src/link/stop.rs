//! Asking a wait or a job to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// A signal wakes nobody, so whoever waits looks at it this often.
pub const STOP_CHECK_SECONDS: f64 = 0.02;

/// Its clones are the same signal.
#[derive(Clone, Debug, Default)]
pub struct StopSignal {
    raised: Arc<AtomicBool>,
    sources: Vec<StopSignal>,
}

impl StopSignal {
    pub fn new() -> Self {
        Self::default()
    }

    /// A new signal that also counts as raised while either of these is.
    pub fn or(&self, other: &Self) -> Self {
        let sources = vec![self.clone(), other.clone()];
        Self {
            sources,
            ..Self::default()
        }
    }

    /// Only one atomic store, so a signal handler may call it.
    pub fn raise(&self) {
        self.raised.store(true, SeqCst);
    }

    /// Readies it for the next run.
    pub fn lower(&self) {
        self.raised.store(false, SeqCst);
    }

    pub fn is_raised(&self) -> bool {
        self.raised.load(SeqCst) || self.sources.iter().any(Self::is_raised)
    }
}
