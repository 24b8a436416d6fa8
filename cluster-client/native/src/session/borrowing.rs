//! One request's tries to take the place of idle sessions of this process, which skips the queue.

use super::lending_sessions::LendingSessions;
use super::node_session::NodeSession;
use crate::link::{ClientContext, StopSignal};
use crate::settings::Address;
use crate::wire::framing::CALLBACKS;
use crate::wire::messages::{Body, OpenSession, ResumeSession};

/// So many fit into a request, beside all else that it may hold.
const MAX_LENDERS: usize = 32;

pub enum Offer {
    Won(NodeSession),
    /// A token may have been freed all the same.
    Declined,
    NothingNew,
}

/// A node's idle sessions, the longest idle first.
type Lenders = (Address, Vec<ResumeSession>);

pub struct Borrowing<'a> {
    context: &'a ClientContext,
    sessions: &'a LendingSessions,
    /// What each node was last offered in vain. Asking again would only cost it a login.
    declined: Vec<Lenders>,
}

impl<'a> Borrowing<'a> {
    pub fn new(context: &'a ClientContext, sessions: &'a LendingSessions) -> Self {
        Self {
            context,
            sessions,
            declined: Vec::new(),
        }
    }

    pub fn forget_declined(&mut self) {
        self.declined.clear();
    }

    /// Offers each node its idle sessions.
    pub fn offer(&mut self, request: OpenSession, stop: &StopSignal) -> Offer {
        // An offer holds all idle sessions, so one that was made beside it would find none.
        let Some(_alone) = self.sessions.offering.take_unless(stop) else {
            return Offer::NothingNew;
        };
        let near = self.sessions.served_by(&self.context.settings.servers);
        let held = Vec::from_iter(near.iter().filter_map(|it| Some((it, it.hold_if_idle()?))));
        // Release 0.1.0 knows neither callbacks nor lenders, so there the token goes the long way.
        let is_old = |idle: &NodeSession| !idle.link.has_capability(CALLBACKS);
        if let Some((session, _)) = held.iter().find(|(_, (_, idle))| is_old(idle)) {
            session.leave();
            return Offer::Declined;
        }
        let mut offer = Offer::NothingNew;
        for (node, lenders) in by_node(held.iter().map(|(_, (_, idle))| idle)) {
            let is_same = |each: &Lenders| each.0 == node && each.1 == lenders;
            if self.declined.iter().any(is_same) {
                continue;
            }
            let request = OpenSession {
                wait_millis: 0,
                lenders: lenders.iter().take(MAX_LENDERS).cloned().collect(),
                ..request.clone()
            };
            if let Ok(won) = NodeSession::take(self.context, &node, Body::OpenSession(request)) {
                let notices = &self.context.notices;
                notices.info("an idle environment of this program lends its token");
                return Offer::Won(won);
            }
            self.declined.retain(|each| each.0 != node);
            self.declined.push((node, lenders));
            offer = Offer::Declined;
        }
        offer
    }
}

fn by_node<'a>(idle: impl Iterator<Item = &'a NodeSession>) -> Vec<Lenders> {
    let mut nodes = Vec::<Lenders>::new();
    for session in idle {
        match nodes.iter_mut().find(|(node, _)| *node == session.address) {
            Some((_, lenders)) => lenders.push(session.proof()),
            None => nodes.push((session.address.clone(), vec![session.proof()])),
        }
    }
    nodes
}
