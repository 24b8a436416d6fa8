//! All that a client takes from the world around it.

use std::sync::Arc;

use super::{Clock, Fault, ServerLink, SystemClock, connect};
use crate::settings::{Address, ClientSettings, Credentials, Notices};

/// Connects and logs in. Warnings about the login go to the notices, if there are any.
pub type Dialler = dyn Fn(&Address, &Credentials, Option<&Notices>) -> Result<Arc<ServerLink>, Fault>
    + Send
    + Sync;

#[derive(Clone)]
pub struct ClientContext {
    pub settings: Arc<ClientSettings>,
    pub notices: Notices,
    pub dialler: Arc<Dialler>,
    pub clock: Arc<dyn Clock>,
}

impl ClientContext {
    pub fn system(settings: ClientSettings, notices: Notices) -> Self {
        Self {
            settings: Arc::new(settings),
            notices,
            dialler: Arc::new(connect),
            clock: Arc::new(SystemClock::default()),
        }
    }

    pub fn dial(
        &self,
        address: &Address,
        notices: Option<&Notices>,
    ) -> Result<Arc<ServerLink>, Fault> {
        (self.dialler)(address, &self.settings.credentials, notices)
    }
}
