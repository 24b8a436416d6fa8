//! Goes on trying to resume a lost session while its client asks, and queues, for a new one.

use std::sync::{Arc, Mutex};

use super::node_session::NodeSession;
use super::reconnect_policy::Node;
use crate::host::lock;
use crate::link::{ClientContext, StopSignal};

const PAUSE_SECONDS: f64 = 1.0;

/// It raises `found` if the session answers, and never once it has finished without it.
pub struct BackgroundResume {
    context: ClientContext,
    lost: NodeSession,
    found: StopSignal,
    outcome: Mutex<Outcome>,
}

pub enum Outcome {
    Unanswered,
    Resumed(NodeSession),
    /// The node has said that the session is over.
    Gone,
    Finished,
}

impl BackgroundResume {
    pub fn start(context: &ClientContext, lost: &NodeSession, found: &StopSignal) -> Arc<Self> {
        let resume = Arc::new(Self {
            context: context.clone(),
            lost: lost.clone(),
            found: found.clone(),
            outcome: Mutex::new(Outcome::Unanswered),
        });
        let shared = Arc::clone(&resume);
        let step = move || shared.try_once().then_some(PAUSE_SECONDS);
        let clock = &context.clock;
        clock.repeat("resume", PAUSE_SECONDS, Box::new(step));
        resume
    }

    /// Whether it is worth trying again.
    pub fn try_once(&self) -> bool {
        if !matches!(*lock(&self.outcome), Outcome::Unanswered) {
            return false;
        }
        let met = match self.lost.resume(&self.context) {
            Ok(resumed) => Outcome::Resumed(resumed),
            Err(fault) if Node::after(&fault) == Node::Gone => Outcome::Gone,
            Err(_) => return true,
        };
        let mut outcome = lock(&self.outcome);
        if matches!(*outcome, Outcome::Unanswered) {
            if matches!(met, Outcome::Resumed(_)) {
                self.found.raise();
            }
            *outcome = met;
        }
        false
    }

    pub fn finish(&self) -> Outcome {
        std::mem::replace(&mut lock(&self.outcome), Outcome::Finished)
    }
}
