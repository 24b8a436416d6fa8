//! Hands one run's news to the log and to the program's callback.

use std::mem;
use std::sync::{Arc, Mutex};

use super::SharedModel;
use super::call::{Call, Callback, INCUMBENT, MIPSOL, Search};
use super::log::Log;
use crate::host::lock;
use crate::link::StopSignal;
use crate::run::{Answer, JobMonitor, Question};
use crate::wire::bundle::Bundle;
use crate::wire::messages::Figures;
use crate::wire::tag;

pub struct RunMonitor<'a> {
    stop: &'a StopSignal,
    log: Log,
    callback: Option<Callback>,
    search: Search,
}

impl<'a> RunMonitor<'a> {
    pub fn new(
        model: &Arc<SharedModel>,
        stop: &'a StopSignal,
        log: Log,
        callback: Option<Callback>,
    ) -> Self {
        let contexts = callback.as_ref().map_or(0, |callback| callback.contexts);
        Self {
            stop,
            log,
            callback,
            search: Search::new(model.clone(), contexts),
        }
    }
}

impl JobMonitor for RunMonitor<'_> {
    fn wants_incumbents(&self) -> bool {
        self.callback.as_ref().is_some_and(|each| !each.steers())
    }

    fn log(&mut self, lines: &[String]) {
        self.log.write(lines);
    }

    fn incumbent(&mut self, figures: &Figures, arrays: &Bundle) {
        if self.wants_incumbents() {
            let values = arrays.doubles(tag::VALUES);
            self.ask(&Question {
                context: INCUMBENT,
                figures: *figures,
                point: values,
                objective: f64::NAN,
                node_status: 0,
                incumbent: values,
            });
        }
    }

    fn ask(&mut self, question: &Question) -> Answer {
        let Some(callback) = &self.callback else {
            return Answer::default();
        };
        let call = Arc::new(Mutex::new(Call::new(self.search.clone(), question)));
        (callback.function)(call.clone());
        let mut call = lock(&call);
        if !call.is_complete {
            // The stop withholds the answer, so a candidate that nobody has judged is not accepted.
            self.stop.raise();
            return Answer::default();
        }
        self.search = call.search.clone();
        let mut answer = mem::take(&mut call.answer);
        // A stop would withhold the answer, and with it solutions that the program has just given.
        // At a candidate it must, as the program may have stopped before it looked at that.
        if self.stop.is_raised() && question.context != MIPSOL && !answer.solutions.is_empty() {
            self.stop.lower();
            answer.interrupts = true;
        }
        answer
    }
}
