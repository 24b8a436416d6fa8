//! The functions for the quadratic objective and for quadratic constraints.

use std::ffi::{c_char, c_int};

use super::arguments::{self, array, as_int, put_all, put_if_wanted};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, chosen, codes, entries, name, put_all_if_wanted, some_numbers, valued};
use crate::error::{Error, Result};
use crate::model::{OneSidedRow, Part, Product};

const PART: Part = Part::QuadraticRow;

unsafe fn given_products(
    count: c_int,
    first: *const c_int,
    second: *const c_int,
    values: *const f64,
) -> Result<Vec<Product>> {
    let count = arguments::count(count, "the number of quadratic terms")?;
    Ok(Product::all(
        array(first, count, "the array of first columns")?,
        array(second, count, "the array of second columns")?,
        array(values, count, "the array of values")?,
    ))
}

/// COPT gives the lower triangle, so the two columns change places.
unsafe fn put_products(
    products: &[Product],
    first: *mut c_int,
    second: *mut c_int,
    values: *mut f64,
) -> Result<()> {
    put_all_if_wanted(first, products.iter().map(|term| term.second))?;
    put_all_if_wanted(second, products.iter().map(|term| term.first))?;
    put_all_if_wanted(values, products.iter().map(|term| term.value))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetQuadObj(
    prob: Prob,
    count: c_int,
    first: *const c_int,
    second: *const c_int,
    values: *const f64,
) -> c_int {
    edit(prob, |problem| {
        problem.set_products(&given_products(count, first, second, values)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetQuadObj(
    prob: Prob,
    count: *mut c_int,
    first: *mut c_int,
    second: *mut c_int,
    values: *mut f64,
) -> c_int {
    read(prob, |problem| {
        let products = problem.products();
        if products.is_empty() {
            return Err(Error::invalid("the objective has no quadratic part"));
        }
        put_if_wanted(count, as_int(products.len())?);
        put_products(products, first, second, values)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_DelQuadObj(prob: Prob) -> c_int {
    edit(prob, |problem| problem.set_products(&[]))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddQConstr(
    prob: Prob,
    count: c_int,
    columns: *const c_int,
    values: *const f64,
    term_count: c_int,
    first: *const c_int,
    second: *const c_int,
    term_values: *const f64,
    sense: c_char,
    side: f64,
    row_name: *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let row = OneSidedRow::new(problem, entries(count, columns, values)?, sense as u8, side)?;
        let products = given_products(term_count, first, second, term_values)?;
        problem.add_quadratic_row(row, &products, name(row_name))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetQConstr(
    prob: Prob,
    number: c_int,
    first: *mut c_int,
    second: *mut c_int,
    term_values: *mut f64,
    term_room: c_int,
    terms_needed: *mut c_int,
    columns: *mut c_int,
    values: *mut f64,
    sense: *mut c_char,
    side: *mut f64,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    read(prob, |problem| {
        let found = &problem.quadratic_rows()[problem.index(PART, number)?];
        let (row, products) = (&found.row, &found.products);
        let wants_none = [first, second, columns].iter().all(|it| it.is_null())
            && [term_values, values, side].iter().all(|it| it.is_null())
            && sense.is_null();
        let term_room = Room {
            room: term_room,
            needed: terms_needed,
        };
        // Both sizes are reported, even if the first does not fit.
        let claimed = term_room.claim(products.len(), !wants_none);
        claimed.and(Room { room, needed }.claim(row.linear.indices.len(), !wants_none))?;
        put_products(products, first, second, term_values)?;
        put_all_if_wanted(columns, row.linear.indices.iter().copied())?;
        put_all_if_wanted(values, row.linear.values.iter().copied())?;
        put_if_wanted(sense.cast(), row.sense);
        put_if_wanted(side, row.right_side);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetQConstrSense(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    senses: *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let rows = some_numbers(problem, PART, count, list)?;
        problem.set_quadratic_senses(&rows, codes(senses, rows.len(), "the array of senses")?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetQConstrSense(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    senses: *mut c_char,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(problem, PART, problem.quadratic_rows(), (count, list))?;
        put_all(senses.cast(), found.iter().map(|it| it.row.sense))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetQConstrRhs(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    sides: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let rows = some_numbers(problem, PART, count, list)?;
        problem.set_quadratic_right_sides(valued(&rows, sides)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetQConstrRhs(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    sides: *mut f64,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(problem, PART, problem.quadratic_rows(), (count, list))?;
        put_all(sides, found.iter().map(|it| it.row.right_side))
    })
}
