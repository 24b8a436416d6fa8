use super::*;
use crate::wire::tag;

#[test]
fn a_row_reads_as_given_until_an_edit_across_it() {
    let mut problem = small();
    assert_eq!(problem.row_entries(0), Ok(sparse(&[1, 0], &[2.0, 1.0])));
    problem.set_coefficients(&[3], &[1], &[9.0]).unwrap();
    assert_eq!(problem.row_entries(0), Ok(sparse(&[0, 1], &[1.0, 2.0])));
}

#[test]
fn tiny_coefficients_are_left_for_the_engine_to_judge() {
    let mut problem = small();
    problem.set_coefficients(&[3], &[1], &[1e-15]).unwrap();
    assert_eq!(problem.coefficient(3, 1), Ok(1e-15));
}

#[test]
fn everything_follows_the_columns_down() {
    let mut problem = with_everything();
    problem.add_mip_start(&[0, 3], &[1.0, 2.0]).unwrap();
    problem
        .replace_objective_costs(0, entries(&[0, 2], &[1.0, 5.0]))
        .unwrap();
    problem.delete(Part::Column, &[0]).unwrap();

    assert_eq!(problem.products(), Product::all(&[0], &[2], &[3.0]));
    let quadratic = &problem.quadratic_rows()[0];
    assert_eq!(quadratic.products, Product::all(&[1], &[1], &[6.0]));
    assert_eq!(quadratic.row.linear, sparse(&[1, 2], &[2.0, 1.0]));
    assert_eq!(problem.sets()[0].members, sparse(&[2, 0], &[4.0, 8.0]));
    assert_eq!(problem.indicators()[0].binary, 0);
    assert_eq!(problem.indicators()[0].row, quadratic.row);
    assert_eq!(problem.cones(Part::Cone)[0].members, [1, 2]);
    assert_eq!(problem.cones(Part::ExponentialCone)[0].members, [2, 1, 0]);
    assert_eq!(problem.mip_starts(), [sparse(&[2], &[2.0])]);
    assert_eq!(problem.objective(0).unwrap().costs, sparse(&[1], &[5.0]));
    let bundle = problem.pack(true);
    assert_eq!(bundle.ints(tag::MATRIX), [0, 2, 4, 5]);
    assert_eq!(bundle.ints(tag::MATRIX + 1), [0, 1, 1, 3, 2]);
}

#[test]
fn a_cone_keeps_its_members_and_an_indicator_goes_with_its_binary() {
    let mut problem = with_everything();
    let refusal = problem.delete(Part::Column, &[0, 1]).unwrap_err();
    assert_eq!(
        refusal.message,
        "exponential cone 0 depends on column 1; delete the cone first"
    );
    assert_eq!(problem.pack(true), with_everything().pack(true));

    problem.delete(Part::ExponentialCone, &[0]).unwrap();
    problem.delete(Part::Column, &[1]).unwrap();
    assert_eq!(problem.indicator_count(), 0);
    assert_eq!(problem.find(Part::Indicator, b"switch"), None);
    assert_eq!(problem.sets()[0].members, sparse(&[2], &[4.0]));
}

#[test]
fn a_basis_follows_edits_for_as_long_as_it_is_one() {
    let basis = |columns: &[u8], rows: &[u8]| Basis {
        columns: columns.into(),
        rows: rows.into(),
    };
    let mut problem = small();
    problem.set_basis(basis(&[1, 0, 0, 0], &[2, 1])).unwrap();
    let free = NewColumn {
        lower: -INF,
        ..column(Entries::default(), b"")
    };
    problem.add_columns(1, |_| free).unwrap();
    problem
        .add_rows(1, |_| Ok(row(Entries::default(), 1.0, b"")))
        .unwrap();
    problem
        .set_column_bounds(Side::Upper, entries(&[0, 1, 4], &[0.0, 0.0, 3.0]))
        .unwrap();
    assert_eq!(problem.basis(), Some(&basis(&[1, 4, 0, 0, 2], &[2, 1, 1])));

    problem.delete(Part::Column, &[2]).unwrap();
    problem.delete(Part::Row, &[1]).unwrap();
    assert_eq!(problem.basis(), Some(&basis(&[1, 4, 0, 2], &[2, 1])));
    for part in [Part::Column, Part::Row] {
        let mut problem = problem.clone();
        problem.delete(part, &[0]).unwrap();
        assert_eq!(problem.basis(), None);
    }
}

#[test]
fn each_edit_leaves_the_mark_of_its_kind() {
    let marks = |edit: fn(&mut Problem)| {
        let mut problem = with_everything();
        problem.take_edits();
        edit(&mut problem);
        let Edits {
            values,
            coefficients,
            additions,
            deletions,
            basis,
        } = problem.take_edits();
        assert_eq!(problem.take_edits(), Edits::default());
        let marks = [
            (values, 'v'),
            (coefficients, 'c'),
            (additions, 'a'),
            (deletions, 'd'),
            (basis, 'b'),
        ];
        marks
            .iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect::<String>()
    };
    const ONE: Entries = Entries {
        indices: &[0],
        values: &[1.0],
    };
    let changes: [fn(&mut Problem); 8] = [
        |it| it.set_costs(ONE).unwrap(),
        |it| it.set_types(&[0], b"I").unwrap(),
        |it| it.set_column_bounds(Side::Lower, ONE).unwrap(),
        |it| it.set_row_bounds(Side::Lower, ONE).unwrap(),
        |it| it.set_quadratic_senses(&[0], b"G").unwrap(),
        |it| it.set_quadratic_right_sides(ONE).unwrap(),
        |it| it.set_objective_direction(0, 1),
        |it| it.replace_objective_costs(0, ONE).unwrap(),
    ];
    assert_eq!(changes.map(marks), ["v"; 8]);
    let coefficients: [fn(&mut Problem); 3] = [
        |it| it.set_direction(1),
        |it| it.set_constant(1.0).unwrap(),
        |it| it.set_coefficients(&[0], &[0], &[0.0]).unwrap(),
    ];
    assert_eq!(coefficients.map(marks), ["c"; 3]);
    let additions: [fn(&mut Problem); 7] = [
        |it| it.set_products(&[]).unwrap(),
        |it| it.add_columns(1, |_| column(ONE, b"")).unwrap(),
        |it| it.add_rows(1, |_| Ok(row(ONE, 1.0, b""))).unwrap(),
        |it| {
            it.add_hidden_rows(Part::LazyRow, 1, |_| Ok(row(ONE, 1.0, b"")))
                .unwrap()
        },
        |it| it.add_set(it.sets()[0].clone()),
        |it| it.add_indicator(it.indicators()[0].clone(), b""),
        |it| it.add_cone(it.cones(Part::Cone)[0].clone()),
    ];
    assert_eq!(additions.map(marks), ["a"; 7]);
    assert_eq!(marks(|it| it.delete(Part::Set, &[0]).unwrap()), "d");
    assert_eq!(marks(|it| it.set_basis(it.slack_basis()).unwrap()), "b");
    assert_eq!(
        marks(|it| it.set_names(Part::Row, &[0], &[b"r"]).unwrap()),
        ""
    );
    assert_eq!(marks(|it| drop(it.set_constant(f64::NAN))), "");
}

#[test]
fn the_extremes_leave_out_zero_and_infinity() {
    let problem = with_everything();
    let range = |kind| ["Min", "MAX"].map(|end| problem.double_attribute(&format!("{end}{kind}")));
    for (kind, least, most) in [
        ("Elem", 1.0, 4.0),
        ("Bound", 0.0, 0.0),
        ("Cost", 1.0, 4.0),
        ("RHS", 5.0, 12.0),
        ("QCost", 3.0, 5.0),
        ("QElem", 6.0, 6.0),
        ("QLElem", 1.0, 2.0),
        ("QRHS", 9.0, 9.0),
    ] {
        assert_eq!(range(kind), [Some(least), Some(most)], "{kind}");
    }
    assert_eq!(range("Rows"), [None; 2]);
}

#[test]
fn a_point_is_appraised_by_bounds_types_rows_and_lazy_rows() {
    let problem = with_everything();
    let appraised = |point: &[f64]| problem.objective_if_feasible(point);
    assert_eq!(
        appraised(&[2.0, 1.0, 0.0, 3.0]),
        Some(7.0 + 16.0 + 20.0 + 9.0)
    );
    assert!(appraised(&[-1e-7, 0.0, 0.0, 0.0]).is_some());
    for (fault, point) in [
        ("bound", [-1.0, 0.0, 0.0, 0.0]),
        ("fraction", [0.0, 0.5, 0.0, 0.0]),
        ("binary", [0.0, 2.0, 0.0, 0.0]),
        ("row", [6.0, 0.0, 0.0, 0.0]),
        ("lazy row", [0.0, 0.0, 0.0, 11.0]),
        ("NaN", [0.0, 0.0, 0.0, f64::NAN]),
    ] {
        assert_eq!(appraised(&point), None, "{fault}");
    }
    assert_eq!(appraised(&[0.0; 3]), None);
    assert_eq!(small().objective_if_feasible(&[0.0, 0.0, 0.0, 1e40]), None);
}
