//! A model's place on the server.

use std::sync::Arc;

use super::blobs::Footprint;
use super::jobs::{JobMonitor, JobResult, Task};
use super::remote_run::RemoteRun;
use crate::error::{Error, Result, code};
use crate::link::StopSignal;
use crate::session::{ClusterSession, ProcessSession, WaitingJob};

/// Waking the link and the server to free so few bytes would only delay the next solve.
const SMALL_BYTES: usize = 4096;

/// Each run sends only what differs from the last.
pub struct RemoteModel {
    session: Arc<ClusterSession>,
    footprint: Footprint,
}

impl RemoteModel {
    pub fn new(session: Arc<ClusterSession>) -> Self {
        Self {
            session,
            footprint: Footprint::default(),
        }
    }

    /// With `warm_start`, a task that has no start of its own starts from the last run's solution.
    /// Without it, that solution is forgotten.
    ///
    /// A stop ends any wait too, and the result is then INTERRUPTED. A run inside a callback is
    /// also stopped with the solve of that callback, and then fails with `CANCELLED`.
    pub fn run(
        &mut self,
        task: Task,
        warm_start: bool,
        monitor: &mut dyn JobMonitor,
        stop: &StopSignal,
    ) -> Result<JobResult> {
        if !warm_start {
            self.footprint.last_solution = None;
        }
        let session = self.session.own();
        session.require_open()?;
        let turn = (session.turns).take(task.is_steered(), &stop.or(session.closing()))?;
        session.require_open()?;
        let is_revoked = match session.revocation() {
            Some(revocation) if !task.saves_results() => return Err(revocation),
            revocation => revocation.is_some(),
        };
        let within = turn.as_ref().and_then(|turn| turn.within.as_deref());
        let outer_stop = within.and_then(WaitingJob::stop_for_this_thread);
        let outer_stop = outer_stop.filter(|_| !task.saves_results());
        let stop = outer_stop.map_or_else(|| stop.clone(), |outer| stop.or(outer));
        let run = RemoteRun::new(&session, &mut self.footprint, &task, monitor, &stop, within);
        let result = match turn {
            None => return Ok(run.stopped_early()),
            Some(_) if is_revoked => on_passing_token(&session, run)?,
            Some(_) => run.complete()?,
        };
        if outer_stop.is_some_and(StopSignal::is_raised) {
            let fault = "the solve of this callback was stopped";
            return Err(Error::new(code::CANCELLED, fault));
        }
        if result.can_warm_start() {
            self.footprint.last_solution = Some(Arc::clone(&result.arrays));
        }
        Ok(result)
    }
}

/// Lets a revoked session run one job, on a new token that it then gives back.
fn on_passing_token(session: &ProcessSession, run: RemoteRun) -> Result<JobResult> {
    session.return_token();
    let result = run.complete();
    if !session.is_inherited() {
        session.return_token();
    }
    result
}

impl Drop for RemoteModel {
    /// Frees what the server holds, without waiting.
    fn drop(&mut self) {
        let held = &self.footprint.held;
        if held.model_id != 0
            && let Some(session) = self.session.own_if_made()
        {
            let may_wait = (held.model.as_ref()).is_some_and(|model| model.size() <= SMALL_BYTES);
            session.drop_blobs(&held.session_id, held.blob_ids(), may_wait);
        }
    }
}
