//! The answers to one request, in order.

use std::sync::Arc;

use super::switchboard::State;
use super::{Fault, ServerLink};
use crate::error::{Error, code};
use crate::wire::messages::Body;

const LONGEST_WAIT_SECONDS: f64 = 0.5;

pub struct Exchange {
    link: Arc<ServerLink>,
    id: u64,
}

impl Exchange {
    pub(super) fn new(link: Arc<ServerLink>, id: u64) -> Self {
        Self { link, id }
    }

    /// Whether a heartbeat has followed the first answer, or has come while there is none.
    pub fn heard_heartbeat(&self) -> bool {
        let heard = |state: &mut State| state.requests[&self.id].heard_heartbeat;
        self.link.with(heard).unwrap_or(false)
    }

    /// The next answer, or None if there is none in that time, or in half a second. A `Failure` is
    /// `Refused`. The link's loss comes after all answers that arrived before it.
    pub fn poll(&self, seconds: f64) -> Result<Option<Body>, Fault> {
        let is_ready =
            |state: &State| state.has_ended || !state.requests[&self.id].answers.is_empty();
        self.link
            .wait_until(seconds.min(LONGEST_WAIT_SECONDS), is_ready);
        self.link.with(|state| {
            let request = state.requests.get_mut(&self.id);
            match (
                request.and_then(|request| request.answers.take()),
                &state.loss,
            ) {
                (Some(Body::Failure(failure)), _) => Err(Fault::Refused(failure.into())),
                (None, Some(loss)) if state.has_ended => Err(loss.clone().into()),
                (answer, _) => Ok(answer),
            }
        })?
    }

    /// Waits for the next answer. The link's limit on silence bounds the wait.
    pub fn next(&self) -> Result<Body, Fault> {
        loop {
            if let Some(answer) = self.poll(LONGEST_WAIT_SECONDS)? {
                return Ok(answer);
            }
        }
    }

    /// More of the data that an earlier answer has announced.
    pub fn next_data(&self) -> Result<Vec<u8>, Fault> {
        match self.next()? {
            Body::Data(part) => Ok(part.data),
            _ => Err(Error::new(
                code::PROTOCOL,
                "the server sent less data than it announced",
            )
            .into()),
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let _ = self.link.with(|state| state.requests.remove(&self.id));
    }
}
