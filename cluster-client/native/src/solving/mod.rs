//! One model's life: its parameters, starts, runs, results and files.

pub mod attributes;
pub mod call;
mod files;
pub mod infos;
pub mod log;
mod lp_start;
mod monitor;
mod parameter_table;
pub mod parameters;
pub mod relay;
pub mod results;
mod shared_model;
mod state;
pub mod storage;

pub use shared_model::SharedModel;
pub use state::ModelState;

#[cfg(test)]
pub mod tests;
