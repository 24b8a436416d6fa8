//! Time, as the rules of recovery see it.

use std::thread;
use std::time::Instant;

use super::stop::{STOP_CHECK_SECONDS, StopSignal};
use crate::host::{spawn, threads::duration};

/// Does one round of some work. It returns the seconds until the next, or None after the last.
pub type Step = Box<dyn FnMut() -> Option<f64> + Send>;

pub trait Clock: Send + Sync {
    /// Seconds since some fixed moment.
    fn now(&self) -> f64;

    /// Returns early if the signal is raised.
    fn pause(&self, seconds: f64, stop: &StopSignal);

    /// Takes the steps in the background. They do not keep the program from ending.
    fn repeat(&self, name: &str, first_pause_seconds: f64, step: Step);
}

/// All clocks of a process agree, so that its sessions can be compared.
pub struct SystemClock {
    origin: Instant,
}

impl Default for SystemClock {
    fn default() -> Self {
        static ORIGIN: std::sync::OnceLock<Instant> = std::sync::OnceLock::new();
        let origin = crate::host::fork::without_fork(|| *ORIGIN.get_or_init(Instant::now));
        Self { origin }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> f64 {
        self.origin.elapsed().as_secs_f64()
    }

    fn pause(&self, seconds: f64, stop: &StopSignal) {
        let end = self.now() + seconds;
        while !stop.is_raised() && self.now() < end {
            thread::sleep(duration(STOP_CHECK_SECONDS.min(end - self.now())));
        }
    }

    fn repeat(&self, name: &str, first_pause_seconds: f64, mut step: Step) {
        // Such work only speeds a recovery up, so a process that is out of threads does without.
        let _ = spawn(name, move || {
            let mut next = Some(first_pause_seconds);
            while let Some(seconds) = next {
                thread::sleep(duration(seconds));
                next = step();
            }
        });
    }
}
