//! The names of one kind of part. They are bytes, so a program gets back what it gave.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};

use super::removal::Removal;

/// Making the lookup table costs about as much as this many searches without it. A program that
/// finds and deletes in turn would otherwise pay for a new table each time.
const SCANS_BEFORE_TABLE: u32 = 32;

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Parts beyond its end have no name.
    names: Vec<Box<[u8]>>,
    /// The hash and index of each of the first `tabled` names that is not empty.
    table: BTreeSet<(u64, usize)>,
    tabled: usize,
    scans: u32,
}

impl Names {
    pub fn get(&self, index: usize) -> &[u8] {
        self.names.get(index).map_or(&[], |name| name)
    }

    pub fn is_empty(&self) -> bool {
        self.names.iter().all(|name| name.is_empty())
    }

    /// As in COPT, white space becomes underscores.
    #[inline]
    pub fn set(&mut self, index: usize, name: &[u8]) {
        if !name.is_empty() || index < self.names.len() {
            let is_blank = |byte| matches!(byte, b' ' | b'\t'..=b'\r');
            let joined = |byte: &u8| if is_blank(*byte) { b'_' } else { *byte };
            self.set_verbatim(index, name.iter().map(joined).collect());
        }
    }

    pub fn set_verbatim(&mut self, index: usize, name: Box<[u8]>) {
        if index >= self.names.len() {
            self.names.resize_with(index + 1, Box::default);
        }
        if index < self.tabled {
            self.table.remove(&(hash(&self.names[index]), index));
            self.table.extend(entry(index, &name));
        }
        self.names[index] = name;
    }

    /// The first part with this name.
    pub fn find(&mut self, name: &[u8]) -> Option<usize> {
        if name.is_empty() {
            return None;
        }
        if self.scans < SCANS_BEFORE_TABLE {
            self.scans += 1;
            return self.names.iter().position(|each| **each == *name);
        }
        let fresh = (self.tabled..self.names.len()).filter_map(|at| entry(at, &self.names[at]));
        if self.table.is_empty() {
            // This sorts once, which is much quicker than inserting.
            self.table = fresh.collect();
        } else {
            self.table.extend(fresh);
        }
        self.tabled = self.names.len();
        let hash = hash(name);
        let alike = self.table.range((hash, 0)..=(hash, usize::MAX));
        alike
            .map(|(_, at)| *at)
            .find(|at| *self.names[*at] == *name)
    }

    pub fn remove(&mut self, removal: &Removal) {
        removal.apply(&mut self.names);
        *self = Self {
            names: std::mem::take(&mut self.names),
            ..Self::default()
        };
    }
}

fn entry(index: usize, name: &[u8]) -> Option<(u64, usize)> {
    (!name.is_empty()).then(|| (hash(name), index))
}

fn hash(name: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(name);
    hasher.finish()
}
