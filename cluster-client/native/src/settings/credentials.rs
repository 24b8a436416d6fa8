//! What a client proves itself with, and how it checks the server.

#[derive(Clone, Default)]
pub struct Credentials {}
