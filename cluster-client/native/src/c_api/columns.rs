//! The functions that add, change and read columns, and the one that loads a whole problem.

use std::ffi::{c_char, c_int};

use super::arguments::{self, optional_array, put_all};
use super::handles::{Prob, edit, read, replace};
use super::rows::given_rows;
use super::vectors::{Vectors, chosen, codes, entries, name, name_at, some_numbers};
use crate::model::{BINARY, CONTINUOUS, NewColumn, Part, Problem};

/// Each array may be null.
unsafe fn given_columns<'a>(
    count: usize,
    costs: *const f64,
    vectors: Vectors<'a>,
    types: *const c_char,
    (lower, upper): (*const f64, *const f64),
    names: *const *const c_char,
) -> impl Fn(usize) -> NewColumn<'a> {
    let types = optional_array(types.cast::<u8>(), count);
    let [costs, lower, upper] = [costs, lower, upper].map(|it| optional_array(it, count));
    move |at| {
        let kind = types.map_or(CONTINUOUS, |types| types[at]);
        let usual_upper = if kind == BINARY { 1.0 } else { f64::INFINITY };
        NewColumn {
            cost: costs.map_or(0.0, |costs| costs[at]),
            kind,
            lower: lower.map_or(0.0, |lower| lower[at]),
            upper: upper.map_or(usual_upper, |upper| upper[at]),
            entries: vectors.get(at),
            name: name_at(names, at),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_LoadProb(
    prob: Prob,
    column_count: c_int,
    row_count: c_int,
    direction: c_int,
    constant: f64,
    costs: *const f64,
    starts: *const c_int,
    counts: *const c_int,
    rows: *const c_int,
    values: *const f64,
    types: *const c_char,
    lower: *const f64,
    upper: *const f64,
    senses: *const c_char,
    sides: *const f64,
    other_sides: *const f64,
    column_names: *const *const c_char,
    row_names: *const *const c_char,
) -> c_int {
    replace(prob, || {
        let width = arguments::count(column_count, "the number of columns")?;
        let height = arguments::count(row_count, "the number of rows")?;
        let vectors = Vectors::new(width, starts, counts, rows, values)?;
        let row = given_rows(
            height,
            Vectors::default(),
            senses,
            (sides, other_sides),
            row_names,
        )?;
        let column = given_columns(width, costs, vectors, types, (lower, upper), column_names);
        let mut problem = Problem::default();
        problem.set_direction(direction);
        problem.set_constant(constant)?;
        problem.add_rows(height, row)?;
        problem.add_columns(width, column)?;
        Ok(problem)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddCol(
    prob: Prob,
    cost: f64,
    count: c_int,
    rows: *const c_int,
    values: *const f64,
    kind: c_char,
    lower: f64,
    upper: f64,
    column_name: *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let new = NewColumn {
            cost,
            kind: kind as u8,
            lower,
            upper,
            entries: entries(count, rows, values)?,
            name: name(column_name),
        };
        problem.add_columns(1, |_| new)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddCols(
    prob: Prob,
    count: c_int,
    costs: *const f64,
    starts: *const c_int,
    counts: *const c_int,
    rows: *const c_int,
    values: *const f64,
    types: *const c_char,
    lower: *const f64,
    upper: *const f64,
    names: *const *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of columns")?;
        let vectors = Vectors::new(count, starts, counts, rows, values)?;
        let column = given_columns(count, costs, vectors, types, (lower, upper), names);
        problem.add_columns(count, column)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetColType(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let columns = some_numbers(problem, Part::Column, count, list)?;
        problem.set_types(&columns, codes(types, columns.len(), "the array of types")?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetColType(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *mut c_char,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(
            problem,
            Part::Column,
            &problem.columns().types,
            (count, list),
        )?;
        put_all(types.cast(), found.into_iter().copied())
    })
}
