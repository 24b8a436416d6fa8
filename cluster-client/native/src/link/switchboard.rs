//! The receiving side of a link: which answer belongs to which request, and how the link ended.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use super::Loss;
use super::backlog::Backlog;
use crate::host::{lock, threads::duration};
use crate::wire::messages::{Body, Frame};

type RevocationListener = Arc<dyn Fn(&str) + Send + Sync>;

/// A carrier hands it each frame with `sort`, and calls `end` once when it has stopped.
#[derive(Default)]
pub struct Switchboard {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    pub loss: Option<Loss>,
    /// Whether this side has closed the link, while nothing was wrong with it.
    pub was_closed: bool,
    pub has_ended: bool,
    pub revocation: String,
    pub when_lost: Option<Box<dyn FnOnce() + Send>>,
    pub when_revoked: Option<RevocationListener>,
    pub requests: BTreeMap<u64, Request>,
    /// The requests whose answer closes the link, each with the loss that it then has.
    pub last_requests: BTreeMap<u64, Loss>,
    latest_id: u64,
}

#[derive(Default)]
pub(super) struct Request {
    pub answers: Backlog,
    pub heard_heartbeat: bool,
    is_answered: bool,
}

impl State {
    pub(super) fn new_id(&mut self) -> u64 {
        self.latest_id += 1;
        self.latest_id
    }

    pub(super) fn close(&mut self, cause: Loss) {
        if self.loss.is_none() {
            (self.loss, self.was_closed) = (Some(cause), true);
        }
    }
}

impl Switchboard {
    /// Takes a frame from the server. It may end the link, which `loss` then shows.
    pub fn sort(&self, frame: Frame) {
        // A kind of frame that only a newer server knows is left out.
        let Some(body) = frame.body else { return };
        let mut state = lock(&self.state);
        match (frame.request_id, body) {
            (0, Body::Failure(reason)) => {
                state.loss.get_or_insert(Loss::Dismissed(reason.into()));
            }
            (0, Body::Heartbeat(_)) => {
                state
                    .requests
                    .values_mut()
                    .for_each(|each| each.heard_heartbeat = true);
            }
            (0, Body::SessionRevoked(revoked)) => {
                state.revocation.clone_from(&revoked.message);
                if let Some(listener) = state.when_revoked.clone() {
                    drop(state);
                    listener(&revoked.message);
                }
                return;
            }
            (id, answer) => {
                if let Some(loss) = state.last_requests.remove(&id) {
                    state.close(loss);
                } else if let Some(request) = state.requests.get_mut(&id) {
                    request.heard_heartbeat &= request.is_answered;
                    request.is_answered = true;
                    request.answers.put(answer);
                }
            }
        }
        drop(state);
        self.changed.notify_all();
    }

    pub fn loss(&self) -> Option<Loss> {
        lock(&self.state).loss.clone()
    }

    /// Only the first cause counts.
    pub fn lose(&self, cause: Loss) {
        lock(&self.state).loss.get_or_insert(cause);
    }

    /// Fails the open requests, and then calls the link's `when_lost` on this thread.
    pub fn end(&self) {
        let mut state = lock(&self.state);
        state
            .loss
            .get_or_insert_with(|| Loss::broken("the client could not take what was sent"));
        state.has_ended = true;
        let listeners = (state.when_lost.take(), state.when_revoked.take());
        let was_closed = state.was_closed;
        drop(state);
        self.changed.notify_all();
        if let (Some(when_lost), false) = (listeners.0, was_closed) {
            when_lost();
        }
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        work(&mut lock(&self.state))
    }

    pub(super) fn wait_until(&self, seconds: f64, is_ready: impl Fn(&State) -> bool) {
        let (state, time) = (lock(&self.state), duration(seconds));
        drop(
            self.changed
                .wait_timeout_while(state, time, |state| !is_ready(state)),
        );
    }
}
