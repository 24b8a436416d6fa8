//! The numbers of columns and rows that go by name, such as LB, Value and Dual.

use super::ModelState;
use super::results::Kind;
use crate::error::{Error, Result, code};
use crate::model::written;
use crate::wire::tag::{self, Tag};

const RANGES: [&str; 6] = [
    "saobjlow", "saobjup", "salblow", "salbup", "saublow", "saubup",
];

pub fn of_columns(state: &ModelState, name: &str, indices: &[usize]) -> Result<Vec<f64>> {
    let results = &state.results;
    let all = match &*name.to_lowercase() {
        "obj" => &state.readable()?.columns().costs,
        "lb" => &state.readable()?.columns().lower,
        "ub" => &state.readable()?.columns().upper,
        "value" => solved(state, results.last_kind(), tag::VALUES)?,
        "redcost" => solved(state, Kind::Lp, tag::REDUCED_COSTS)?,
        "relaxlb" => return relaxed(state, tag::RELAXED_COLUMN_LOWER, -1.0, indices),
        "relaxub" => return relaxed(state, tag::RELAXED_COLUMN_UPPER, 1.0, indices),
        "relaxvalue" => return relaxed(state, tag::RELAXED_VALUES, 1.0, indices),
        "primalray" => results.requested(tag::PRIMAL_RAY, "primal ray", "ReqFarkasRay")?,
        key => range(state, &RANGES, tag::COLUMN_RANGES, key, "column")?,
    };
    picked(all, indices)
}

pub fn of_rows(state: &ModelState, name: &str, indices: &[usize]) -> Result<Vec<f64>> {
    let results = &state.results;
    let all = match &*name.to_lowercase() {
        "lb" => &state.readable()?.rows().lower,
        "ub" => &state.readable()?.rows().upper,
        "slack" => solved(state, results.last_kind(), tag::ROW_ACTIVITIES)?,
        "dual" => solved(state, Kind::Lp, tag::ROW_DUALS)?,
        "relaxlb" => return relaxed(state, tag::RELAXED_ROW_LOWER, -1.0, indices),
        "relaxub" => return relaxed(state, tag::RELAXED_ROW_UPPER, 1.0, indices),
        "dualfarkas" => results.requested(tag::DUAL_RAY, "Farkas ray", "ReqFarkasRay")?,
        key => range(state, &RANGES[2..], tag::ROW_RANGES, key, "row")?,
    };
    picked(all, indices)
}

pub fn of_quadratic_rows(state: &ModelState, name: &str, indices: &[usize]) -> Result<Vec<f64>> {
    let problem = state.readable()?;
    let bounds = indices.iter().map(|at| problem.quadratic_row_bounds(*at));
    match &*name.to_lowercase() {
        "lb" => Ok(bounds.map(|(lower, _)| written(lower)).collect()),
        "ub" => Ok(bounds.map(|(_, upper)| written(upper)).collect()),
        "slack" => {
            let kind = state.results.last_kind();
            picked(solved(state, kind, tag::QUADRATIC_ROW_ACTIVITIES)?, indices)
        }
        key => Err(unknown("quadratic constraint", key)),
    }
}

/// One array of a solution, for the first `count` columns or rows.
pub fn whole(state: &ModelState, kind: Kind, tag: Tag, count: usize) -> Result<Vec<f64>> {
    picked(solved(state, kind, tag)?, &Vec::from_iter(0..count))
}

pub fn in_iis(state: &ModelState, tag: Tag, indices: &[usize]) -> Result<Vec<i32>> {
    let flags = state.results.iis()?.arrays.bytes(tag);
    let flag = |at: &usize| flags.get(*at).map_or(0, |flag| i32::from(*flag));
    Ok(indices.iter().map(flag).collect())
}

/// A solution may lack an array, as a non-convex problem's lacks duals. Zeros would be a lie.
pub fn picked(all: &[f64], indices: &[usize]) -> Result<Vec<f64>> {
    let values = indices.iter().map(|at| all.get(*at).copied().map(written));
    let values: Option<_> = values.collect();
    values.ok_or_else(|| Error::invalid("the engine's solution does not have these values"))
}

fn solved(state: &ModelState, kind: Kind, tag: Tag) -> Result<&[f64]> {
    Ok(state.solution(kind)?.arrays.doubles(tag))
}

/// A lower bound gives way downwards, so its change is negative. An absent array is all zeros.
fn relaxed(state: &ModelState, tag: Tag, sign: f64, indices: &[usize]) -> Result<Vec<f64>> {
    let all = state.results.relaxation()?.arrays.doubles(tag);
    let change = |at: &usize| 0.0 + sign * all.get(*at).unwrap_or(&0.0);
    Ok(indices.iter().map(change).collect())
}

fn range<'a>(
    state: &'a ModelState,
    keys: &[&str],
    first: Tag,
    key: &str,
    part: &str,
) -> Result<&'a [f64]> {
    let found = (first..).zip(keys).find(|(_, known)| **known == key);
    let (tag, _) = found.ok_or_else(|| unknown(part, key))?;
    (state.results).requested(tag, "sensitivity range", "ReqSensitivity")
}

fn unknown(part: &str, key: &str) -> Error {
    match key {
        "branchfactor" => Error::new(code::UNSUPPORTED, "branching factors are not supported"),
        _ => Error::invalid(format!("a {part} has no info {key}")),
    }
}
