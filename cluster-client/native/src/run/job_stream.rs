//! Follows one job's events, over any number of links, and hands each to a monitor once.

use std::mem;
use std::sync::Arc;

use super::best_solution::{BestSolution, Solution};
use super::dialogue::Steering;
use super::jobs::{JobResult, Task, known};
use super::questions::LazyRows;
use crate::error::Result;
use crate::link::{Exchange, Fault, IncomingBytes};
use crate::wire::bundle::Bundle;
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{Figures, JobEvent, Solve};
use crate::wire::tag;

const GAP: &str = "(part of the log is missing here: the server keeps only so much for a client that falls behind)";

pub struct JobStream {
    /// None until the job has started.
    pub job_id: Option<String>,
    pub best: BestSolution,
    pub bound: f64,
    pub has_ended: bool,
    /// Set whenever there is news, as docs/protocol.md defines it.
    pub has_news: bool,
    is_solve: bool,
    last_sequence: u64,
    /// The event whose data is arriving, and that data.
    partial_sequence: u64,
    partial: IncomingBytes,
}

impl JobStream {
    pub fn new(task: &Task) -> Self {
        Self {
            job_id: None,
            best: BestSolution::new(task.direction()),
            bound: f64::NAN,
            has_ended: false,
            has_news: false,
            is_solve: task.is_solve(),
            last_sequence: 0,
            partial_sequence: 0,
            partial: IncomingBytes::default(),
        }
    }

    /// The request, made to ask only for what has not arrived.
    pub fn resuming(&self, solve: &Solve) -> Solve {
        let partial_bytes = self.partial.data().len() as u64;
        Solve {
            after_sequence: self.last_sequence,
            partial_sequence: match partial_bytes {
                0 => 0,
                _ => self.partial_sequence,
            },
            partial_bytes,
            ..solve.clone()
        }
    }

    /// Takes an event, and whatever data belongs to it. None unless it was the result.
    pub fn take(
        &mut self,
        event: JobEvent,
        exchange: &Exchange,
        steering: &mut Steering,
    ) -> Result<Option<JobResult>, Fault> {
        let arrays = Arc::new(self.arrays(&event, exchange)?);
        let has_gap = event.sequence.saturating_sub(self.last_sequence) > 1;
        self.last_sequence = event.sequence;
        self.has_news = true;
        self.has_ended = matches!(event.kind, Some(Kind::Result(_) | Kind::Failure(_)));
        if has_gap {
            steering.monitor.log(&[GAP.to_owned()]);
        }
        match event.kind {
            Some(Kind::Log(log)) => steering.monitor.log(&log.lines),
            Some(Kind::Progress(figures)) => self.bound = figures.bound,
            Some(Kind::Incumbent(figures)) => {
                self.bound = figures.bound;
                self.keep(figures, &arrays, &steering.lazy);
                if arrays.has(tag::VALUES) {
                    steering.monitor.incumbent(&figures, &arrays);
                }
            }
            Some(Kind::Result(summary)) => {
                let figures = known(summary.figures);
                self.keep(figures, &arrays, &steering.lazy);
                return Ok(Some(JobResult::of(summary, arrays)));
            }
            Some(Kind::Failure(failure)) => return Err(Fault::Refused(failure.into())),
            None => {}
        }
        Ok(None)
    }

    fn keep(&mut self, figures: Figures, arrays: &Arc<Bundle>, lazy: &LazyRows) {
        // What another action finds, such as a relaxation, need not be a solution of the model.
        if self.is_solve && arrays.has(tag::VALUES) {
            let found = Solution {
                objective: figures.objective,
                direction: figures.direction,
                arrays: Arc::clone(arrays),
            };
            self.best.offer(found, lazy);
        }
    }

    fn arrays(&mut self, event: &JobEvent, exchange: &Exchange) -> Result<Bundle, Fault> {
        if event.sequence != self.partial_sequence {
            (self.partial_sequence, self.partial) = (event.sequence, IncomingBytes::default());
        }
        self.partial.go_on_at(event.data_offset, event.data_size)?;
        self.has_news |= self.partial.add(&event.data)?;
        while !self.partial.is_whole() {
            self.has_news |= self.partial.add(&exchange.next_data()?)?;
        }
        Ok(bundle_of(&mem::take(&mut self.partial))?)
    }
}

pub fn bundle_of(arrived: &IncomingBytes) -> Result<Bundle> {
    match arrived.data() {
        [] => Ok(Bundle::default()),
        data => Bundle::parse(data),
    }
}
