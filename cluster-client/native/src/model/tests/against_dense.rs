//! Random edits of a problem and of a plain table, which must always read the same.

use fastrand::Rng;

use super::*;
use crate::model::linear::INTEGER;
use crate::wire::tag;

#[derive(Default)]
struct Dense {
    /// By row, then by column.
    table: Vec<Vec<f64>>,
    types: Vec<u8>,
    names: Vec<Vec<u8>>,
}

struct Trial {
    random: Rng,
    problem: Problem,
    dense: Dense,
}

fn nonzeros(values: impl Iterator<Item = f64>) -> Sparse {
    (0..)
        .zip(values)
        .filter(|(_, value)| *value != 0.0)
        .collect()
}

fn sorted(vector: Sparse) -> Sparse {
    let mut pairs: Vec<_> = vector.iter().collect();
    pairs.sort_by_key(|(index, _)| *index);
    pairs.into_iter().collect()
}

impl Trial {
    fn value(&mut self) -> f64 {
        self.random.i32(-2..=2).into()
    }

    /// Few enough that some come twice.
    fn name(&mut self) -> Vec<u8> {
        self.random
            .usize(..40)
            .checked_sub(5)
            .map_or(vec![], |it| it.to_string().into())
    }

    /// With zeros and repeats, and with what they add up to.
    fn vector(&mut self, size: usize) -> (Sparse, Vec<f64>) {
        let longest = if self.random.usize(..8) == 0 {
            2 * size
        } else {
            size.min(4)
        };
        let (mut given, mut sums) = (Sparse::default(), vec![0.0; size]);
        for _ in 0..self.random.usize(..=longest) {
            let (index, value) = (self.random.usize(..size), self.value());
            given.indices.push(index as i32);
            given.values.push(value);
            sums[index] += value;
        }
        (given, sums)
    }

    fn add_column(&mut self) {
        let ((given, sums), name) = (self.vector(self.dense.table.len()), self.name());
        let kind = b"CCIB"[self.random.usize(..4)];
        let new = NewColumn {
            kind,
            ..column(given.entries(), &name)
        };
        self.problem.add_columns(1, |_| new).unwrap();
        for (row, sum) in self.dense.table.iter_mut().zip(sums) {
            row.push(sum);
        }
        self.dense.types.push(kind);
        self.dense.names.push(name);
    }

    fn add_row(&mut self) {
        let (given, sums) = self.vector(self.dense.types.len());
        self.problem
            .add_rows(1, |_| Ok(row(given.entries(), 1.0, b"")))
            .unwrap();
        self.dense.table.push(sums);
    }

    fn delete(&mut self, part: Part) {
        let count = self.problem.count(part) as i32;
        let most = if self.random.usize(..30) == 0 {
            count
        } else {
            2
        };
        let mut gone: Vec<_> = (0..self.random.i32(1..=most))
            .map(|_| self.random.i32(0..count))
            .collect();
        self.problem.delete(part, &gone).unwrap();
        gone.sort();
        gone.dedup();
        for at in gone.into_iter().rev().map(|at| at as usize) {
            if part == Part::Row {
                self.dense.table.remove(at);
                continue;
            }
            for row in &mut self.dense.table {
                row.remove(at);
            }
            self.dense.types.remove(at);
            self.dense.names.remove(at);
        }
    }

    fn step(&mut self) {
        let (width, height) = (self.dense.types.len(), self.dense.table.len());
        if width == 0 || height == 0 {
            self.add_column();
            return self.add_row();
        }
        let (column, row) = (self.random.usize(..width), self.random.usize(..height));
        let (columns, rows) = ([column as i32], [row as i32]);
        match self.random.usize(..30) {
            0..=3 if width < 100 => self.add_column(),
            4..=6 if height < 20 => self.add_row(),
            7 => self.delete(Part::Column),
            8 => self.delete(Part::Row),
            9..=14 => {
                let value = self.value();
                self.problem
                    .set_coefficients(&columns, &rows, &[value])
                    .unwrap();
                self.dense.table[row][column] = value;
            }
            15 => {
                let name = self.name();
                self.problem
                    .set_names(Part::Column, &columns, &[&name])
                    .unwrap();
                self.dense.names[column] = name;
            }
            16 => {
                let kind = b"CIB"[self.random.usize(..3)];
                self.problem.set_types(&columns, &[kind]).unwrap();
                self.dense.types[column] = kind;
            }
            17..=19 => self.check_names(column),
            20 => self.check_packing(),
            21 | 22 => {
                let found = sorted(self.problem.row_entries(rows[0]).unwrap());
                assert_eq!(found, nonzeros(self.dense.table[row].iter().copied()));
            }
            23 | 24 => {
                let found = sorted(self.problem.column_entries(columns[0]).unwrap());
                assert_eq!(
                    found,
                    nonzeros(self.dense.table.iter().map(|it| it[column]))
                );
            }
            _ => {
                let found = self.problem.coefficient(columns[0], rows[0]);
                assert_eq!(found, Ok(self.dense.table[row][column]));
            }
        }
    }

    /// Enough searches that the problem makes its lookup table.
    fn check_names(&mut self, column: usize) {
        let found = self.problem.name(Part::Column, column as i32);
        assert_eq!(found.unwrap(), self.dense.names[column]);
        for _ in 0..20 {
            let name = self.name();
            let first = self
                .dense
                .names
                .iter()
                .position(|it| *it == name && !it.is_empty());
            assert_eq!(self.problem.find(Part::Column, &name), first);
        }
    }

    fn check_packing(&self) {
        let (mut starts, mut all) = (vec![0], Sparse::default());
        for column in 0..self.dense.types.len() {
            let vector = nonzeros(self.dense.table.iter().map(|row| row[column]));
            all.indices.extend(vector.indices);
            all.values.extend(vector.values);
            starts.push(all.indices.len() as i32);
        }
        let bundle = self.problem.pack(true);
        assert_eq!(bundle.ints(tag::MATRIX), starts);
        assert_eq!(bundle.ints(tag::MATRIX + 1), all.indices);
        assert_eq!(bundle.doubles(tag::MATRIX + 2), all.values);
        assert_eq!(Problem::from_bundle(&bundle).unwrap().pack(true), bundle);

        let of_type = |kind| self.dense.types.iter().filter(|it| **it == kind).count();
        for (name, count) in [
            ("Elems", all.indices.len()),
            ("Rows", self.dense.table.len()),
            ("Bins", of_type(BINARY)),
            ("Ints", of_type(INTEGER)),
            (
                "IsMIP",
                (of_type(CONTINUOUS) < self.dense.types.len()).into(),
            ),
        ] {
            assert_eq!(
                self.problem.int_attribute(name),
                Some(count as i32),
                "{name}"
            );
        }
    }
}

#[test]
fn any_sequence_of_edits_reads_like_a_plain_table() {
    for seed in 0..30 {
        // A failing test shows this.
        println!("seed {seed}");
        let mut trial = Trial {
            random: Rng::with_seed(seed),
            problem: Problem::default(),
            dense: Dense::default(),
        };
        for _ in 0..2000 {
            trial.step();
        }
    }
}
