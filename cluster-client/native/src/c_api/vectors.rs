//! The lists and sparse vectors that a C caller passes in when it builds a problem, or asks for.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};
use std::ops::Range;

use super::arguments::{self, array, as_int, null, optional_array, put_all, put_if_wanted};
use crate::error::{Error, Result};
use crate::model::{Entries, Part, Problem};

/// The numbers of the parts that a call lists. A null list means the first ones.
pub unsafe fn numbers<'a>(
    problem: &Problem,
    part: Part,
    count: c_int,
    list: *const c_int,
) -> Result<Cow<'a, [i32]>> {
    if let Some(list) = optional_array(list, arguments::count(count, "the length of the list")?) {
        return Ok(list.into());
    }
    if count > 0 {
        problem.index(part, count - 1)?;
    }
    Ok((0..count).collect())
}

/// The same for the many functions in which COPT refuses an empty list.
pub unsafe fn some_numbers<'a>(
    problem: &Problem,
    part: Part,
    count: c_int,
    list: *const c_int,
) -> Result<Cow<'a, [i32]>> {
    if count == 0 {
        return Err(Error::invalid(format!("no {} is listed", part.words())));
    }
    numbers(problem, part, count, list)
}

/// The parts that a call lists, out of all of their kind.
pub unsafe fn chosen<'a, T>(
    problem: &Problem,
    part: Part,
    all: &'a [T],
    (count, list): (c_int, *const c_int),
) -> Result<Vec<&'a T>> {
    let indices = problem.indices(part, &some_numbers(problem, part, count, list)?)?;
    Ok(indices.into_iter().map(|index| &all[index]).collect())
}

/// Pairs each listed number with its value.
pub unsafe fn valued(indices: &[i32], values: *const f64) -> Result<Entries<'_>> {
    let values = array(values, indices.len(), "the array of values")?;
    Ok(Entries { indices, values })
}

#[inline]
pub unsafe fn entries<'a>(
    count: c_int,
    indices: *const c_int,
    values: *const f64,
) -> Result<Entries<'a>> {
    let count = arguments::count(count, "the number of entries")?;
    valued(array(indices, count, "the array of indices")?, values)
}

pub unsafe fn codes<'a>(start: *const c_char, count: usize, what: &str) -> Result<&'a [u8]> {
    array(start.cast(), count, what)
}

/// A null name is no name.
#[inline]
pub unsafe fn name<'a>(start: *const c_char) -> &'a [u8] {
    if start.is_null() {
        return b"";
    }
    CStr::from_ptr(start).to_bytes()
}

/// A null array has no names.
pub unsafe fn name_at<'a>(names: *const *const c_char, index: usize) -> &'a [u8] {
    if names.is_null() {
        return b"";
    }
    name(*names.add(index))
}

/// Where each of several vectors lies in the caller's arrays.
#[derive(Clone, Copy, Default)]
pub struct Spans<'a> {
    /// Absent if all the vectors are empty.
    starts: Option<&'a [i32]>,
    counts: Option<&'a [i32]>,
    /// How far into the arrays the vectors reach.
    pub extent: usize,
}

impl Spans<'_> {
    /// Without counts, one more start says where the last vector ends.
    pub unsafe fn new(vectors: usize, starts: *const c_int, counts: *const c_int) -> Result<Self> {
        let counts = optional_array(counts, vectors);
        let starts = optional_array(
            starts,
            vectors + usize::from(counts.is_none() && vectors > 0),
        );
        let mut extent = 0;
        if let Some(starts) = starts {
            for at in 0..vectors {
                let start = starts[at];
                let count =
                    counts.map_or_else(|| starts[at + 1].saturating_sub(start), |it| it[at]);
                let start = arguments::count(start, "the start of a vector")?;
                let count = arguments::count(count, "the length of a vector")?;
                extent = extent.max(if count > 0 { start + count } else { 0 });
            }
        } else if counts.is_some_and(|counts| counts.iter().any(|count| *count != 0)) {
            return Err(null("the array of starts"));
        }
        Ok(Self {
            starts,
            counts,
            extent,
        })
    }

    pub fn get(&self, at: usize) -> Range<usize> {
        let span = match (self.starts, self.counts) {
            (None, _) => 0..0,
            (Some(starts), None) => starts[at] as usize..starts[at + 1] as usize,
            (Some(starts), Some(counts)) => {
                starts[at] as usize..starts[at] as usize + counts[at] as usize
            }
        };
        // An empty vector may start anywhere.
        if span.is_empty() { 0..0 } else { span }
    }
}

/// Several sparse vectors in the caller's arrays.
#[derive(Clone, Copy, Default)]
pub struct Vectors<'a> {
    spans: Spans<'a>,
    all: Entries<'a>,
}

impl<'a> Vectors<'a> {
    pub unsafe fn new(
        vectors: usize,
        starts: *const c_int,
        counts: *const c_int,
        indices: *const c_int,
        values: *const f64,
    ) -> Result<Self> {
        let spans = Spans::new(vectors, starts, counts)?;
        let all = valued(
            array(indices, spans.extent, "the array of indices")?,
            values,
        )?;
        Ok(Self { spans, all })
    }

    pub fn get(&self, at: usize) -> Entries<'a> {
        Entries {
            indices: &self.all.indices[self.spans.get(at)],
            values: &self.all.values[self.spans.get(at)],
        }
    }
}

/// How many entries the caller has room for, and where to tell it how many there are.
#[derive(Clone, Copy)]
pub struct Room {
    pub room: c_int,
    pub needed: *mut c_int,
}

impl Room {
    /// Reports the size. A caller that passes any array at all must have room for the whole answer.
    pub unsafe fn claim(self, size: usize, wants_arrays: bool) -> Result<()> {
        let size = as_int(size)?;
        put_if_wanted(self.needed, size);
        if wants_arrays && size > self.room {
            let room = self.room;
            return Err(Error::invalid(format!(
                "the answer needs room for {size}, but was given {room}"
            )));
        }
        if !wants_arrays && self.needed.is_null() {
            return Err(null("the place for the answer"));
        }
        Ok(())
    }
}

/// For an array that the caller may not want.
pub unsafe fn put_all_if_wanted<T>(
    place: *mut T,
    values: impl IntoIterator<Item = T>,
) -> Result<()> {
    if place.is_null() {
        return Ok(());
    }
    put_all(place, values)
}

/// The caller's arrays for several sparse vectors. Any of them may be null.
#[derive(Clone, Copy)]
pub struct VectorPlaces {
    pub starts: *mut c_int,
    pub counts: *mut c_int,
    pub indices: *mut c_int,
    pub values: *mut f64,
}

impl VectorPlaces {
    /// `wants_more` says that the caller has passed other arrays too.
    pub unsafe fn put<'a>(
        self,
        vectors: impl Iterator<Item = Entries<'a>> + Clone,
        room: Room,
        wants_more: bool,
    ) -> Result<()> {
        let wants_none = [self.starts, self.counts, self.indices].map(<*mut _>::is_null)
            == [true; 3]
            && self.values.is_null();
        let sizes = vectors.clone().map(|vector| vector.indices.len());
        let total = sizes.clone().sum();
        room.claim(total, wants_more || !wants_none)?;

        let counts = sizes.map(|size| size as c_int);
        let starts =
            (counts.clone()).scan(0, |end, count| Some(std::mem::replace(end, *end + count)));
        let end = self.counts.is_null().then_some(total as c_int);
        put_all_if_wanted(self.starts, starts.chain(end))?;
        put_all_if_wanted(self.counts, counts)?;
        let indices = vectors.clone().flat_map(|vector| vector.indices);
        put_all_if_wanted(self.indices, indices.copied())?;
        put_all_if_wanted(self.values, vectors.flat_map(|it| it.values).copied())
    }
}
