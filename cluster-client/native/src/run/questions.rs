//! What a search asks a program's callback, and what it hears back.

use crate::wire::bundle::Bundle;
use crate::wire::messages::Figures;
use crate::wire::tag::{self, Tag};

/// The most that one answer's bundle may hold.
pub const MAX_ANSWER_BYTES: usize = 256 << 20;
/// The most that the lazy rows of one solve may come to, since they are kept for a failover.
pub const MAX_LAZY_BYTES: usize = 1 << 30;

/// Each array has a value for each column, or is empty where there is no such point.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// One of `JobOrder.callback_contexts`.
    pub context: u32,
    pub figures: Figures,
    /// The candidate, or the relaxation's solution.
    pub point: &'a [f64],
    pub objective: f64,
    pub node_status: u32,
    pub incumbent: &'a [f64],
}

/// No column comes twice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vector {
    pub columns: Vec<i32>,
    pub values: Vec<f64>,
}

impl Vector {
    /// In bytes, as it travels.
    pub fn size(&self) -> usize {
        size_of::<i32>() + self.columns.len() * (size_of::<i32>() + size_of::<f64>())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub terms: Vector,
    /// `L`, `G` or `E`.
    pub sense: u8,
    pub right_side: f64,
}

impl Row {
    /// In bytes, as it travels.
    pub fn size(&self) -> usize {
        self.terms.size() + size_of::<u8>() + size_of::<f64>()
    }

    /// Whether a point misses this row by more than the server allows a solution to.
    fn cuts_off(&self, point: &[f64], feasibility_tolerance: f64) -> bool {
        let (mut excess, mut largest) = (-self.right_side, 0.0_f64);
        for (column, value) in self.terms.columns.iter().zip(&self.terms.values) {
            let Some(at) = usize::try_from(*column).ok().and_then(|at| point.get(at)) else {
                return true;
            };
            excess += value * at;
            largest = largest.max((value * at).abs());
        }
        let slack = 10.0 * feasibility_tolerance.max(1e-6) + 1e-8 * largest;
        (excess > slack && self.sense != b'G') || (-excess > slack && self.sense != b'L')
    }
}

/// All that one call of a callback did. Its maker keeps it within the limits above.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub lazy_rows: Vec<Row>,
    pub cuts: Vec<Row>,
    pub solutions: Vec<Vector>,
    /// Whether the search is to stop once it has taken the rest.
    pub interrupts: bool,
}

impl Answer {
    /// None if it has no arrays.
    pub(super) fn packed(&self) -> Option<Bundle> {
        let mut arrays = Bundle::default();
        put_rows(&mut arrays, tag::CALLBACK_LAZY_ROWS, &self.lazy_rows);
        put_rows(&mut arrays, tag::CALLBACK_CUTS, &self.cuts);
        put_vectors(&mut arrays, tag::CALLBACK_SOLUTIONS, &self.solutions);
        Some(arrays).filter(|arrays| arrays.arrays().len() > 0)
    }
}

pub(super) fn put_rows(arrays: &mut Bundle, first: Tag, rows: &[Row]) {
    put_vectors(arrays, first, rows.iter().map(|row| &row.terms));
    arrays.put(first + 3, Vec::from_iter(rows.iter().map(|row| row.sense)));
    let sides = rows.iter().map(|row| row.right_side);
    arrays.put(first + 4, Vec::from_iter(sides));
}

fn put_vectors<'a>(arrays: &mut Bundle, first: Tag, vectors: impl IntoIterator<Item = &'a Vector>) {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for vector in vectors {
        columns.extend_from_slice(&vector.columns);
        values.extend_from_slice(&vector.values);
        // The limits on an answer keep this far below what an integer holds.
        starts.push(columns.len() as i32);
    }
    if starts.len() > 1 {
        arrays.put(first, starts);
        arrays.put(first + 1, columns);
        arrays.put(first + 2, values);
    }
}

/// Those that a callback has given in all attempts of a solve, even in answers that never arrived.
#[derive(Default)]
pub(super) struct LazyRows {
    pub rows: Vec<Row>,
    pub feasibility_tolerance: f64,
}

impl LazyRows {
    pub fn cut_off(&self, solution: &Bundle) -> bool {
        let point = solution.doubles(tag::VALUES);
        (self.rows.iter()).any(|row| row.cuts_off(point, self.feasibility_tolerance))
    }
}
