//! The bytes that travel: messages, frames and bundles of arrays.

pub mod bundle;
pub mod tag;

/// Generated from cluster.proto.
#[allow(clippy::all)]
pub mod messages {
    include!(concat!(env!("OUT_DIR"), "/coptcluster.rs"));
}
