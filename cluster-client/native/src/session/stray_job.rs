//! A job whose caller left before its end. A session runs one job at a time, so it must end.

use std::sync::Arc;

use crate::link::{Fault, Loss, ServerLink};
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{self, Body, Interrupt, Solve, StopKind};

pub fn interrupt(link: &ServerLink, retry_key: u64) {
    link.post(Body::Interrupt(Interrupt { retry_key }));
}

pub struct StrayJob {
    pub session_id: String,
    pub solve: Solve,
    /// Those that nothing else will drop.
    pub blob_ids: Vec<u64>,
    /// Whether the user was told that "copt_cmd attach" may get its result.
    pub may_be_attached: bool,
}

impl StrayJob {
    /// Returns once it has ended: true if that was for its client's absence, which ends the
    /// session. No event's data is waited for, or asked for again.
    pub(super) fn stop(&mut self, link: &Arc<ServerLink>) -> Result<bool, Loss> {
        let ended_session = match self.await_end(link) {
            Ok(kind) => kind == StopKind::Absence,
            Err(Fault::Refused(_)) => false,
            Err(Fault::Lost(loss)) => return Err(loss),
        };
        link.enqueue(Body::Drop(messages::Drop {
            blob_ids: self.blob_ids.clone(),
            finished_key: self.solve.retry_key,
            abandoned: Vec::new(),
        }));
        Ok(ended_session)
    }

    fn await_end(&mut self, link: &Arc<ServerLink>) -> Result<StopKind, Fault> {
        let exchange = link.ask(Body::Solve(self.solve.clone()))?;
        interrupt(link, self.solve.retry_key);
        loop {
            let Body::JobEvent(event) = exchange.next()? else {
                continue;
            };
            match event.kind {
                Some(Kind::Result(summary)) => return Ok(summary.stop_kind()),
                Some(Kind::Failure(_)) => return Ok(StopKind::Unspecified),
                _ => self.solve.after_sequence = self.solve.after_sequence.max(event.sequence),
            }
        }
    }
}
