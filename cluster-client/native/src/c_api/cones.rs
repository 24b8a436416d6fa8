//! The functions for quadratic and exponential cones.

use std::ffi::c_int;
use std::ptr::null_mut;

use super::arguments::{self, array, optional_array};
use super::handles::{Prob, edit, read};
use super::vectors::{Room, Spans, VectorPlaces, chosen, put_all_if_wanted};
use crate::error::Result;
use crate::model::{Cone, Entries, Part, Problem};

const QUADRATIC: c_int = 1;
const PRIMAL_EXPONENTIAL: c_int = 3;
const EXPONENTIAL_MEMBERS: usize = 3;

fn add(
    problem: &mut Problem,
    count: usize,
    cone: impl Fn(&Problem, usize) -> Result<Cone>,
) -> Result<()> {
    let cones: Result<Vec<_>> = (0..count).map(|at| cone(problem, at)).collect();
    for cone in cones? {
        problem.add_cone(cone);
    }
    Ok(())
}

unsafe fn put_cones(
    cones: &[&Cone],
    types: *mut c_int,
    places: VectorPlaces,
    room: Room,
) -> Result<()> {
    let members = cones.iter().map(|cone| Entries {
        indices: &cone.members,
        values: &[],
    });
    places.put(members, room, !types.is_null())?;
    put_all_if_wanted(types, cones.iter().map(|cone| cone.kind.into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddCones(
    prob: Prob,
    count: c_int,
    types: *const c_int,
    starts: *const c_int,
    counts: *const c_int,
    columns: *const c_int,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of cones")?;
        let types = optional_array(types, count);
        let spans = Spans::new(count, starts, counts)?;
        let columns = array(columns, spans.extent, "the array of columns")?;
        add(problem, count, |problem, at| {
            let kind = types.map_or(QUADRATIC, |types| types[at]);
            Cone::new(problem, Part::Cone, kind, &columns[spans.get(at)])
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddExpCones(
    prob: Prob,
    count: c_int,
    types: *const c_int,
    columns: *const c_int,
) -> c_int {
    edit(prob, |problem| {
        let count = arguments::count(count, "the number of cones")?;
        let types = optional_array(types, count);
        let columns = array(columns, EXPONENTIAL_MEMBERS * count, "the array of columns")?;
        let (members, _) = columns.as_chunks::<EXPONENTIAL_MEMBERS>();
        add(problem, count, |problem, at| {
            let kind = types.map_or(PRIMAL_EXPONENTIAL, |types| types[at]);
            Cone::new(problem, Part::ExponentialCone, kind, &members[at])
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetCones(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *mut c_int,
    starts: *mut c_int,
    counts: *mut c_int,
    indices: *mut c_int,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    read(prob, |problem| {
        let found = chosen(
            problem,
            Part::Cone,
            problem.cones(Part::Cone),
            (count, list),
        )?;
        let places = VectorPlaces {
            starts,
            counts,
            indices,
            values: null_mut(),
        };
        put_cones(&found, types, places, Room { room, needed })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetExpCones(
    prob: Prob,
    count: c_int,
    list: *const c_int,
    types: *mut c_int,
    indices: *mut c_int,
    room: c_int,
    needed: *mut c_int,
) -> c_int {
    read(prob, |problem| {
        let part = Part::ExponentialCone;
        let found = chosen(problem, part, problem.cones(part), (count, list))?;
        let places = VectorPlaces {
            starts: null_mut(),
            counts: null_mut(),
            indices,
            values: null_mut(),
        };
        put_cones(&found, types, places, Room { room, needed })
    })
}
