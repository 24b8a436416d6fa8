//! Following a job to its result. Time and links come only from its session.

mod attempt;
mod best_solution;
mod blobs;
mod carryover;
mod dialogue;
mod job_stream;
mod jobs;
mod next_step;
mod questions;
mod remote_model;
mod remote_run;
pub mod status;
#[cfg(test)]
mod tests;

pub use jobs::{JobMonitor, JobResult, Task, Unwatched};
pub use questions::{Answer, MAX_ANSWER_BYTES, MAX_LAZY_BYTES, Question, Row, Vector};
pub use remote_model::RemoteModel;
