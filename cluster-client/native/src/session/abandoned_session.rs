//! Ends a session that the client has left without a word, and that may still hold a token.

use std::sync::{Arc, Weak};

use super::node_session::NodeSession;
use super::reconnect_policy::Node;
use crate::link::ClientContext;
use crate::wire::messages::ResumeSession;

const FIRST_PAUSE_SECONDS: f64 = 1.0;
const LONGEST_PAUSE_SECONDS: f64 = 30.0;
/// A port that refuses for this long has no daemon behind it, and so no job.
const CLOSED_PORT_SECONDS: f64 = 20.0;
/// By then the node has ended the session itself.
const LIFETIME_SECONDS: f64 = 12.0 * 3600.0;

/// It keeps trying to reach the node, in the background, even if it is dropped.
pub struct AbandonedSession {
    /// The background's tries own it.
    left: Weak<NodeSession>,
}

impl AbandonedSession {
    pub fn new(context: &ClientContext, left: NodeSession) -> Self {
        let (left, own_context) = (Arc::new(left), context.clone());
        let abandoned = Self {
            left: Arc::downgrade(&left),
        };
        let left_at = context.clock.now();
        let mut closed_since = f64::INFINITY;
        let mut pause_seconds = FIRST_PAUSE_SECONDS;
        let step = move || {
            let node = try_to_close(&own_context, &left);
            let now = own_context.clock.now();
            closed_since = match node {
                Node::Closed => closed_since.min(now),
                Node::Silent | Node::Gone => f64::INFINITY,
            };
            pause_seconds = LONGEST_PAUSE_SECONDS.min(2.0 * pause_seconds);
            let may_live = node != Node::Gone
                && now - closed_since < CLOSED_PORT_SECONDS
                && now - left_at < LIFETIME_SECONDS;
            may_live.then_some(pause_seconds)
        };
        let clock = &context.clock;
        clock.repeat("abandoned", FIRST_PAUSE_SECONDS, Box::new(step));
        abandoned
    }

    /// None once it is sure that the session is over.
    pub fn proof(&self) -> Option<ResumeSession> {
        self.left.upgrade().map(|left| left.proof())
    }
}

fn try_to_close(context: &ClientContext, left: &NodeSession) -> Node {
    match left.resume(context) {
        Ok(resumed) if resumed.close() => Node::Gone,
        Ok(_) => Node::Silent,
        Err(fault) => Node::after(&fault),
    }
}
