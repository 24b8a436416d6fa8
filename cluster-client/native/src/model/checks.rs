//! Refuses a bad number or code at the call that brings it, where its cause is still in sight.

use crate::error::{Error, Result, code};

/// COPT's infinity.
pub const INFINITY: f64 = 1e30;

/// Of columns, of rows and of coefficients. The C API and bundles count in 32 bits.
pub const MAX_ITEMS: usize = i32::MAX as usize;

/// A figure as COPT's programs expect it, with 1e30 for infinity.
pub fn written(figure: f64) -> f64 {
    figure.clamp(-INFINITY, INFINITY)
}

#[inline]
pub fn finite(value: f64, what: &str) -> Result<f64> {
    if value.abs() < INFINITY {
        return Ok(value);
    }
    Err(Error::invalid(format!(
        "{what} must be a finite number, not {value:e}"
    )))
}

/// A bound as problems hold it: 1e30 and beyond are infinite.
#[inline]
pub fn bound(value: f64) -> Result<f64> {
    if value.is_nan() {
        return Err(Error::invalid(
            "a bound is NaN; use COPT_INFINITY for no bound",
        ));
    }
    Ok(held(value))
}

#[inline]
pub fn held(bound: f64) -> f64 {
    if bound.abs() < INFINITY {
        bound
    } else {
        bound * f64::INFINITY
    }
}

/// `what` is the kind of item, of which there are `count`.
#[inline]
pub fn index(number: i32, count: usize, what: &str) -> Result<usize> {
    let index = usize::try_from(number).ok().filter(|index| *index < count);
    index.ok_or_else(|| Error::invalid(format!("there is no {what} {number}; there are {count}")))
}

/// As in COPT, any negative number means to maximise.
pub fn direction(given: i32) -> i32 {
    if given < 0 { -1 } else { 1 }
}

/// The lower and upper bound of a row. A range has an upper bound and a width, and the sense 0
/// has both bounds.
#[inline]
pub fn row_bounds(sense: u8, side: f64, other: Option<f64>) -> Result<(f64, f64)> {
    let missing = || Error::invalid("a range, or a row with no sense, needs a second number");
    match sense {
        b'L' => Ok((f64::NEG_INFINITY, side)),
        b'G' => Ok((side, f64::INFINITY)),
        b'E' => Ok((side, side)),
        b'N' => Ok((f64::NEG_INFINITY, f64::INFINITY)),
        b'R' => Ok((side - other.ok_or_else(missing)?.abs(), side)),
        0 => Ok((side, other.ok_or_else(missing)?)),
        _ => Err(no_sense(sense, "L, G, E, R or N")),
    }
}

pub fn one_sided(sense: u8) -> Result<u8> {
    match sense {
        b'L' | b'G' | b'E' => Ok(sense),
        _ => Err(no_sense(sense, "L, G or E")),
    }
}

fn no_sense(sense: u8, choices: &str) -> Error {
    let sense = sense.escape_ascii();
    Error::invalid(format!("'{sense}' is no sense here; use {choices}"))
}

/// Makes room first, since running out of memory later would end the caller's process.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
    within_limit(items.len(), more, what)?;
    items.try_reserve(more).map_err(|_| {
        let message = format!("there is no memory for {more} more {what}");
        Error::new(code::OUT_OF_MEMORY, message)
    })
}

#[inline]
pub fn within_limit(present: usize, more: usize, what: &str) -> Result<()> {
    if present.saturating_add(more) <= MAX_ITEMS {
        return Ok(());
    }
    let message = format!("a problem can have at most {MAX_ITEMS} {what}");
    Err(Error::new(code::LIMIT_EXCEEDED, message))
}
