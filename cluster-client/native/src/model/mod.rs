//! A problem as the program builds it. Nothing here talks to a server.

#![allow(unused_variables)]

use std::collections::BTreeMap;

use crate::error::Result;
use crate::wire::bundle::Bundle;

/// A figure as COPT's programs expect it, with 1e30 for infinity.
pub fn written(figure: f64) -> f64 {
    figure.clamp(-1e30, 1e30)
}

/// The kinds of edit that there have been. Names, starts and the basis are not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edits {
    /// A bound, cost, type, coefficient or objective has changed.
    pub values: bool,
    /// A column or a constraint of any kind has been added.
    pub additions: bool,
    /// One has been deleted, or the whole problem replaced.
    pub deletions: bool,
    /// The program has given a basis.
    pub basis: bool,
}

/// An absent bound is an infinite double.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub costs: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub types: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

/// COPT's status codes, 0 to 4.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Basis {
    pub columns: Vec<u8>,
    pub rows: Vec<u8>,
}

/// Columns, each with a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sparse {
    pub indices: Vec<i32>,
    pub values: Vec<f64>,
}

/// One of several linear objectives.
#[derive(Clone, Debug)]
pub struct RankedObjective {
    /// 1, or -1 to maximise.
    pub direction: i32,
    pub constant: f64,
    /// Engine parameters for this objective alone.
    pub parameters: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    columns: Columns,
    rows: Rows,
}

impl Problem {
    pub fn from_bundle(bundle: &Bundle) -> Result<Self> {
        todo!()
    }
    /// With its names, and without starts and basis. `with_cuts` is for the lazy constraints and the user cuts, which follow the rows.
    pub fn pack(&self, with_cuts: bool) -> Bundle {
        todo!()
    }
    /// The same without names.
    pub fn pack_unnamed(&self, with_cuts: bool) -> Bundle {
        todo!()
    }
    pub fn take_edits(&mut self) -> Edits {
        todo!()
    }
    pub fn column_count(&self) -> usize {
        todo!()
    }
    pub fn row_count(&self) -> usize {
        todo!()
    }
    pub fn quadratic_row_count(&self) -> usize {
        todo!()
    }
    pub fn set_count(&self) -> usize {
        todo!()
    }
    pub fn indicator_count(&self) -> usize {
        todo!()
    }
    pub fn lazy_row_count(&self) -> usize {
        todo!()
    }
    pub fn user_cut_count(&self) -> usize {
        todo!()
    }
    pub fn columns(&self) -> &Columns {
        &self.columns
    }
    pub fn rows(&self) -> &Rows {
        &self.rows
    }
    /// The lower and upper bound of a quadratic constraint that exists.
    pub fn quadratic_row_bounds(&self, index: usize) -> (f64, f64) {
        todo!()
    }
    /// 1, or -1 to maximise.
    pub fn direction(&self) -> i32 {
        todo!()
    }
    pub fn is_mip(&self) -> bool {
        todo!()
    }
    /// Cols, Elems, ObjSense, IsMIP, MultiObjs and all others that need no solve, in any case of letters.
    pub fn int_attribute(&self, name: &str) -> Option<i32> {
        todo!()
    }
    /// ObjConst and the MinElem family, in any case of letters.
    pub fn double_attribute(&self, name: &str) -> Option<f64> {
        todo!()
    }
    pub fn objective_if_feasible(&self, point: &[f64]) -> Option<f64> {
        todo!()
    }
    pub fn objective_count(&self) -> usize {
        todo!()
    }
    pub fn objective(&self, index: i32) -> Result<&RankedObjective> {
        todo!()
    }
    /// The value of one of several objectives at a point.
    pub fn objective_value(&self, index: i32, point: &[f64]) -> Result<f64> {
        todo!()
    }
    pub fn set_objective_parameter(&mut self, index: i32, name: &str, value: f64) -> Result<()> {
        todo!()
    }
    pub fn reset_objective_parameters(&mut self, index: i32) -> Result<()> {
        todo!()
    }
    pub fn mip_starts(&self) -> &[Sparse] {
        todo!()
    }
    /// Values of 1e30 and beyond are left out.
    pub fn add_mip_start(&mut self, columns: &[i32], values: &[f64]) -> Result<()> {
        todo!()
    }
    pub fn clear_mip_starts(&mut self) {
        todo!()
    }
    /// It follows additions and deletions.
    pub fn basis(&self) -> Option<&Basis> {
        todo!()
    }
    /// For a basis from a solve or a file. It is no edit.
    pub fn keep_basis(&mut self, basis: Basis) -> Result<()> {
        todo!()
    }
    pub fn clear_basis(&mut self) {
        todo!()
    }
    /// Adds the MIP starts' arrays to a bundle.
    pub fn pack_mip_starts(&self, bundle: &mut Bundle) {
        todo!()
    }
    /// Adds the basis, if any, to a bundle. With `with_cuts`, the rows that those add are basic.
    pub fn pack_basis(&self, with_cuts: bool, bundle: &mut Bundle) {
        todo!()
    }
}
