//! A job's questions. Each is put to the callback once, however often a cut link repeats it.

use std::sync::Arc;

use super::blobs::{drop_blobs, send_blob};
use super::job_stream::bundle_of;
use super::jobs::{JobMonitor, known};
use super::next_step::Disruption;
use super::questions::{LazyRows, Question};
use crate::error::Result;
use crate::link::{Exchange, Fault, IncomingBytes, ServerLink, StopSignal};
use crate::session::{NodeSession, ProcessSession, Stopped, WaitingJob};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{Body, CallbackAnswer, CallbackQuestion};
use crate::wire::{tag, uploads::Payload};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuestionStep {
    Call,
    /// Send the last answer again.
    Repeat,
    Ignore,
}

impl QuestionStep {
    pub fn of(last_number: u64, number: u64, stopped: bool) -> Self {
        if stopped || number < last_number {
            Self::Ignore
        } else if number == last_number {
            Self::Repeat
        } else {
            Self::Call
        }
    }
}

/// A solve's caller, and what its callback has done in all attempts.
pub struct Steering<'a> {
    pub monitor: &'a mut dyn JobMonitor,
    pub stop: &'a StopSignal,
    pub lazy: LazyRows,
    pub has_interrupted: bool,
    /// Whether the solve would go on if its present node were lost.
    pub may_fail_over: bool,
    /// What it counts as if the present attempt's session turns out to be gone.
    pub loss: Disruption,
}

/// The job that asks, and where it runs.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub session: &'a ProcessSession,
    pub place: &'a NodeSession,
    pub retry_key: u64,
}

#[derive(Default)]
pub struct Dialogue {
    /// Of the last answer, which the server may hold in part.
    pub blob_id: Option<u64>,
    incumbent: Vec<f64>,
    last_number: u64,
    last_arrays: Option<Payload>,
    last_interrupts: bool,
    was_sent: bool,
}

impl Dialogue {
    /// Reads a question's data and, if the question is new, calls the callback. True if so.
    pub fn take(
        &mut self,
        asked: &CallbackQuestion,
        exchange: &Exchange,
        asker: Asker,
        steering: &mut Steering,
    ) -> Result<bool, Fault> {
        let (arrays, stop) = (arrays_of(asked, exchange)?, steering.stop);
        if QuestionStep::of(self.last_number, asked.number, stop.is_raised()) != QuestionStep::Call
        {
            return Ok(false);
        }
        let job = WaitingJob::new(
            asker.place.id(),
            asker.retry_key,
            stop,
            steering.may_fail_over,
        );
        let job = Arc::new(job);
        let loan = asker.session.turns.lend(&job);
        // From here on a lost link is mended in the background. One that is lost already must not
        // wait for the callback, and the question will come again.
        if asker.place.link.loss().is_some() {
            return Ok(false);
        }
        let answer = steering.monitor.ask(&self.question(asked, &arrays));
        drop(loan);
        self.last_number = asked.number;
        self.last_arrays = answer.packed().map(Arc::new).map(Payload::Bundle);
        self.last_interrupts = answer.interrupts;
        self.was_sent = false;
        steering.lazy.rows.extend(answer.lazy_rows);
        steering.has_interrupted |= answer.interrupts;
        match job.stopped() {
            Some(Stopped::ForAbsence) => steering.loss = Disruption::Absence,
            Some(Stopped::ForShutdown) => steering.loss = Disruption::NodeLeaving,
            None => {}
        }
        Ok(true)
    }

    /// After a stop it sends nothing, so that a candidate is not accepted.
    pub fn answer(&mut self, number: u64, asker: Asker, stop: &StopSignal) -> Result<()> {
        if QuestionStep::of(self.last_number, number, stop.is_raised()) != QuestionStep::Repeat {
            return Ok(());
        }
        if self.was_sent {
            drop_blobs(&asker.place.link, Vec::from_iter(self.blob_id), 0);
        }
        self.was_sent = true;
        self.blob_id = self.last_arrays.as_ref().map(|_| asker.session.new_id());
        if self.upload(&asker.place.link, stop)? {
            asker.place.link.post(Body::CallbackAnswer(CallbackAnswer {
                retry_key: asker.retry_key,
                number,
                blob_id: self.blob_id.unwrap_or(0),
                interrupt: self.last_interrupts,
            }));
        }
        Ok(())
    }

    /// Whether the last answer's arrays are all on their way.
    fn upload(&self, link: &ServerLink, stop: &StopSignal) -> Result<bool> {
        let Some((blob_id, arrays)) = self.blob_id.zip(self.last_arrays.as_ref()) else {
            return Ok(true);
        };
        send_blob(link, blob_id, arrays, None, stop).or_else(|fault| match fault {
            // The job's result may have arrived before the loss, which its reader meets afterwards.
            Fault::Lost(_) => Ok(false),
            Fault::Refused(error) => Err(error),
        })
    }

    fn question<'a>(&'a mut self, asked: &CallbackQuestion, arrays: &'a Bundle) -> Question<'a> {
        let figures = known(asked.figures);
        if arrays.has(tag::INCUMBENT_VALUES) || figures.objective.is_nan() {
            self.incumbent = arrays.doubles(tag::INCUMBENT_VALUES).to_vec();
        }
        Question {
            context: asked.context,
            figures,
            point: arrays.doubles(tag::VALUES),
            objective: asked.objective,
            node_status: asked.node_status,
            incumbent: &self.incumbent,
        }
    }
}

fn arrays_of(asked: &CallbackQuestion, exchange: &Exchange) -> Result<Bundle, Fault> {
    let mut incoming = IncomingBytes::default();
    incoming.go_on_at(0, asked.data_size)?;
    incoming.add(&asked.data)?;
    while !incoming.is_whole() {
        incoming.add(&exchange.next_data()?)?;
    }
    Ok(bundle_of(&incoming)?)
}
