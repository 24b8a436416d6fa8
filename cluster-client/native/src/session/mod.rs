//! Getting a token, keeping it over lost links, lending it and giving it back.

mod abandoned_session;
mod background_resume;
mod borrowing;
mod cluster_session;
#[cfg(test)]
pub(crate) mod fakes;
mod lending_sessions;
mod long_lock;
mod node_session;
mod parameters;
mod process;
mod process_session;
mod reconnect_policy;
mod reconnection;
mod relatives;
mod stray_job;
#[cfg(test)]
mod tests;
mod token_request;
mod turns;
mod wait_clock;

pub use cluster_session::ClusterSession;
pub(crate) use node_session::NodeSession;
pub use process::{before_tokens, found_family, join_family, leave_all};
pub(crate) use process_session::ProcessSession;
#[cfg(test)]
pub(crate) use reconnect_policy::{Node, ReconnectPolicy};
pub use relatives::Family;
pub(crate) use stray_job::{StrayJob, interrupt};
pub(crate) use turns::{Stopped, WaitingJob};
