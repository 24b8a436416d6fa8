//! A problem as the program builds it. Nothing here talks to a server.

mod appraisal;
mod attributes;
mod checks;
mod deleting;
mod linear;
mod loading;
mod matrix;
mod names;
mod objectives;
mod packing;
mod problem;
mod removal;
mod side;
mod starts;
mod terms;

pub use checks::{INFINITY, index, row_bounds, written};
pub use linear::{BINARY, CONTINUOUS, NewColumn, NewRow};
pub use problem::{Edits, Part, Problem, Side};
pub use side::{Cone, Indicator, OneSidedRow, OrderedSet};
pub use starts::Basis;
pub use terms::{Entries, Product, Sparse};

#[cfg(test)]
mod tests;
