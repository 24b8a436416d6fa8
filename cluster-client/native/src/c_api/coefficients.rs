//! The functions that read the matrix, and that change single coefficients.

use std::ffi::c_int;

use super::arguments::{self, array, put};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, VectorPlaces, some_numbers};
use crate::error::Result;
use crate::model::{Part, Sparse};

macro_rules! getter {
    ($part:expr, $function:ident, $entries:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(
            prob: Prob,
            count: c_int,
            list: *const c_int,
            starts: *mut c_int,
            counts: *mut c_int,
            indices: *mut c_int,
            values: *mut f64,
            room: c_int,
            needed: *mut c_int,
        ) -> c_int {
            read(prob, |problem| {
                let numbers = some_numbers(problem, $part, count, list)?;
                let found = numbers.iter().map(|number| problem.$entries(*number));
                let found = found.collect::<Result<Vec<_>>>()?;
                let places = VectorPlaces {
                    starts,
                    counts,
                    indices,
                    values,
                };
                let vectors = found.iter().map(Sparse::entries);
                places.put(vectors, Room { room, needed }, false)
            })
        }
    };
}

getter!(Part::Column, COPT_GetCols, column_entries);
getter!(Part::Row, COPT_GetRows, row_entries);

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetElem(
    prob: Prob,
    column: c_int,
    row: c_int,
    value: *mut f64,
) -> c_int {
    read(prob, |problem| {
        put(value, problem.coefficient(column, row)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetElem(
    prob: Prob,
    column: c_int,
    row: c_int,
    value: f64,
) -> c_int {
    edit(prob, |problem| {
        problem.set_coefficients(&[column], &[row], &[value])
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetElems(
    prob: Prob,
    count: c_int,
    columns: *const c_int,
    rows: *const c_int,
    values: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of coefficients")?;
        problem.set_coefficients(
            array(columns, count, "the array of columns")?,
            array(rows, count, "the array of rows")?,
            array(values, count, "the array of values")?,
        )
    })
}
