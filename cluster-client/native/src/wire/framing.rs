//! Frames on a byte stream, and the numbers that both ends agree on.

use std::io;

use prost::Message;

use super::deflated;
use super::messages::Frame;

pub const VERSION: u32 = 1;
pub const MAX_FRAME_BYTES: usize = 1 << 20;
/// How much of a blob goes in one frame: small enough that heartbeats pass on a slow link.
pub const CHUNK_BYTES: usize = 1 << 17;

/// The capability of a side that knows of callbacks which steer a search.
pub const CALLBACKS: &str = "callbacks";
/// The capability of a side that takes compressed frames.
pub const DEFLATE: &str = "deflate";

pub const FOREIGN: &str = "the other side does not speak this protocol";

const LENGTH_BYTES: usize = 4;
/// The bit that marks a compressed frame, in the length that precedes it.
const DEFLATED: u32 = 1 << 31;

pub fn encode(frame: &Frame, out: &mut Vec<u8>) {
    let size = frame.encoded_len();
    out.reserve(LENGTH_BYTES + size);
    out.extend((size as u32).to_be_bytes());
    frame.encode(out).expect("a Vec has room");
}

/// `packed` is what `deflated::deflate` has made.
pub fn encode_deflated(packed: &[u8], out: &mut Vec<u8>) {
    out.extend((DEFLATED | packed.len() as u32).to_be_bytes());
    out.extend_from_slice(packed);
}

/// Finds the frames in bytes that arrive in any parts.
#[derive(Default)]
pub struct Decoder {
    buffer: Vec<u8>,
    taken: usize,
    inflates: bool,
}

impl Decoder {
    /// Nothing is inflated before the login.
    pub fn allow_deflated(&mut self) {
        self.inflates = true;
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        self.buffer.extend_from_slice(bytes);
    }

    /// The next frame, if it has arrived whole. After an error the stream is of no use.
    pub fn take(&mut self) -> io::Result<Option<Frame>> {
        let Some((length, rest)) = self.buffer[self.taken..].split_first_chunk() else {
            return Ok(None);
        };
        let length = u32::from_be_bytes(*length);
        let (is_deflated, size) = (length & DEFLATED != 0, (length & !DEFLATED) as usize);
        if size > MAX_FRAME_BYTES || (is_deflated && !self.inflates) {
            return Err(io::Error::other(FOREIGN));
        }
        let Some(body) = rest.get(..size) else {
            return Ok(None);
        };
        self.taken += LENGTH_BYTES + size;
        let frame = if is_deflated {
            Frame::decode(&*deflated::inflate(body, MAX_FRAME_BYTES)?)
        } else {
            Frame::decode(body)
        };
        frame.map(Some).map_err(|_| io::Error::other(FOREIGN))
    }
}
