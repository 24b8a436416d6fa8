//! Cuts a blob into Upload frames: ranges of a blob that the server has, and new bytes.

use std::iter::{self, Peekable};
use std::sync::Arc;

use super::bundle::Bundle;
use super::bundle_layout::padding;
pub use super::file_blob::FileBlob;
use super::framing::CHUNK_BYTES;
use super::messages::{Body, Piece, Upload};
use crate::error::Result;

/// Arrays are compared in blocks of this size: near the cost of describing a range.
const BLOCK_BYTES: usize = 64;
const PIECE_BYTES: usize = 32;
/// A bundle of up to this size is sent sooner than it is compared with an earlier one.
const SMALL_BYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub enum Payload {
    Bundle(Arc<Bundle>),
    Bytes(Vec<u8>),
    File(FileBlob),
}

impl Payload {
    pub fn size(&self) -> u64 {
        match self {
            Self::Bundle(bundle) => bundle.size() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.size(),
        }
    }
}

type Pieces<'a> = Box<dyn Iterator<Item = Result<Piece>> + 'a>;

/// At least one frame, each made when it is asked for. `base` is a blob that the server has, with
/// its id. An error, which is the file's or a limit's, is the last item.
pub fn frames<'a>(
    blob_id: u64,
    payload: &'a Payload,
    base: Option<(u64, &'a Bundle)>,
) -> impl Iterator<Item = Result<Body>> + 'a {
    let size = payload.size();
    let base = base.filter(|_| matches!(payload, Payload::Bundle(_)) && size > SMALL_BYTES);
    let base_id = base.map_or(0, |(id, _)| id);
    let mut rest = pieces(payload, base.map(|(_, bundle)| bundle)).peekable();
    let mut is_over = false;
    iter::from_fn(move || {
        if is_over {
            return None;
        }
        let pieces = fill_frame(&mut rest);
        is_over = pieces.is_err() || rest.peek().is_none();
        Some(pieces.map(|pieces| {
            Body::Upload(Upload {
                blob_id,
                size,
                base_id,
                pieces,
            })
        }))
    })
}

fn fill_frame(rest: &mut Peekable<Pieces<'_>>) -> Result<Vec<Piece>> {
    let mut pieces = Vec::<Piece>::new();
    let mut filled = 0;
    while filled < CHUNK_BYTES {
        let Some(piece) = rest.next().transpose()? else {
            break;
        };
        filled += piece.data.len();
        match pieces.last_mut() {
            Some(last) if piece.copy_length == 0 => last.data.extend(piece.data),
            _ => {
                filled += PIECE_BYTES;
                pieces.push(piece);
            }
        }
    }
    Ok(pieces)
}

fn pieces<'a>(payload: &'a Payload, base: Option<&'a Bundle>) -> Pieces<'a> {
    match payload {
        Payload::Bytes(bytes) => Box::new(bytes.chunks(CHUNK_BYTES).map(|part| Ok(new(part)))),
        Payload::File(file) => Box::new((0..file.size()).step_by(CHUNK_BYTES).map(|offset| {
            let size = (file.size() - offset).min(CHUNK_BYTES as u64);
            file.read(offset, size as usize).map(new)
        })),
        Payload::Bundle(bundle) => {
            let arrays = bundle.arrays().flat_map(move |(tag, array)| {
                let (offset, earlier) = base.and_then(|base| base.locate(tag)).unwrap_or_default();
                let padding = padding(array).chunks(CHUNK_BYTES).map(new);
                difference(earlier, offset, array.as_bytes()).chain(padding)
            });
            Box::new(iter::once(bundle.header().map(new)).chain(arrays.map(Ok)))
        }
    }
}

/// The pieces of `later`, given that the base has `earlier` at `offset`.
fn difference<'a>(
    earlier: &'a [u8],
    offset: usize,
    later: &'a [u8],
) -> impl Iterator<Item = Piece> + 'a {
    let shared = earlier.len().min(later.len()) / BLOCK_BYTES * BLOCK_BYTES;
    let agrees = move |at: usize| earlier[at..at + BLOCK_BYTES] == later[at..at + BLOCK_BYTES];
    let mut end = 0;
    iter::from_fn(move || {
        let start = end;
        while end < shared && agrees(end) {
            end += BLOCK_BYTES;
        }
        if end > start {
            return Some(Piece {
                copy_offset: (offset + start) as u64,
                copy_length: (end - start) as u64,
                data: Vec::new(),
            });
        }
        let limit = later.len().min(start + CHUNK_BYTES);
        while end < limit && (end >= shared || !agrees(end)) {
            end = if end < shared {
                end + BLOCK_BYTES
            } else {
                limit
            };
        }
        (end > start).then(|| new(&later[start..end]))
    })
}

fn new(data: impl Into<Vec<u8>>) -> Piece {
    Piece {
        data: data.into(),
        ..Piece::default()
    }
}
