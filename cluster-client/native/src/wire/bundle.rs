//! Tagged arrays, in which models and results travel. docs/protocol.md gives the layout.

use std::collections::BTreeMap;

use super::tag::Tag;

#[derive(Clone, Debug, PartialEq)]
pub enum Array {
    Bytes(Vec<u8>),
    Ints(Vec<i32>),
    Doubles(Vec<f64>),
}

impl Array {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Ints(ints) => bytemuck::cast_slice(ints),
            Self::Doubles(doubles) => bytemuck::cast_slice(doubles),
        }
    }
}

impl From<Vec<u8>> for Array {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes)
    }
}

impl From<Vec<i32>> for Array {
    fn from(ints: Vec<i32>) -> Self {
        Self::Ints(ints)
    }
}

impl From<Vec<f64>> for Array {
    fn from(doubles: Vec<f64>) -> Self {
        Self::Doubles(doubles)
    }
}

/// An absent array reads as empty, and so does one of another type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    arrays: BTreeMap<Tag, Array>,
}

impl Bundle {
    /// An empty array is left out.
    pub fn put(&mut self, tag: Tag, array: impl Into<Array>) {
        let array = array.into();
        if array.as_bytes().is_empty() {
            self.arrays.remove(&tag);
        } else {
            self.arrays.insert(tag, array);
        }
    }

    /// Puts each text in UTF-8, ended by a zero. If all are empty, the array is left out.
    pub fn put_texts(&mut self, tag: Tag, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut bytes = Vec::new();
        for text in texts {
            bytes.extend_from_slice(text.as_ref().as_bytes());
            bytes.push(0);
        }
        if bytes.iter().all(|byte| *byte == 0) {
            bytes.clear();
        }
        self.put(tag, bytes);
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.arrays.contains_key(&tag)
    }

    pub fn bytes(&self, tag: Tag) -> &[u8] {
        match self.arrays.get(&tag) {
            Some(Array::Bytes(bytes)) => bytes,
            _ => &[],
        }
    }

    pub fn ints(&self, tag: Tag) -> &[i32] {
        match self.arrays.get(&tag) {
            Some(Array::Ints(ints)) => ints,
            _ => &[],
        }
    }

    pub fn doubles(&self, tag: Tag) -> &[f64] {
        match self.arrays.get(&tag) {
            Some(Array::Doubles(doubles)) => doubles,
            _ => &[],
        }
    }

    pub fn texts(&self, tag: Tag) -> impl Iterator<Item = String> {
        let ended = self.bytes(tag).split_inclusive(|byte| *byte == 0);
        ended.map(|text| String::from_utf8_lossy(&text[..text.len() - 1]).into_owned())
    }

    /// By ascending tag.
    pub fn arrays(&self) -> impl ExactSizeIterator<Item = (Tag, &Array)> {
        self.arrays.iter().map(|(tag, array)| (*tag, array))
    }
}
