//! When a link is slow enough for compression to gain. docs/protocol.md gives the rule.

use std::time::Duration;

/// What a byte takes at 500 Mbit/s, which is about as fast as one core compresses.
const FAST_NANOS_PER_BYTE: i128 = 16;
const MAX_CREDIT_NANOS: i128 = 250_000_000;
const MAX_SKIPPED_FRAMES: u32 = 8;

/// Waiting for the link earns credit, and compressing spends it.
#[derive(Default)]
pub struct CompressionPolicy {
    credit_nanos: i128,
    last_skip: u32,
    frames_to_skip: u32,
}

impl CompressionPolicy {
    /// Asked once for each frame that could be compressed.
    pub fn tries_next(&mut self) -> bool {
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
            return false;
        }
        self.credit_nanos > 0
    }

    pub fn tried(&mut self, took: Duration, shrank: bool) {
        // At half price, since the link goes on sending from the system's buffer meanwhile.
        self.earn(-(took.as_nanos() as i128) / 2);
        self.last_skip = if shrank {
            0
        } else {
            (2 * self.last_skip).clamp(1, MAX_SKIPPED_FRAMES)
        };
        self.frames_to_skip = self.last_skip;
    }

    pub fn sent(&mut self, wire_bytes: usize, waited: Duration) {
        self.earn(waited.as_nanos() as i128 - wire_bytes as i128 * FAST_NANOS_PER_BYTE);
    }

    fn earn(&mut self, nanos: i128) {
        self.credit_nanos = (self.credit_nanos + nanos).clamp(-MAX_CREDIT_NANOS, MAX_CREDIT_NANOS);
    }
}
