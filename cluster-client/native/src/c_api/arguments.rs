//! Checked views of what a C caller passes in, and ways to write what it asks for.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int};
use std::path::PathBuf;
use std::{ptr, slice};

use crate::error::{Error, Result, code};
use crate::model::index;

pub fn null(what: &str) -> Error {
    Error::invalid(format!("{what} must not be null"))
}

pub fn count(number: c_int, what: &str) -> Result<usize> {
    usize::try_from(number).map_err(|_| Error::invalid(format!("{what} is negative: {number}")))
}

/// An array of no items may be null.
pub unsafe fn array<'a, T>(start: *const T, length: usize, what: &str) -> Result<&'a [T]> {
    match optional_array(start, length) {
        Some(items) => Ok(items),
        None if length == 0 => Ok(&[]),
        None => Err(null(what)),
    }
}

pub unsafe fn optional_array<'a, T>(start: *const T, length: usize) -> Option<&'a [T]> {
    (!start.is_null()).then(|| slice::from_raw_parts(start, length))
}

/// The items that a call lists among `size` of them. A null list means the first ones.
pub unsafe fn listed(
    number: c_int,
    list: *const c_int,
    size: usize,
    what: &str,
) -> Result<Vec<usize>> {
    match optional_array(list, count(number, "the length of the list")?) {
        Some(list) => list.iter().map(|each| index(*each, size, what)).collect(),
        None => (0..number).map(|each| index(each, size, what)).collect(),
    }
}

pub unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<Cow<'a, str>> {
    let given = (!start.is_null()).then(|| CStr::from_ptr(start).to_string_lossy());
    given.ok_or_else(|| null(what))
}

/// On Unix a file's name need not be UTF-8.
pub unsafe fn path(start: *const c_char) -> Result<PathBuf> {
    if start.is_null() {
        return Err(null("the file's name"));
    }
    let name = CStr::from_ptr(start);
    #[cfg(unix)]
    let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name.to_bytes());
    #[cfg(not(unix))]
    let name = name.to_string_lossy().into_owned();
    Ok(name.into())
}

pub unsafe fn put<T>(place: *mut T, value: T) -> Result<()> {
    put_all(place, [value])
}

/// For an answer that the caller may not want.
pub unsafe fn put_if_wanted<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write(value);
    }
}

/// The place may be null only if there is nothing to put there.
pub unsafe fn put_all<T>(place: *mut T, values: impl IntoIterator<Item = T>) -> Result<()> {
    for (offset, value) in values.into_iter().enumerate() {
        if place.is_null() {
            return Err(null("the place for the answer"));
        }
        place.add(offset).write(value);
    }
    Ok(())
}

/// Writes as many whole characters as fit before the final zero. False if that is not all of them.
pub unsafe fn put_text(buffer: *mut c_char, size: c_int, text: &str) -> Result<bool> {
    let room = count(size, "the buffer's size")?.checked_sub(1);
    let (Some(room), false) = (room, buffer.is_null()) else {
        return Err(Error::invalid("the buffer is null or has no room"));
    };
    let mut length = room.min(text.len());
    while !text.is_char_boundary(length) {
        length -= 1;
    }
    ptr::copy_nonoverlapping(text.as_ptr().cast(), buffer, length);
    buffer.add(length).write(0);
    Ok(length == text.len())
}

pub fn as_int(number: usize) -> Result<c_int> {
    c_int::try_from(number).map_err(|_| {
        Error::new(
            code::LIMIT_EXCEEDED,
            format!("{number} does not fit in an int"),
        )
    })
}
