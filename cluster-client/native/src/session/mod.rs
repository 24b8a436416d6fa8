//! Getting a token, keeping it over lost links, lending it and giving it back.

mod abandoned_session;
mod background_resume;
mod borrowing;
mod cluster_session;
mod lending_sessions;
mod long_lock;
mod node_session;
mod parameters;
mod process_session;
mod reconnect_policy;
mod reconnection;
mod stray_job;
mod token_request;
mod turns;
mod wait_clock;

pub use cluster_session::ClusterSession;
pub use lending_sessions::leave_all;
pub(crate) use node_session::NodeSession;
pub(crate) use process_session::ProcessSession;
pub(crate) use stray_job::{StrayJob, interrupt};
pub(crate) use turns::{Stopped, WaitingJob};
