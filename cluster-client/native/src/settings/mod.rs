//! What client.ini, the environment and the program say of the cluster and the user.

mod address;
mod bare_key;
mod client;
mod credentials;
mod ini;
mod keys;
mod notices;
mod secret;
mod tls;
mod trust;

pub use address::{Address, DEFAULT_PORT};
pub use client::{ClientSettings, find_settings, usual_folders};
pub use credentials::Credentials;
pub use notices::{Notices, printable};

#[cfg(test)]
pub(crate) mod tests;
