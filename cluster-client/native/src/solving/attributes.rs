//! A model's attributes by COPT's names, in any letter case.
//!
//! All that can be worked out from the problem and the arrays is, so that it means the same on
//! every engine and agrees with what can be read.

use super::ModelState;
use super::results::{Kind, Results};
use crate::error::{Error, Result};
use crate::model::{Problem, written};
use crate::run::{JobResult, status};
use crate::wire::tag::{self, Tag};

pub fn is_integer(state: &ModelState, name: &str) -> Option<bool> {
    let (key, nothing) = (name.to_lowercase(), Problem::default());
    if nothing.int_attribute(name).is_some() || count(state, &key).is_some() {
        return Some(true);
    }
    let is_double = nothing.double_attribute(name).is_some() || figure(state, &key).is_some();
    is_double.then_some(false)
}

pub fn integer(state: &ModelState, name: &str) -> Result<i32> {
    let key = name.to_lowercase();
    if let Some(count) = count(state, &key) {
        return Ok(count as i32);
    }
    let own = state.problem.int_attribute(name);
    let own = own.ok_or_else(|| Error::invalid(format!("there is no integer attribute {name}")))?;
    Ok(of_engine_file(state, &key)?.map_or(own, |value| value as i32))
}

pub fn double(state: &ModelState, name: &str) -> Result<f64> {
    let key = name.to_lowercase();
    if let Some(figure) = figure(state, &key) {
        return Ok(written(figure));
    }
    let own = state.problem.double_attribute(name);
    let own = own.ok_or_else(|| Error::invalid(format!("there is no double attribute {name}")))?;
    Ok(of_engine_file(state, &key)?.unwrap_or(own))
}

/// Of one of several objectives.
pub fn objective_integer(state: &ModelState, index: i32, name: &str) -> Result<i32> {
    let objective = state.problem.objective(index)?;
    match &*name.to_lowercase() {
        "objsense" => Ok(objective.direction),
        "hasqobj" | "hasnlobj" | "haspsdobj" => Ok(0),
        _ => Err(Error::invalid(format!(
            "an objective has no integer attribute {name}"
        ))),
    }
}

pub fn objective_double(state: &ModelState, index: i32, name: &str) -> Result<f64> {
    let objective = state.problem.objective(index)?;
    let kind = match &*name.to_lowercase() {
        "objconst" => return Ok(objective.constant),
        "lpobjval" => Kind::Lp,
        "bestobj" => Kind::Mip,
        "objval" => state.results.last_kind(),
        _ => {
            return Err(Error::invalid(format!(
                "an objective has no double attribute {name}"
            )));
        }
    };
    if state.results.solve(kind).is_none() {
        return Ok(0.0);
    }
    let values = state.solution(kind)?.arrays.doubles(tag::VALUES);
    state.problem.objective_value(index, values)
}

/// Of a file that only the engine reads, only the engine can tell.
fn of_engine_file(state: &ModelState, key: &str) -> Result<Option<f64>> {
    let Some(file) = &state.engine_file else {
        return Ok(None);
    };
    match state.results.last_solve() {
        Some(solve) => Ok(solve.attributes.get(key).copied()),
        None => Err(file.refusal()),
    }
}

fn count(state: &ModelState, key: &str) -> Option<f64> {
    let results = &state.results;
    let flag = |is_set: bool| f64::from(is_set);
    Some(match key {
        "status" => results.last_solve().map_or(0, |it| it.status).into(),
        "lpstatus" => status_of_kind(results, Kind::Lp).into(),
        "mipstatus" => status_of_kind(results, Kind::Mip).into(),
        "hassol" => flag(state.solution(results.last_kind()).is_ok()),
        "haslpsol" => flag(state.solution(Kind::Lp).is_ok()),
        "hasmipsol" => flag(state.solution(Kind::Mip).is_ok()),
        "hasbasis" => flag(state.problem.basis().is_some()),
        "hasdualfarkas" => flag(results.has(Kind::Lp, tag::DUAL_RAY)),
        "hasprimalray" => flag(results.has(Kind::Lp, tag::PRIMAL_RAY)),
        "hassensitivity" => flag(results.has(Kind::Lp, tag::COLUMN_RANGES)),
        "simplexiter" | "barrieriter" | "pdlpiter" => reported(results.last_solve(), key),
        "racewinner" => reported(results.last_solve(), key),
        "nodecnt" => reported(results.solve(Kind::Mip), key),
        "poolsols" => results.pool_size() as f64,
        "hasiis" => flag(results.iis().is_ok()),
        "isminiis" => reported(results.iis().ok(), key),
        "iiscols" => members(
            results,
            usize::MAX,
            tag::IIS_COLUMN_LOWER,
            tag::IIS_COLUMN_UPPER,
        ),
        "iisrows" => members(
            results,
            state.size().1,
            tag::IIS_ROW_LOWER,
            tag::IIS_ROW_UPPER,
        ),
        "iissoss" => members(results, usize::MAX, tag::IIS_SOS_SETS, tag::IIS_SOS_SETS),
        "iisindicators" => members(
            results,
            usize::MAX,
            tag::IIS_INDICATORS,
            tag::IIS_INDICATORS,
        ),
        "hasfeasrelaxsol" => flag(results.relaxation().is_ok()),
        "tuneresults" => results.tuned_count() as f64,
        _ => return None,
    })
}

/// LpStatus and MipStatus each have only some of the statuses, and callers fail at any other.
fn status_of_kind(results: &Results, kind: Kind) -> u32 {
    use status::*;
    match (results.solve(kind).map_or(UNSTARTED, |it| it.status), kind) {
        (LOCAL_OPTIMAL, _) => OPTIMAL,
        (known @ (UNSTARTED..=UNBOUNDED | TIMEOUT..=INTERRUPTED), _)
        | (known @ (NUMERICAL | IMPRECISE | ITERLIMIT), Kind::Lp)
        | (known @ (INF_OR_UNB | NODELIMIT), Kind::Mip) => known,
        _ => UNFINISHED,
    }
}

/// Callers read these whatever the status, so as in COPT none fails. Before a solve each is 0, and
/// one that a solve has not found is infinite.
fn figure(state: &ModelState, key: &str) -> Option<f64> {
    let results = &state.results;
    let known = |figure: f64, sign: i32| match figure.is_nan() {
        true => f64::from(sign) * f64::INFINITY,
        false => figure,
    };
    let direction = |solve: &JobResult| match solve.direction {
        0 => state.problem.direction(),
        direction => direction,
    };
    let objective = |solve: &JobResult| match solve.status {
        status::UNBOUNDED => known(solve.objective, -direction(solve)),
        _ => known(solve.objective, direction(solve)),
    };
    let bound = |solve: &JobResult| match solve.status {
        status::INFEASIBLE => objective(solve),
        _ => known(solve.bound, -direction(solve)),
    };
    let gap = |solve: &JobResult| match solve.status {
        status::INFEASIBLE => 0.0,
        _ => known(solve.gap(), 1),
    };
    let (lp, mip) = (results.solve(Kind::Lp), results.solve(Kind::Mip));
    // The program's own LP solution comes with no figures.
    let [lp, last] =
        [lp, results.last_solve()].map(|it| it.filter(|it| it.status != status::UNSTARTED));
    let figure = match key {
        "lpobjval" => lp.map(objective),
        "bestobj" => mip.map(objective),
        "objval" => last.map(objective),
        "bestbnd" => mip.map(bound),
        "objbound" => last.map(bound),
        "bestgap" => mip.map(gap),
        "solvingtime" => Some(results.seconds),
        "feasrelaxobj" => Some(reported(results.relaxation().ok(), key)),
        "mempeak" => Some(reported(last, key)),
        _ => return None,
    };
    Some(figure.unwrap_or(0.0))
}

fn reported(result: Option<&JobResult>, key: &str) -> f64 {
    let value = result.and_then(|result| result.attributes.get(key));
    *value.unwrap_or(&0.0)
}

/// How many of the first parts are in the IIS with either side.
fn members(results: &Results, visible: usize, lower: Tag, upper: Tag) -> f64 {
    let Ok(iis) = results.iis() else {
        return 0.0;
    };
    let sides = iis
        .arrays
        .bytes(lower)
        .iter()
        .zip(iis.arrays.bytes(upper))
        .take(visible);
    sides.filter(|(lower, upper)| *lower | *upper != 0).count() as f64
}
