//! Makes a problem from the arrays of a file that a server has read.

use std::ops::Range;

use super::checks::finite;
use super::linear::{CONTINUOUS, NewColumn, NewRow, SEMI_CONTINUOUS, SEMI_INTEGER};
use super::objectives::RankedObjective;
use super::problem::{Part, Problem};
use super::side::{Cone, Indicator, OneSidedRow, OrderedSet, QuadraticRow};
use super::terms::{Entries, Product, Sparse, triangle};
use crate::error::{Error, Result, code};
use crate::wire::bundle::Bundle;
use crate::wire::tag::{self, Tag};

const NUMBERS_PER_OBJECTIVE: usize = 6;

impl Problem {
    /// Its names, types and kinds of constraint stay as the file has them.
    pub fn from_bundle(bundle: &Bundle) -> Result<Self> {
        let mut problem = Self::default();
        problem.load_matrix(bundle)?;
        problem.load_objective(bundle)?;
        problem.load_ranked_objectives(bundle)?;
        problem.load_quadratic_rows(bundle)?;
        problem.load_choices(bundle)?;
        problem.load_cones(bundle)?;
        problem.load_names(bundle);
        problem.hide_marked_rows(bundle)?;
        let start_count = bundle.ints(tag::MIP_STARTS).len().saturating_sub(1);
        for start in vectors(bundle, tag::MIP_STARTS, start_count)? {
            problem.add_mip_start(start.indices, start.values)?;
        }
        Ok(problem)
    }

    fn load_matrix(&mut self, bundle: &Bundle) -> Result<()> {
        let lower = bundle.doubles(tag::ROW_LOWER);
        let upper = sized(bundle.doubles(tag::ROW_UPPER), lower.len())?;
        self.add_rows(lower.len(), |at| {
            Ok(NewRow {
                lower: lower[at],
                upper: upper[at],
                entries: Entries::default(),
                name: b"",
            })
        })?;

        let types = bundle.bytes(tag::COLUMN_TYPES);
        let count = types.len();
        let costs = sized(bundle.doubles(tag::COSTS), count)?;
        let lower = sized(bundle.doubles(tag::COLUMN_LOWER), count)?;
        let upper = sized(bundle.doubles(tag::COLUMN_UPPER), count)?;
        let entries = vectors(bundle, tag::MATRIX, count)?;
        // Programs cannot give these types, so they go in afterwards.
        let is_semi = |at: usize| matches!(types[at], SEMI_CONTINUOUS | SEMI_INTEGER);
        self.add_columns(count, |at| NewColumn {
            cost: costs[at],
            kind: if is_semi(at) { CONTINUOUS } else { types[at] },
            lower: lower[at],
            upper: upper[at],
            entries: entries[at],
            name: b"",
        })?;
        for at in (0..count).filter(|at| is_semi(*at)) {
            self.columns.set_type(at, types[at]);
        }
        Ok(())
    }

    fn load_objective(&mut self, bundle: &Bundle) -> Result<()> {
        let head = sized(bundle.doubles(tag::OBJECTIVE), 2)?;
        self.set_direction(direction(head[0])?);
        self.set_constant(head[1])?;
        self.set_products(&products(bundle, tag::QUADRATIC_OBJECTIVE)?)
    }

    fn load_ranked_objectives(&mut self, bundle: &Bundle) -> Result<()> {
        let (settings, rest) = bundle.doubles(tag::OBJECTIVES).as_chunks();
        sized(rest, 0)?;
        let costs = vectors(bundle, tag::OBJECTIVES + 1, settings.len())?;
        for ((number, numbers), costs) in (0..).zip(settings).zip(costs) {
            let [sense, constant, ranking @ ..]: [f64; NUMBERS_PER_OBJECTIVE] = *numbers;
            let objective = RankedObjective {
                direction: direction(sense)?,
                constant: finite(constant, "an objective's constant")?,
                costs: Sparse::summed(costs, self.column_count())?,
                ranking,
                ..RankedObjective::default()
            };
            self.ranked.insert(number, objective);
        }
        let owners = bundle.ints(tag::OBJECTIVE_PARAMETERS);
        let names: Vec<_> = bundle.texts(tag::OBJECTIVE_PARAMETERS + 1).collect();
        let names = sized(&names, owners.len())?;
        let values = sized(bundle.doubles(tag::OBJECTIVE_PARAMETERS + 2), owners.len())?;
        for ((owner, name), value) in owners.iter().zip(names).zip(values) {
            self.set_objective_parameter(*owner, name, *value)?;
        }
        Ok(())
    }

    fn load_quadratic_rows(&mut self, bundle: &Bundle) -> Result<()> {
        let rows = self.one_sided(bundle, tag::QUADRATIC_ROWS)?;
        let all = products(bundle, tag::QUADRATIC_ROWS + 6)?;
        let starts = bundle.ints(tag::QUADRATIC_ROWS + 5);
        for (span, row) in spans(starts, rows.len(), all.len())?.zip(rows) {
            let products = triangle(&all[span], self.column_count())?;
            self.quadratic_rows.push(QuadraticRow { row, products });
        }
        Ok(())
    }

    fn load_choices(&mut self, bundle: &Bundle) -> Result<()> {
        let kinds = bundle.bytes(tag::SOS_SETS);
        let members = vectors(bundle, tag::SOS_SETS + 1, kinds.len())?;
        for (kind, members) in kinds.iter().zip(members) {
            let set = OrderedSet::new(self, (*kind).into(), members)?;
            self.sets.push(set);
        }

        let rows = self.one_sided(bundle, tag::INDICATORS + 2)?;
        let binaries = sized(bundle.ints(tag::INDICATORS), rows.len())?;
        let active = sized(bundle.bytes(tag::INDICATORS + 1), rows.len())?;
        let kinds = match bundle.bytes(tag::INDICATOR_TYPES) {
            [] => &vec![Indicator::IF; rows.len()],
            kinds => sized(kinds, rows.len())?,
        };
        for (at, row) in rows.into_iter().enumerate() {
            let condition = (binaries[at], active[at].into());
            let indicator = Indicator::new(self, kinds[at].into(), condition, row)?;
            self.indicators.push(indicator);
        }
        Ok(())
    }

    fn load_cones(&mut self, bundle: &Bundle) -> Result<()> {
        let (kinds, members) = (bundle.bytes(tag::CONES), bundle.ints(tag::CONES + 2));
        let spans = spans(bundle.ints(tag::CONES + 1), kinds.len(), members.len())?;
        for (kind, span) in kinds.iter().zip(spans) {
            let part = match kind {
                1 | 2 => Part::Cone,
                _ => Part::ExponentialCone,
            };
            self.add_cone(Cone::new(self, part, (*kind).into(), &members[span])?);
        }
        Ok(())
    }

    fn load_names(&mut self, bundle: &Bundle) {
        for (tag, part) in [
            (tag::COLUMN_NAMES, Part::Column),
            (tag::ROW_NAMES, Part::Row),
            (tag::QUADRATIC_ROW_NAMES, Part::QuadraticRow),
            (tag::SOS_NAMES, Part::Set),
            (tag::INDICATOR_NAMES, Part::Indicator),
        ] {
            for (at, name) in (0..self.count(part)).zip(bundle.texts(tag)) {
                self.names[part as usize].set_verbatim(at, name.into_bytes().into());
            }
        }
        let only = |tag| bundle.texts(tag).next().unwrap_or_default();
        self.name = only(tag::PROBLEM_NAME);
        self.objective.name = only(tag::OBJECTIVE_NAME);
    }

    /// Lazy constraints and user cuts travel as rows.
    fn hide_marked_rows(&mut self, bundle: &Bundle) -> Result<()> {
        let (lazy, cuts) = (bundle.ints(tag::LAZY_ROWS), bundle.ints(tag::USER_CUTS));
        for (part, marked) in [(Part::LazyRow, lazy), (Part::UserCut, cuts)] {
            // A row that was marked many times would be copied as often.
            if !marked.is_sorted_by(|one, next| one < next) {
                return Err(malformed());
            }
            for (at, row) in marked.iter().enumerate() {
                let linear = self.row_entries(*row)?;
                let new = NewRow {
                    lower: self.rows.lower[*row as usize],
                    upper: self.rows.upper[*row as usize],
                    entries: linear.entries(),
                    name: b"",
                };
                self.add_hidden_rows(part, 1, |_| Ok(new))?;
                let name = self.name(Part::Row, *row)?.into();
                self.names[part as usize].set_verbatim(at, name);
            }
        }
        self.delete(Part::Row, &[lazy, cuts].concat())
    }

    fn one_sided(&self, bundle: &Bundle, first: Tag) -> Result<Vec<OneSidedRow>> {
        let senses = bundle.bytes(first + 3);
        let sides = sized(bundle.doubles(first + 4), senses.len())?;
        let rows = vectors(bundle, first, senses.len())?
            .into_iter()
            .enumerate();
        rows.map(|(at, linear)| OneSidedRow::new(self, linear, senses[at], sides[at]))
            .collect()
    }
}

fn malformed() -> Error {
    Error::new(
        code::PROTOCOL,
        "the server sent a model whose arrays do not fit together",
    )
}

fn sized<T>(array: &[T], length: usize) -> Result<&[T]> {
    (array.len() == length)
        .then_some(array)
        .ok_or_else(malformed)
}

fn direction(number: f64) -> Result<i32> {
    (number.abs() == 1.0)
        .then_some(number as i32)
        .ok_or_else(malformed)
}

fn spans(starts: &[i32], count: usize, total: usize) -> Result<impl Iterator<Item = Range<usize>>> {
    let fits = match starts {
        [] | [0] => count == 0 && total == 0,
        [0, .., end] => starts.len() == count + 1 && *end as usize == total && starts.is_sorted(),
        _ => false,
    };
    let span = |pair: &[i32]| pair[0] as usize..pair[1] as usize;
    fits.then(|| starts.windows(2).map(span))
        .ok_or_else(malformed)
}

fn vectors(bundle: &Bundle, first: Tag, count: usize) -> Result<Vec<Entries<'_>>> {
    let indices = bundle.ints(first + 1);
    let values = sized(bundle.doubles(first + 2), indices.len())?;
    let entries = |span: Range<usize>| Entries {
        indices: &indices[span.clone()],
        values: &values[span],
    };
    let spans = spans(bundle.ints(first), count, indices.len())?;
    Ok(spans.map(entries).collect())
}

fn products(bundle: &Bundle, first: Tag) -> Result<Vec<Product>> {
    let values = bundle.doubles(first + 2);
    let factors = |tag| sized(bundle.ints(tag), values.len());
    Ok(Product::all(factors(first)?, factors(first + 1)?, values))
}
