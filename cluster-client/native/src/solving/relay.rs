//! Calls the program's callbacks where it does no harm if they never return.
//!
//! A callback may leave by a C++ exception, as PyOptInterface's do at Ctrl-C, or by `longjmp`, as
//! Julia's do at any error. So no lock, token or catcher of panics may lie on the stack below it.
//! A job with callbacks runs on a thread of its own, and hands each call to the program's thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::error::{Error, Result, code};
use crate::host::threads::{ThreadMark, duration};
use crate::host::{PerProcess, Process, lock, spawn};
use crate::link::{STOP_CHECK_SECONDS, StopSignal};

/// A stopped job ends sooner, unless its server is silent or it waits for the very caller.
const LONGEST_ENDING: Duration = Duration::from_secs(10);

/// One call of a callback.
pub type Errand = Box<dyn FnOnce() + Send>;

static RELAYS: PerProcess<Mutex<Vec<Weak<Relay>>>> = PerProcess::new();

thread_local! {
    /// Set on a job's own thread.
    static RELAY: RefCell<Option<Arc<Relay>>> = const { RefCell::new(None) };
    static PUT_OFF: RefCell<Vec<Errand>> = const { RefCell::new(Vec::new()) };
    static HAS_PUT_OFF: Cell<bool> = const { Cell::new(false) };
    static IS_CATCHING_UP: Cell<bool> = const { Cell::new(false) };
}

/// On a job's thread it waits until the errand is done or the job is stopped. On the program's
/// thread it leaves the errand for `catch_up`.
pub fn hand_over(errand: Errand) {
    if let Ok(Some(relay)) = RELAY.try_with(|relay| relay.borrow().clone()) {
        return relay.post(errand);
    }
    // A call that fails inside a log callback would otherwise be logged to it without end.
    if !IS_CATCHING_UP.get() {
        let kept = PUT_OFF.try_with(|errands| errands.borrow_mut().push(errand));
        HAS_PUT_OFF.set(kept.is_ok());
    }
}

/// For the very end of an exported function.
#[inline]
pub fn catch_up() {
    struct Done;
    impl Drop for Done {
        fn drop(&mut self) {
            IS_CATCHING_UP.set(false);
        }
    }
    if HAS_PUT_OFF.replace(false) {
        IS_CATCHING_UP.set(true);
        let _done = Done;
        PUT_OFF.take().into_iter().for_each(|errand| errand());
    }
}

/// Runs a job that `stop` stops, and meanwhile does its errands on this thread.
pub fn run(stop: StopSignal, job: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    let relay = Arc::new(Relay {
        stop,
        process: Process::current(),
        state: Mutex::default(),
        changed: Condvar::new(),
    });
    let all = RELAYS.get();
    lock(&all).retain(|each| each.strong_count() > 0);
    lock(&all).push(Arc::downgrade(&relay));
    let (own, program) = (relay.clone(), ThreadMark::current());
    let work = move || {
        program.act_for();
        RELAY.set(Some(own.clone()));
        let outcome = job();
        lock(&own.state).outcome = Some(outcome);
        own.changed.notify_all();
    };
    spawn("solve", work)
        .map_err(|cause| Error::new(code::INTERNAL, format!("no thread can start: {cause}")))?;
    Server(relay).serve()
}

/// Waits for each job that was stopped in a callback. If that has jumped out, the program takes
/// the job for ended, and may at once need its problem or its token.
pub fn await_forsaken() {
    let all = Vec::from_iter(lock(&RELAYS.get()).iter().filter_map(Weak::upgrade));
    for relay in all.iter().filter(|relay| relay.stop.is_raised()) {
        if lock(&relay.state).is_calling {
            relay.await_end();
        }
    }
}

struct Relay {
    stop: StopSignal,
    process: Process,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    errands: VecDeque<Errand>,
    is_calling: bool,
    outcome: Option<Result<()>>,
}

impl Relay {
    fn post(&self, errand: Errand) {
        let mut state = lock(&self.state);
        state.errands.push_back(errand);
        self.changed.notify_all();
        while (state.is_calling || !state.errands.is_empty()) && !self.stop.is_raised() {
            state = self.wait(state);
        }
    }

    fn await_end(&self) {
        let (began, mut state) = (Instant::now(), lock(&self.state));
        while state.outcome.is_none() && began.elapsed() < LONGEST_ENDING {
            state = self.wait(state);
        }
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let waited = self
            .changed
            .wait_timeout(state, duration(STOP_CHECK_SECONDS));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// The program's end of a relay. If an exception passes through it, it stops the job.
struct Server(Arc<Relay>);

impl Server {
    fn serve(self) -> Result<()> {
        let relay = &self.0;
        let mut state = lock(&relay.state);
        loop {
            if let Some(errand) = state.errands.pop_front() {
                state.is_calling = true;
                drop(state);
                errand();
                if !relay.process.is_current() {
                    let message =
                        "this process was forked in a callback; the solve is its parent's";
                    return Err(Error::new(code::SESSION_ENDED, message));
                }
                state = lock(&relay.state);
                state.is_calling = false;
                relay.changed.notify_all();
            } else if let Some(outcome) = &state.outcome {
                return outcome.clone();
            } else {
                state = relay.wait(state);
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let relay = &self.0;
        if relay.process.is_current() && lock(&relay.state).is_calling {
            relay.stop.raise();
            relay.await_end();
        }
    }
}
