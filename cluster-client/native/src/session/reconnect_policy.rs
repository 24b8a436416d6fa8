//! What to do while a session's link is lost. Times are passed in, as seconds since the loss.

use crate::error::code;
use crate::link::{Fault, Loss};

/// A node keeps a session whose connection closed for this long, so a port gets as long to open.
const CLOSED_PORT_SECONDS: f64 = 3.0;
/// How long a node that does not answer may still be alive, before its work is started again.
const SILENT_NODE_SECONDS: f64 = 20.0;
const EARLY_PAUSE_SECONDS: f64 = 0.2;
const LATE_PAUSE_SECONDS: f64 = 1.0;

/// What the last try to resume the session met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    /// It may be alive, behind a network that is down.
    Silent,
    /// Nothing listens on its port, or soon nothing will. A stored result outlives that.
    Closed,
    /// It has said that the session is over.
    Gone,
}

impl Node {
    pub fn after(fault: &Fault) -> Self {
        match fault {
            Fault::Refused(error) => Self::answering(error.code),
            Fault::Lost(Loss::PortClosed) => Self::Closed,
            Fault::Lost(_) => Self::Silent,
        }
    }

    pub fn answering(code: i32) -> Self {
        match code {
            code::TOO_MANY_CONNECTIONS | code::CONNECTION_LOST => Self::Silent,
            code::SHUTTING_DOWN => Self::Closed,
            _ => Self::Gone,
        }
    }
}

pub struct ReconnectPolicy {
    /// Whether a new session will do.
    pub may_move: bool,
    pub reconnect_seconds: f64,
    pub wait_seconds: f64,
}

impl ReconnectPolicy {
    pub fn asks_others(&self, node: Node, seconds: f64) -> bool {
        self.may_move && (node != Node::Silent || seconds > SILENT_NODE_SECONDS)
    }

    pub fn gives_up(&self, node: Node, seconds_outside_queues: f64) -> bool {
        seconds_outside_queues >= self.patience_seconds(node)
    }

    pub fn patience_seconds(&self, node: Node) -> f64 {
        let for_new_session = self.reconnect_seconds.max(self.wait_seconds);
        match (self.may_move, node) {
            (true, Node::Silent) => for_new_session,
            (true, Node::Closed | Node::Gone) => for_new_session.max(CLOSED_PORT_SECONDS),
            (false, Node::Silent) => self.reconnect_seconds,
            (false, Node::Closed) => CLOSED_PORT_SECONDS,
            (false, Node::Gone) => 0.0,
        }
    }

    pub fn pause_seconds(&self, seconds: f64) -> f64 {
        if seconds < CLOSED_PORT_SECONDS {
            EARLY_PAUSE_SECONDS
        } else {
            LATE_PAUSE_SECONDS
        }
    }
}
