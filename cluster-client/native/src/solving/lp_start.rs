//! Makes a starting basis of an LP solution, since that is a start which every engine takes.

use crate::model::{Basis, Problem};

const LOWER: u8 = 0;
const BASIC: u8 = 1;
const UPPER: u8 = 2;
const TOLERANCE: f64 = 1e-6;

/// The server mends a basis that has too many or too few basic members.
pub fn basis_at(problem: &Problem, values: &[f64], activities: &[f64]) -> Basis {
    let (columns, rows) = (problem.columns(), problem.rows());
    Basis {
        columns: statuses(values, &columns.lower, &columns.upper),
        rows: statuses(activities, &rows.lower, &rows.upper),
    }
}

fn statuses(values: &[f64], lower: &[f64], upper: &[f64]) -> Vec<u8> {
    let status = |(value, (lower, upper)): (&f64, (&f64, &f64))| {
        let slack = TOLERANCE * value.abs().max(1.0);
        if *value <= lower + slack {
            LOWER
        } else if *value >= upper - slack {
            UPPER
        } else {
            BASIC
        }
    };
    let bounds = lower.iter().zip(upper);
    values.iter().zip(bounds).map(status).collect()
}
