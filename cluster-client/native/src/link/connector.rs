//! Opens a socket and takes it through TLS and the handshake.

use std::sync::Arc;

use super::{Fault, ServerLink};
use crate::settings::{Address, Credentials, Notices};

pub fn connect(
    _: &Address,
    _: &Credentials,
    _: Option<&Notices>,
) -> Result<Arc<ServerLink>, Fault> {
    todo!()
}
