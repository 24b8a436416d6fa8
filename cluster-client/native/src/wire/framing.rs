//! Frames on a byte stream, and the numbers that both ends agree on.

pub const MAX_FRAME_BYTES: usize = 1 << 20;
/// How much of a blob goes in one frame: small enough that heartbeats pass on a slow link.
pub const CHUNK_BYTES: usize = 1 << 17;

/// The capability of a side that knows of callbacks which steer a search.
pub const CALLBACKS: &str = "callbacks";
