//! An open session: its turns, its parameters, and the ways in which it ends.

use std::sync::Arc;
use std::thread;

use super::cluster_with;
use crate::error::code;
use crate::link::StopSignal;
use crate::run::status::{INTERRUPTED, OPTIMAL};
use crate::run::{JobMonitor, Unwatched};
use crate::session::fakes::*;
use crate::wire::messages::{Body, JobAction, SessionRevoked};

const REVOKED: &str = "the session was ended by administrator root";

struct Logging<F>(F);

impl<F: FnMut()> JobMonitor for Logging<F> {
    fn log(&mut self, _: &[String]) {
        self.0();
    }
}

fn revoke(cluster: &FakeCluster) {
    let message = REVOKED.into();
    (cluster.world()).tell("s1", Body::SessionRevoked(SessionRevoked { message }));
}

#[test]
fn closing_frees_the_token_even_if_the_link_is_cut_and_refuses_later_jobs() {
    for is_cut in [false, true] {
        let cluster = cluster_with(1);
        let mut client = Client::new(&cluster, "");
        client.solve().unwrap();
        if is_cut {
            cluster.fail(A, Reach::Up, FOR_EVER);
        }
        client.session.close();
        assert!(client.session.is_closed() && cluster.sessions_at(A).is_empty());
        assert_eq!(client.solve().unwrap_err().code, code::SESSION_ENDED);
    }
}

#[test]
fn a_session_that_is_closed_during_an_outage_is_ended_after_it() {
    let cluster = cluster_with(1);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    cluster.fail(A, Reach::Silent, 100.0);
    drop(client);
    cluster.pause(130.0);
    assert!(cluster.sessions_at(A).is_empty());
}

#[test]
fn a_solve_whose_session_is_closed_does_not_move_on() {
    let cluster = FakeCluster::new([vec![log(1, "a")]]);
    let mut client = Client::new(&cluster, "");
    let session = Arc::clone(&client.session);
    let ended = client.solve_with(&mut Logging(|| session.close()));
    assert_eq!(ended.unwrap_err().code, code::SESSION_ENDED);
    assert!(cluster.sessions_at(A).is_empty() && cluster.warnings().is_empty());
}

#[test]
fn an_idle_session_mends_a_cut_link_to_keep_its_token() {
    let cluster = cluster_with(1);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    for _ in 0..3 {
        cluster.fail(A, Reach::Up, FOR_EVER);
        cluster.pause(1.0);
        assert_eq!(cluster.world().live_links(), 1);
    }
    assert!(cluster.warnings().is_empty() && cluster.clock.is_idle());
}

#[test]
fn the_programs_end_frees_all_tokens_and_an_exit_handler_may_still_solve() {
    let cluster = cluster_with(2);
    let mut clients = [(); 2].map(|()| Client::new(&cluster, ""));
    clients.iter_mut().for_each(|it| drop(it.solve().unwrap()));
    cluster.lenders.leave_all();
    assert!(cluster.sessions_at(A).is_empty());
    assert_eq!(clients[0].outcome(), (OPTIMAL, 8.0));
}

#[test]
fn a_solve_that_runs_at_the_programs_end_takes_no_new_token() {
    let cluster = FakeCluster::new([Vec::new()]);
    cluster.after(5.0, |it| it.lenders.leave_all());
    let mut client = Client::new(&cluster, "");
    assert_eq!(client.solve().unwrap_err().code, code::SESSION_ENDED);
    assert!(cluster.sessions_at(A).is_empty());
}

#[test]
fn a_revoked_session_refuses_solves_and_writes_on_a_token_that_it_gives_back() {
    let cluster = cluster_with(1);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    revoke(&cluster);
    assert_eq!(cluster.warnings(), [REVOKED]);

    client.task.order.set_action(JobAction::Write);
    client.solve().unwrap();
    assert!(cluster.sessions_at(A).is_empty());

    client.task.order.set_action(JobAction::Solve);
    let error = client.solve().unwrap_err();
    assert_eq!(
        (error.code, &*error.message),
        (code::SESSION_ENDED, REVOKED)
    );
}

#[test]
fn a_revoked_solve_does_not_move_to_another_node() {
    let cluster = FakeCluster::new([vec![shutdown(5, 10.0)]]);
    cluster.after(2.0, revoke);
    assert_eq!(Client::new(&cluster, "").outcome(), (INTERRUPTED, 10.0));
}

#[test]
fn threads_take_turns_on_one_token() {
    let cluster = FakeCluster::new(vec![vec![optimum(2, 8.0)]; 40]);
    let session = cluster.session("");
    thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                let mut client = Client::of(&session);
                (0..10).for_each(|_| assert_eq!(client.outcome(), (OPTIMAL, 8.0)));
            });
        }
    });
    assert_eq!(cluster.dials_of(A).len(), 1);
}

#[test]
fn a_log_callback_cannot_solve_and_a_stop_ends_another_threads_wait_for_its_turn() {
    let cluster = FakeCluster::new([vec![log(0, "a"), optimum(1, 8.0)]]);
    let session = cluster.session("");
    let mut other = Client::of(&session);
    let mut monitor = Logging(|| {
        assert_eq!(other.solve().unwrap_err().code, code::INVALID);
        other.stop.raise();
        let wait = || (other.model).run(other.task.clone(), false, &mut Unwatched, &other.stop);
        let ended = thread::scope(|threads| threads.spawn(wait).join().unwrap());
        assert_eq!(ended.unwrap().status, INTERRUPTED);
    });
    Client::of(&session).solve_with(&mut monitor).unwrap();
    assert!(other.stop.is_raised());
}

#[test]
fn a_parameter_is_asked_for_once_in_any_letter_case() {
    let (cluster, stop) = (cluster_with(1), StopSignal::new());
    let session = cluster.session("");
    let name_of = |name| session.parameter(name, &stop).unwrap().map(|it| it.name);
    let found = ["threads", "THREADS", "other", "Other"].map(name_of);
    let known = || Some("Threads".to_owned());
    assert_eq!(found, [known(), known(), None, None]);
    // The session's opening, and two questions.
    assert_eq!(cluster.world().heard.len(), 3);
}

#[test]
fn a_question_about_a_parameter_is_not_asked_for_ever() {
    let cluster = cluster_with(1);
    // Each link brings the session, and is cut at the question.
    cluster.cut_at((3..1000).step_by(3));
    let asked = cluster.session("").parameter("Threads", &StopSignal::new());
    assert!(asked.unwrap_err().message.ends_with("too many times"));
}
