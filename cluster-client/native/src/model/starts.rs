//! Where a solve may start from. Both MIP starts and the basis follow additions and deletions.

use super::checks::INFINITY;
use super::problem::{Part, Problem};
use super::removal::Removal;
use super::terms::{Entries, Sparse};
use crate::error::{Error, Result};

const AT_LOWER: u8 = 0;
pub const BASIC: u8 = 1;
const AT_UPPER: u8 = 2;
const FREE: u8 = 3;
const FIXED: u8 = 4;

/// COPT's status codes, 0 to 4.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Basis {
    pub columns: Vec<u8>,
    pub rows: Vec<u8>,
}

impl Basis {
    pub(super) fn add_column(&mut self, lower: f64, upper: f64) {
        self.columns.push(fitted(AT_LOWER, lower, upper));
    }

    pub(super) fn add_row(&mut self) {
        self.rows.push(BASIC);
    }

    /// None if a basic column goes, since what is left is then no basis.
    pub(super) fn without_columns(mut self, removal: &Removal) -> Option<Self> {
        let survives = (removal.indices().iter()).all(|at| self.columns[*at] != BASIC);
        removal.apply(&mut self.columns);
        survives.then_some(self)
    }

    /// None if a row goes that is not basic.
    pub(super) fn without_rows(mut self, removal: &Removal) -> Option<Self> {
        let survives = removal.indices().iter().all(|at| self.rows[*at] == BASIC);
        removal.apply(&mut self.rows);
        survives.then_some(self)
    }
}

/// Moves the listed ones to a bound that they still have.
pub fn refit(statuses: &mut [u8], changed: &[i32], lower: &[f64], upper: &[f64]) {
    for at in changed.iter().map(|at| *at as usize) {
        statuses[at] = fitted(statuses[at], lower[at], upper[at]);
    }
}

fn fitted(status: u8, lower: f64, upper: f64) -> u8 {
    match (status, lower.is_finite(), upper.is_finite()) {
        (BASIC, ..) => BASIC,
        _ if lower == upper => FIXED,
        (AT_UPPER, _, true) | (_, false, true) => AT_UPPER,
        (_, true, _) => AT_LOWER,
        (_, false, false) => FREE,
    }
}

impl Problem {
    pub fn mip_starts(&self) -> &[Sparse] {
        &self.mip_starts
    }

    /// Values of 1e30 and beyond are left open. Of two for one column, the later counts.
    pub fn add_mip_start(&mut self, columns: &[i32], values: &[f64]) -> Result<()> {
        self.indices(Part::Column, columns)?;
        if values.iter().any(|value| value.is_nan()) {
            return Err(Error::invalid(
                "a value of a MIP start is NaN; use COPT_UNDEFINED to leave it open",
            ));
        }
        let all = Sparse::assigned(Entries {
            indices: columns,
            values,
        });
        let start: Sparse = all.iter().filter(|it| it.1.abs() < INFINITY).collect();
        if !start.indices.is_empty() {
            self.mip_starts.push(start);
        }
        Ok(())
    }

    pub fn clear_mip_starts(&mut self) {
        self.mip_starts.clear();
    }

    pub fn basis(&self) -> Option<&Basis> {
        self.basis.as_ref()
    }

    /// Every row is basic, and every column is at a bound.
    pub fn slack_basis(&self) -> Basis {
        let bounds = self.columns.lower.iter().zip(&self.columns.upper);
        Basis {
            columns: (bounds.map(|(lower, upper)| fitted(AT_LOWER, *lower, *upper))).collect(),
            rows: vec![BASIC; self.row_count()],
        }
    }

    /// For a basis that the program gives.
    pub fn set_basis(&mut self, basis: Basis) -> Result<()> {
        self.keep_basis(basis)?;
        self.edits.basis = true;
        Ok(())
    }

    /// For a basis from a solve. It is no edit.
    pub fn keep_basis(&mut self, basis: Basis) -> Result<()> {
        if (basis.columns.len(), basis.rows.len()) != (self.column_count(), self.row_count()) {
            return Err(Error::invalid(
                "a basis needs a status for each column and each row",
            ));
        }
        if basis
            .columns
            .iter()
            .chain(&basis.rows)
            .any(|it| *it > FIXED)
        {
            return Err(Error::invalid("a basis status must be from 0 to 4"));
        }
        self.basis = Some(basis);
        Ok(())
    }

    pub fn clear_basis(&mut self) {
        self.basis = None;
    }
}
