//! Being a guest in another program's process: its forks, its signals and its threads.

pub mod fork;
mod inherited_lock;
pub mod lookup;
pub mod socket;
pub mod stderr;
pub mod threads;

pub use fork::{PerProcess, Process};
pub use inherited_lock::InheritedLock;
pub use threads::{lock, spawn};

/// The system's words for a failure, without its number.
pub fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error ").next().unwrap_or(&text).to_owned()
}

#[cfg(test)]
mod tests;
