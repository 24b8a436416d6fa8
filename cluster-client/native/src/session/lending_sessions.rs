//! The tokens that this process holds, so that it never waits for one that it does not use.

use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use super::long_lock::LongLock;
use super::node_session::DEPARTURE_SECONDS;
use super::process_session::ProcessSession;
use crate::host::{PerProcess, lock};
use crate::settings::Address;

static OF_PROCESS: PerProcess<LendingSessions> = PerProcess::new();

#[derive(Default)]
pub struct LendingSessions {
    /// Held while idle sessions are offered to a node.
    pub(super) offering: LongLock,
    sessions: Mutex<Vec<Weak<ProcessSession>>>,
}

impl LendingSessions {
    pub fn of_process() -> Arc<Self> {
        OF_PROCESS.get()
    }

    /// It forgets those that hold no token any more, since a program may keep thousands of them.
    pub(super) fn add(&self, session: &Arc<ProcessSession>) {
        let added = Arc::downgrade(session);
        let mut sessions = lock(&self.sessions);
        sessions.retain(|each| {
            !each.ptr_eq(&added) && each.upgrade().is_some_and(|each| each.may_hold_token())
        });
        sessions.push(added);
    }

    /// Those that are surely in the cluster of these servers, the longest idle first.
    pub(super) fn served_by(&self, servers: &[Address]) -> Vec<Arc<ProcessSession>> {
        let mut near = self.longest_idle_first();
        near.retain(|each| {
            let own = &each.context.settings.servers;
            own.iter().all(|server| servers.contains(server))
        });
        near
    }

    pub(super) fn longest_idle_first(&self) -> Vec<Arc<ProcessSession>> {
        let all = Vec::from_iter(lock(&self.sessions).iter().filter_map(Weak::upgrade));
        // Each time is read once, since it may change meanwhile.
        let mut timed = Vec::from_iter(all.into_iter().map(|each| (each.turns.idle_since(), each)));
        timed.sort_by(|one, other| one.0.total_cmp(&other.0));
        timed.into_iter().map(|(_, each)| each).collect()
    }

    /// Gives all tokens back at once, and waits a moment for the nodes to confirm it.
    pub(super) fn leave_all(&self) {
        let sessions = self.longest_idle_first();
        let leaving = Vec::from_iter(sessions.iter().filter_map(|each| each.start_exit()));
        let start = Instant::now();
        for link in leaving {
            link.await_end(Some(DEPARTURE_SECONDS - start.elapsed().as_secs_f64()));
        }
    }
}

/// For a process that is ending. After a mere hang-up, a server would keep its tokens for a while.
pub fn leave_all() {
    LendingSessions::of_process().leave_all();
}
