//! The coefficients, kept so that a program can add, read and change rows and columns in any order.
//!
//! Cells lie in the order of their arrival, so adding is only appending. The chains that lead
//! through one row or column are made when something first reads it. A cell names its row and
//! column by serial numbers, which deletions leave alone.

use std::collections::HashMap;

use super::checks;
use super::removal::Removal;
use super::terms::{Entries, Sparse};
use crate::error::Result;

const NO_CELL: u32 = u32::MAX;

/// A row with more cells than this gets a table in which to look its columns up.
const SHORT_ROW: usize = 32;

/// Comparing each pair among so few indices is quicker than looking them up.
const FEW_INDICES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Columns,
    Rows,
}

impl Axis {
    fn across(self) -> Self {
        match self {
            Self::Columns => Self::Rows,
            Self::Rows => Self::Columns,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// By axis.
    serials: [u32; 2],
    /// Zero in a cell that is no longer in use.
    value: f64,
}

/// All columns, or all rows.
#[derive(Clone, Debug, Default)]
struct Lines {
    issued: u32,
    /// Each line's serial, ascending. Absent while every serial is its line's index.
    serials: Option<Vec<u32>>,
    /// By serial: the last cell of its chain.
    newest: Vec<u32>,
    /// By cell: the one before it in its chain. Cells beyond its end are in no chain yet.
    earlier: Vec<u32>,
    /// As in COPT, a line reads in the order given until an edit across it. Then it reads sorted.
    sorted_below: u32,
}

impl Lines {
    fn count(&self) -> usize {
        self.serials.as_ref().map_or(self.issued as usize, Vec::len)
    }

    #[inline]
    fn serial(&self, index: usize) -> u32 {
        self.serials.as_ref().map_or(index as u32, |all| all[index])
    }

    fn index(&self, serial: u32) -> usize {
        let search = |all: &Vec<u32>| all.partition_point(|each| *each < serial);
        self.serials.as_ref().map_or(serial as usize, search)
    }

    /// Like `index`, but quicker for many.
    fn indexer(&self) -> impl Fn(u32) -> usize + Clone + use<> {
        let table = self.serials.as_ref().map(|serials| {
            let mut indices = vec![0; self.issued as usize];
            for (index, serial) in (0_u32..).zip(serials) {
                indices[*serial as usize] = index;
            }
            indices
        });
        move |serial| table.as_ref().map_or(serial, |all| all[serial as usize]) as usize
    }

    /// From the newest cell back.
    fn chain(&self, serial: u32) -> impl Iterator<Item = usize> {
        let present = |cell: u32| (cell != NO_CELL).then_some(cell as usize);
        let newest = present(self.newest[serial as usize]);
        std::iter::successors(newest, move |cell| present(self.earlier[*cell]))
    }
}

#[derive(Clone, Debug, Default)]
struct RowTable {
    cell_by_column: HashMap<u32, u32>,
    /// It knows the row's cells below this one.
    known: usize,
}

/// Its callers have checked all indices and values.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    cells: Vec<Cell>,
    nonzeros: usize,
    /// By axis.
    lines: [Lines; 2],
    /// By serial.
    long_rows: HashMap<u32, RowTable>,
    /// By index: the cell that a line being added may already have there. It is never cleared.
    guesses: Vec<u32>,
}

impl Matrix {
    pub fn nonzeros(&self) -> usize {
        self.nonzeros
    }

    #[inline]
    pub fn reserve(&mut self, cells: usize) -> Result<()> {
        checks::reserve(&mut self.cells, cells, "coefficients")
    }

    /// Appends a line. Entries with one index add up.
    #[inline]
    pub fn add(&mut self, axis: Axis, entries: Entries) {
        let own = &mut self.lines[axis as usize];
        let mut serials = [own.issued; 2];
        if let Some(all) = &mut own.serials {
            all.push(own.issued);
        }
        own.issued += 1;
        if entries.indices.is_empty() {
            return;
        }
        let across = axis.across() as usize;
        let others = &mut self.lines[across];
        others.sorted_below = others.issued;
        let may_repeat = may_repeat(entries.indices);
        if may_repeat && self.guesses.len() < others.count() {
            self.guesses.resize(others.count(), NO_CELL);
        }
        for (index, value) in entries.iter().filter(|(_, value)| *value != 0.0) {
            serials[across] = self.lines[across].serial(index as usize);
            if may_repeat {
                let guess = self.guesses[index as usize] as usize;
                if let Some(cell) = self.cells.get(guess).filter(|it| it.serials == serials) {
                    self.change(guess, cell.value + value);
                    continue;
                }
                self.guesses[index as usize] = self.cells.len() as u32;
            }
            self.cells.push(Cell { serials, value });
            self.nonzeros += 1;
        }
    }

    pub fn line(&mut self, axis: Axis, index: usize) -> Sparse {
        self.link(axis);
        let across = axis.across() as usize;
        let (own, others) = (&self.lines[axis as usize], &self.lines[across]);
        let serial = own.serial(index);
        let cells = own.chain(serial).map(|cell| self.cells[cell]);
        let entry = |cell: Cell| (others.index(cell.serials[across]) as i32, cell.value);
        let mut entries: Vec<_> = cells.filter(|cell| cell.value != 0.0).map(entry).collect();
        entries.reverse();
        if serial < own.sorted_below {
            entries.sort_unstable_by_key(|(index, _)| *index);
        }
        entries.into_iter().collect()
    }

    pub fn get(&mut self, column: usize, row: usize) -> f64 {
        let cell = self.find(self.serials(column, row));
        cell.map_or(0.0, |cell| self.cells[cell].value)
    }

    pub fn set(&mut self, column: usize, row: usize, value: f64) {
        for lines in &mut self.lines {
            lines.sorted_below = lines.issued;
        }
        let serials = self.serials(column, row);
        if let Some(cell) = self.find(serials) {
            self.change(cell, value);
            self.compact_if_wasteful();
        } else if value != 0.0 {
            self.cells.push(Cell { serials, value });
            self.nonzeros += 1;
        }
    }

    pub fn remove(&mut self, axis: Axis, removal: &Removal) {
        self.link(axis);
        let own = &mut self.lines[axis as usize];
        for index in removal.indices() {
            for cell in own.chain(own.serial(*index)) {
                let value = std::mem::take(&mut self.cells[cell].value);
                self.nonzeros -= usize::from(value != 0.0);
            }
        }
        removal.apply(own.serials.get_or_insert_with(|| (0..own.issued).collect()));
        self.compact_if_wasteful();
    }

    /// The column, row and value of each nonzero.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        let [column_of, row_of] = self.lines.each_ref().map(Lines::indexer);
        let used = self.cells.iter().filter(|cell| cell.value != 0.0);
        used.map(move |cell| {
            let [column, row] = cell.serials;
            (column_of(column), row_of(row), cell.value)
        })
    }

    fn serials(&self, column: usize, row: usize) -> [u32; 2] {
        [self.lines[0].serial(column), self.lines[1].serial(row)]
    }

    fn change(&mut self, cell: usize, value: f64) {
        let old = std::mem::replace(&mut self.cells[cell].value, value);
        self.nonzeros = self.nonzeros + usize::from(value != 0.0) - usize::from(old != 0.0);
    }

    fn link(&mut self, axis: Axis) {
        let own = &mut self.lines[axis as usize];
        own.newest.resize(own.issued as usize, NO_CELL);
        let linked = own.earlier.len();
        let fresh = (linked as u32..).zip(&self.cells[linked..]);
        own.earlier.extend(fresh.map(|(number, cell)| {
            let serial = cell.serials[axis as usize];
            std::mem::replace(&mut own.newest[serial as usize], number)
        }));
    }

    fn find(&mut self, serials: [u32; 2]) -> Option<usize> {
        self.link(Axis::Rows);
        let ([column, row], rows) = (serials, &self.lines[Axis::Rows as usize]);
        if !self.long_rows.contains_key(&row) {
            let mut chain = rows.chain(row);
            let is_it = |cell: &usize| self.cells[*cell].serials == serials;
            let found = chain.by_ref().take(SHORT_ROW).find(is_it);
            if found.is_some() || chain.next().is_none() {
                return found;
            }
        }
        let table = self.long_rows.entry(row).or_default();
        for cell in rows.chain(row).take_while(|cell| *cell >= table.known) {
            let [column, _] = self.cells[cell].serials;
            table.cell_by_column.insert(column, cell as u32);
        }
        table.known = self.cells.len();
        table.cell_by_column.get(&column).map(|cell| *cell as usize)
    }

    /// Waiting until half is waste keeps the cost of each edit constant, on average.
    fn compact_if_wasteful(&mut self) {
        let [columns, rows] = &self.lines;
        let held = self.cells.len() + columns.issued as usize + rows.issued as usize;
        if held <= 2 * (self.nonzeros + columns.count() + rows.count()) {
            return;
        }
        let cell = |(column, row, value)| Cell {
            serials: [column as u32, row as u32],
            value,
        };
        *self = Self {
            cells: self.cells().map(cell).collect(),
            nonzeros: self.nonzeros,
            lines: self.lines.each_ref().map(|lines| Lines {
                issued: lines.count() as u32,
                sorted_below: lines.index(lines.sorted_below) as u32,
                ..Lines::default()
            }),
            ..Self::default()
        };
    }
}

#[inline]
fn may_repeat(indices: &[i32]) -> bool {
    let has_come = |at: usize| indices[..at].contains(&indices[at]);
    !indices.is_sorted_by(|one, next| one < next)
        && (indices.len() > FEW_INDICES || (1..indices.len()).any(has_come))
}
