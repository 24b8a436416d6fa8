//! The compressed form of a frame: its plain length, and a zlib stream.

use std::io;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use super::messages::{Body, Frame};

/// A smaller frame saves too little to be worth the work.
const MIN_BYTES: usize = 4096;
/// No zlib stream inflates to more than so many times its length.
const MAX_RATIO: usize = 1032;
const DAMAGED: &str = "a compressed frame is damaged";

/// Never a frame with a secret, since the compressed length would tell something about it. Uploads
/// are the only bulk that this client sends.
pub fn suits(frame: &Frame) -> bool {
    matches!(&frame.body, Some(body @ Body::Upload(_)) if body.encoded_len() >= MIN_BYTES)
}

/// None unless that saves a tenth.
pub fn deflate(body: &[u8]) -> Option<Vec<u8>> {
    let most = body.len() - body.len() / 10;
    let mut packed = Vec::with_capacity(most);
    packed.extend((body.len() as u32).to_be_bytes());
    let status = Compress::new(Compression::fast(), true).compress_vec(
        body,
        &mut packed,
        FlushCompress::Finish,
    );
    (status.ok()? == Status::StreamEnd && packed.len() <= most).then_some(packed)
}

pub fn inflate(packed: &[u8], max_bytes: usize) -> io::Result<Vec<u8>> {
    let damaged = || io::Error::other(DAMAGED);
    let (size, stream) = packed.split_first_chunk().ok_or_else(damaged)?;
    let size = u32::from_be_bytes(*size) as usize;
    if size > max_bytes {
        let fault = format!("a compressed frame of {size} bytes is over the limit of {max_bytes}");
        return Err(io::Error::other(fault));
    }
    // One byte more shows a stream that is too long.
    let mut body = Vec::with_capacity(size.min(stream.len().saturating_mul(MAX_RATIO)) + 1);
    let mut inflater = Decompress::new(true);
    let status = inflater.decompress_vec(stream, &mut body, FlushDecompress::Finish);
    let is_exact = body.len() == size && inflater.total_in() == stream.len() as u64;
    (matches!(status, Ok(Status::StreamEnd)) && is_exact)
        .then_some(body)
        .ok_or_else(damaged)
}
