//! Compresses what one link sends, while its policy sees a gain.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use prost::Message;

use super::compression_policy::CompressionPolicy;
use crate::wire::messages::{Frame, Welcome};
use crate::wire::{deflated, framing};

pub struct Compressor {
    /// None on a link that never compresses.
    policy: Option<CompressionPolicy>,
}

impl Compressor {
    /// It does nothing for a server that cannot inflate, or that is on this machine.
    pub fn new(welcome: &Welcome, near: IpAddr, far: IpAddr) -> Self {
        let inflates = welcome
            .capabilities
            .iter()
            .any(|name| name == framing::DEFLATE);
        let is_local = far == near || far.to_canonical().is_loopback();
        Self {
            policy: (inflates && !is_local).then(CompressionPolicy::default),
        }
    }

    /// Adds what to send for one frame.
    pub fn pack(&mut self, frame: &Frame, out: &mut Vec<u8>) {
        match self.deflate(frame) {
            Some(packed) => framing::encode_deflated(&packed, out),
            None => framing::encode(frame, out),
        }
    }

    pub fn note_send(&mut self, wire_bytes: usize, took: Duration) {
        if let Some(policy) = &mut self.policy {
            policy.sent(wire_bytes, took);
        }
    }

    fn deflate(&mut self, frame: &Frame) -> Option<Vec<u8>> {
        let policy = self.policy.as_mut()?;
        if !deflated::suits(frame) || !policy.tries_next() {
            return None;
        }
        let began = Instant::now();
        let packed = deflated::deflate(&frame.encode_to_vec());
        policy.tried(began.elapsed(), packed.is_some());
        packed
    }
}
