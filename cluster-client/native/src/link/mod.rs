//! One connection to a server, from its login to its loss.
//!
//! A `Loss` is the network's doing, and another try may mend it. A server's "no" is an `Error`.

mod backlog;
mod channel;
mod clock;
mod compression_policy;
mod compressor;
mod connector;
mod context;
mod exchange;
mod fault;
mod incoming;
mod login;
mod retry_budget;
mod server_link;
mod socket_link;
mod stop;
mod switchboard;
mod tls_fault;

#[cfg(test)]
pub use clock::Step;
pub use clock::{Clock, SystemClock};
pub use connector::connect;
pub use context::ClientContext;
pub use exchange::Exchange;
pub use fault::{Fault, Loss};
pub use incoming::IncomingBytes;
pub use retry_budget::RetryBudget;
pub use server_link::{Carrier, ServerLink};
pub use stop::{STOP_CHECK_SECONDS, StopSignal};
pub use switchboard::Switchboard;

#[cfg(test)]
pub(crate) mod tests;
