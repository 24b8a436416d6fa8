//! The functions that run a problem, stop it, or forget its results.

use std::ffi::c_int;

use super::arguments::{array, null, optional_array};
use super::handles::{Prob, report, shared, with_idle_state, with_model};
use super::outcome::{caught, conclude, guard};
use crate::error::{Error, Result, code};
use crate::model::INFINITY;
use crate::solving::{ModelState, relay};
use crate::wire::bundle::Bundle;
use crate::wire::messages::JobAction;
use crate::wire::tag;

unsafe fn run(
    prob: Prob,
    action: JobAction,
    penalties: impl FnOnce(&ModelState) -> Result<Vec<Vec<f64>>>,
) -> c_int {
    let Some(model) = shared(prob) else {
        return conclude(Err(null("the problem")));
    };
    let (mut prices, mut has_callbacks) = (Vec::new(), false);
    let prepared = caught(|| {
        relay::await_forsaken();
        let state = model.lock()?;
        prices = penalties(&state)?;
        has_callbacks = state.callback.is_some() || state.log().callback.is_some();
        Ok(())
    });
    let own = model.clone();
    let job = move || caught(|| own.run(action, &prices));
    let outcome = prepared.and_then(|()| match has_callbacks {
        true => relay::run(model.stop(), job),
        false => job(),
    });
    guard(|| outcome.inspect_err(|failure| report(&model, failure)))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_Solve(prob: Prob) -> c_int {
    run(prob, JobAction::Solve, |_| Ok(Vec::new()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SolveLp(prob: Prob) -> c_int {
    run(prob, JobAction::SolveLp, |_| Ok(Vec::new()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_ComputeIIS(prob: Prob) -> c_int {
    run(prob, JobAction::ComputeIis, |_| Ok(Vec::new()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_Tune(prob: Prob) -> c_int {
    run(prob, JobAction::Tune, |_| Ok(Vec::new()))
}

/// Without prices for the rows' upper bounds, those for their lower bounds stand for both.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_FeasRelax(
    prob: Prob,
    column_lower: *const f64,
    column_upper: *const f64,
    row_lower: *const f64,
    row_upper: *const f64,
) -> c_int {
    run(prob, JobAction::FeasRelax, |state| {
        let (columns, rows) = state.size();
        let row_upper = if row_upper.is_null() {
            row_lower
        } else {
            row_upper
        };
        Ok(vec![
            prices(column_lower, columns)?,
            prices(column_upper, columns)?,
            prices(row_lower, rows)?,
            prices(row_upper, rows)?,
        ])
    })
}

/// A price of 1e30 or more keeps its bound, and so does a null array.
unsafe fn prices(start: *const f64, count: usize) -> Result<Vec<f64>> {
    let given = optional_array(start, count).unwrap_or_default().iter();
    let checked = given.map(|price| match *price {
        INFINITY.. => Ok(f64::INFINITY),
        0.0.. => Ok(*price),
        _ => Err(Error::invalid("a penalty must be 0 or more")),
    });
    checked.collect()
}

/// It takes no lock and allocates nothing, so that a signal handler may call it.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_Interrupt(prob: Prob) -> c_int {
    prob.as_ref().map_or(code::INVALID, |model| {
        model.interrupt();
        0
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_Reset(prob: Prob, with_starts: c_int) -> c_int {
    with_idle_state(prob, |state| {
        state.reset(with_starts != 0);
        Ok(())
    })
}

/// Every edit takes effect at once, so there is nothing to bring up to date.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_Update(prob: Prob) -> c_int {
    with_model(prob, |_| Ok(()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetLpSolution(
    prob: Prob,
    values: *const f64,
    activities: *const f64,
    duals: *const f64,
    reduced_costs: *const f64,
) -> c_int {
    with_idle_state(prob, |state| {
        let ((columns, rows), mut arrays) = (state.size(), Bundle::default());
        for (tag, start, count, what) in [
            (tag::VALUES, values, columns, "the values"),
            (tag::ROW_ACTIVITIES, activities, rows, "the slacks"),
            (tag::ROW_DUALS, duals, rows, "the duals"),
            (
                tag::REDUCED_COSTS,
                reduced_costs,
                columns,
                "the reduced costs",
            ),
        ] {
            let given = array(start, count, what)?;
            if given.iter().any(|number| number.is_nan()) {
                return Err(Error::invalid(format!("one of {what} is NaN")));
            }
            arrays.put(tag, given.to_vec());
        }
        state.give_lp_solution(arrays)
    })
}
