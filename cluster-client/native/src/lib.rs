//! A library with COPT's C API that solves on a cluster. Each module uses only those above it.

pub mod error;

pub mod host;

pub mod settings;

pub mod wire;

pub mod link;

pub mod session;

pub mod run;

pub mod model;

pub mod solving;

pub mod c_api;
