mod compression;
mod login;
pub mod peer;
mod rules;
mod sockets;
mod tls;
