//! An environment's session, as the program and all its forked children share it.

use std::mem;
use std::sync::{Arc, Mutex};

use super::lending_sessions::LendingSessions;
use super::process::lending_sessions;
use super::process_session::{Heritage, ProcessSession};
use crate::error::Result;
use crate::host::{fork::without_fork, lock};
use crate::link::{ClientContext, StopSignal};
use crate::wire::messages::ParameterDescription;

/// It takes a token at its first job, and holds it until it is closed or lends it. It outlives its
/// connection, and if its node goes it opens anew on another with the same engine and version.
///
/// Safe for many threads. In a forked child it begins again with no token.
pub struct ClusterSession {
    context: ClientContext,
    heritage: Arc<Heritage>,
    /// Locked only while no fork can happen.
    own: Mutex<Arc<ProcessSession>>,
}

impl ClusterSession {
    /// Connects to nothing yet.
    pub fn new(context: ClientContext) -> Arc<Self> {
        Self::among(lending_sessions(), context)
    }

    pub(crate) fn among(lenders: Arc<LendingSessions>, context: ClientContext) -> Arc<Self> {
        let heritage = Arc::default();
        let own = Mutex::new(ProcessSession::new(&context, &heritage, lenders));
        Arc::new(Self {
            context,
            heritage,
            own,
        })
    }

    pub fn context(&self) -> &ClientContext {
        &self.context
    }

    /// The engine's parameter with this name, in any letter case. A new name takes a token.
    pub fn parameter(&self, name: &str, stop: &StopSignal) -> Result<Option<ParameterDescription>> {
        let own = self.own();
        own.parameters.describe(&own, name, stop)
    }

    /// Stops a running job, and returns once the token is free.
    pub fn close(&self) {
        self.heritage.closing.raise();
        if let Some(own) = self.own_if_made() {
            own.close();
        }
    }

    pub fn is_closed(&self) -> bool {
        self.heritage.closing.is_raised()
    }

    pub(crate) fn own(&self) -> Arc<ProcessSession> {
        self.own_if_made().unwrap_or_else(|| {
            let lenders = lending_sessions();
            let made = ProcessSession::new(&self.context, &self.heritage, lenders);
            without_fork(|| {
                let mut own = lock(&self.own);
                if own.is_inherited() {
                    // The parent's may have been half changed, so it is not even dropped.
                    mem::forget(mem::replace(&mut *own, made));
                }
                Arc::clone(&own)
            })
        })
    }

    /// None in a child that has not used the session.
    pub(crate) fn own_if_made(&self) -> Option<Arc<ProcessSession>> {
        without_fork(|| {
            let own = lock(&self.own);
            (!own.is_inherited()).then(|| Arc::clone(&own))
        })
    }
}

impl Drop for ClusterSession {
    fn drop(&mut self) {
        self.close();
        if self.own_if_made().is_none() {
            mem::forget(Arc::clone(&lock(&self.own)));
        }
    }
}
