//! The functions that are alike for several kinds of part: naming, finding, bounding and deleting.

use std::ffi::{c_char, c_int};

use super::arguments::{array, as_int, null, put, put_all};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, name, some_numbers, valued};
use crate::error::Result;
use crate::model::{Part, Side};

/// As in COPT, a buffer that is too small still gets the start of the name.
unsafe fn put_name(name: &[u8], buffer: *mut c_char, room: Room) -> Result<()> {
    let claimed = room.claim(name.len() + 1, !buffer.is_null() || room.room > 0);
    if room.room > 0 {
        let start = name.iter().copied().take(room.room as usize - 1);
        put_all(buffer.cast::<u8>(), start.chain([0]))?;
    }
    claimed
}

macro_rules! naming {
    ($part:expr, $set:ident, $get:ident, $find:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $set(
            prob: Prob,
            count: c_int,
            list: *const c_int,
            names: *const *const c_char,
        ) -> c_int {
            edit(prob, |problem| {
                let numbers = some_numbers(problem, $part, count, list)?;
                let names = array(names, numbers.len(), "the array of names")?;
                let names: Vec<_> = names.iter().map(|each| name(*each)).collect();
                problem.set_names($part, &numbers, &names)
            })
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $get(
            prob: Prob,
            number: c_int,
            buffer: *mut c_char,
            room: c_int,
            needed: *mut c_int,
        ) -> c_int {
            read(prob, |problem| {
                put_name(problem.name($part, number)?, buffer, Room { room, needed })
            })
        }

        /// The index is -1 if nothing has the name.
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $find(
            prob: Prob,
            wanted: *const c_char,
            index: *mut c_int,
        ) -> c_int {
            read(prob, |problem| {
                if wanted.is_null() {
                    return Err(null("the name"));
                }
                let found = problem.find($part, name(wanted));
                put(index, found.map_or(Ok(-1), as_int)?)
            })
        }
    };
}

naming!(
    Part::Column,
    COPT_SetColNames,
    COPT_GetColName,
    COPT_GetColIdx
);
naming!(Part::Row, COPT_SetRowNames, COPT_GetRowName, COPT_GetRowIdx);
naming!(
    Part::QuadraticRow,
    COPT_SetQConstrNames,
    COPT_GetQConstrName,
    COPT_GetQConstrIdx
);
naming!(
    Part::Indicator,
    COPT_SetIndicatorNames,
    COPT_GetIndicatorName,
    COPT_GetIndicatorIdx
);

macro_rules! bounding {
    ($part:expr, $set:ident, $($function:ident: $side:expr),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(
            prob: Prob,
            count: c_int,
            list: *const c_int,
            bounds: *const f64,
        ) -> c_int {
            edit(prob, |problem| {
                let numbers = some_numbers(problem, $part, count, list)?;
                problem.$set($side, valued(&numbers, bounds)?)
            })
        }
    )*};
}

bounding!(Part::Column, set_column_bounds,
    COPT_SetColLower: Side::Lower, COPT_SetColUpper: Side::Upper);
bounding!(Part::Row, set_row_bounds,
    COPT_SetRowLower: Side::Lower, COPT_SetRowUpper: Side::Upper);

/// Here a null list does not mean the first ones.
macro_rules! deleting {
    ($part:expr, $function:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(
            prob: Prob,
            count: c_int,
            list: *const c_int,
        ) -> c_int {
            edit(prob, |problem| {
                if list.is_null() {
                    return Err(null("the list"));
                }
                problem.delete($part, &some_numbers(problem, $part, count, list)?)
            })
        }
    };
}

deleting!(Part::Column, COPT_DelCols);
deleting!(Part::Row, COPT_DelRows);
deleting!(Part::QuadraticRow, COPT_DelQConstrs);
deleting!(Part::Set, COPT_DelSOSs);
deleting!(Part::Indicator, COPT_DelIndicators);
deleting!(Part::Cone, COPT_DelCones);
deleting!(Part::ExponentialCone, COPT_DelExpCones);
