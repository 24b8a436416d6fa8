use std::sync::Arc;

use super::results::COPT_GetLpSolution;
use super::runs::COPT_Solve;
use crate::session::fakes::{COLUMNS, FakeCluster, optimum};
use crate::solving::tests::model_on;

#[test]
fn a_caller_that_asks_for_every_array_gets_the_values_and_nan_for_the_missing_duals() {
    let model = model_on(&FakeCluster::new([vec![optimum(0, 8.0)]]), b'C');
    let (prob, mut no_rows) = (Arc::as_ptr(&model), [0.0; 0]);
    let (mut values, mut costs) = ([0.0; COLUMNS], [0.0; COLUMNS]);
    let rows = no_rows.as_mut_ptr();
    // SAFETY: the handle is alive, and each array has its length.
    let codes = unsafe {
        let solved = COPT_Solve(prob);
        (
            solved,
            COPT_GetLpSolution(prob, values.as_mut_ptr(), rows, rows, costs.as_mut_ptr()),
        )
    };
    assert_eq!((codes, values), ((0, 0), [8.0; COLUMNS]));
    assert!(costs.iter().all(|cost| cost.is_nan()));
}
