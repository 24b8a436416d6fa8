//! What can be told of a callback's solution without asking the server.

use super::checks::{INFINITY, written};
use super::linear::{BINARY, INTEGER, SEMI_CONTINUOUS, SEMI_INTEGER};
use super::problem::Problem;

const TOLERANCE: f64 = 1e-6;

impl Problem {
    /// It checks bounds, integrality and linear constraints. The engine has the last word. With
    /// several objectives, the value is that of the first.
    pub fn objective_if_feasible(&self, point: &[f64]) -> Option<f64> {
        let is_whole = point.len() == self.column_count();
        (is_whole && self.columns_allow(point) && self.rows_allow(point))
            .then(|| written(self.first_objective_at(point)))
    }

    fn columns_allow(&self, point: &[f64]) -> bool {
        let columns = &self.columns;
        point.iter().copied().enumerate().all(|(at, value)| {
            let in_bounds = within(value, columns.lower[at], columns.upper[at]);
            let is_integer = (value - value.round()).abs() <= TOLERANCE;
            let is_off = value.abs() <= TOLERANCE;
            let fits = match columns.types[at] {
                BINARY => in_bounds && is_integer && within(value, 0.0, 1.0),
                INTEGER => in_bounds && is_integer,
                SEMI_CONTINUOUS => in_bounds || is_off,
                SEMI_INTEGER => (in_bounds && is_integer) || is_off,
                _ => in_bounds,
            };
            fits && value.abs() < INFINITY
        })
    }

    fn rows_allow(&self, point: &[f64]) -> bool {
        let mut activities = vec![0.0; self.row_count()];
        for (column, row, value) in self.matrix.cells() {
            activities[row] += value * point[column];
        }
        let mut rows = activities.into_iter().enumerate();
        let mut lazy = self.lazy_rows.iter();
        rows.all(|(at, sum)| within(sum, self.rows.lower[at], self.rows.upper[at]))
            && lazy.all(|row| within(row.linear.value_at(point), row.lower, row.upper))
    }

    fn first_objective_at(&self, point: &[f64]) -> f64 {
        if let Some(first) = self.ranked.values().next() {
            return first.constant + first.costs.value_at(point);
        }
        let linear = self.columns.costs.iter().zip(point).map(|(a, b)| a * b);
        let products = self.products().iter();
        let quadratic =
            products.map(|it| it.value * point[it.first as usize] * point[it.second as usize]);
        self.objective.constant + linear.chain(quadratic).sum::<f64>()
    }
}

fn within(value: f64, lower: f64, upper: f64) -> bool {
    value >= lower - TOLERANCE && value <= upper + TOLERANCE
}
