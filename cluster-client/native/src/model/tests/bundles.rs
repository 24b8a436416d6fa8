use super::*;
use crate::error::code;
use crate::wire::bundle::{Array, Bundle};
use crate::wire::tag::{self, Tag};

fn bundle_of(arrays: Vec<(Tag, Array)>) -> Bundle {
    let mut bundle = Bundle::default();
    for (tag, array) in arrays {
        bundle.put(tag, array);
    }
    bundle
}

fn ints(values: &[i32]) -> Array {
    values.to_vec().into()
}

fn doubles(values: &[f64]) -> Array {
    values.to_vec().into()
}

fn bytes(values: &[u8]) -> Array {
    values.to_vec().into()
}

fn with_several_objectives() -> Problem {
    let mut problem = small();
    problem
        .replace_objective_costs(9, entries(&[3, 0, 3], &[1.0, 2.0, 5.0]))
        .unwrap();
    problem
        .set_objective_ranking(9, "multiobjabstol", -0.5)
        .unwrap();
    problem
        .set_objective_parameter(9, "timelimit", 1.0)
        .unwrap();
    problem
        .set_objective_parameter(9, "TimeLimit", 30.0)
        .unwrap();
    problem.set_objective_direction(4, -1);
    problem.set_objective_constant(4, 6.0).unwrap();
    problem
        .replace_objective_costs(4, entries(&[1], &[8.0]))
        .unwrap();
    problem
}

#[test]
fn every_part_lies_where_the_protocol_says() {
    let expected = bundle_of(vec![
        (1, doubles(&[-1.0, 7.0])),
        (2, doubles(&[1.0, 2.0, 3.0, 4.0])),
        (3, doubles(&[0.0; 4])),
        (4, doubles(&[INF; 4])),
        (5, bytes(b"CBCC")),
        (6, doubles(&[-INF; 4])),
        (7, doubles(&[5.0, 12.0, 60.0, 70.0])),
        (8, ints(&[2])),
        (9, ints(&[3])),
        (10, ints(&[0, 1, 3, 5, 6])),
        (11, ints(&[0, 0, 1, 1, 3, 2])),
        (12, doubles(&[1.0, 2.0, 3.0, 4.0, 7.0, 6.0])),
        (15, ints(&[0, 1])),
        (16, ints(&[0, 3])),
        (17, doubles(&[5.0, 3.0])),
        (20, ints(&[0, 2])),
        (21, ints(&[2, 3])),
        (22, doubles(&[2.0, 1.0])),
        (23, bytes(b"L")),
        (24, doubles(&[9.0])),
        (25, ints(&[0, 1])),
        (26, ints(&[2])),
        (27, ints(&[2])),
        (28, doubles(&[6.0])),
        (30, bytes(&[2])),
        (31, ints(&[0, 2])),
        (32, ints(&[3, 1])),
        (33, doubles(&[4.0, 8.0])),
        (40, ints(&[1])),
        (41, bytes(&[0])),
        (42, ints(&[0, 2])),
        (43, ints(&[2, 3])),
        (44, doubles(&[2.0, 1.0])),
        (45, bytes(b"L")),
        (46, doubles(&[9.0])),
        (47, bytes(&[3])),
        (50, bytes(&[1, 4])),
        (51, ints(&[0, 2, 5])),
        (52, ints(&[2, 3, 3, 2, 1])),
        (130, bytes(b"a\0b\0c\0d\0")),
        (131, bytes(b"first\0\0lazy\0cut\0")),
        (132, bytes(b"ball\0")),
        (134, bytes(b"switch\0")),
    ]);
    assert_eq!(with_everything().pack(true), expected);
}

#[test]
fn lazy_rows_and_cuts_can_be_left_out() {
    let (bundle, plain) = (with_everything().pack(false), small().pack(false));
    assert!(!bundle.has(tag::LAZY_ROWS) && !bundle.has(tag::USER_CUTS));
    assert_eq!(bundle.doubles(tag::ROW_UPPER), [5.0, 12.0]);
    assert_eq!(bundle.ints(tag::MATRIX), plain.ints(tag::MATRIX));
    assert_eq!(bundle.bytes(tag::ROW_NAMES), b"first\0\0");
}

#[test]
fn several_objectives_travel_by_ascending_number_and_hide_the_ordinary_one() {
    let bundle = with_several_objectives().pack(true);
    assert_eq!(bundle.doubles(1), [-1.0, 6.0]);
    assert_eq!(bundle.doubles(2), [0.0, 8.0, 0.0, 0.0]);
    let settings = [
        [-1.0, 6.0, 0.0, 1.0, 1e-6, 0.0],
        [1.0, 0.0, 0.0, 1.0, 0.5, 0.0],
    ];
    assert_eq!(bundle.doubles(53), settings.concat());
    assert_eq!(bundle.ints(54), [0, 1, 3]);
    assert_eq!(bundle.ints(55), [1, 0, 3]);
    assert_eq!(bundle.doubles(56), [8.0, 2.0, 5.0]);
    assert_eq!(bundle.ints(57), [1]);
    assert_eq!(bundle.bytes(58), b"TimeLimit\0");
    assert_eq!(bundle.doubles(59), [30.0]);
}

#[test]
fn a_set_whose_weights_tie_travels_in_the_order_given() {
    let mut problem = small();
    let members = entries(&[2, 3, 0], &[5.0, 0.0, -0.0]);
    problem.add_set(OrderedSet::new(&problem, 2, members).unwrap());
    assert_eq!(problem.sets()[0].members.values, [0.0, 0.0, 5.0]);
    let bundle = problem.pack(true);
    assert_eq!(bundle.ints(32), [3, 0, 2]);
    assert_eq!(bundle.doubles(33), [1.0, 2.0, 3.0]);
}

#[test]
fn a_loaded_bundle_packs_as_it_came() {
    for problem in [
        Problem::default(),
        with_everything(),
        with_several_objectives(),
    ] {
        let bundle = problem.pack(true);
        assert_eq!(Problem::from_bundle(&bundle).unwrap().pack(true), bundle);
    }
}

#[test]
fn what_only_a_file_can_say_is_kept() {
    let mut bundle = with_everything().pack(true);
    bundle.put(tag::COLUMN_TYPES, b"SINC".to_vec());
    bundle.put_texts(tag::ROW_NAMES, ["two words", "", "lazy row", "é"]);
    bundle.put_texts(tag::SOS_NAMES, ["choice"]);
    bundle.put_texts(tag::PROBLEM_NAME, ["plan"]);
    bundle.put_texts(tag::OBJECTIVE_NAME, ["profit"]);
    assert_eq!(Problem::from_bundle(&bundle).unwrap().pack(true), bundle);
}

#[test]
fn a_lazy_row_among_the_rows_of_a_file_is_taken_out_of_them() {
    let mut bundle = small().pack(true);
    bundle.put(tag::LAZY_ROWS, vec![0]);
    let mut problem = Problem::from_bundle(&bundle).unwrap();
    assert_eq!(problem.rows().upper, [12.0]);
    assert_eq!(problem.row_entries(0), Ok(sparse(&[1, 2], &[3.0, 4.0])));
    let packed = problem.pack(true);
    assert_eq!(packed.ints(tag::LAZY_ROWS), [1]);
    assert_eq!(packed.doubles(tag::ROW_UPPER), [12.0, 5.0]);
    assert_eq!(packed.bytes(tag::ROW_NAMES), b"\0first\0");
}

#[test]
fn starts_and_the_basis_fit_the_problem_as_it_travels() {
    let mut problem = with_everything();
    problem
        .add_mip_start(&[3, 0, 1, 3], &[1.0, 1e40, 2.0, 5.0])
        .unwrap();
    problem
        .set_basis(Basis {
            columns: vec![1, 1, 0, 0],
            rows: vec![2, 2],
        })
        .unwrap();
    let mut bundle = Bundle::default();
    problem.pack_mip_starts(None, &mut bundle);
    problem.pack_basis(true, &mut bundle);
    let expected = bundle_of(vec![
        (60, ints(&[0, 2])),
        (61, ints(&[1, 3])),
        (62, doubles(&[2.0, 5.0])),
        (80, bytes(&[1, 1, 0, 0])),
        (81, bytes(&[2, 2, 1, 1])),
    ]);
    assert_eq!(bundle, expected);
}

#[test]
fn an_array_that_is_cut_short_is_refused() {
    // These may have any length.
    let is_free = |tag| {
        matches!(
            tag,
            tag::LAZY_ROWS | tag::USER_CUTS | tag::INDICATOR_TYPES | 130..
        )
    };
    for whole in [
        with_everything().pack(true),
        with_several_objectives().pack(true),
    ] {
        for (tag, array) in whole.arrays().filter(|(tag, _)| !is_free(*tag)) {
            let mut bundle = whole.clone();
            match array {
                Array::Bytes(all) => bundle.put(tag, all[..0].to_vec()),
                Array::Ints(all) => bundle.put(tag, all[1..].to_vec()),
                Array::Doubles(all) => bundle.put(tag, all[1..].to_vec()),
            }
            let refusal = Problem::from_bundle(&bundle)
                .map(drop)
                .map_err(|it| it.code);
            assert_eq!(refusal, Err(code::PROTOCOL), "tag {tag}");
        }
    }
}

#[test]
fn no_index_or_start_out_of_range_gets_in() {
    for whole in [
        with_everything().pack(true),
        with_several_objectives().pack(true),
    ] {
        for (tag, _) in whole.arrays() {
            for at in 0..whole.ints(tag).len() {
                for wrong in [-1, 99, i32::MIN, i32::MAX] {
                    let (mut bundle, mut numbers) = (whole.clone(), whole.ints(tag).to_vec());
                    numbers[at] = wrong;
                    bundle.put(tag, numbers);
                    assert!(Problem::from_bundle(&bundle).is_err(), "tag {tag} at {at}");
                }
            }
        }
    }
}
