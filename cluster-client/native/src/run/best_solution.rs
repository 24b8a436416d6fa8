//! Which of two solutions is better, and what an earlier one makes of a later result.

use std::sync::Arc;

use super::jobs::JobResult;
use super::questions::LazyRows;
use super::status;
use crate::wire::bundle::Bundle;

/// A difference of this much, relative to the objective, upsets no proof.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone)]
pub struct Solution {
    pub objective: f64,
    /// 1 to minimise, -1 to maximise, and 0 if the server did not say.
    pub direction: i32,
    pub arrays: Arc<Bundle>,
}

impl Solution {
    /// The result with this solution in place of its own.
    pub fn put_in(&self, result: JobResult) -> JobResult {
        JobResult {
            objective: self.objective,
            arrays: Arc::clone(&self.arrays),
            ..result
        }
    }
}

pub struct BestSolution {
    kept: Option<Solution>,
    model_direction: i32,
}

impl BestSolution {
    /// The model's direction serves where no figures have one.
    pub fn new(model_direction: i32) -> Self {
        Self {
            kept: None,
            model_direction,
        }
    }

    /// As on the server, a lazy row binds even a solution that was accepted before it.
    pub fn kept(&self, lazy: &LazyRows) -> Option<&Solution> {
        self.kept.as_ref().filter(|it| !lazy.cut_off(&it.arrays))
    }

    pub fn offer(&mut self, later: Solution, lazy: &LazyRows) {
        // With no direction the later one wins, since its search began at the kept one.
        let is_no_worse = |kept: &Solution| {
            let direction = self.direction(kept, later.direction);
            direction != 0.0 && direction * (kept.objective - later.objective) <= 0.0
        };
        let stays = self.kept.as_ref().is_some_and(is_no_worse) && self.kept(lazy).is_some();
        if !stays && !later.objective.is_nan() {
            self.kept = Some(later);
        }
    }

    /// The last attempt's result, made no worse than the kept solution.
    pub fn merge(&self, last: JobResult, lazy: &LazyRows) -> JobResult {
        let is_unbounded = matches!(last.status, status::UNBOUNDED | status::INF_OR_UNB);
        let Some(kept) = self.kept(lazy).filter(|_| !is_unbounded) else {
            return last;
        };
        let direction = self.direction(kept, last.direction);
        let tolerance = TOLERANCE * kept.objective.abs().max(1.0);
        let is_optimal = last.status == status::OPTIMAL;
        let lead = direction * (last.objective - kept.objective);
        if last.has_solution() && lead <= if is_optimal { tolerance } else { 0.0 } {
            return last;
        }
        let passes_bound = direction * (last.bound - kept.objective) > tolerance;
        let contradicted = match last.status {
            status::INFEASIBLE => Some("INFEASIBLE"),
            status::OPTIMAL if passes_bound || !last.bound.is_finite() => Some("OPTIMAL"),
            _ => None,
        };
        let mut result = kept.put_in(last);
        if passes_bound || contradicted.is_some() {
            result.bound = f64::NAN;
        }
        if let Some(verdict) = contradicted {
            result.status = status::NUMERICAL;
            result.warnings.push(format!(
                "an earlier attempt found a solution with the objective {:?}, which the last \
                 attempt's {verdict} contradicts",
                kept.objective
            ));
        }
        result
    }

    fn direction(&self, kept: &Solution, later_direction: i32) -> f64 {
        let told = [later_direction, kept.direction, self.model_direction];
        told.into_iter().find(|it| *it != 0).map_or(0.0, f64::from)
    }
}
