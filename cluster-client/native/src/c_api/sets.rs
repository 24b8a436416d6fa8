//! The functions for special ordered sets.

use std::ffi::c_int;

use super::arguments::{self, array, optional_array};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, Spans, VectorPlaces, chosen, put_all_if_wanted};
use crate::error::Result;
use crate::model::{Entries, OrderedSet, Part};

/// Without weights, the members are in order as they are listed.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddSOSs(
    prob: Prob,
    count: c_int,
    types: *const c_int,
    starts: *const c_int,
    counts: *const c_int,
    columns: *const c_int,
    weights: *const f64,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of sets")?;
        let types = array(types, count, "the array of types")?;
        array(starts, count, "the array of starts")?;
        let spans = Spans::new(count, starts, counts)?;
        let columns = array(columns, spans.extent, "the array of columns")?;
        let weights = optional_array(weights, spans.extent);
        let set = |at: usize| {
            let indices = &columns[spans.get(at)];
            let values = match weights {
                Some(weights) => &weights[spans.get(at)],
                None => &Vec::from_iter((1..=indices.len()).map(|place| place as f64)),
            };
            OrderedSet::new(problem, types[at], Entries { indices, values })
        };
        for set in (0..count).map(set).collect::<Result<Vec<_>>>()? {
            problem.add_set(set);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetSOSs(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *mut c_int,
    starts: *mut c_int,
    counts: *mut c_int,
    indices: *mut c_int,
    values: *mut f64,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(problem, Part::Set, problem.sets(), (count, list))?;
        let places = VectorPlaces {
            starts,
            counts,
            indices,
            values,
        };
        let members = found.iter().map(|set| set.members.entries());
        places.put(members, Room { room, needed }, !types.is_null())?;
        put_all_if_wanted(types, found.iter().map(|set| set.kind.into()))
    })
}
