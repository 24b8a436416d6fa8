//! A bundle as bytes: a header that lists its arrays, and then each array, padded to 8 bytes.

use bytemuck::Pod;

use super::bundle::{Array, Bundle};
use super::tag::Tag;
use crate::error::{Error, Result, code};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "arrays travel as they lie in memory"
);

const MAGIC: &[u8; 4] = b"CCB1";
const START_BYTES: usize = 8;
const ENTRY_BYTES: usize = 8;
const MAX_ARRAY_BYTES: usize = (1 << 31) - 2;

impl Bundle {
    pub fn parse(data: &[u8]) -> Result<Self> {
        let fault = "the server sent data that is no bundle of arrays";
        read(data).ok_or_else(|| Error::new(code::PROTOCOL, fault))
    }

    /// The length of `to_bytes`.
    pub fn size(&self) -> usize {
        let sizes = self
            .arrays()
            .map(|(_, array)| ENTRY_BYTES + padded_size(array));
        START_BYTES + sizes.sum::<usize>()
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = self.header()?;
        bytes.reserve_exact(self.size() - bytes.len());
        for (_, array) in self.arrays() {
            bytes.extend_from_slice(array.as_bytes());
            bytes.extend_from_slice(padding(array));
        }
        Ok(bytes)
    }

    pub(super) fn header(&self) -> Result<Vec<u8>> {
        let mut header = MAGIC.to_vec();
        header.extend((self.arrays().len() as u32).to_le_bytes());
        for (tag, array) in self.arrays() {
            let size = array.as_bytes().len();
            if size > MAX_ARRAY_BYTES {
                let fault = "one of the model's arrays is larger than 2 GB";
                return Err(Error::new(code::LIMIT_EXCEEDED, fault));
            }
            let width: u16 = match array {
                Array::Bytes(_) => 1,
                Array::Ints(_) => 4,
                Array::Doubles(_) => 8,
            };
            header.extend(tag.to_le_bytes());
            header.extend(width.to_le_bytes());
            header.extend((size as u32 / u32::from(width)).to_le_bytes());
        }
        Ok(header)
    }

    /// Where the array with this tag begins in `to_bytes`, and its bytes.
    pub(super) fn locate(&self, wanted: Tag) -> Option<(usize, &[u8])> {
        let mut offset = START_BYTES + self.arrays().len() * ENTRY_BYTES;
        for (tag, array) in self.arrays() {
            if tag == wanted {
                return Some((offset, array.as_bytes()));
            }
            offset += padded_size(array);
        }
        None
    }
}

pub(super) fn padding(array: &Array) -> &'static [u8] {
    &[0; 7][..padded_size(array) - array.as_bytes().len()]
}

fn padded_size(array: &Array) -> usize {
    array.as_bytes().len().next_multiple_of(8)
}

fn read(data: &[u8]) -> Option<Bundle> {
    let (count, rest) = data.strip_prefix(MAGIC)?.split_first_chunk()?;
    let count = u32::from_le_bytes(*count) as usize;
    let (entries, mut rest) = rest.split_at_checked(count.checked_mul(ENTRY_BYTES)?)?;
    let mut bundle = Bundle::default();
    for &[t0, t1, w0, w1, length @ ..] in entries.as_chunks::<ENTRY_BYTES>().0 {
        let width = usize::from(u16::from_le_bytes([w0, w1]));
        let size = width.checked_mul(u32::from_le_bytes(length) as usize)?;
        let bytes = rest.get(..size)?;
        rest = rest.get(size.next_multiple_of(8)..)?;
        let array = match width {
            1 => Array::Bytes(bytes.to_vec()),
            4 => Array::Ints(numbers(bytes)),
            8 => Array::Doubles(numbers(bytes)),
            _ => return None,
        };
        bundle.put(Tag::from_le_bytes([t0, t1]), array);
    }
    rest.is_empty().then_some(bundle)
}

fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let each = bytes.chunks_exact(size_of::<T>());
    each.map(bytemuck::pod_read_unaligned).collect()
}
