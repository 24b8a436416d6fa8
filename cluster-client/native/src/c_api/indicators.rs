//! The functions for indicators.

use std::ffi::{c_char, c_int};
use std::ptr::{null, null_mut};

use super::arguments::{self, array, optional_array};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, VectorPlaces, Vectors, chosen, codes, name_at, put_all_if_wanted};
use crate::error::Result;
use crate::model::{Indicator, OneSidedRow, Part};

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddIndicator(
    prob: Prob,
    binary: c_int,
    active_value: c_int,
    count: c_int,
    columns: *const c_int,
    values: *const f64,
    sense: c_char,
    side: f64,
) -> c_int {
    COPT_AddIndicators(
        prob,
        1,
        null(),
        &binary,
        &active_value,
        &0,
        &count,
        columns,
        values,
        &sense,
        &side,
        null(),
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddIndicators(
    prob: Prob,
    count: c_int,
    types: *const c_int,
    binaries: *const c_int,
    active_values: *const c_int,
    starts: *const c_int,
    counts: *const c_int,
    columns: *const c_int,
    values: *const f64,
    senses: *const c_char,
    sides: *const f64,
    names: *const *const c_char,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of indicators")?;
        let types = optional_array(types, count);
        let binaries = array(binaries, count, "the array of binary columns")?;
        let active_values = array(active_values, count, "the array of their values")?;
        array(starts, count, "the array of starts")?;
        let vectors = Vectors::new(count, starts, counts, columns, values)?;
        let senses = codes(senses, count, "the array of senses")?;
        let sides = array(sides, count, "the array of right-hand sides")?;
        let indicator = |at: usize| {
            let kind = types.map_or(Indicator::IF.into(), |types| types[at]);
            let row = OneSidedRow::new(problem, vectors.get(at), senses[at], sides[at])?;
            Indicator::new(problem, kind, (binaries[at], active_values[at]), row)
        };
        let all: Result<Vec<_>> = (0..count).map(indicator).collect();
        for (at, indicator) in all?.into_iter().enumerate() {
            problem.add_indicator(indicator, name_at(names, at));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetIndicator(
    prob: Prob,
    number: c_int,
    binary: *mut c_int,
    active_value: *mut c_int,
    count: *mut c_int,
    columns: *mut c_int,
    values: *mut f64,
    sense: *mut c_char,
    side: *mut f64,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    let (types, starts) = (null_mut(), null_mut());
    COPT_GetIndicators(
        prob,
        1,
        &number,
        types,
        binary,
        active_value,
        starts,
        count,
        columns,
        values,
        sense,
        side,
        room,
        needed,
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetIndicators(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *mut c_int,
    binaries: *mut c_int,
    active_values: *mut c_int,
    starts: *mut c_int,
    counts: *mut c_int,
    indices: *mut c_int,
    values: *mut f64,
    senses: *mut c_char,
    sides: *mut f64,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(
            problem,
            Part::Indicator,
            problem.indicators(),
            (count, list),
        )?;
        let wants_no_more = [types, binaries, active_values]
            .iter()
            .all(|it| it.is_null())
            && senses.is_null()
            && sides.is_null();
        let places = VectorPlaces {
            starts,
            counts,
            indices,
            values,
        };
        let rows = found.iter().map(|it| it.row.linear.entries());
        places.put(rows, Room { room, needed }, !wants_no_more)?;
        put_all_if_wanted(types, found.iter().map(|it| it.kind.into()))?;
        put_all_if_wanted(binaries, found.iter().map(|it| it.binary))?;
        put_all_if_wanted(active_values, found.iter().map(|it| it.active_value.into()))?;
        put_all_if_wanted(senses.cast(), found.iter().map(|it| it.row.sense))?;
        put_all_if_wanted(sides, found.iter().map(|it| it.row.right_side))
    })
}
