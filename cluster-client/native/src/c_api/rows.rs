//! The functions that add rows, and that add a model's lazy constraints and user cuts.

use std::ffi::{c_char, c_int};

use super::arguments::{self, array, optional_array};
use super::handles::{Prob, edit};
use super::vectors::{Vectors, entries, name, name_at};
use crate::error::Result;
use crate::model::{NewRow, Part, Problem, row_bounds};

/// Without senses, the two arrays of sides are the lower and the upper bounds.
pub unsafe fn given_rows<'a>(
    count: usize,
    vectors: Vectors<'a>,
    senses: *const c_char,
    (sides, other_sides): (*const f64, *const f64),
    names: *const *const c_char,
) -> Result<impl Fn(usize) -> Result<NewRow<'a>>> {
    let senses = optional_array(senses.cast::<u8>(), count);
    let sides = array(sides, count, "the array of right-hand sides")?;
    let other_sides = optional_array(other_sides, count);
    Ok(move |at: usize| {
        let sense = senses.map_or(0, |senses| senses[at]);
        let (lower, upper) = row_bounds(sense, sides[at], other_sides.map(|all| all[at]))?;
        Ok(NewRow {
            lower,
            upper,
            entries: vectors.get(at),
            name: name_at(names, at),
        })
    })
}

#[inline]
fn add<'a>(
    problem: &mut Problem,
    part: Part,
    count: usize,
    row: impl Fn(usize) -> Result<NewRow<'a>>,
) -> Result<()> {
    match part {
        Part::Row => problem.add_rows(count, row),
        _ => problem.add_hidden_rows(part, count, row),
    }
}

macro_rules! adders {
    ($part:expr, $one:ident, $several:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $one(
            prob: Prob,
            count: c_int,
            columns: *const c_int,
            values: *const f64,
            sense: c_char,
            side: f64,
            other_side: f64,
            row_name: *const c_char,
        ) -> c_int {
            edit(prob, |problem| {
                let (lower, upper) = row_bounds(sense as u8, side, Some(other_side))?;
                let new = NewRow {
                    lower,
                    upper,
                    entries: entries(count, columns, values)?,
                    name: name(row_name),
                };
                add(problem, $part, 1, |_| Ok(new))
            })
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $several(
            prob: Prob,
            count: c_int,
            starts: *const c_int,
            counts: *const c_int,
            columns: *const c_int,
            values: *const f64,
            senses: *const c_char,
            sides: *const f64,
            other_sides: *const f64,
            names: *const *const c_char,
        ) -> c_int {
            edit(prob, |problem| {
                let count = arguments::count(count, "the number of rows")?;
                let vectors = Vectors::new(count, starts, counts, columns, values)?;
                let row = given_rows(count, vectors, senses, (sides, other_sides), names)?;
                add(problem, $part, count, row)
            })
        }
    };
}

adders!(Part::Row, COPT_AddRow, COPT_AddRows);
adders!(Part::LazyRow, COPT_AddLazyConstr, COPT_AddLazyConstrs);
adders!(Part::UserCut, COPT_AddUserCut, COPT_AddUserCuts);
