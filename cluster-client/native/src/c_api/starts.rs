//! The functions that give a MIP start or a basis.

use std::ffi::c_int;

use super::arguments::array;
use super::handles::{Prob, edit};
use super::vectors::some_numbers;
use crate::error::Result;
use crate::model::{Basis, Part};

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddMipStart(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    values: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let columns = some_numbers(problem, Part::Column, count, list)?;
        problem.add_mip_start(
            &columns,
            array(values, columns.len(), "the array of values")?,
        )
    })
}

unsafe fn statuses(start: *const c_int, count: usize) -> Result<Vec<u8>> {
    let given = array(start, count, "an array of statuses")?.iter();
    // The problem refuses whatever is no status.
    Ok(given
        .map(|it| u8::try_from(*it).unwrap_or(u8::MAX))
        .collect())
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetBasis(
    prob: Prob,
    columns: *const c_int,
    rows: *const c_int,
) -> c_int {
    edit(prob, |problem| {
        problem.set_basis(Basis {
            columns: statuses(columns, problem.column_count())?,
            rows: statuses(rows, problem.row_count())?,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetSlackBasis(prob: Prob) -> c_int {
    edit(prob, |problem| problem.set_basis(problem.slack_basis()))
}
