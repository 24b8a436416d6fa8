//! How a client reaches the cluster, and what its session asks for.

use std::path::PathBuf;

use super::{Address, Credentials, Notices};
use crate::error::Result;
use crate::wire::messages::OpenSession;

#[derive(Clone)]
pub struct ClientSettings {
    pub servers: Vec<Address>,
    /// How long to retry an unreachable server and to queue, together.
    pub wait_seconds: f64,
    pub credentials: Credentials,
    /// The part of a request for a token that stays the same from one try to the next.
    pub requirements: OpenSession,
    pub failovers: u32,
    pub reconnect_seconds: f64,
    pub no_banner: bool,
}

/// Where client.ini is looked for, in the manual's order.
pub fn usual_folders() -> Vec<PathBuf> {
    todo!()
}

/// Reads the first client.ini in these folders, if there is one. The `given` keys win.
pub fn find_settings(
    _folders: &[PathBuf],
    _given: &[(String, String)],
    _notices: &Notices,
) -> Result<ClientSettings> {
    todo!()
}
