//! A library with COPT's C API that solves on a cluster. Each module uses only those above it.

mod error;

mod host;

mod settings;

// For the fuzzer.
pub mod wire;

mod link;

mod session;

mod run;

mod model;

mod solving;

mod c_api;
