//! The exported functions, and the only unsafe code.
//!
//! All of them share one contract with their C callers. A pointer is null, or it is what copt.h
//! says: a live handle, a text that ends in a zero, or an array of the stated length. Everything
//! else is checked, and gives an error code.
//!
//! No panic leaves them. They are declared as unwinding only for a callback's own C++ exception.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, non_snake_case)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

mod arguments;
#[cfg(test)]
mod building_tests;
mod callbacks;
mod coefficients;
mod columns;
mod cones;
mod console;
mod environment;
mod files;
#[cfg(unix)]
mod fork;
mod handles;
mod indicators;
mod objectives;
mod outcome;
mod parameters;
mod parts;
#[cfg(unix)]
mod process;
mod quadratics;
mod refusals;
mod results;
#[cfg(test)]
mod results_tests;
mod rows;
mod runs;
mod sets;
mod starts;
mod vectors;
