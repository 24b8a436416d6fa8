//! The tokens that this process holds, so that its program never waits for one that it does not use.

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Instant;

use super::long_lock::LongLock;
use super::node_session::DEPARTURE_SECONDS;
use super::process_session::ProcessSession;
use super::relatives::{Family, Member};
use crate::host::lock;
use crate::settings::Address;

/// How often a process that has relatives and tokens looks whether one of them has called.
const LISTENING_SECONDS: f64 = 0.1;

#[derive(Default)]
pub struct LendingSessions {
    /// Held while idle sessions are offered to a node.
    pub(super) offering: LongLock,
    holders: Mutex<Holders>,
    family: OnceLock<&'static Family>,
    member: Member,
}

#[derive(Default)]
struct Holders {
    sessions: Vec<Weak<ProcessSession>>,
    is_listening: bool,
}

impl Holders {
    /// A program may keep thousands of sessions that have given their tokens up.
    fn prune(&mut self) {
        let may_hold = |each: Arc<ProcessSession>| each.may_hold_token();
        (self.sessions).retain(|each| each.upgrade().is_some_and(may_hold));
    }
}

impl LendingSessions {
    pub(crate) fn join(self: &Arc<Self>, family: &'static Family) {
        if self.family.set(family).is_ok() {
            self.listen_to_relatives();
        }
    }

    pub(super) fn add(self: &Arc<Self>, session: &Arc<ProcessSession>) {
        let added = Arc::downgrade(session);
        let mut holders = lock(&self.holders);
        holders.prune();
        holders.sessions.retain(|each| !each.ptr_eq(&added));
        holders.sessions.push(added);
        drop(holders);
        self.listen_to_relatives();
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

    pub(super) fn may_relatives_hold_tokens(&self) -> bool {
        (self.family.get()).is_some_and(|family| self.member.has_holding_relatives(family))
    }

    /// Asks each of them to give an idle token back to its node.
    pub(super) fn call_relatives(&self) {
        self.family.get().inspect(|it| self.member.call(it));
    }

    /// Gives all tokens back at once, and waits a moment for the nodes to confirm it.
    pub(crate) fn leave_all(&self) {
        let sessions = self.longest_idle_first();
        let leaving = Vec::from_iter(sessions.iter().filter_map(|each| each.start_exit()));
        let start = Instant::now();
        for link in leaving {
            link.await_end(Some(DEPARTURE_SECONDS - start.elapsed().as_secs_f64()));
        }
    }

    fn longest_idle_first(&self) -> Vec<Arc<ProcessSession>> {
        let all = lock(&self.holders).sessions.clone();
        let living = all.iter().filter_map(Weak::upgrade);
        // Each time is read once, since it may change meanwhile.
        let mut timed = Vec::from_iter(living.map(|each| (each.turns.idle_since(), each)));
        timed.sort_by(|one, other| one.0.total_cmp(&other.0));
        timed.into_iter().map(|(_, each)| each).collect()
    }

    /// For as long as this process has both relatives and tokens.
    fn listen_to_relatives(self: &Arc<Self>) {
        let Some(&family) = self.family.get() else {
            return;
        };
        let mut holders = lock(&self.holders);
        let Some(session) = holders.sessions.iter().find_map(Weak::upgrade) else {
            return;
        };
        self.member.note_token(family);
        if std::mem::replace(&mut holders.is_listening, true) {
            return;
        }
        drop(holders);
        let (own, mut heard) = (Arc::clone(self), self.member.calls_of_relatives(family));
        let step = move || {
            let calls = own.member.calls_of_relatives(family);
            if calls > heard {
                heard = calls;
                own.return_idle_token();
            }
            let mut holders = lock(&own.holders);
            holders.prune();
            holders.is_listening = !holders.sessions.is_empty();
            holders.is_listening.then_some(LISTENING_SECONDS)
        };
        let clock = &session.context.clock;
        clock.repeat("relatives", LISTENING_SECONDS, Box::new(step));
    }

    fn return_idle_token(&self) {
        for session in self.longest_idle_first() {
            if let Some(_idle) = session.hold_if_idle() {
                return session.leave();
            }
        }
    }
}
