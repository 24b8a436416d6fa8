//! The constraints beside the rows: quadratic ones, sets, indicators, cones, lazy rows and cuts.

use super::checks::{self, bound, finite, one_sided};
use super::linear::{BINARY, NewRow, SEMI_CONTINUOUS, SEMI_INTEGER};
use super::problem::{Part, Problem};
use super::terms::{Entries, Product, Sparse, triangle};
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct OneSidedRow {
    pub linear: Sparse,
    /// `L`, `G` or `E`.
    pub sense: u8,
    pub right_side: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QuadraticRow {
    pub row: OneSidedRow,
    pub products: Vec<Product>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OrderedSet {
    pub kind: u8,
    /// By ascending weight. As in COPT, those of one weight stay in the order given.
    pub members: Sparse,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Indicator {
    /// 1 for "if", 2 for "only if", 3 for both.
    pub kind: u8,
    pub binary: i32,
    pub active_value: u8,
    pub row: OneSidedRow,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cone {
    pub kind: u8,
    pub members: Vec<i32>,
}

/// A lazy constraint or a user cut. Programs do not see it among the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct HiddenRow {
    pub linear: Sparse,
    pub lower: f64,
    pub upper: f64,
}

impl OneSidedRow {
    pub fn new(problem: &Problem, linear: Entries, sense: u8, right_side: f64) -> Result<Self> {
        Ok(Self {
            linear: Sparse::summed(linear, problem.column_count())?,
            sense: one_sided(sense)?,
            right_side: finite(right_side, "a right-hand side")?,
        })
    }

    pub fn bounds(&self) -> (f64, f64) {
        match self.sense {
            b'L' => (f64::NEG_INFINITY, self.right_side),
            b'G' => (self.right_side, f64::INFINITY),
            _ => (self.right_side, self.right_side),
        }
    }
}

impl OrderedSet {
    pub fn new(problem: &Problem, kind: i32, members: Entries) -> Result<Self> {
        let kind = code(
            kind,
            1..=2,
            "SOS type; use COPT_SOS_TYPE1 or COPT_SOS_TYPE2",
        )?;
        members.check(problem.column_count(), "column")?;
        if Sparse::assigned(members).indices.len() < members.indices.len() {
            return Err(Error::invalid("a variable is in the set twice"));
        }
        let mut pairs: Vec<_> = members.iter().collect();
        // Adding zero turns -0 into 0.
        pairs.sort_by(|one, other| (one.1 + 0.0).total_cmp(&(other.1 + 0.0)));
        let members = pairs.into_iter().collect();
        Ok(Self { kind, members })
    }

    /// The server refuses a tie where the order matters, so it then gets ranks for weights.
    pub(super) fn untied_weights(&self) -> Vec<f64> {
        let weights = &self.members.values;
        if self.kind == 1 || weights.is_sorted_by(|one, next| one < next) {
            return weights.clone();
        }
        (1..=weights.len()).map(|rank| rank as f64).collect()
    }
}

impl Indicator {
    pub const IF: u8 = 1;

    pub fn new(
        problem: &Problem,
        kind: i32,
        (binary, active_value): (i32, i32),
        row: OneSidedRow,
    ) -> Result<Self> {
        let column = problem.index(Part::Column, binary)?;
        if matches!(
            problem.columns.types[column],
            SEMI_CONTINUOUS | SEMI_INTEGER
        ) {
            return Err(Error::invalid(format!(
                "column {column} is semi-continuous, so no indicator can depend on it"
            )));
        }
        Ok(Self {
            kind: code(kind, 1..=3, "type of indicator; use 1, 2 or 3")?,
            binary,
            active_value: code(active_value, 0..=1, "value of a binary; use 0 or 1")?,
            row,
        })
    }
}

impl Cone {
    /// `part` says whether it must be an exponential cone or must not.
    pub fn new(problem: &Problem, part: Part, kind: i32, members: &[i32]) -> Result<Self> {
        let size = members.len();
        let fits = match (part, kind) {
            (Part::Cone, 1) => size >= 1,
            (Part::Cone, 2) => size >= 2,
            (Part::ExponentialCone, 3 | 4) => size == 3,
            _ => false,
        };
        if !fits {
            let words = part.words();
            return Err(Error::invalid(format!(
                "there is no {words} of type {kind} with {size} members"
            )));
        }
        problem.indices(Part::Column, members)?;
        Ok(Self {
            kind: kind as u8,
            members: members.to_vec(),
        })
    }
}

/// The parts that these add must have been made for this problem, since its last deletion.
impl Problem {
    pub fn quadratic_rows(&self) -> &[QuadraticRow] {
        &self.quadratic_rows
    }

    pub fn sets(&self) -> &[OrderedSet] {
        &self.sets
    }

    pub fn indicators(&self) -> &[Indicator] {
        &self.indicators
    }

    /// The exponential cones, or else the others.
    pub fn cones(&self, part: Part) -> &[Cone] {
        match part {
            Part::ExponentialCone => &self.exponential_cones,
            _ => &self.cones,
        }
    }

    /// The lower and upper bound of a quadratic constraint that exists.
    pub fn quadratic_row_bounds(&self, index: usize) -> (f64, f64) {
        self.quadratic_rows[index].row.bounds()
    }

    /// As in COPT, a constraint with no quadratic term becomes an ordinary row.
    pub fn add_quadratic_row(
        &mut self,
        row: OneSidedRow,
        products: &[Product],
        name: &[u8],
    ) -> Result<()> {
        let products = triangle(products, self.column_count())?;
        if products.is_empty() {
            let ((lower, upper), entries) = (row.bounds(), row.linear.entries());
            let new = NewRow {
                lower,
                upper,
                entries,
                name,
            };
            return self.add_rows(1, |_| Ok(new));
        }
        self.name_next(Part::QuadraticRow, name);
        self.quadratic_rows.push(QuadraticRow { row, products });
        Ok(())
    }

    pub fn set_quadratic_senses(&mut self, rows: &[i32], senses: &[u8]) -> Result<()> {
        let indices = self.indices(Part::QuadraticRow, rows)?;
        for sense in senses {
            one_sided(*sense)?;
        }
        for (index, sense) in indices.into_iter().zip(senses) {
            self.quadratic_rows[index].row.sense = *sense;
        }
        self.edits.values = true;
        Ok(())
    }

    pub fn set_quadratic_right_sides(&mut self, sides: Entries) -> Result<()> {
        for (row, side) in sides.iter() {
            self.index(Part::QuadraticRow, row)?;
            finite(side, "a right-hand side")?;
        }
        for (row, side) in sides.iter() {
            self.quadratic_rows[row as usize].row.right_side = side;
        }
        self.edits.values = true;
        Ok(())
    }

    /// As in COPT, a set with no members is left out.
    pub fn add_set(&mut self, set: OrderedSet) {
        if !set.members.indices.is_empty() {
            self.name_next(Part::Set, b"");
            self.sets.push(set);
        }
    }

    /// As in COPT, the column that it depends on becomes binary.
    pub fn add_indicator(&mut self, indicator: Indicator, name: &[u8]) {
        self.columns.set_type(indicator.binary as usize, BINARY);
        self.name_next(Part::Indicator, name);
        self.indicators.push(indicator);
    }

    pub fn add_cone(&mut self, cone: Cone) {
        self.edits.additions = true;
        match cone.kind {
            1 | 2 => self.cones.push(cone),
            _ => self.exponential_cones.push(cone),
        }
    }

    /// Adds user cuts, or else lazy constraints.
    pub fn add_hidden_rows<'a>(
        &mut self,
        part: Part,
        count: usize,
        row: impl Fn(usize) -> Result<NewRow<'a>>,
    ) -> Result<()> {
        let all = self.row_count() + self.lazy_rows.len() + self.user_cuts.len();
        checks::within_limit(all, count, "rows")?;
        let checked = |new: NewRow<'a>| {
            let hidden = HiddenRow {
                linear: Sparse::summed(new.entries, self.column_count())?,
                lower: bound(new.lower)?,
                upper: bound(new.upper)?,
            };
            Ok((hidden, new.name))
        };
        let rows: Result<Vec<_>> = (0..count).map(|at| checked(row(at)?)).collect();
        for (hidden, name) in rows? {
            self.name_next(part, name);
            match part {
                Part::UserCut => self.user_cuts.push(hidden),
                _ => self.lazy_rows.push(hidden),
            }
        }
        Ok(())
    }

    /// Names the part that is about to be added.
    fn name_next(&mut self, part: Part, name: &[u8]) {
        self.names[part as usize].set(self.count(part), name);
        self.edits.additions = true;
    }
}

fn code(given: i32, known: std::ops::RangeInclusive<u8>, what: &str) -> Result<u8> {
    let code = u8::try_from(given).ok().filter(|code| known.contains(code));
    code.ok_or_else(|| Error::invalid(format!("{given} is no {what}")))
}
