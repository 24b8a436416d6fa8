//! Bounds the job events that wait for a slow callback, by the server's own rule.
//!
//! The oldest make way, but never the best solution, a question or the end. To stop reading instead
//! would hold up the answers to the link's other requests.

use std::collections::VecDeque;

use crate::wire::messages::{Body, job_event::Kind};

pub const MAX_BYTES: usize = 32 << 20;
const FRAME_OVERHEAD_BYTES: usize = 512;

#[derive(Default)]
pub struct Backlog {
    waiting: VecDeque<Body>,
    bytes: usize,
}

impl Backlog {
    pub fn put(&mut self, answer: Body) {
        // When an event begins, the data of all before it has arrived.
        if self.bytes > MAX_BYTES && matches!(answer, Body::JobEvent(_)) {
            self.shed();
        }
        self.bytes += cost(&answer);
        self.waiting.push_back(answer);
    }

    pub fn take(&mut self) -> Option<Body> {
        self.waiting
            .pop_front()
            .inspect(|answer| self.bytes -= cost(answer))
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    fn shed(&mut self) {
        let best = self.waiting.iter().rposition(is_incumbent);
        // Data at the front belongs to an event that the reader has taken already.
        let mut dropping = false;
        for (place, answer) in std::mem::take(&mut self.waiting).into_iter().enumerate() {
            if !matches!(answer, Body::Data(_)) {
                let spare = matches!(answer, Body::JobEvent(_)) && Some(place) != best;
                dropping = spare && self.bytes > MAX_BYTES / 2;
            }
            if dropping {
                self.bytes -= cost(&answer);
            } else {
                self.waiting.push_back(answer);
            }
        }
    }
}

fn cost(answer: &Body) -> usize {
    FRAME_OVERHEAD_BYTES + answer.encoded_len()
}

fn is_incumbent(answer: &Body) -> bool {
    matches!(answer, Body::JobEvent(event) if matches!(event.kind, Some(Kind::Incumbent(_))))
}
