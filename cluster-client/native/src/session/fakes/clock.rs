//! A clock that moves only when somebody pauses, and then takes the steps that fall due.

use std::sync::Mutex;

use crate::host::lock;
use crate::link::{Clock, Step, StopSignal};

const MAX_SECONDS: f64 = 100_000.0;

#[derive(Default)]
pub struct FakeClock(Mutex<State>);

#[derive(Default)]
struct State {
    now: f64,
    /// The earliest first.
    due: Vec<(f64, Step)>,
}

impl FakeClock {
    pub fn is_idle(&self) -> bool {
        lock(&self.0).due.is_empty()
    }

    fn advance(&self, end: f64) -> Option<Step> {
        let mut state = lock(&self.0);
        let is_due = state.due.first().is_some_and(|(when, _)| *when <= end);
        let (when, step) = is_due.then(|| state.due.remove(0)).unzip();
        state.now = state.now.max(when.unwrap_or(end));
        step
    }
}

impl Clock for FakeClock {
    fn now(&self) -> f64 {
        lock(&self.0).now
    }

    fn pause(&self, seconds: f64, stop: &StopSignal) {
        let end = self.now() + seconds;
        assert!(end < MAX_SECONDS, "the client waits for ever");
        while !stop.is_raised()
            && let Some(mut step) = self.advance(end)
        {
            if let Some(again) = step() {
                self.repeat("", again, step);
            }
        }
    }

    fn repeat(&self, _: &str, first_pause_seconds: f64, step: Step) {
        let mut state = lock(&self.0);
        let when = state.now + first_pause_seconds;
        let place = state.due.partition_point(|(other, _)| *other <= when);
        state.due.insert(place, (when, step));
    }
}
