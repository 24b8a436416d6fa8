//! A model as its program's threads and callbacks share it.

use std::sync::{Arc, Mutex, MutexGuard};

use super::call::{Callback, INCUMBENT};
use super::monitor::RunMonitor;
use super::{ModelState, relay};
use crate::error::{Error, Result, code};
use crate::host::{InheritedLock, lock};
use crate::link::StopSignal;
use crate::run::{JobResult, RemoteModel, Task, Unwatched};
use crate::session::ClusterSession;
use crate::wire::messages::{JobAction, ParameterDescription};

/// While a job runs the state is frozen but not locked, so that a callback can read it.
pub struct SharedModel {
    pub session: Arc<ClusterSession>,
    state: InheritedLock<ModelState>,
    remote: Mutex<RemoteModel>,
    stop: StopSignal,
    /// For a question about a parameter, which a callback may ask in the middle of a job.
    question_stop: StopSignal,
}

impl SharedModel {
    pub fn new(session: Arc<ClusterSession>, state: ModelState) -> Self {
        Self {
            remote: Mutex::new(RemoteModel::new(session.clone())),
            session,
            state: InheritedLock::new(state),
            stop: StopSignal::default(),
            question_stop: StopSignal::default(),
        }
    }

    /// For the problem alone. The results may still be those from before an edit.
    #[inline]
    pub fn lock(&self) -> Result<MutexGuard<'_, ModelState>> {
        self.state.lock().ok_or_else(|| {
            let message =
                "a fork or a fault has cut off a call, which may have half changed this problem";
            Error::new(code::INTERNAL, message)
        })
    }

    pub fn state(&self) -> Result<MutexGuard<'_, ModelState>> {
        let mut state = self.lock()?;
        state.follow_edits();
        Ok(state)
    }

    /// For an edit of the problem, which is refused during a job.
    #[inline]
    pub fn idle_lock(&self) -> Result<MutexGuard<'_, ModelState>> {
        let state = self.lock()?;
        if !state.is_running {
            return Ok(state);
        }
        drop(state);
        relay::await_forsaken();
        let state = Some(self.lock()?).filter(|state| !state.is_running);
        state.ok_or_else(|| Error::invalid("the problem is being solved; wait, or interrupt it"))
    }

    pub fn idle_state(&self) -> Result<MutexGuard<'_, ModelState>> {
        let mut state = self.idle_lock()?;
        state.follow_edits();
        Ok(state)
    }

    pub fn stop(&self) -> StopSignal {
        self.stop.clone()
    }

    /// Safe in a signal handler. As in COPT, it does nothing to a solve that begins later.
    pub fn interrupt(&self) {
        self.stop.raise();
        self.question_stop.raise();
    }

    /// It may wait in the queue for a token.
    pub(super) fn engine_parameter(&self, name: &str) -> Result<Option<ParameterDescription>> {
        self.question_stop.lower();
        self.session.parameter(name, &self.question_stop)
    }

    pub fn run(self: &Arc<Self>, action: JobAction, penalties: &[Vec<f64>]) -> Result<()> {
        let state = self.idle_state()?;
        // Before the packing, which takes a while for a large model.
        self.stop.lower();
        let (log, callback) = (state.log(), state.callback.clone());
        let failure = match self.run_with(state, action, penalties, callback.clone()) {
            Err(failure) if failure.code == code::UNSUPPORTED => failure,
            outcome => return outcome,
        };
        // COPT-MATLAB sets a callback for each solve, only to notice Ctrl-C.
        let is_in_the_way = |it: &Callback| it.steers() && it.can_be_spared();
        let Some(mut callback) =
            callback.filter(|it| action == JobAction::Solve && is_in_the_way(it))
        else {
            return Err(failure);
        };
        callback.contexts &= INCUMBENT;
        let callback = Some(callback).filter(|it| it.contexts != 0);
        self.run_with(self.idle_state()?, action, penalties, callback)?;
        let cause = failure.message;
        log.warn(&[format!("the callback was not called for MIPNODE: {cause}")]);
        Ok(())
    }

    fn run_with(
        self: &Arc<Self>,
        mut state: MutexGuard<'_, ModelState>,
        action: JobAction,
        penalties: &[Vec<f64>],
        callback: Option<Callback>,
    ) -> Result<()> {
        let task = state.task(action, penalties, callback.as_ref())?;
        let (is_mip, warm_start) = (state.is_mip(), state.starts_from_last_result());
        let earlier = state.results.clone();
        state.results.forget(action, is_mip);
        let log = state.log();
        let mut monitor = RunMonitor::new(self, &self.stop, log.clone(), callback);
        let outcome = {
            let _running = Running::new(self, state);
            let mut remote = lock(&self.remote);
            let outcome = remote.run(task, warm_start, &mut monitor, &self.stop);
            let mut state = self.lock()?;
            match outcome {
                Ok(result) => Ok(state.accept(action, result)),
                Err(failure) => {
                    if failure.code == code::SESSION_ENDED {
                        // No later solve could bring them back.
                        state.results = earlier;
                    }
                    Err(failure)
                }
            }
        };
        log.warn(&outcome?);
        Ok(())
    }

    /// Has the server read or write a file, and hands the result over before any edit can follow.
    pub(super) fn convert<T>(
        &self,
        state: MutexGuard<'_, ModelState>,
        task: Task,
        take: impl FnOnce(&mut ModelState, &JobResult) -> Result<T>,
    ) -> Result<T> {
        let (log, name) = (state.log(), task.order.file_name.clone());
        self.stop.lower();
        let running = Running::new(self, state);
        let mut remote = RemoteModel::new(self.session.clone());
        let result = remote.run(task, false, &mut Unwatched, &self.stop)?;
        if result.status != 0 {
            let stopper = Some(&*result.stopped_by).filter(|who| !who.is_empty());
            let message = format!("{name}: stopped by {}", stopper.unwrap_or("the server"));
            return Err(Error::new(code::CANCELLED, message));
        }
        let taken = take(&mut *self.lock()?, &result)?;
        drop(running);
        log.warn(&result.warnings);
        Ok(taken)
    }
}

/// Freezes the state for as long as it lives.
struct Running<'a>(&'a SharedModel);

impl<'a> Running<'a> {
    fn new(model: &'a SharedModel, mut state: MutexGuard<'_, ModelState>) -> Self {
        state.is_running = true;
        Self(model)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Ok(mut state) = self.0.lock() {
            state.is_running = false;
        }
    }
}
