//! Columns, rows and their coefficients.

use std::collections::HashSet;

use super::checks::{self, bound, finite, held, reserve};
use super::matrix::Axis;
use super::problem::{Part, Problem, Side};
use super::removal::Removal;
use super::terms::{Entries, Sparse};
use crate::error::{Error, Result};

pub const CONTINUOUS: u8 = b'C';
pub const INTEGER: u8 = b'I';
/// An integer that is also held to 0 and 1, whatever its bounds say.
pub const BINARY: u8 = b'B';
/// Zero, or between the bounds. Only files bring this type and the next.
pub const SEMI_CONTINUOUS: u8 = b'S';
pub const SEMI_INTEGER: u8 = b'N';

/// An absent bound is an infinite double.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub costs: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub types: Vec<u8>,
    /// Counted as they change, since some callers ask for IsMIP with every value that they read.
    pub(super) discrete: usize,
    pub(super) binaries: usize,
    pub(super) integers: usize,
}

impl Columns {
    pub(super) fn set_type(&mut self, index: usize, kind: u8) {
        self.tally(self.types[index], -1);
        self.tally(kind, 1);
        self.types[index] = kind;
    }

    pub(super) fn remove(&mut self, removal: &Removal) {
        for index in removal.indices() {
            self.tally(self.types[*index], -1);
        }
        for numbers in [&mut self.costs, &mut self.lower, &mut self.upper] {
            removal.apply(numbers);
        }
        removal.apply(&mut self.types);
    }

    fn tally(&mut self, kind: u8, step: isize) {
        let counts = [
            (&mut self.discrete, kind != CONTINUOUS),
            (&mut self.binaries, kind == BINARY),
            (&mut self.integers, matches!(kind, INTEGER | SEMI_INTEGER)),
        ];
        for (count, _) in counts.into_iter().filter(|(_, applies)| *applies) {
            *count = count.saturating_add_signed(step);
        }
    }
}

/// An absent bound is an infinite double.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct NewColumn<'a> {
    pub cost: f64,
    pub kind: u8,
    pub lower: f64,
    pub upper: f64,
    pub entries: Entries<'a>,
    pub name: &'a [u8],
}

#[derive(Clone, Copy, Debug)]
pub struct NewRow<'a> {
    pub lower: f64,
    pub upper: f64,
    pub entries: Entries<'a>,
    pub name: &'a [u8],
}

impl Problem {
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// `column` is asked for each of them twice: to check it, and to add it.
    pub fn add_columns<'a>(
        &mut self,
        count: usize,
        column: impl Fn(usize) -> NewColumn<'a>,
    ) -> Result<()> {
        let all = &mut self.columns;
        for numbers in [&mut all.costs, &mut all.lower, &mut all.upper] {
            reserve(numbers, count, "columns")?;
        }
        reserve(&mut all.types, count, "columns")?;
        let mut cells = 0;
        for new in (0..count).map(&column) {
            finite(new.cost, "a cost")?;
            check_type(new.kind)?;
            bound(new.lower)?;
            bound(new.upper)?;
            new.entries.check(self.row_count(), "row")?;
            cells += new.entries.indices.len();
        }
        self.matrix.reserve(cells)?;
        for new in (0..count).map(&column) {
            self.names[Part::Column as usize].set(self.columns.costs.len(), new.name);
            let (lower, upper) = (held(new.lower), held(new.upper));
            self.columns.costs.push(new.cost);
            self.columns.lower.push(lower);
            self.columns.upper.push(upper);
            self.columns.types.push(new.kind);
            self.columns.tally(new.kind, 1);
            self.matrix.add(Axis::Columns, new.entries);
            if let Some(basis) = &mut self.basis {
                basis.add_column(lower, upper);
            }
            self.edits.additions = true;
        }
        Ok(())
    }

    /// `row` is asked for each of them twice: to check it, and to add it.
    pub fn add_rows<'a>(
        &mut self,
        count: usize,
        row: impl Fn(usize) -> Result<NewRow<'a>>,
    ) -> Result<()> {
        reserve(&mut self.rows.lower, count, "rows")?;
        reserve(&mut self.rows.upper, count, "rows")?;
        let mut cells = 0;
        for new in (0..count).map(&row) {
            let new = new?;
            bound(new.lower)?;
            bound(new.upper)?;
            new.entries.check(self.column_count(), "column")?;
            cells += new.entries.indices.len();
        }
        self.matrix.reserve(cells)?;
        for new in (0..count).flat_map(&row) {
            self.names[Part::Row as usize].set(self.rows.lower.len(), new.name);
            self.rows.lower.push(held(new.lower));
            self.rows.upper.push(held(new.upper));
            self.matrix.add(Axis::Rows, new.entries);
            if let Some(basis) = &mut self.basis {
                basis.add_row();
            }
            self.edits.additions = true;
        }
        Ok(())
    }

    pub fn set_types(&mut self, columns: &[i32], types: &[u8]) -> Result<()> {
        let indices = self.indices(Part::Column, columns)?;
        types.iter().copied().try_for_each(check_type)?;
        for (index, kind) in indices.into_iter().zip(types) {
            self.columns.set_type(index, *kind);
        }
        self.edits.values = true;
        Ok(())
    }

    pub fn set_column_bounds(&mut self, side: Side, bounds: Entries) -> Result<()> {
        let (lower, upper) = (&mut self.columns.lower, &mut self.columns.upper);
        set_bounds(Part::Column, side.of(lower, upper), bounds)?;
        if let Some(basis) = &mut self.basis {
            super::starts::refit(&mut basis.columns, bounds.indices, lower, upper);
        }
        self.edits.values = true;
        Ok(())
    }

    pub fn set_row_bounds(&mut self, side: Side, bounds: Entries) -> Result<()> {
        let (lower, upper) = (&mut self.rows.lower, &mut self.rows.upper);
        set_bounds(Part::Row, side.of(lower, upper), bounds)?;
        if let Some(basis) = &mut self.basis {
            super::starts::refit(&mut basis.rows, bounds.indices, lower, upper);
        }
        self.edits.values = true;
        Ok(())
    }

    pub fn column_entries(&mut self, column: i32) -> Result<Sparse> {
        let index = self.index(Part::Column, column)?;
        Ok(self.matrix.line(Axis::Columns, index))
    }

    pub fn row_entries(&mut self, row: i32) -> Result<Sparse> {
        let index = self.index(Part::Row, row)?;
        Ok(self.matrix.line(Axis::Rows, index))
    }

    pub fn coefficient(&mut self, column: i32, row: i32) -> Result<f64> {
        let (column, row) = self.place(column, row)?;
        Ok(self.matrix.get(column, row))
    }

    /// As in COPT, one call may not set a coefficient twice.
    pub fn set_coefficients(
        &mut self,
        columns: &[i32],
        rows: &[i32],
        values: &[f64],
    ) -> Result<()> {
        let cells = || columns.iter().zip(rows).zip(values);
        let mut seen = HashSet::new();
        for ((column, row), value) in cells() {
            self.place(*column, *row)?;
            finite(*value, "a coefficient")?;
            if values.len() > 1 && !seen.insert((column, row)) {
                return Err(Error::invalid(format!(
                    "the coefficient of column {column} in row {row} is given twice"
                )));
            }
        }
        self.matrix.reserve(values.len())?;
        for ((column, row), value) in cells() {
            self.matrix.set(*column as usize, *row as usize, *value);
            self.edits.coefficients = true;
        }
        Ok(())
    }

    fn place(&self, column: i32, row: i32) -> Result<(usize, usize)> {
        let column = self.index(Part::Column, column)?;
        Ok((column, self.index(Part::Row, row)?))
    }
}

impl Side {
    fn of<'a>(self, lower: &'a mut [f64], upper: &'a mut [f64]) -> &'a mut [f64] {
        match self {
            Self::Lower => lower,
            Self::Upper => upper,
        }
    }
}

fn set_bounds(part: Part, all: &mut [f64], bounds: Entries) -> Result<()> {
    for (index, value) in bounds.iter() {
        checks::index(index, all.len(), part.words())?;
        bound(value)?;
    }
    for (index, value) in bounds.iter() {
        all[index as usize] = held(value);
    }
    Ok(())
}

fn check_type(kind: u8) -> Result<()> {
    if matches!(kind, CONTINUOUS | INTEGER | BINARY) {
        return Ok(());
    }
    let kind = kind.escape_ascii();
    Err(Error::invalid(format!(
        "'{kind}' is no variable type; use COPT_CONTINUOUS, COPT_BINARY or COPT_INTEGER"
    )))
}
