//! The functions that set the linear objective, and that define several objectives.

use std::ffi::{c_char, c_int};

use super::arguments::{null, put, put_all, text};
use super::handles::{Prob, edit, read};
use super::vectors::{numbers, some_numbers, valued};
use crate::model::{Entries, Part};

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetObjSense(prob: Prob, direction: c_int) -> c_int {
    edit(prob, |problem| {
        problem.set_direction(direction);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetObjConst(prob: Prob, constant: f64) -> c_int {
    edit(prob, |problem| problem.set_constant(constant))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetColObj(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    costs: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let columns = numbers(problem, Part::Column, count, list)?;
        problem.set_costs(valued(&columns, costs)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_ReplaceColObj(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    costs: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let columns = numbers(problem, Part::Column, count, list)?;
        problem.replace_costs(valued(&columns, costs)?)
    })
}

/// Despite its name, it replaces all of the objective's costs.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjSetColObj(
    prob: Prob,
    objective: c_int,
    count: c_int,
    list: *const c_int,
    costs: *const f64,
) -> c_int {
    edit(prob, |problem| {
        if costs.is_null() {
            return Err(null("the array of costs"));
        }
        let columns = numbers(problem, Part::Column, count, list)?;
        problem.replace_objective_costs(objective, valued(&columns, costs)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjGetColObj(
    prob: Prob,
    objective: c_int,
    count: c_int,
    list: *const c_int,
    costs: *mut f64,
) -> c_int {
    read(prob, |problem| {
        let objective = problem.objective(objective)?;
        let columns = some_numbers(problem, Part::Column, count, list)?;
        problem.indices(Part::Column, &columns)?;
        put_all(costs, columns.iter().map(|column| objective.cost(*column)))
    })
}

/// The objective stays, with no costs.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjDelColObj(prob: Prob, objective: c_int) -> c_int {
    edit(prob, |problem| {
        problem.objective(objective)?;
        problem.replace_objective_costs(objective, Entries::default())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjSetObjSense(
    prob: Prob,
    objective: c_int,
    direction: c_int,
) -> c_int {
    edit(prob, |problem| {
        problem.set_objective_direction(objective, direction);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjSetObjConst(
    prob: Prob,
    objective: c_int,
    constant: f64,
) -> c_int {
    edit(prob, |problem| {
        problem.set_objective_constant(objective, constant)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjSetObjParam(
    prob: Prob,
    objective: c_int,
    name: *const c_char,
    value: f64,
) -> c_int {
    edit(prob, |problem| {
        problem.set_objective_ranking(objective, &text(name, "the name")?, value)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjGetObjParam(
    prob: Prob,
    objective: c_int,
    name: *const c_char,
    value: *mut f64,
) -> c_int {
    read(prob, |problem| {
        let name = text(name, "the name")?;
        put(value, problem.objective(objective)?.ranking(&name)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjResetObjParam(
    prob: Prob,
    objective: c_int,
) -> c_int {
    edit(prob, |problem| problem.reset_objective_ranking(objective))
}
