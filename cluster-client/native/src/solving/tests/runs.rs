//! What a run sends, and what it leaves to be read.

use std::sync::{Arc, Mutex};

use super::{double, integer, model_on, solve};
use crate::error::code;
use crate::model::Part;
use crate::run::status::{INFEASIBLE, UNBOUNDED};
use crate::session::fakes::*;
use crate::solving::call::{Callback, MIPNODE, MIPSOL};
use crate::solving::{ModelState, SharedModel, infos, parameters};
use crate::wire::bundle::Bundle;
use crate::wire::messages::JobAction;
use crate::wire::tag;

fn set(model: &SharedModel, name: &str, value: f64) -> f64 {
    let known = parameters::describe(model, name).unwrap();
    model.lock().unwrap().parameters.set(&known, value).unwrap()
}

fn sent_parameters(job: &Job) -> Vec<String> {
    let values = &job.order().parameters.as_ref().unwrap().values;
    values
        .iter()
        .map(|it| format!("{}={}", it.name, it.value))
        .collect()
}

#[test]
fn parameters_are_set_with_no_token_and_the_engine_gets_only_those_that_ask_something_of_it() {
    let cluster = FakeCluster::new([vec![optimum(0, 8.0)]]);
    let model = model_on(&cluster, b'C');
    assert_eq!(set(&model, "timelimit", -5.0), 0.0);
    assert_eq!(set(&model, "Presolve", 99.0), 4.0);
    set(&model, "LogToConsole", 0.0);
    set(&model, "MipTasks", 4.0);
    set(&model, "MipTasks", -1.0);
    set(&model, "Crossover", -1.0);
    assert!(cluster.dials_of(A).is_empty());

    solve(&model).unwrap();
    let sent = sent_parameters(&cluster.jobs()[0]);
    assert_eq!(sent, ["Crossover=-1", "Presolve=4", "TimeLimit=0"]);
}

#[test]
fn a_solve_that_fails_leaves_no_older_answer() {
    for kind in *b"CI" {
        let scripts = [vec![optimum(0, 8.0)], vec![failure(0, code::UNSUPPORTED)]];
        let model = model_on(&FakeCluster::new(scripts), kind);
        solve(&model).unwrap();
        assert_eq!(
            (integer(&model, "HasSol"), double(&model, "ObjVal")),
            (1, 8.0)
        );

        assert_eq!(solve(&model).unwrap_err().code, code::UNSUPPORTED);
        for name in [
            "Status",
            "LpStatus",
            "MipStatus",
            "HasSol",
            "HasLpSol",
            "HasMipSol",
        ] {
            assert_eq!(integer(&model, name), 0, "{name}");
        }
        assert!(infos::of_columns(&model.state().unwrap(), "Value", &[0]).is_err());
    }
}

#[test]
fn an_array_that_the_engine_left_out_is_an_error_and_not_zeros() {
    let model = model_on(&FakeCluster::new([vec![optimum(0, 8.0)]]), b'C');
    solve(&model).unwrap();
    let state = model.state().unwrap();
    assert_eq!(infos::of_columns(&state, "value", &[3]), Ok(vec![8.0]));
    assert!(infos::of_columns(&state, "RedCost", &[3]).is_err());
}

#[test]
fn an_objective_that_was_not_found_is_infinite_on_the_side_that_the_status_tells() {
    let scripts = [INFEASIBLE, UNBOUNDED].map(|status| vec![result(0, status, NONE)]);
    let model = model_on(&FakeCluster::new(scripts), b'I');
    let figures = || ["BestObj", "BestBnd", "BestGap"].map(|name| double(&model, name));
    assert_eq!(figures(), [0.0; 3]);
    solve(&model).unwrap();
    assert_eq!(figures(), [1e30, 1e30, 0.0]);
    solve(&model).unwrap();
    assert_eq!(figures(), [-1e30, -1e30, 1e30]);
}

#[test]
fn the_next_search_has_both_the_programs_start_and_the_last_solution() {
    let cluster = FakeCluster::new(vec![vec![optimum(0, 8.0)]; 3]);
    let model = model_on(&cluster, b'I');
    let start_values = |job: usize| {
        let sent = Bundle::parse(&cluster.jobs()[job].model).unwrap();
        sent.doubles(tag::MIP_STARTS + 2).to_vec()
    };
    model
        .lock()
        .unwrap()
        .problem
        .add_mip_start(&[2], &[5.0])
        .unwrap();
    solve(&model).unwrap();
    solve(&model).unwrap();
    assert_eq!(start_values(0), [5.0]);
    assert_eq!(start_values(1), [&[5.0][..], &[8.0; COLUMNS]].concat());

    // The last solution's columns are no longer the problem's.
    model
        .lock()
        .unwrap()
        .problem
        .delete(Part::Column, &[0])
        .unwrap();
    solve(&model).unwrap();
    assert_eq!(start_values(2), [5.0]);
    assert!(cluster.jobs()[2].start.is_none());
}

#[test]
fn the_programs_lp_solution_becomes_a_basis_which_stands_in_for_crossover() {
    let cluster = FakeCluster::new([vec![optimum(0, 8.0)]]);
    let model = model_on(&cluster, b'C');
    set(&model, "LpMethod", 3.0);
    let (mut given, mut values) = (Bundle::default(), vec![0.0; COLUMNS]);
    values[..3].copy_from_slice(&[1e-9, 4.0, 10.0]);
    given.put(tag::VALUES, values);
    model.state().unwrap().give_lp_solution(given).unwrap();
    assert_eq!(
        (integer(&model, "LpStatus"), double(&model, "LpObjval")),
        (0, 0.0)
    );

    solve(&model).unwrap();
    let job = &cluster.jobs()[0];
    let sent = Bundle::parse(&job.model).unwrap();
    assert_eq!(sent.bytes(tag::COLUMN_BASIS)[..4], [0, 1, 2, 0]);
    assert!(sent_parameters(job).is_empty());
}

#[test]
fn a_log_callback_can_read_the_problem_but_not_change_it_and_gets_one_line_at_a_time() {
    let cluster = FakeCluster::new([vec![log(0, "one\nline\0"), optimum(0, 8.0)]]);
    let model = model_on(&cluster, b'C');
    let heard = Arc::new(Mutex::new(Vec::new()));
    let (same_model, notes) = (Arc::downgrade(&model), heard.clone());
    model.lock().unwrap().listeners.callback = Some(Arc::new(move |line| {
        let model = same_model.upgrade().unwrap();
        let note = (
            line.to_owned(),
            integer(&model, "Cols"),
            model.idle_state().is_ok(),
        );
        notes.lock().unwrap().push(note);
    }));
    solve(&model).unwrap();
    assert_eq!(
        *heard.lock().unwrap(),
        [("one\\u000aline\\u0000".into(), 20, false)]
    );
    assert!(model.idle_state().is_ok());
}

#[test]
fn an_interrupt_before_a_solve_does_not_stop_it() {
    let model = model_on(&FakeCluster::new([vec![optimum(5, 8.0)]]), b'C');
    model.interrupt();
    solve(&model).unwrap();
    assert_eq!(integer(&model, "LpStatus"), 1);
}

#[test]
fn an_interrupt_ends_the_wait_for_a_token_that_an_unknown_parameter_needs() {
    let cluster = FakeCluster::new([]);
    cluster.world().nodes[A].tokens = Some(0);
    let session = cluster.session("Cluster=a WaitTime=600");
    let model = Arc::new(SharedModel::new(session, ModelState::default()));
    let same_model = model.clone();
    model.interrupt();
    cluster.after(5.0, move |_| same_model.interrupt());
    let failure = parameters::find(&model, "Novel").unwrap_err();
    assert_eq!(
        (failure.code, cluster.now().round()),
        (code::CANCELLED, 5.0)
    );
}

#[test]
fn each_kind_of_status_has_only_the_values_that_its_callers_know() {
    for (status, of_lp, of_mip) in [
        (4, 9, 4),
        (5, 5, 9),
        (6, 9, 6),
        (7, 7, 9),
        (12, 9, 9),
        (20, 1, 1),
        (21, 9, 9),
    ] {
        for (kind, name, expected) in [(b'C', "LpStatus", of_lp), (b'I', "MipStatus", of_mip)] {
            let model = model_on(&FakeCluster::new([vec![result(0, status, 8.0)]]), kind);
            solve(&model).unwrap();
            let found = (integer(&model, "Status"), integer(&model, name));
            assert_eq!(found, (status as i32, expected));
        }
    }
}

#[test]
fn an_engine_that_takes_no_callback_solves_without_one_unless_it_could_add_constraints() {
    for (contexts, sent) in [
        (MIPNODE, &[MIPNODE, 0][..]),
        (MIPNODE | MIPSOL, &[MIPNODE | MIPSOL]),
    ] {
        let cluster =
            FakeCluster::new([vec![failure(0, code::UNSUPPORTED)], vec![optimum(0, 8.0)]]);
        let model = model_on(&cluster, b'I');
        let function = Arc::new(|_| ());
        model.lock().unwrap().callback = Some(Callback { contexts, function });
        assert_eq!(solve(&model).is_ok(), sent.len() == 2);
        let jobs = cluster.jobs();
        assert_eq!(
            Vec::from_iter(jobs.iter().map(|it| it.order().callback_contexts)),
            sent
        );
    }
}

#[test]
fn a_lazy_constraint_in_an_iis_is_warned_of_and_not_counted_among_the_rows() {
    let mut found = result(0, INFEASIBLE, NONE);
    for tag in [tag::IIS_ROW_LOWER, tag::IIS_ROW_UPPER] {
        found.arrays.put(tag, vec![1_u8]);
    }
    let model = model_on(&FakeCluster::new([vec![found]]), b'I');
    let heard = Arc::new(Mutex::new(String::new()));
    let notes = heard.clone();
    model.lock().unwrap().listeners.callback =
        Some(Arc::new(move |it| *notes.lock().unwrap() += it));
    model.run(JobAction::ComputeIis, &[]).unwrap();
    assert_eq!(
        (integer(&model, "HasIIS"), integer(&model, "IISRows")),
        (1, 0)
    );
    assert!(heard.lock().unwrap().contains("also has lazy constraints"));
}

#[test]
fn a_solve_that_finds_no_basis_does_not_show_the_one_before() {
    let mut first = optimum(0, 8.0);
    first.arrays.put(tag::COLUMN_BASIS, vec![0_u8; COLUMNS]);
    let scripts = [vec![first], vec![result(0, INFEASIBLE, NONE)]];
    let model = model_on(&FakeCluster::new(scripts), b'C');
    for has_basis in [1, 0] {
        solve(&model).unwrap();
        assert_eq!(integer(&model, "HasBasis"), has_basis);
    }
}
