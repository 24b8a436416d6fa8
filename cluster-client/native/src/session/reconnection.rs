//! Mends a lost link: it gets the same session if that lives, else a new one.

use super::background_resume::{BackgroundResume, Outcome};
use super::lending_sessions::LendingSessions;
use super::node_session::{NodeSession, leave};
use super::reconnect_policy::{Node, ReconnectPolicy};
use super::token_request::{TokenRequest, cancelled};
use crate::error::{Error, Result, code};
use crate::link::{ClientContext, StopSignal};

/// No node in the tree suits the request, but one that is restarting may.
const NO_SUITABLE_NODE: [i32; 3] = [
    code::ENGINE_UNAVAILABLE,
    code::LIMIT_EXCEEDED,
    code::NOT_FOUND,
];

pub struct Reconnection<'a> {
    context: &'a ClientContext,
    lost: &'a NodeSession,
    stop: &'a StopSignal,
    /// Ends the request for a new session once the lost one has answered.
    resumed: StopSignal,
    request: TokenRequest<'a>,
    node: Node,
    fault: String,
    /// Why the last request for a new session was refused.
    refusal: Option<Error>,
}

impl<'a> Reconnection<'a> {
    /// `ending` says why the link was ended on purpose, by either side.
    pub fn new(
        context: &'a ClientContext,
        lenders: &'a LendingSessions,
        lost: &'a NodeSession,
        ending: Option<Error>,
        stop: &'a StopSignal,
    ) -> Self {
        let resumed = StopSignal::new();
        let unwanted = stop.or(&resumed);
        Self {
            context,
            lost,
            stop,
            resumed,
            request: TokenRequest::new(context, lenders, lost.engine(), f64::INFINITY, unwanted),
            node: (ending.as_ref()).map_or(Node::Silent, |ending| Node::answering(ending.code)),
            fault: ending.map(|ending| ending.message).unwrap_or_default(),
            refusal: None,
        }
    }

    /// Whether the lost session's node has yet to say that it is over.
    pub fn lost_may_live(&self) -> bool {
        self.node != Node::Gone
    }

    /// With `may_move` a new session will do, which waits in the queue as long as it takes.
    pub fn replace(&mut self, may_move: bool) -> Result<NodeSession> {
        let ClientContext {
            settings,
            notices,
            clock,
            ..
        } = self.context;
        let policy = ReconnectPolicy {
            may_move,
            reconnect_seconds: settings.reconnect_seconds,
            wait_seconds: settings.wait_seconds,
        };
        let mut has_told = false;
        loop {
            let mut found = self.resume();
            if found.is_none() && policy.asks_others(self.node, self.request.elapsed()) {
                found = self.move_on()?;
            }
            if let Some(found) = found {
                if found.id() == self.lost.id() {
                    notices.info(format!("reconnected to cluster server {}", found.address));
                }
                return Ok(found);
            }
            let faults = match &self.refusal {
                Some(refusal) => refusal.message.replace('\n', "; "),
                None => self.request.faults(),
            };
            if policy.gives_up(self.node, self.request.seconds_since_queue()) {
                return Err(self.refusal.take().unwrap_or_else(|| self.loss(&faults)));
            }
            if !faults.is_empty() && !has_told {
                has_told = true;
                let patience = policy.patience_seconds(self.node) as u64;
                notices.warning(format!("{faults}; trying again for {patience} s"));
            }
            clock.pause(policy.pause_seconds(self.request.elapsed()), self.stop);
            if self.stop.is_raised() {
                return Err(cancelled());
            }
        }
    }

    fn loss(&self, faults: &str) -> Error {
        let (address, fault) = (&self.lost.address, &self.fault);
        let message = format!("lost cluster server {address} ({fault})\n{faults}");
        Error::new(code::CONNECTION_LOST, message.trim_end())
    }

    fn resume(&mut self) -> Option<NodeSession> {
        if !self.lost_may_live() {
            return None;
        }
        let resumed = self.lost.resume(self.context);
        if let Err(fault) = &resumed {
            (self.node, self.fault) = (Node::after(fault), fault.to_string());
        }
        resumed.ok()
    }

    fn move_on(&mut self) -> Result<Option<NodeSession>> {
        self.refusal = None;
        // That no other node will do is no reason to give up one that may be solving, or restarting.
        let may_live = self.lost_may_live();
        let found = if may_live {
            self.either()
        } else {
            self.request.try_each_server()
        };
        match found {
            Err(error) if error.code == code::CANCELLED => Err(error),
            Err(error) if may_live || NO_SUITABLE_NODE.contains(&error.code) => {
                self.refusal = Some(error);
                Ok(None)
            }
            found => found,
        }
    }

    /// A new session, unless the lost one answers first: its solve may be hours ahead.
    fn either(&mut self) -> Result<Option<NodeSession>> {
        let background = BackgroundResume::start(self.context, self.lost, &self.resumed);
        let fresh = self.request.try_each_server();
        if let Ok(Some(_)) = fresh {
            // The network that has let the new session through may have come back only this moment.
            background.try_once();
        }
        match background.finish() {
            Outcome::Resumed(resumed) => {
                if let Ok(Some(fresh)) = fresh {
                    leave(&fresh.link);
                }
                return Ok(Some(resumed));
            }
            Outcome::Gone => self.node = Node::Gone,
            Outcome::Unanswered | Outcome::Finished => {}
        }
        fresh
    }
}
