//! A problem's parts, their numbers and their names. The files beside this one hold its edits.

use std::collections::BTreeMap;

use super::checks;
use super::linear::{Columns, Rows};
use super::matrix::Matrix;
use super::names::Names;
use super::objectives::{Objective, RankedObjective};
use super::side::{Cone, HiddenRow, Indicator, OrderedSet, QuadraticRow};
use super::starts::Basis;
use super::terms::Sparse;
use crate::error::Result;

/// The kinds of edit that there have been. Names and MIP starts are not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edits {
    /// A bound, cost or type has changed, or one of several objectives.
    pub values: bool,
    /// A coefficient of the matrix has changed, or the objective's direction or constant.
    pub coefficients: bool,
    /// A column or a constraint of any kind has been added, or the quadratic objective set.
    pub additions: bool,
    /// One has been deleted.
    pub deletions: bool,
    /// The program has given a basis.
    pub basis: bool,
}

/// What a problem has lists of. Each list counts from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Column,
    Row,
    QuadraticRow,
    Set,
    Indicator,
    Cone,
    ExponentialCone,
    LazyRow,
    UserCut,
}

const PART_KINDS: usize = Part::UserCut as usize + 1;

impl Part {
    /// What messages call it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Column => "column",
            Self::Row => "row",
            Self::QuadraticRow => "quadratic constraint",
            Self::Set => "SOS set",
            Self::Indicator => "indicator",
            Self::Cone => "cone",
            Self::ExponentialCone => "exponential cone",
            Self::LazyRow => "lazy constraint",
            Self::UserCut => "user cut",
        }
    }
}

/// Which of two bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

/// Each edit checks all of its input first, so that a refused one changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub(super) name: String,
    pub(super) objective: Objective,
    /// By the numbers that the program gave them. If there are any, they stand in for `objective`.
    pub(super) ranked: BTreeMap<i32, RankedObjective>,
    pub(super) columns: Columns,
    pub(super) rows: Rows,
    pub(super) matrix: Matrix,
    pub(super) quadratic_rows: Vec<QuadraticRow>,
    pub(super) sets: Vec<OrderedSet>,
    pub(super) indicators: Vec<Indicator>,
    pub(super) cones: Vec<Cone>,
    pub(super) exponential_cones: Vec<Cone>,
    pub(super) lazy_rows: Vec<HiddenRow>,
    pub(super) user_cuts: Vec<HiddenRow>,
    /// By kind of part.
    pub(super) names: [Names; PART_KINDS],
    pub(super) mip_starts: Vec<Sparse>,
    pub(super) basis: Option<Basis>,
    pub(super) edits: Edits,
}

impl Problem {
    pub fn take_edits(&mut self) -> Edits {
        std::mem::take(&mut self.edits)
    }

    pub fn count(&self, part: Part) -> usize {
        match part {
            Part::Column => self.columns.costs.len(),
            Part::Row => self.rows.lower.len(),
            Part::QuadraticRow => self.quadratic_rows.len(),
            Part::Set => self.sets.len(),
            Part::Indicator => self.indicators.len(),
            Part::Cone => self.cones.len(),
            Part::ExponentialCone => self.exponential_cones.len(),
            Part::LazyRow => self.lazy_rows.len(),
            Part::UserCut => self.user_cuts.len(),
        }
    }

    pub fn column_count(&self) -> usize {
        self.count(Part::Column)
    }

    pub fn row_count(&self) -> usize {
        self.count(Part::Row)
    }

    pub fn quadratic_row_count(&self) -> usize {
        self.count(Part::QuadraticRow)
    }

    pub fn set_count(&self) -> usize {
        self.count(Part::Set)
    }

    pub fn indicator_count(&self) -> usize {
        self.count(Part::Indicator)
    }

    /// Refuses the number of a part that does not exist.
    pub fn index(&self, part: Part, number: i32) -> Result<usize> {
        checks::index(number, self.count(part), part.words())
    }

    pub fn indices(&self, part: Part, numbers: &[i32]) -> Result<Vec<usize>> {
        numbers.iter().map(|each| self.index(part, *each)).collect()
    }

    /// Empty for a part that was given none, as in COPT. Only files show made-up names.
    pub fn name(&self, part: Part, number: i32) -> Result<&[u8]> {
        Ok(self.names[part as usize].get(self.index(part, number)?))
    }

    pub fn set_names(&mut self, part: Part, numbers: &[i32], names: &[&[u8]]) -> Result<()> {
        for (index, name) in self.indices(part, numbers)?.into_iter().zip(names) {
            self.names[part as usize].set(index, name);
        }
        Ok(())
    }

    /// The first part of its kind with this name.
    pub fn find(&mut self, part: Part, name: &[u8]) -> Option<usize> {
        self.names[part as usize].find(name)
    }

    pub fn is_mip(&self) -> bool {
        self.columns.discrete > 0 || !self.sets.is_empty() || !self.indicators.is_empty()
    }
}
