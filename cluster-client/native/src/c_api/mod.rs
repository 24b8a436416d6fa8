//! The exported functions, and the only unsafe code.
//!
//! All of them share one contract with their C callers. A pointer is null, or it is what copt.h
//! says: a live handle, a text that ends in a zero, or an array of the stated length. Everything
//! else is checked, and gives an error code.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, non_snake_case)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

pub mod arguments;
#[cfg(test)]
mod building_tests;
pub mod callbacks;
pub mod coefficients;
pub mod columns;
pub mod cones;
mod console;
pub mod environment;
pub mod files;
#[cfg(unix)]
mod fork;
pub mod handles;
pub mod indicators;
pub mod objectives;
pub mod outcome;
pub mod parameters;
pub mod parts;
#[cfg(unix)]
mod process;
pub mod quadratics;
pub mod refusals;
pub mod results;
pub mod rows;
pub mod runs;
pub mod sets;
pub mod starts;
pub mod vectors;
