//! What all sessions of a process share, and what the C layer tells them of its forks and its end.

use std::sync::{Arc, OnceLock};

use super::lending_sessions::LendingSessions;
use super::relatives::Family;
use crate::host::PerProcess;

static SESSIONS: PerProcess<LendingSessions> = PerProcess::new();
/// Set at the program's first fork, and so inherited by all its children.
static FAMILY: OnceLock<&Family> = OnceLock::new();
static BEFORE_TOKENS: OnceLock<fn()> = OnceLock::new();

pub(super) fn lending_sessions() -> Arc<LendingSessions> {
    BEFORE_TOKENS.get().inspect(|prepare| prepare());
    join_family();
    SESSIONS.get()
}

/// `prepare` will be called whenever a session is made.
pub fn before_tokens(prepare: fn()) {
    BEFORE_TOKENS.get_or_init(|| prepare);
}

/// For a process that is about to fork. It allocates nothing.
pub fn found_family(share: impl FnOnce() -> &'static Family) {
    FAMILY.get_or_init(share);
}

/// From now on, this process gives up an idle token if a relative waits for one.
pub fn join_family() {
    FAMILY.get().inspect(|family| SESSIONS.get().join(family));
}

/// For a process that is ending. After a mere hang-up, a server would keep its tokens for a while.
pub fn leave_all() {
    SESSIONS.get().leave_all();
}
