//! The bytes that travel: messages, frames and bundles of arrays.

pub mod bundle;
mod bundle_layout;
pub mod deflated;
pub mod file_blob;
pub mod framing;
pub mod tag;
pub mod uploads;

/// Generated from cluster.proto.
#[allow(clippy::all)]
pub mod messages {
    include!(concat!(env!("OUT_DIR"), "/coptcluster.rs"));

    pub use frame::Body;
}

#[cfg(test)]
pub(crate) mod tests;
