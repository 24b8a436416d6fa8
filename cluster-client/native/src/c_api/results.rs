//! The functions that read solutions, infos, the basis, the pool and an IIS.

use std::ffi::{c_char, c_int};
use std::iter;

use super::arguments::{listed, put, put_all, text};
use super::handles::{Prob, with_state};
use super::vectors::put_all_if_wanted;
use crate::error::Result;
use crate::model::written;
use crate::solving::results::Kind;
use crate::solving::{ModelState, infos};
use crate::wire::tag::{self, Tag};

#[derive(Clone, Copy)]
enum Part {
    Column,
    Row,
    QuadraticRow,
    Set,
    Indicator,
}

impl Part {
    unsafe fn listed(
        self,
        state: &ModelState,
        count: c_int,
        list: *const c_int,
    ) -> Result<Vec<usize>> {
        let (size, what) = match self {
            Self::Column => (state.size().0, "column"),
            Self::Row => (state.size().1, "row"),
            Self::QuadraticRow => (
                state.readable()?.quadratic_row_count(),
                "quadratic constraint",
            ),
            Self::Set => (state.readable()?.set_count(), "SOS"),
            Self::Indicator => (state.readable()?.indicator_count(), "indicator"),
        };
        listed(count, list, size, what)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetSolution(prob: Prob, values: *mut f64) -> c_int {
    with_state(prob, |state| {
        let kind = if state.is_mip() { Kind::Mip } else { Kind::Lp };
        put_all(
            values,
            infos::whole(state, kind, tag::VALUES, state.size().0)?,
        )
    })
}

/// Any of the arrays may be null. Callers ask for all four whatever they need, so one that the
/// engine has not given is filled with NaN.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetLpSolution(
    prob: Prob,
    values: *mut f64,
    activities: *mut f64,
    duals: *mut f64,
    reduced_costs: *mut f64,
) -> c_int {
    with_state(prob, |state| {
        let arrays = &state.solution(Kind::Lp)?.arrays;
        let (columns, rows) = state.size();
        let wanted = [
            (values, tag::VALUES, columns),
            (activities, tag::ROW_ACTIVITIES, rows),
            (duals, tag::ROW_DUALS, rows),
            (reduced_costs, tag::REDUCED_COSTS, columns),
        ];
        let mut is_short = false;
        for (place, tag, count) in wanted.into_iter().filter(|it| !it.0.is_null()) {
            let found = arrays.doubles(tag).iter().copied().map(written);
            is_short |= found.len() < count;
            put_all(place, found.chain(iter::repeat(f64::NAN)).take(count))?;
        }
        if is_short {
            let warning = "the engine gave no duals for this problem, so they are NaN";
            state.log().warn(&[warning.into()]);
        }
        Ok(())
    })
}

macro_rules! info_getters {
    ($($function:ident: $part:expr, $read:path;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(
            prob: Prob,
            name: *const c_char,
            count: c_int,
            list: *const c_int,
            place: *mut f64,
        ) -> c_int {
            with_state(prob, |state| {
                let indices = $part.listed(state, count, list)?;
                put_all(place, $read(state, &text(name, "the info's name")?, &indices)?)
            })
        }
    )*};
}

info_getters! {
    COPT_GetColInfo: Part::Column, infos::of_columns;
    COPT_GetRowInfo: Part::Row, infos::of_rows;
    COPT_GetQConstrInfo: Part::QuadraticRow, infos::of_quadratic_rows;
}

macro_rules! flag_getters {
    ($($function:ident: $part:expr, $read:path, $tag:path;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(
            prob: Prob,
            count: c_int,
            list: *const c_int,
            place: *mut c_int,
        ) -> c_int {
            with_state(prob, |state| {
                put_all(place, $read(state, $tag, &$part.listed(state, count, list)?)?)
            })
        }
    )*};
}

flag_getters! {
    COPT_GetColBasis: Part::Column, statuses, tag::COLUMN_BASIS;
    COPT_GetRowBasis: Part::Row, statuses, tag::ROW_BASIS;
    COPT_GetColLowerIIS: Part::Column, infos::in_iis, tag::IIS_COLUMN_LOWER;
    COPT_GetColUpperIIS: Part::Column, infos::in_iis, tag::IIS_COLUMN_UPPER;
    COPT_GetRowLowerIIS: Part::Row, infos::in_iis, tag::IIS_ROW_LOWER;
    COPT_GetRowUpperIIS: Part::Row, infos::in_iis, tag::IIS_ROW_UPPER;
    COPT_GetSOSIIS: Part::Set, infos::in_iis, tag::IIS_SOS_SETS;
    COPT_GetIndicatorIIS: Part::Indicator, infos::in_iis, tag::IIS_INDICATORS;
}

fn statuses(state: &ModelState, of: Tag, indices: &[usize]) -> Result<Vec<c_int>> {
    let basis = state.basis()?;
    let all = if of == tag::COLUMN_BASIS {
        &basis.columns
    } else {
        &basis.rows
    };
    Ok(indices.iter().map(|at| all[*at].into()).collect())
}

/// Either array may be null.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetBasis(
    prob: Prob,
    columns: *mut c_int,
    rows: *mut c_int,
) -> c_int {
    with_state(prob, |state| {
        let basis = state.basis()?;
        for (place, all) in [(columns, &basis.columns), (rows, &basis.rows)] {
            put_all_if_wanted(place, all.iter().map(|status| c_int::from(*status)))?;
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetPoolObjVal(
    prob: Prob,
    number: c_int,
    place: *mut f64,
) -> c_int {
    with_state(prob, |state| put(place, state.results.pooled(number)?.0))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetPoolSolution(
    prob: Prob,
    number: c_int,
    count: c_int,
    list: *const c_int,
    place: *mut f64,
) -> c_int {
    with_state(prob, |state| {
        let (_, values) = state.results.pooled(number)?;
        put_all(
            place,
            infos::picked(values, &Part::Column.listed(state, count, list)?)?,
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjGetPoolObjVal(
    prob: Prob,
    objective: c_int,
    number: c_int,
    place: *mut f64,
) -> c_int {
    with_state(prob, |state| {
        let (_, values) = state.results.pooled(number)?;
        put(place, state.problem.objective_value(objective, values)?)
    })
}
