//! One job in one server session: its uploads, and its events over any number of links.

use std::mem;
use std::sync::Arc;

use super::blobs::{Footprint, Held, drop_blobs, send_blob};
use super::dialogue::{Asker, Dialogue, Steering};
use super::job_stream::JobStream;
use super::jobs::{JobResult, Task};
use super::questions::put_rows;
use crate::error::{Error, code};
use crate::link::{Exchange, Fault, STOP_CHECK_SECONDS, ServerLink};
use crate::session::{NodeSession, ProcessSession, StrayJob, interrupt};
use crate::wire::bundle::Bundle;
use crate::wire::framing::CALLBACKS;
use crate::wire::messages::{Body, JobOrder, Solve};
use crate::wire::{tag, uploads::Payload};

/// How an attempt differs from its task.
pub struct Plan {
    pub order: JobOrder,
    pub start: Option<Arc<Bundle>>,
    /// Names the job whose callback starts this one.
    pub within_key: Option<u64>,
}

pub struct Attempt<'a> {
    pub session_id: String,
    pub node: String,
    pub stream: JobStream,
    /// How long the job has run, as far as the client knows.
    pub seconds: f64,
    session: &'a ProcessSession,
    task: &'a Task,
    plan: Plan,
    dialogue: Dialogue,
    /// The blobs that the server may hold on this attempt's account.
    blob_ids: Vec<u64>,
    request: Option<Solve>,
    start_time: f64,
}

impl<'a> Attempt<'a> {
    pub fn new(
        session: &'a ProcessSession,
        place: &NodeSession,
        task: &'a Task,
        plan: Plan,
    ) -> Self {
        Self {
            session_id: place.id().to_owned(),
            node: place.opened.node.clone(),
            stream: JobStream::new(task),
            seconds: 0.0,
            session,
            task,
            plan,
            dialogue: Dialogue::default(),
            blob_ids: Vec::new(),
            request: None,
            start_time: 0.0,
        }
    }

    pub fn has_started(&self) -> bool {
        self.stream.job_id.is_some()
    }

    /// Starts the job or takes it up again on a new link. None if stopped while uploading.
    pub fn follow(
        &mut self,
        place: &NodeSession,
        footprint: &mut Footprint,
        steering: &mut Steering,
    ) -> Result<Option<JobResult>, Fault> {
        self.stream.has_news = false;
        let ending = self.start_or_resume(place, footprint, steering);
        let result = ending.as_ref().ok().and_then(Option::as_ref);
        if let Some(result) = result {
            self.seconds = result.seconds;
        } else if self.has_started() {
            self.seconds = self.session.context.clock.now() - self.start_time;
        } else if let Err(Fault::Refused(_)) = ending {
            // There is no job.
            self.request = None;
        }
        if place.link.loss().is_none() {
            self.settle(&place.link, footprint, result);
        }
        ending
    }

    /// The job, if it may still be running.
    pub fn as_stray(&self, may_be_attached: bool) -> Option<StrayJob> {
        let request = self.request.as_ref().filter(|_| !self.stream.has_ended)?;
        let blob_ids = self.blob_ids.iter().copied().chain(self.dialogue.blob_id);
        Some(StrayJob {
            session_id: self.session_id.clone(),
            solve: self.stream.resuming(request),
            blob_ids: blob_ids.collect(),
            may_be_attached,
        })
    }

    fn start_or_resume(
        &mut self,
        place: &NodeSession,
        footprint: &mut Footprint,
        steering: &mut Steering,
    ) -> Result<Option<JobResult>, Fault> {
        if self.task.is_steered() && !place.link.has_capability(CALLBACKS) {
            // It would ignore the callback, and return a solution that breaks lazy constraints.
            return Err(Fault::Refused(Error::unsupported(format!(
                "cluster server {} is too old for a callback that steers the search; upgrade it, \
                 or ask only for COPT_CBCONTEXT_INCUMBENT",
                place.address
            ))));
        }
        match self.await_result(place, steering) {
            Ok(None) => {}
            // The cut took part of the upload with it, so the job never began.
            Err(Fault::Refused(error)) if error.code == code::NOT_FOUND && !self.has_started() => {}
            ending => return ending,
        }
        self.request = None;
        self.session.stop_strays(place)?;
        self.request = self.upload(&place.link, footprint, steering)?;
        self.await_result(place, steering)
    }

    /// Keeps what the next run can build on, and lets the server forget the rest.
    fn settle(&mut self, link: &ServerLink, footprint: &mut Footprint, result: Option<&JobResult>) {
        let mut spare = mem::take(&mut self.blob_ids);
        spare.extend(self.dialogue.blob_id);
        let mut finished_key = 0;
        if let Some(request) = self.request.as_ref().filter(|_| self.has_started()) {
            let can_warm_start = result.is_some_and(JobResult::can_warm_start);
            footprint.held = Held {
                session_id: self.session_id.clone(),
                model_id: request.model_id,
                model: self.task.bundle().cloned(),
                solution_id: if can_warm_start { request.keep_id } else { 0 },
            };
            let kept = footprint.held.blob_ids();
            spare.retain(|id| !kept.contains(id));
            if self.stream.has_ended {
                finished_key = request.retry_key;
            }
        }
        drop_blobs(link, spare, finished_key);
    }

    /// None if it was stopped.
    fn upload(
        &mut self,
        link: &ServerLink,
        footprint: &mut Footprint,
        steering: &Steering,
    ) -> Result<Option<Solve>, Fault> {
        // Until this job has begun, nobody can say which blobs the server has.
        let held = Some(mem::take(&mut footprint.held));
        let held = (held.filter(|held| held.session_id == self.session_id)).unwrap_or_default();
        drop_blobs(link, mem::replace(&mut self.blob_ids, held.blob_ids()), 0);
        let mut solve = Solve {
            retry_key: self.session.new_id(),
            order: Some(self.plan.order.clone()),
            // A job of the callback's may leave the session before a steered job's result has come.
            send_incumbents: steering.monitor.wants_incumbents()
                || self.session.context.settings.failovers > 0
                || self.task.is_steered(),
            model_id: self.new_blob(),
            keep_id: self.new_blob(),
            within_key: self.plan.within_key.unwrap_or(0),
            ..Solve::default()
        };
        let (model, stop) = (&self.task.model, steering.stop);
        if !send_blob(link, solve.model_id, model, held.base(), stop)? {
            return Ok(None);
        }
        let last_solution = footprint.last_solution.as_ref();
        let mut start = self.plan.start.as_ref().or(last_solution).cloned();
        if !steering.lazy.rows.is_empty() {
            let arrays = Arc::make_mut(start.get_or_insert_default());
            put_rows(arrays, tag::CALLBACK_LAZY_ROWS, &steering.lazy.rows);
        }
        let Some(start) = start else {
            return Ok(Some(solve));
        };
        if held.solution_id != 0 && last_solution.is_some_and(|last| Arc::ptr_eq(last, &start)) {
            solve.start_id = held.solution_id;
            return Ok(Some(solve));
        }
        solve.start_id = self.new_blob();
        let is_whole = send_blob(link, solve.start_id, &Payload::Bundle(start), None, stop)?;
        Ok(is_whole.then_some(solve))
    }

    fn new_blob(&mut self) -> u64 {
        let id = self.session.new_id();
        self.blob_ids.push(id);
        id
    }

    /// Sends the request, if there is one, and reads its answers.
    fn await_result(
        &mut self,
        place: &NodeSession,
        steering: &mut Steering,
    ) -> Result<Option<JobResult>, Fault> {
        let Some(request) = &self.request else {
            return Ok(None);
        };
        let asker = Asker {
            session: self.session,
            place,
            retry_key: request.retry_key,
        };
        let exchange = place.link.ask(Body::Solve(self.stream.resuming(request)))?;
        let mut is_answered = false;
        let ending = self.read(asker, &exchange, steering, &mut is_answered);
        self.stream.has_news |= is_answered && exchange.heard_heartbeat();
        if matches!(ending, Err(Fault::Refused(_))) && self.has_started() && !self.stream.has_ended
        {
            // Nobody is left to take its result, and the program may keep the session for days.
            interrupt(&place.link, asker.retry_key);
        }
        ending.map(Some)
    }

    fn read(
        &mut self,
        asker: Asker,
        exchange: &Exchange,
        steering: &mut Steering,
        is_answered: &mut bool,
    ) -> Result<JobResult, Fault> {
        let link = &asker.place.link;
        let mut has_interrupted = false;
        loop {
            if !has_interrupted && steering.stop.is_raised() {
                interrupt(link, asker.retry_key);
                has_interrupted = true;
            }
            let answer = exchange.poll(STOP_CHECK_SECONDS)?;
            *is_answered |= answer.is_some();
            match answer {
                Some(Body::JobStarted(started)) if !self.has_started() => {
                    self.stream.job_id = Some(started.job_id);
                    self.stream.has_news = true;
                    self.start_time = self.session.context.clock.now();
                }
                Some(Body::JobEvent(event)) => {
                    if let Some(result) = self.stream.take(event, exchange, steering)? {
                        return Ok(result);
                    }
                }
                Some(Body::CallbackQuestion(asked)) => {
                    self.stream.has_news |=
                        self.dialogue.take(&asked, exchange, asker, steering)?;
                    if link.loss().is_none() {
                        // The search must not go on beside a job that the callback has left behind.
                        self.session.stop_strays(asker.place)?;
                        self.dialogue.answer(asked.number, asker, steering.stop)?;
                    }
                }
                _ => {}
            }
        }
    }
}
