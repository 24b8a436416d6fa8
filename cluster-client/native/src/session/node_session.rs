//! A session on one node, and the link that reaches it at present.

use std::sync::Arc;

use crate::error::{Error, code};
use crate::link::{ClientContext, Fault, Loss, ServerLink};
use crate::settings::Address;
use crate::wire::messages::{Body, CloseSession, ResumeSession, SessionOpened};

/// How long a node gets to confirm a departure that nothing else depends on.
pub const DEPARTURE_SECONDS: f64 = 2.0;

pub fn token_returned() -> Error {
    Error::new(code::SESSION_ENDED, "the session has returned its token")
}

#[derive(Clone)]
pub struct NodeSession {
    pub address: Address,
    pub link: Arc<ServerLink>,
    pub opened: SessionOpened,
}

impl NodeSession {
    /// Connects to a node and sends a request that it answers at once with the session.
    pub fn take(context: &ClientContext, address: &Address, request: Body) -> Result<Self, Fault> {
        let link = context.dial(address, None)?;
        let Body::SessionOpened(opened) = link.ask(request)?.next()? else {
            return Err(no_session().into());
        };
        Ok(Self {
            address: address.clone(),
            link,
            opened,
        })
    }

    /// The same session on a new link.
    pub fn resume(&self, context: &ClientContext) -> Result<Self, Fault> {
        Self::take(context, &self.address, Body::ResumeSession(self.proof()))
    }

    pub fn id(&self) -> &str {
        &self.opened.session_id
    }

    pub fn engine(&self) -> String {
        format!("{}:{}", self.opened.engine, self.opened.engine_version)
    }

    /// Shows the node that this session is the sender's.
    pub fn proof(&self) -> ResumeSession {
        ResumeSession {
            session_id: self.opened.session_id.clone(),
            resume_secret: self.opened.resume_secret.clone(),
        }
    }

    /// Returns once the token is free, or false if the link was lost before that was sure.
    pub fn close(&self) -> bool {
        start_leaving(&self.link);
        self.link.await_end(None);
        self.link.loss().is_some_and(|loss| loss.ends_session())
    }
}

pub fn no_session() -> Loss {
    Loss::broken("the server answered with something other than a session")
}

/// Ends a session or a wait in the queue. The link ends once the token is free.
pub fn start_leaving(link: &ServerLink) {
    let cause = Loss::Dismissed(token_returned());
    link.close_after(Body::CloseSession(CloseSession {}), Some(cause));
}

/// After a mere hang-up, the server would keep a granted token for the client's return.
pub fn leave(link: &ServerLink) {
    start_leaving(link);
    link.await_end(Some(DEPARTURE_SECONDS));
}
