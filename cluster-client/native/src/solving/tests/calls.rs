//! What a search callback may read and do.

use std::sync::{Arc, Mutex};

use super::model_on;
use crate::link::StopSignal;
use crate::run::{Answer, JobMonitor, Question};
use crate::session::fakes::{COLUMNS, FakeCluster};
use crate::solving::call::{Call, Callback, GivenRow, Info, MIPNODE, MIPRELAX, MIPSOL};
use crate::solving::log::Log;
use crate::solving::monitor::RunMonitor;
use crate::wire::messages::Figures;

/// Calls a callback for `contexts` once in `context`, with an incumbent of 30. Gives its answer, and
/// whether a stop withholds that.
fn answer(
    contexts: u32,
    context: u32,
    function: impl Fn(&mut Call, &StopSignal) + Send + Sync + 'static,
) -> (Answer, bool) {
    let (model, stop) = (model_on(&FakeCluster::new([]), b'I'), StopSignal::new());
    let same_stop = stop.clone();
    let function = Arc::new(move |call: Arc<Mutex<Call>>| {
        let mut call = call.lock().unwrap();
        call.is_complete = true;
        function(&mut call, &same_stop);
    });
    let callback = Some(Callback { contexts, function });
    let answer = RunMonitor::new(&model, &stop, Log::default(), callback).ask(&Question {
        context,
        figures: Figures {
            objective: 30.0,
            ..Figures::default()
        },
        point: &[0.5; COLUMNS + 7],
        objective: 10.0,
        node_status: 1,
        incumbent: &[],
    });
    (answer, stop.is_raised())
}

fn row<'a>(columns: &'a [i32], values: &'a [f64], sense: u8, right_side: f64) -> GivenRow<'a> {
    GivenRow {
        columns,
        values,
        sense,
        right_side,
    }
}

#[test]
fn a_point_never_outgrows_the_callers_array() {
    answer(MIPSOL, MIPSOL, |call, _| {
        let Ok(Info::Point(values)) = call.info("mipcandidate") else {
            panic!("no candidate");
        };
        assert_eq!(values.len(), COLUMNS);
        assert!(call.info("Incumbent").is_err());
        assert!(call.info("RelaxSolution").is_err());
    });
}

#[test]
fn a_call_with_one_bad_row_adds_none() {
    let (answer, _) = answer(MIPSOL, MIPSOL, |call, _| {
        let good = || row(&[3, 1, 3, 2], &[1.0, 2.0, 4.0, 0.0], b'L', 7.0);
        for bad in [
            row(&[COLUMNS as i32], &[1.0], b'L', 1.0),
            row(&[-1], &[1.0], b'L', 1.0),
            row(&[0], &[f64::NAN], b'L', 1.0),
            row(&[0], &[1.0], b'E', 1e30),
            row(&[0], &[1.0], b'R', 1.0),
        ] {
            assert!(call.add_lazy_rows(&[good(), bad]).is_err());
        }
        let never_binds = row(&[0], &[1.0], b'L', 1e30);
        call.add_lazy_rows(&[good(), never_binds]).unwrap();
    });
    let [only] = &answer.lazy_rows[..] else {
        panic!("{answer:?}");
    };
    assert_eq!(
        (&*only.terms.columns, &*only.terms.values),
        (&[1, 3][..], &[2.0, 5.0][..])
    );
}

#[test]
fn a_lazy_constraint_is_refused_where_no_candidate_would_be_held_to_it() {
    for (contexts, is_taken) in [(MIPRELAX, false), (MIPRELAX | MIPSOL, true)] {
        let (answer, _) = answer(contexts, MIPRELAX, move |call, _| {
            let added = call.add_lazy_rows(&[row(&[0], &[1.0], b'L', 1.0)]);
            assert_eq!(added.is_ok(), is_taken);
        });
        assert_eq!(answer.lazy_rows.len(), usize::from(is_taken));
    }
}

#[test]
fn only_a_whole_feasible_and_better_solution_gets_its_objective() {
    let (answer, _) = answer(MIPNODE, MIPNODE, |call, _| {
        let mut partial = [1.0; COLUMNS];
        partial[0] = 1e40;
        let points = [
            [2.0; COLUMNS],
            [0.5; COLUMNS],
            partial,
            [1.0; COLUMNS],
            [1.0; COLUMNS],
        ];
        let objectives = points.map(|point| call.offer(&point).unwrap());
        assert_eq!(objectives, [1e30, 1e30, 1e30, 20.0, 1e30]);
    });
    assert_eq!(answer.solutions[2].columns.len(), COLUMNS - 1);
}

#[test]
fn an_interrupt_keeps_the_solution_just_given_but_never_accepts_a_candidate() {
    let offer_and_stop = |call: &mut Call, stop: &StopSignal| {
        call.offer(&[1.0; COLUMNS]).unwrap();
        stop.raise();
    };
    let (at_node, is_withheld) = answer(MIPNODE, MIPNODE, offer_and_stop);
    assert!(at_node.interrupts && !is_withheld);
    assert!(answer(MIPSOL, MIPSOL, offer_and_stop).1);
}

#[test]
fn a_callback_that_has_not_returned_accepts_nothing() {
    let (answer, is_withheld) = answer(MIPNODE, MIPNODE, |call, _| {
        call.offer(&[1.0; COLUMNS]).unwrap();
        call.is_complete = false;
    });
    assert_eq!((answer, is_withheld), (Answer::default(), true));
}
