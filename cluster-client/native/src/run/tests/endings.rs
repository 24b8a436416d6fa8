//! Jobs that fail, and results that an earlier attempt bears on.

use super::recovery::{AGAIN, endless, failing};
use crate::error::code;
use crate::run::status::{INFEASIBLE, NUMERICAL, TIMEOUT, UNFINISHED};
use crate::session::fakes::*;
use crate::wire::messages::JobAction;

const CRASHED: i32 = code::ENGINE_CRASHED;

#[test]
fn a_crash_fails_over_in_the_same_session_until_no_failover_is_left() {
    let crash = |found| vec![incumbent(1, found), failure(2, CRASHED)];
    let cluster = FakeCluster::new([crash(10.0), vec![failure(2, CRASHED)], crash(9.0)]);
    let mut client = Client::new(&cluster, "");

    let ended = client.solve().unwrap();

    assert_eq!(outcome(&ended), (UNFINISHED, 9.0));
    assert_eq!(ended.stopped_by, "a failure of the job");
    let (cause, again) = (
        "it broke; see the log",
        format!("{AGAIN} its solver crashed"),
    );
    assert_eq!(ended.warnings, [cause, &again]);
    let next = "job j1 crashed on a; attempt 2 starts on a from the best solution so far, 10.0";
    assert_eq!(cluster.warnings()[..2], [cause, next]);
    let marks = Vec::from_iter(cluster.jobs().iter().map(|job| job.order().failed_over));
    assert_eq!(marks, [false, true, true]);
    assert_eq!(cluster.sessions_at(A), ["s1"]);
}

#[test]
fn another_failure_returns_the_best_solution() {
    let cluster = FakeCluster::new([vec![incumbent(1, 10.0), failure(2, code::LIMIT_EXCEEDED)]]);
    let ended = Client::new(&cluster, "").solve().unwrap();
    assert_eq!(outcome(&ended), (UNFINISHED, 10.0));
    assert_eq!(ended.warnings, ["it broke; see the log"]);
}

#[test]
fn a_failure_is_an_error_with_no_solution_or_no_failovers() {
    for (mut script, code, keys) in [
        (Vec::new(), CRASHED, ""),
        (endless(), CRASHED, "Failovers=0"),
        (Vec::new(), code::SESSION_ENDED, ""),
    ] {
        script.push(failure(2, code));
        let ended = Client::new(&FakeCluster::new([script]), keys).solve();
        assert_eq!(ended.unwrap_err().code, code);
    }
}

#[test]
fn a_dismissal_for_breaking_the_protocol_is_not_tried_again() {
    let cluster = FakeCluster::new([Vec::new()]);
    cluster.after(5.0, |it| it.world().tell("s1", refusal(code::PROTOCOL)));
    let error = Client::new(&cluster, "").solve().unwrap_err();
    assert_eq!((error.code, cluster.dials_of(A).len()), (code::PROTOCOL, 1));
}

#[test]
fn a_job_whose_events_cannot_be_read_is_stopped_at_once() {
    let cluster = FakeCluster::new([endless()]);
    cluster.world().garbles_data = true;
    let mut client = Client::new(&cluster, "");
    assert_eq!(client.solve().unwrap_err().code, code::PROTOCOL);
    assert!(cluster.jobs()[0].has_ended(cluster.now()));
}

#[test]
fn a_proof_that_contradicts_an_earlier_solution_is_no_verdict() {
    let proof = result(1, INFEASIBLE, NONE);
    let cluster = failing([endless(), vec![proof]], Reach::Closed, FOR_EVER);
    let ended = Client::new(&cluster, "").solve().unwrap();
    assert_eq!(outcome(&ended), (NUMERICAL, 10.0));
    let contradiction = "an earlier attempt found a solution with the objective 10.0, \
                         which the last attempt's INFEASIBLE contradicts";
    assert_eq!(
        ended.warnings,
        [contradiction, &format!("{AGAIN} losing a")]
    );
}

#[test]
fn the_direction_is_that_of_the_figures_or_else_the_models() {
    for (of_model, of_figures, best) in [(-1.0, 0, 12.0), (1.0, 0, 10.0), (0.0, -1, 12.0)] {
        let attempts = [incumbent(1, best), result(1, TIMEOUT, 22.0 - best)];
        let scripts = attempts.map(|line| vec![line.with_direction(of_figures)]);
        let mut client = Client::new(&failing(scripts, Reach::Closed, FOR_EVER), "");
        client.task.model = model(of_model, Vec::new());
        assert_eq!(client.outcome(), (TIMEOUT, best));
    }
}

#[test]
fn what_a_relaxation_has_found_is_not_taken_for_a_solution() {
    let cluster = FakeCluster::new([vec![absence(1, 10.0)], vec![result(1, INFEASIBLE, NONE)]]);
    let mut client = Client::new(&cluster, "");
    client.task.order.set_action(JobAction::FeasRelax);
    assert_eq!(client.solve().unwrap().status, INFEASIBLE);
    assert_eq!(cluster.jobs()[1].start, None);
}
