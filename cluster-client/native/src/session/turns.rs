//! Which job may use a session's token.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::{Error, Result};
use crate::host::{
    Process, lock,
    threads::{ThreadMark, duration},
};
use crate::link::{Clock, STOP_CHECK_SECONDS, StopSignal};

/// Why a node has stopped a job that may go on in a new session.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stopped {
    ForAbsence,
    ForShutdown,
}

/// A job that waits for one call of its callback, and meanwhile lends its token.
pub struct WaitingJob {
    session_id: String,
    retry_key: u64,
    stop: StopSignal,
    may_fail_over: bool,
    /// Set if a borrower has heard of that first.
    stopped: OnceLock<Stopped>,
    thread: ThreadMark,
}

impl WaitingJob {
    pub fn new(session_id: &str, retry_key: u64, stop: &StopSignal, may_fail_over: bool) -> Self {
        Self {
            session_id: session_id.to_owned(),
            retry_key,
            stop: stop.clone(),
            may_fail_over,
            stopped: OnceLock::new(),
            thread: ThreadMark::current(),
        }
    }

    /// If not, no job may take the session to another node.
    pub fn may_move(&self) -> bool {
        self.may_fail_over || self.stopped().is_some()
    }

    pub fn stopped(&self) -> Option<Stopped> {
        self.stopped.get().copied()
    }

    /// For a borrower that leaves an ended session, and with it this job's result.
    pub fn note_stop(&self, session_id: &str, why: Stopped) {
        if session_id == self.session_id {
            self.stopped.get_or_init(|| why);
        }
    }

    /// For `Solve.within_key`. In any other session, the borrower is an ordinary job.
    pub fn key_in(&self, session_id: &str) -> Option<u64> {
        (session_id == self.session_id).then_some(self.retry_key)
    }

    /// A job of another thread need not be the callback's, so it is left to finish.
    pub fn stop_for_this_thread(&self) -> Option<&StopSignal> {
        (self.thread == ThreadMark::current()).then_some(&self.stop)
    }
}

/// One job computes at a time. One that begins while a callback runs borrows the token, whatever
/// its thread, since the callback may be waiting for that thread.
pub struct Turns {
    clock: Arc<dyn Clock>,
    process: Process,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The thread whose job has the token, even while it lends it.
    owner: Option<ThreadMark>,
    waiting: Option<Arc<WaitingJob>>,
    borrower: Option<ThreadMark>,
    idle_since: f64,
}

pub struct Turn<'a> {
    turns: &'a Turns,
    /// The job whose token this one borrows.
    pub within: Option<Arc<WaitingJob>>,
}

/// Dropping it waits until the token is back.
pub struct Loan<'a>(&'a Turns);

impl Turns {
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self {
            clock,
            process: Process::current(),
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub fn is_taken(&self) -> bool {
        lock(&self.state).owner.is_some()
    }

    pub fn is_in_callback(&self) -> bool {
        lock(&self.state).waiting.is_some()
    }

    /// Whether the jobs let a request that is none of them take the session to another node.
    pub fn let_session_move(&self, has_given_way: bool) -> bool {
        let state = lock(&self.state);
        match &state.waiting {
            Some(waiting) => waiting.may_move() && state.borrower.is_none(),
            None => state.owner.is_none() || has_given_way,
        }
    }

    pub fn idle_since(&self) -> f64 {
        lock(&self.state).idle_since
    }

    /// Waits until no other job computes. None if the wait was stopped.
    pub fn take(&self, steered: bool, stop: &StopSignal) -> Result<Option<Turn<'_>>> {
        let thread = ThreadMark::current();
        let mut state = lock(&self.state);
        state.require_no_deadlock(thread, steered)?;
        let mut within = state.waiting.clone().filter(|_| !steered);
        loop {
            // The callback may have returned.
            let lender = state.waiting.as_ref();
            within.take_if(|job| !lender.is_some_and(|lender| Arc::ptr_eq(lender, job)));
            let holder = match within {
                Some(_) => &mut state.borrower,
                None => &mut state.owner,
            };
            if holder.is_none() {
                *holder = Some(thread);
                return Ok(Some(Turn {
                    turns: self,
                    within,
                }));
            }
            if stop.is_raised() {
                return Ok(None);
            }
            state = self.wait(state);
        }
    }

    /// For the job that has the turn.
    pub fn lend(&self, job: &Arc<WaitingJob>) -> Loan<'_> {
        lock(&self.state).waiting = Some(Arc::clone(job));
        Loan(self)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let time = duration(STOP_CHECK_SECONDS);
        let waited = self.changed.wait_timeout(state, time);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// None in a child that was forked in a callback, and has returned from that.
    fn own_state(&self) -> Option<MutexGuard<'_, State>> {
        self.process.is_current().then(|| lock(&self.state))
    }
}

impl State {
    fn require_no_deadlock(&self, thread: ThreadMark, steered: bool) -> Result<()> {
        let owns = self.owner == Some(thread);
        if self.borrower == Some(thread) || (owns && self.waiting.is_none()) {
            return Err(Error::invalid(
                "a log callback, or one for COPT_CBCONTEXT_INCUMBENT alone, cannot solve, read or \
                 write with the environment that is solving; do it after the solve, or use \
                 another environment",
            ));
        }
        if owns && steered {
            return Err(Error::unsupported(
                "a solve inside a callback cannot have a callback that steers it; give that \
                 problem another environment",
            ));
        }
        Ok(())
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some(mut state) = self.turns.own_state() {
            match self.within {
                Some(_) => state.borrower = None,
                None => state.owner = None,
            }
            state.idle_since = self.turns.clock.now();
            self.turns.changed.notify_all();
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(mut state) = self.0.own_state() {
            state.waiting = None;
            while state.borrower.is_some() {
                state = self.0.wait(state);
            }
        }
    }
}
