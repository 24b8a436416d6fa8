//! Linear and quadratic terms.

use super::checks;
use super::removal::Removal;
use crate::error::{Error, Result};

/// A sparse vector as it was given: in any order, and perhaps with zeros or repeated indices.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entries<'a> {
    pub indices: &'a [i32],
    pub values: &'a [f64],
}

impl<'a> Entries<'a> {
    pub fn iter(self) -> impl Iterator<Item = (i32, f64)> + 'a {
        let indices = self.indices.iter().copied();
        indices.zip(self.values.iter().copied())
    }

    /// The indices name `what`, of which there are `count`.
    #[inline]
    pub(super) fn check(self, count: usize, what: &str) -> Result<()> {
        if self.indices.len() != self.values.len() {
            return Err(Error::invalid("indices and values differ in number"));
        }
        for (index, value) in self.iter() {
            checks::index(index, count, what)?;
            checks::finite(value, "a coefficient")?;
        }
        Ok(())
    }
}

/// Indices, each once, and a value for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sparse {
    pub indices: Vec<i32>,
    pub values: Vec<f64>,
}

impl Sparse {
    /// By ascending column and without zeros. The entries of one column add up.
    pub fn summed(given: Entries, column_count: usize) -> Result<Self> {
        given.check(column_count, "column")?;
        Ok(sums(given.iter().collect()).collect())
    }

    /// By ascending index. Of the entries with one index, the last counts.
    pub(super) fn assigned(given: Entries) -> Self {
        let mut pairs: Vec<_> = given.iter().collect();
        pairs.sort_by_key(|(index, _)| *index);
        let runs = pairs.chunk_by(|one, other| one.0 == other.0);
        runs.filter_map(|run| run.last().copied()).collect()
    }

    pub fn entries(&self) -> Entries<'_> {
        Entries {
            indices: &self.indices,
            values: &self.values,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, f64)> {
        self.entries().iter()
    }

    pub(super) fn value_at(&self, point: &[f64]) -> f64 {
        let terms = self.iter();
        terms.fold(0.0, |sum, (at, value)| sum + value * point[at as usize])
    }

    pub(super) fn remove(&mut self, removal: &Removal) {
        let mut kept = 0;
        for entry in 0..self.indices.len() {
            if removal.renumber(&mut self.indices[entry]) {
                self.indices[kept] = self.indices[entry];
                self.values[kept] = self.values[entry];
                kept += 1;
            }
        }
        self.indices.truncate(kept);
        self.values.truncate(kept);
    }
}

impl FromIterator<(i32, f64)> for Sparse {
    fn from_iter<I: IntoIterator<Item = (i32, f64)>>(pairs: I) -> Self {
        let (indices, values) = pairs.into_iter().unzip();
        Self { indices, values }
    }
}

/// `value * x[first] * x[second]`, with no factor of one half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Product {
    pub first: i32,
    pub second: i32,
    pub value: f64,
}

impl Product {
    pub fn all(first: &[i32], second: &[i32], values: &[f64]) -> Vec<Self> {
        let terms = first.iter().zip(second).zip(values);
        let product = |((&first, &second), &value)| Self {
            first,
            second,
            value,
        };
        terms.map(product).collect()
    }
}

/// The upper triangle, in order and without zeros. The terms of one pair add up.
pub fn triangle(given: &[Product], column_count: usize) -> Result<Vec<Product>> {
    let mut terms = Vec::with_capacity(given.len());
    for term in given {
        checks::index(term.first, column_count, "column")?;
        checks::index(term.second, column_count, "column")?;
        let pair = (term.first.min(term.second), term.first.max(term.second));
        terms.push((pair, checks::finite(term.value, "a coefficient")?));
    }
    let product = |((first, second), value)| Product {
        first,
        second,
        value,
    };
    Ok(sums(terms).map(product).collect())
}

pub fn remove_products(products: &mut Vec<Product>, removal: &Removal) {
    products
        .retain_mut(|term| removal.renumber(&mut term.first) && removal.renumber(&mut term.second));
}

fn sums<K: Copy + Ord>(mut terms: Vec<(K, f64)>) -> impl Iterator<Item = (K, f64)> {
    terms.sort_by_key(|(key, _)| *key);
    terms.dedup_by(|later, earlier| {
        let is_repeat = later.0 == earlier.0;
        if is_repeat {
            earlier.1 += later.1;
        }
        is_repeat
    });
    terms.into_iter().filter(|(_, value)| *value != 0.0)
}
