//! Lays a problem out as the arrays of a bundle.

use super::problem::{Part, Problem};
use super::side::{HiddenRow, Indicator, OneSidedRow, OrderedSet};
use super::starts::BASIC;
use super::terms::{Product, Sparse};
use crate::wire::bundle::{Array, Bundle};
use crate::wire::tag::{self, Tag};

impl Problem {
    /// With its names, and without starts and basis. `with_cuts` is for the lazy constraints and
    /// the user cuts, which follow the rows in that order.
    pub fn pack(&self, with_cuts: bool) -> Bundle {
        self.with_names(with_cuts, self.pack_unnamed(with_cuts))
    }

    /// The names alone.
    pub fn pack_names(&self, with_cuts: bool) -> Bundle {
        self.with_names(with_cuts, Bundle::default())
    }

    fn with_names(&self, with_cuts: bool, mut bundle: Bundle) -> Bundle {
        let rows = [Part::Row, Part::LazyRow, Part::UserCut];
        let lists: [(Tag, &[Part]); 5] = [
            (tag::COLUMN_NAMES, &[Part::Column]),
            (tag::ROW_NAMES, if with_cuts { &rows } else { &rows[..1] }),
            (tag::QUADRATIC_ROW_NAMES, &[Part::QuadraticRow]),
            (tag::SOS_NAMES, &[Part::Set]),
            (tag::INDICATOR_NAMES, &[Part::Indicator]),
        ];
        let names = |part: &Part| &self.names[*part as usize];
        for (tag, parts) in lists {
            if !parts.iter().all(|part| names(part).is_empty()) {
                let each = |part| (0..self.count(part)).map(move |at| names(&part).get(at));
                let all = parts.iter().copied().flat_map(each);
                bundle.put_texts(tag, all.map(String::from_utf8_lossy));
            }
        }
        bundle.put_texts(tag::PROBLEM_NAME, [&self.name]);
        bundle.put_texts(tag::OBJECTIVE_NAME, [&self.objective.name]);
        bundle
    }

    fn pack_unnamed(&self, with_cuts: bool) -> Bundle {
        let mut bundle = Bundle::default();
        bundle.put(tag::COLUMN_LOWER, self.columns.lower.clone());
        bundle.put(tag::COLUMN_UPPER, self.columns.upper.clone());
        bundle.put(tag::COLUMN_TYPES, self.columns.types.clone());
        self.pack_rows(with_cuts, &mut bundle);
        self.pack_objectives(&mut bundle);
        self.pack_side_constraints(&mut bundle);
        bundle
    }

    pub fn pack_mip_starts(&self, one_more: Option<&Sparse>, bundle: &mut Bundle) {
        put_vectors(
            bundle,
            tag::MIP_STARTS,
            self.mip_starts.iter().chain(one_more),
        );
    }

    /// Adds the basis, if there is one. The rows that `with_cuts` adds are basic.
    pub fn pack_basis(&self, with_cuts: bool, bundle: &mut Bundle) {
        if let Some(basis) = &self.basis {
            let hidden = self.hidden_rows(with_cuts).into_iter().flatten();
            let rows = basis.rows.iter().copied().chain(hidden.map(|_| BASIC));
            bundle.put(tag::COLUMN_BASIS, basis.columns.clone());
            put_each(bundle, tag::ROW_BASIS, rows);
        }
    }

    fn hidden_rows(&self, with_cuts: bool) -> [&[HiddenRow]; 2] {
        if with_cuts {
            [&self.lazy_rows, &self.user_cuts]
        } else {
            [&[], &[]]
        }
    }

    fn pack_rows(&self, with_cuts: bool, bundle: &mut Bundle) {
        let [lazy, cuts] = self.hidden_rows(with_cuts);
        let hidden = lazy.iter().chain(cuts);
        let (lower, upper) = (self.rows.lower.iter(), self.rows.upper.iter());
        let lower = lower.chain(hidden.clone().map(|row| &row.lower));
        let upper = upper.chain(hidden.clone().map(|row| &row.upper));
        put_each(bundle, tag::ROW_LOWER, lower.copied());
        put_each(bundle, tag::ROW_UPPER, upper.copied());

        let first_lazy = self.row_count();
        let first_cut = first_lazy + lazy.len();
        put_each(bundle, tag::LAZY_ROWS, (first_lazy..first_cut).map(int));
        let end = first_cut + cuts.len();
        put_each(bundle, tag::USER_CUTS, (first_cut..end).map(int));

        let hidden_cells = (first_lazy..).zip(hidden).flat_map(|(at, row)| {
            let entries = row.linear.indices.iter().zip(&row.linear.values);
            entries.map(move |(column, value)| (*column as usize, at, *value))
        });
        let cells = self.matrix.cells().chain(hidden_cells);
        put_by_column(bundle, self.column_count(), cells);
    }

    fn pack_objectives(&self, bundle: &mut Bundle) {
        // With several objectives the server refuses these terms, which is better than losing them.
        put_products(bundle, tag::QUADRATIC_OBJECTIVE, self.products().iter());
        let Some(first) = self.ranked.values().next() else {
            let head = vec![self.direction().into(), self.objective.constant];
            bundle.put(tag::OBJECTIVE, head);
            bundle.put(tag::COSTS, self.columns.costs.clone());
            return;
        };
        let mut costs = vec![0.0; self.column_count()];
        for (column, cost) in first.costs.iter() {
            costs[column as usize] = cost;
        }
        bundle.put(tag::OBJECTIVE, vec![first.direction.into(), first.constant]);
        bundle.put(tag::COSTS, costs);

        let ranked = || self.ranked.values();
        let settings = ranked().flat_map(|each| {
            let head = [each.direction.into(), each.constant];
            head.into_iter().chain(each.ranking)
        });
        put_each(bundle, tag::OBJECTIVES, settings);
        put_vectors(bundle, tag::OBJECTIVES + 1, ranked().map(|it| &it.costs));

        let owners = (0..).zip(ranked());
        let owners = owners.flat_map(|(at, it)| std::iter::repeat_n(at, it.parameters.len()));
        let names = ranked().flat_map(|it| it.parameters.keys());
        let values = ranked().flat_map(|it| it.parameters.values().copied());
        put_each::<i32>(bundle, tag::OBJECTIVE_PARAMETERS, owners);
        bundle.put_texts(tag::OBJECTIVE_PARAMETERS + 1, names);
        put_each(bundle, tag::OBJECTIVE_PARAMETERS + 2, values);
    }

    fn pack_side_constraints(&self, bundle: &mut Bundle) {
        let quadratic = || self.quadratic_rows.iter();
        put_one_sided(bundle, tag::QUADRATIC_ROWS, quadratic().map(|it| &it.row));
        let sizes = quadratic().map(|it| it.products.len());
        put_starts(bundle, tag::QUADRATIC_ROWS + 5, sizes);
        let products = quadratic().flat_map(|it| &it.products);
        put_products(bundle, tag::QUADRATIC_ROWS + 6, products);

        let sets = || self.sets.iter();
        put_each(bundle, tag::SOS_SETS, sets().map(|set| set.kind));
        put_vectors(bundle, tag::SOS_SETS + 1, sets().map(|set| &set.members));
        let weights = sets().flat_map(OrderedSet::untied_weights);
        put_each(bundle, tag::SOS_SETS + 3, weights);

        let indicators = || self.indicators.iter();
        put_each(bundle, tag::INDICATORS, indicators().map(|it| it.binary));
        let active = indicators().map(|it| it.active_value);
        put_each(bundle, tag::INDICATORS + 1, active);
        put_one_sided(bundle, tag::INDICATORS + 2, indicators().map(|it| &it.row));
        if indicators().any(|it| it.kind != Indicator::IF) {
            put_each(bundle, tag::INDICATOR_TYPES, indicators().map(|it| it.kind));
        }

        let cones = || self.cones.iter().chain(&self.exponential_cones);
        put_each(bundle, tag::CONES, cones().map(|cone| cone.kind));
        put_starts(bundle, tag::CONES + 1, cones().map(|it| it.members.len()));
        let members = cones().flat_map(|cone| &cone.members);
        put_each(bundle, tag::CONES + 2, members.copied());
    }
}

/// A bundle with more entries than this can count is too large to be sent.
fn int(number: usize) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

fn put_each<T>(bundle: &mut Bundle, tag: Tag, items: impl Iterator<Item = T>)
where
    Vec<T>: Into<Array>,
{
    bundle.put(tag, items.collect::<Vec<T>>());
}

fn starts_of(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0];
    let mut end = 0;
    starts.extend(sizes.map(|size| {
        end += size;
        end
    }));
    starts
}

/// With no vectors there are no starts.
fn put_starts(bundle: &mut Bundle, tag: Tag, sizes: impl Iterator<Item = usize>) {
    let starts = starts_of(sizes);
    if starts.len() > 1 {
        put_each(bundle, tag, starts.into_iter().map(int));
    }
}

fn put_vectors<'a>(bundle: &mut Bundle, tag: Tag, all: impl Iterator<Item = &'a Sparse> + Clone) {
    put_starts(bundle, tag, all.clone().map(|it| it.indices.len()));
    let indices = all.clone().flat_map(|it| &it.indices);
    put_each(bundle, tag + 1, indices.copied());
    put_each(bundle, tag + 2, all.flat_map(|it| &it.values).copied());
}

fn put_products<'a>(bundle: &mut Bundle, tag: Tag, all: impl Iterator<Item = &'a Product> + Clone) {
    put_each(bundle, tag, all.clone().map(|it| it.first));
    put_each(bundle, tag + 1, all.clone().map(|it| it.second));
    put_each(bundle, tag + 2, all.map(|it| it.value));
}

fn put_one_sided<'a>(
    bundle: &mut Bundle,
    tag: Tag,
    rows: impl Iterator<Item = &'a OneSidedRow> + Clone,
) {
    put_vectors(bundle, tag, rows.clone().map(|row| &row.linear));
    put_each(bundle, tag + 3, rows.clone().map(|row| row.sense));
    put_each(bundle, tag + 4, rows.map(|row| row.right_side));
}

/// Each column's rows ascend, so that a matrix packs the same however it was built.
fn put_by_column(
    bundle: &mut Bundle,
    column_count: usize,
    cells: impl Iterator<Item = (usize, usize, f64)> + Clone,
) {
    let mut sizes = vec![0; column_count];
    cells.clone().for_each(|(column, ..)| sizes[column] += 1);
    put_starts(bundle, tag::MATRIX, sizes.iter().copied());

    let mut next = starts_of(sizes.into_iter());
    let total = next.pop().unwrap_or(0);
    let (mut rows, mut values) = (vec![0; total], vec![0.0; total]);
    cells.for_each(|(column, row, value)| {
        (rows[next[column]], values[next[column]]) = (int(row), value);
        next[column] += 1;
    });
    let mut start = 0;
    for end in next {
        sort_together(&mut rows[start..end], &mut values[start..end]);
        start = end;
    }
    bundle.put(tag::MATRIX + 1, rows);
    bundle.put(tag::MATRIX + 2, values);
}

fn sort_together(rows: &mut [i32], values: &mut [f64]) {
    if !rows.is_sorted() {
        let mut pairs: Vec<_> = rows.iter().copied().zip(values.iter().copied()).collect();
        pairs.sort_unstable_by_key(|(row, _)| *row);
        for (at, pair) in pairs.into_iter().enumerate() {
            (rows[at], values[at]) = pair;
        }
    }
}
