mod against_dense;
mod bundles;
mod edits;

use super::*;

const INF: f64 = f64::INFINITY;

fn entries<'a>(indices: &'a [i32], values: &'a [f64]) -> Entries<'a> {
    Entries { indices, values }
}

fn sparse(indices: &[i32], values: &[f64]) -> Sparse {
    entries(indices, values).iter().collect()
}

fn column<'a>(entries: Entries<'a>, name: &'a [u8]) -> NewColumn<'a> {
    NewColumn {
        cost: 0.0,
        kind: CONTINUOUS,
        lower: 0.0,
        upper: INF,
        entries,
        name,
    }
}

fn row<'a>(entries: Entries<'a>, upper: f64, name: &'a [u8]) -> NewRow<'a> {
    NewRow {
        lower: -INF,
        upper,
        entries,
        name,
    }
}

/// Minimise a + 2b + 3c + 4d, with a + 2b <= 5 and 3b + 4c <= 12.
fn small() -> Problem {
    let mut problem = Problem::default();
    let names = [b"a", b"b", b"c", b"d"];
    problem
        .add_columns(4, |at| column(Entries::default(), names[at]))
        .unwrap();
    problem
        .set_costs(entries(&[0, 1, 2, 3], &[1.0, 2.0, 3.0, 4.0]))
        .unwrap();
    let rows = [
        row(entries(&[1, 0], &[2.0, 1.0]), 5.0, b"first"),
        row(entries(&[1, 2], &[3.0, 4.0]), 12.0, b""),
    ];
    problem.add_rows(2, |at| Ok(rows[at])).unwrap();
    problem
}

/// The small problem with one of each other part. Only the objective and rows mention column 0.
fn with_everything() -> Problem {
    let mut problem = small();
    problem.set_direction(-1);
    problem.set_constant(7.0).unwrap();
    problem
        .set_products(&Product::all(&[3, 1, 0], &[1, 3, 0], &[1.0, 2.0, 5.0]))
        .unwrap();

    let linear = OneSidedRow::new(&problem, entries(&[3, 2], &[1.0, 2.0]), b'L', 9.0).unwrap();
    let square = Product::all(&[2], &[2], &[6.0]);
    problem
        .add_quadratic_row(linear.clone(), &square, b"ball")
        .unwrap();
    problem.add_set(OrderedSet::new(&problem, 2, entries(&[1, 3], &[8.0, 4.0])).unwrap());
    problem.add_indicator(
        Indicator::new(&problem, 3, (1, 0), linear).unwrap(),
        b"switch",
    );
    problem.add_cone(Cone::new(&problem, Part::ExponentialCone, 4, &[3, 2, 1]).unwrap());
    problem.add_cone(Cone::new(&problem, Part::Cone, 1, &[2, 3]).unwrap());

    let cut = row(entries(&[2], &[7.0]), 70.0, b"cut");
    problem
        .add_hidden_rows(Part::UserCut, 1, |_| Ok(cut))
        .unwrap();
    let lazy = row(entries(&[3], &[6.0]), 60.0, b"lazy");
    problem
        .add_hidden_rows(Part::LazyRow, 1, |_| Ok(lazy))
        .unwrap();
    problem
}
