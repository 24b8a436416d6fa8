//! Sees one task through to its result, by the rules of "Recovery" in docs/protocol.md.

use std::sync::Arc;

use super::attempt::{Attempt, Plan};
use super::blobs::Footprint;
use super::carryover::{Carryover, Setback};
use super::dialogue::Steering;
use super::jobs::{JobMonitor, JobResult, Task};
use super::next_step::{Disruption, NextStep, Situation};
use super::questions::LazyRows;
use super::status;
use crate::error::{Error, Result, code};
use crate::link::{Fault, Loss, RetryBudget, StopSignal};
use crate::session::{NodeSession, ProcessSession, Stopped, WaitingJob};

/// What one step of a run has come to. None if the run goes on.
type Progress = Result<Option<JobResult>>;

pub struct RemoteRun<'a> {
    session: &'a Arc<ProcessSession>,
    footprint: &'a mut Footprint,
    task: &'a Task,
    /// The job whose callback is running, if this one borrows its token.
    within: Option<&'a WaitingJob>,
    steering: Steering<'a>,
    carryover: Carryover<'a>,
    retries: RetryBudget,
    attempt: Option<Attempt<'a>>,
    /// Set when the attempt has ended and another is to follow.
    disruption: Option<Disruption>,
    /// What a node gave as it shut down, which stands if no other node takes the task.
    leaving_result: Option<JobResult>,
    has_told_of_attach: bool,
}

impl<'a> RemoteRun<'a> {
    pub fn new(
        session: &'a Arc<ProcessSession>,
        footprint: &'a mut Footprint,
        task: &'a Task,
        monitor: &'a mut dyn JobMonitor,
        stop: &'a StopSignal,
        within: Option<&'a WaitingJob>,
    ) -> Self {
        let lazy = LazyRows {
            rows: Vec::new(),
            feasibility_tolerance: task.feasibility_tolerance(),
        };
        Self {
            session,
            footprint,
            task,
            within,
            steering: Steering {
                monitor,
                stop,
                lazy,
                has_interrupted: false,
                may_fail_over: false,
                loss: Disruption::NodeLost,
            },
            carryover: Carryover::new(task),
            retries: RetryBudget::default(),
            attempt: None,
            disruption: None,
            leaving_result: None,
            has_told_of_attach: false,
        }
    }

    pub fn complete(mut self) -> Result<JobResult> {
        loop {
            if let Some(result) = self.use_next_link()? {
                return Ok(result);
            }
        }
    }

    /// The result of a run that was stopped while no server could be told.
    pub fn stopped_early(&self) -> JobResult {
        self.unfinished(status::INTERRUPTED, "client", None)
    }

    fn use_next_link(&mut self) -> Progress {
        let place = match self.session.connected(self.may_move(), self.steering.stop) {
            Ok(place) => place,
            Err(error) => {
                if let Some(attempt) = self.attempt.as_ref().filter(|_| self.is_stopped()) {
                    // Its node cannot be told to stop, and would solve on for hours.
                    self.session.give_way(&attempt.session_id);
                }
                return self.give_up(error);
            }
        };
        let left = self
            .attempt
            .as_ref()
            .filter(|it| it.session_id != place.id());
        if let Some(left) = left.filter(|_| !self.may_move()) {
            // A job of the callback's has taken the session to another node.
            let fault = format!("lost cluster server {}", left.node);
            return self.give_up(Error::new(code::CONNECTION_LOST, fault));
        }
        self.retire_attempt_unless_at(&place);
        self.steering.may_fail_over = self.task.is_steered() && self.may_fail_over();
        let attempt = self.attempt.get_or_insert_with(|| {
            let plan = Plan {
                order: self.carryover.next_order(),
                start: self.carryover.next_start(&self.steering.lazy),
                within_key: self.within.and_then(|outer| outer.key_in(place.id())),
            };
            Attempt::new(self.session, &place, self.task, plan)
        });
        let ending = attempt.follow(&place, self.footprint, &mut self.steering);
        if self.session.is_inherited() {
            let fault = "this process was forked in a callback, and the solve is its parent's";
            return Err(Error::new(code::SESSION_ENDED, fault));
        }
        let has_news = attempt.stream.has_news;
        match ending {
            Ok(Some(ending)) => Ok(self.after_result(&place, ending)),
            Ok(None) => Ok(Some(self.stopped_early())),
            Err(Fault::Lost(loss)) => self.after_loss(&place, &loss, has_news),
            Err(Fault::Refused(failure)) => self.after_failure(failure),
        }
    }

    fn after_loss(&mut self, place: &NodeSession, loss: &Loss, has_news: bool) -> Progress {
        if let Err(failure) = loss.require_no_fault() {
            return self.after_failure(failure);
        }
        if let Some(outer) = self.within.filter(|_| loss.ends_session()) {
            outer.note_stop(place.id(), Stopped::ForAbsence);
        }
        let fault = format!("lost the connection to {} ({loss})", place.address);
        let stop = self.steering.stop;
        let Some(pause) = self.retries.after_loss(has_news, stop.is_raised()) else {
            let fault = format!("{fault} too many times");
            return self.give_up(Error::new(code::CONNECTION_LOST, fault));
        };
        let is_expected = !self.attempt_has_begun() && loss.dismissal().is_some();
        if !is_expected && !self.session.closing().is_raised() {
            self.session.context.notices.warning(fault);
        }
        self.session.pause(pause, stop);
        Ok(None)
    }

    fn after_failure(&mut self, failure: Error) -> Progress {
        let crashed = failure.code == code::ENGINE_CRASHED && self.attempt_has_begun();
        let disruption = if crashed && !self.is_session_over() {
            Disruption::Crash
        } else {
            Disruption::Failure
        };
        match NextStep::after(disruption, self.situation()) {
            NextStep::SolveOn => {
                self.session.context.notices.warning(in_one_line(&failure));
                self.disruption = Some(disruption);
                Ok(None)
            }
            NextStep::Fail => Err(failure),
            NextStep::Best | NextStep::Result => {
                let by = "a failure of the job";
                Ok(Some(self.unfinished(status::UNFINISHED, by, Some(failure))))
            }
        }
    }

    fn after_result(&mut self, place: &NodeSession, ending: JobResult) -> Option<JobResult> {
        let result = self.result(ending);
        let Some(disruption) = result.disruption else {
            return Some(result);
        };
        let step = NextStep::after(disruption, self.situation());
        let solves_on = step == NextStep::SolveOn && !self.is_session_over();
        let why = match disruption {
            Disruption::Absence => Stopped::ForAbsence,
            _ => Stopped::ForShutdown,
        };
        if solves_on || why == Stopped::ForAbsence {
            self.session.give_way(place.id());
            self.within.inspect(|it| it.note_stop(place.id(), why));
        }
        if !solves_on {
            return Some(result);
        }
        if why == Stopped::ForShutdown {
            let warning = format!("cluster server {} is shutting down", place.address);
            self.session.context.notices.warning(warning);
            self.leaving_result = Some(result);
        }
        self.disruption = Some(disruption);
        None
    }

    fn give_up(&mut self, mut error: Error) -> Progress {
        if self.leaving_result.is_some() {
            return Ok(self.leaving_result.take());
        }
        let has_ended = error.code == code::SESSION_ENDED;
        if self.is_stopped() && !has_ended {
            return Ok(Some(self.stopped_early()));
        }
        let may_run_on = !has_ended && !self.session.closing().is_raised();
        if let Some(job) = self.attachable_job().filter(|_| may_run_on) {
            error.message +=
                &format!("\nif the server lives, 'copt_cmd attach {job}' may still get the result");
            self.has_told_of_attach = true;
        }
        if NextStep::giving_up(self.situation()) == NextStep::Fail {
            return Err(error);
        }
        let by = "loss of the server";
        Ok(Some(self.unfinished(status::UNFINISHED, by, Some(error))))
    }

    fn attachable_job(&self) -> Option<&str> {
        // Nobody else can answer a job's questions, or use what a callback has asked for.
        let is_plain = !self.task.is_steered() && self.within.is_none();
        let stream = &self.attempt.as_ref()?.stream;
        let job = stream.job_id.as_deref();
        job.filter(|_| is_plain && !stream.has_ended)
    }

    fn may_move(&self) -> bool {
        if self.is_session_over() || self.within.is_some_and(|outer| !outer.may_move()) {
            return false;
        }
        self.disruption.is_some() || !self.attempt_has_begun() || self.may_fail_over()
    }

    fn is_stopped(&self) -> bool {
        self.steering.stop.is_raised() || self.steering.has_interrupted
    }

    fn may_fail_over(&self) -> bool {
        NextStep::after(self.steering.loss, self.situation()) == NextStep::SolveOn
    }

    fn is_session_over(&self) -> bool {
        let is_revoked = self.session.revocation().is_some() && !self.task.saves_results();
        is_revoked || self.session.closing().is_raised()
    }

    fn attempt_has_begun(&self) -> bool {
        self.attempt.as_ref().is_some_and(Attempt::has_started)
    }

    fn situation(&self) -> Situation {
        let lazy = &self.steering.lazy;
        let found = (self.attempt.as_ref()).and_then(|attempt| attempt.stream.best.kept(lazy));
        Situation {
            allowed_failovers: self.session.context.settings.failovers,
            failovers: self.carryover.failovers(),
            stops: self.carryover.stops(),
            has_solution: found.is_some() || self.carryover.has_solution(lazy),
            stopped: self.is_stopped(),
            // A job inside a callback is worth as much, since the outer solve hangs on it.
            has_lazy_rows: !lazy.rows.is_empty() || self.within.is_some(),
        }
    }

    /// Hands an attempt that cannot go on in this session to the carryover.
    fn retire_attempt_unless_at(&mut self, place: &NodeSession) {
        let disruption = self.disruption.take();
        let is_over = |last: &mut Attempt| disruption.is_some() || last.session_id != place.id();
        let Some(last) = self.attempt.take_if(is_over) else {
            return;
        };
        let lazy = &self.steering.lazy;
        if let Some(job) = last.stream.job_id {
            let setback = Setback {
                disruption: disruption.unwrap_or(self.steering.loss),
                job,
                node: last.node,
                seconds: last.seconds,
            };
            let (cause, solution) = (setback.to_string(), last.stream.best.kept(lazy).cloned());
            self.carryover.add(setback, solution, lazy);
            let next = self.carryover.describe_next(&place.opened.node, lazy);
            let notices = &self.session.context.notices;
            notices.warning(format!("{cause}; {next}"));
        }
        self.leaving_result = None;
        self.steering.loss = Disruption::NodeLost;
    }

    fn unfinished(&self, status: u32, stopped_by: &str, cause: Option<Error>) -> JobResult {
        let mut result = JobResult {
            stopped_by: stopped_by.to_owned(),
            warnings: cause.iter().map(in_one_line).collect(),
            ..JobResult::new(status)
        };
        if let Some(attempt) = &self.attempt {
            (result.seconds, result.bound) = (attempt.seconds, attempt.stream.bound);
            if let Some(known) = attempt.stream.best.kept(&self.steering.lazy) {
                result.direction = known.direction;
                result = known.put_in(result);
            }
        }
        self.result(result)
    }

    fn result(&self, ending: JobResult) -> JobResult {
        self.carryover.merge(ending, &self.steering.lazy)
    }
}

impl Drop for RemoteRun<'_> {
    fn drop(&mut self) {
        let stray = (self.attempt.as_ref()).and_then(|it| it.as_stray(self.has_told_of_attach));
        if let Some(stray) = stray.filter(|_| !self.session.is_inherited()) {
            self.session.add_stray(stray);
        }
    }
}

fn in_one_line(error: &Error) -> String {
    error.message.replace('\n', "; ")
}
