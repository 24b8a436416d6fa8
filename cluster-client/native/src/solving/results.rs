//! The last result of each kind, and what an edit leaves of it.

use crate::error::{Error, Result};
use crate::model::Edits;
use crate::run::{JobResult, status};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{JobAction, ParameterSet};
use crate::wire::tag::{self, Tag};

/// As in COPT, a MIP's result and its relaxation's can be read side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Lp,
    Mip,
}

#[derive(Clone, Debug, Default)]
pub struct Results {
    lp: Option<JobResult>,
    mip: Option<JobResult>,
    last_kind: Kind,
    iis: Option<JobResult>,
    relaxation: Option<JobResult>,
    /// Whether a number has changed since those two were found.
    are_explanations_old: bool,
    tuned: Vec<ParameterSet>,
    /// Of the last run of any kind.
    pub seconds: f64,
}

impl Results {
    /// It keeps what COPT keeps, since programs edit in the very loop in which they read a result.
    pub fn follow(&mut self, edits: Edits) {
        if edits.additions || edits.deletions {
            *self = Self::default();
            return;
        }
        self.are_explanations_old |= edits.values || edits.coefficients;
        if edits.values {
            for solve in self.lp.iter_mut().chain(&mut self.mip) {
                solve.arrays = Default::default();
            }
        }
    }

    /// For a file that shows an IIS or a relaxation in the problem as it stands.
    pub fn require_unchanged(&self) -> Result<()> {
        if self.are_explanations_old {
            return Err(Error::invalid("the problem has changed since that result"));
        }
        Ok(())
    }

    /// Before a run, so that one that fails leaves no older answer to be taken for its own.
    pub fn forget(&mut self, action: JobAction, is_mip: bool) {
        if std::mem::take(&mut self.are_explanations_old) {
            (self.iis, self.relaxation) = (None, None);
        }
        match action {
            JobAction::Solve if is_mip => (self.mip, self.last_kind) = (None, Kind::Mip),
            JobAction::SolveLp if is_mip => (self.lp, self.last_kind) = (None, Kind::Lp),
            JobAction::Solve | JobAction::SolveLp => (self.lp, self.mip) = (None, None),
            JobAction::ComputeIis => self.iis = None,
            JobAction::FeasRelax => self.relaxation = None,
            _ => self.tuned.clear(),
        }
    }

    pub fn add(&mut self, action: JobAction, is_mip: bool, result: JobResult) {
        self.seconds = result.seconds;
        match action {
            JobAction::Solve if is_mip => (self.mip, self.last_kind) = (Some(result), Kind::Mip),
            JobAction::Solve | JobAction::SolveLp => {
                // COPT also searches for the optimum of a continuous problem that is not convex.
                if !is_mip && result.attributes.get("mipstatus").unwrap_or(&0.0) != &0.0 {
                    self.mip = Some(result.clone());
                }
                (self.lp, self.last_kind) = (Some(result), Kind::Lp);
            }
            JobAction::ComputeIis => self.iis = Some(result),
            JobAction::FeasRelax => self.relaxation = Some(result),
            _ => self.tuned = result.tuned,
        }
    }

    /// The program's own LP solution can be read back, under the status that there was.
    pub fn put_lp_solution(&mut self, arrays: Bundle) {
        let lp = self
            .lp
            .get_or_insert_with(|| JobResult::new(status::UNSTARTED));
        lp.arrays = arrays.into();
    }

    pub fn last_kind(&self) -> Kind {
        self.last_kind
    }

    pub fn solve(&self, kind: Kind) -> Option<&JobResult> {
        match kind {
            Kind::Lp => self.lp.as_ref(),
            Kind::Mip => self.mip.as_ref(),
        }
    }

    pub fn last_solve(&self) -> Option<&JobResult> {
        self.solve(self.last_kind)
    }

    pub fn has(&self, kind: Kind, tag: Tag) -> bool {
        self.solve(kind).is_some_and(|solve| solve.arrays.has(tag))
    }

    pub fn solution(&self, kind: Kind) -> Result<&JobResult> {
        let why = match self.solve(kind) {
            Some(solve) if solve.arrays.has(tag::VALUES) => return Ok(solve),
            Some(solve) if solve.has_solution() => "the problem has changed; solve it again".into(),
            Some(solve) => format!("the solve ended with status {}", solve.status),
            None if kind == Kind::Lp && self.mip.is_some() => {
                "only the MIP has been solved, and not its LP relaxation".into()
            }
            None => "the problem is not solved".to_owned(),
        };
        Err(Error::invalid(format!("there is no solution: {why}")))
    }

    /// Rays and ranges, which an LP has only if a parameter asked for them.
    pub fn requested(&self, tag: Tag, what: &str, parameter: &str) -> Result<&[f64]> {
        match &self.lp {
            Some(solve) if solve.arrays.has(tag) => Ok(solve.arrays.doubles(tag)),
            _ => Err(Error::invalid(format!(
                "there is no {what}; only an LP that is solved with {parameter} = 1 can have one"
            ))),
        }
    }

    pub fn pool_size(&self) -> usize {
        let pool = self.mip.iter();
        pool.map(|mip| mip.arrays.doubles(tag::POOL_OBJECTIVES).len())
            .sum()
    }

    /// The objective and the values of one solution in the pool.
    pub fn pooled(&self, number: i32) -> Result<(f64, &[f64])> {
        let size = self.pool_size();
        let found = || {
            let (arrays, index) = (&self.mip.as_ref()?.arrays, usize::try_from(number).ok()?);
            let objective = *arrays.doubles(tag::POOL_OBJECTIVES).get(index)?;
            let values = arrays.doubles(tag::POOL_VALUES);
            let width = values.len() / size;
            Some((objective, &values[index * width..][..width]))
        };
        found().ok_or_else(|| {
            Error::invalid(format!(
                "the pool has no solution {number}; it holds {size}"
            ))
        })
    }

    pub fn iis(&self) -> Result<&JobResult> {
        let tags = [tag::IIS_COLUMN_LOWER, tag::IIS_ROW_LOWER];
        found(&self.iis, &tags, "IIS", "COPT_ComputeIIS")
    }

    pub fn relaxation(&self) -> Result<&JobResult> {
        let tags = [tag::RELAXED_VALUES];
        found(&self.relaxation, &tags, "relaxation", "COPT_FeasRelax")
    }

    pub fn tuned_count(&self) -> usize {
        self.tuned.len()
    }

    pub fn tuned(&self, number: i32) -> Result<&ParameterSet> {
        let found = usize::try_from(number)
            .ok()
            .and_then(|at| self.tuned.get(at));
        let count = self.tuned.len();
        found
            .ok_or_else(|| Error::invalid(format!("there is no tuning result {number} of {count}")))
    }
}

fn found<'a>(
    result: &'a Option<JobResult>,
    any_of: &[Tag],
    what: &str,
    function: &str,
) -> Result<&'a JobResult> {
    match result {
        Some(result) if any_of.iter().any(|tag| result.arrays.has(*tag)) => Ok(result),
        Some(result) => Err(Error::invalid(format!(
            "no {what} was found; the status is {}",
            result.status
        ))),
        None => Err(Error::invalid(format!(
            "there is no {what} of the problem as it stands; call {function}"
        ))),
    }
}
