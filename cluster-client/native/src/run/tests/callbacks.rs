//! Callbacks that steer a solve.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

use crate::error::{Result, code};
use crate::link::StopSignal;
use crate::run::questions::LazyRows;
use crate::run::status::{INTERRUPTED, OPTIMAL, TIMEOUT, UNFINISHED};
use crate::run::{Answer, JobMonitor, JobResult, Question, Row, Vector};
use crate::session::ClusterSession;
use crate::session::fakes::*;
use crate::wire::bundle::Bundle;
use crate::wire::tag;

const MIPSOL: u32 = 2;
const CRASHED: i32 = code::ENGINE_CRASHED;

struct Calling<F>(F);

impl<F: FnMut(&Question) -> Answer> JobMonitor for Calling<F> {
    fn ask(&mut self, question: &Question) -> Answer {
        self.0(question)
    }
}

/// A steered model, and what its callback can reach.
struct Program {
    client: Client,
    callback: Callback,
}

struct Callback {
    cluster: FakeCluster,
    session: Arc<ClusterSession>,
    stop: StopSignal,
    /// Each candidate's value, or each subproblem's.
    seen: Vec<f64>,
    /// The codes of the subproblems that failed.
    errors: Vec<i32>,
}

type Action = fn(&mut Callback, &Question) -> Answer;

fn start(scripts: impl IntoIterator<Item = Script>, keys: &str) -> (FakeCluster, Program) {
    let cluster = FakeCluster::new(scripts);
    let client = steered(&cluster.session(keys));
    let callback = Callback {
        cluster: cluster.clone(),
        session: Arc::clone(&client.session),
        stop: client.stop.clone(),
        seen: Vec::new(),
        errors: Vec::new(),
    };
    (cluster, Program { client, callback })
}

fn steered(session: &Arc<ClusterSession>) -> Client {
    let mut client = small(session);
    client.task.order.callback_contexts = MIPSOL;
    client
}

fn small(session: &Arc<ClusterSession>) -> Client {
    let mut client = Client::of(session);
    client.task.model = model(1.0, vec![1.0; COLUMNS]);
    client
}

impl Program {
    fn solve(
        &mut self,
        mut act: impl FnMut(&mut Callback, &Question) -> Answer,
    ) -> Result<JobResult> {
        let mut monitor = Calling(|question: &Question| act(&mut self.callback, question));
        self.client.solve_with(&mut monitor)
    }

    fn outcome(&mut self, act: impl FnMut(&mut Callback, &Question) -> Answer) -> (u32, f64) {
        outcome(&self.solve(act).unwrap())
    }
}

fn at_least(right_side: f64) -> Answer {
    let terms = Vector {
        columns: vec![0],
        values: vec![1.0],
    };
    let row = Row {
        terms,
        sense: b'G',
        right_side,
    };
    Answer {
        lazy_rows: vec![row],
        ..Answer::default()
    }
}

fn refuse_below_10(callback: &mut Callback, question: &Question) -> Answer {
    let value = question.point[0];
    callback.seen.push(value);
    if value < 10.0 {
        at_least(value + 1.0)
    } else {
        Answer::default()
    }
}

fn ask_a_subproblem(callback: &mut Callback, _: &Question) -> Answer {
    match small(&callback.session).solve() {
        Ok(ended) => {
            callback.seen.push(ended.objective);
            at_least(ended.objective)
        }
        Err(error) => {
            callback.errors.push(error.code);
            callback.stop.raise();
            Answer::default()
        }
    }
}

fn sides_of(arrays: &Bundle) -> Vec<f64> {
    arrays.doubles(tag::CALLBACK_LAZY_ROWS + 4).to_vec()
}

fn carried_by(job: &Job) -> Vec<f64> {
    job.start.as_ref().map(sides_of).unwrap_or_default()
}

/// `jobs` gives the right-hand sides in each job's start, and then those in each of its answers.
fn check_at_any_cut(scripts: &[Script], action: Action, seen: &[f64], jobs: &str) {
    let check = |cuts: &[usize]| {
        let (cluster, mut program) = start(scripts.to_vec(), "");
        let Callback { session, stop, .. } = &program.callback;
        session.parameter("Threads", stop).unwrap();
        cluster.cut_at(cuts.iter().copied());
        assert_eq!(program.outcome(action), (OPTIMAL, 12.0), "{cuts:?}");
        assert_eq!(program.callback.seen, seen, "{cuts:?}");
        let heard = cluster.jobs().into_iter().map(|job| {
            let answers = Vec::from_iter(job.answers.iter().map(sides_of));
            format!("{:.0?} {answers:.0?}", carried_by(&job))
        });
        assert_eq!(Vec::from_iter(heard).join("; "), jobs, "{cuts:?}");
        cluster.world().frames
    };
    for frame in 1..=check(&[]) {
        check(&[frame]);
        check(&[frame, frame + 7]);
    }
}

#[test]
fn a_cut_at_any_frame_calls_the_callback_once_for_each_question() {
    let first = [ask(0, 3.0), log(1, "a"), ask(1, 12.0), incumbent(1, 12.0)];
    let script = [&first[..], &[ask(2, 4.0), optimum(3, 12.0)]].concat();
    let jobs = "[] [[4], [], [5]]";
    check_at_any_cut(&[script], refuse_below_10, &[3.0, 12.0, 4.0], jobs);
}

#[test]
fn the_lazy_rows_go_along_whatever_is_cut() {
    let scripts = [
        vec![ask(0, 3.0), failure(1, CRASHED)],
        vec![ask(0, 4.0), ask(1, 12.0), shutdown(2, 12.0)],
        vec![ask(0, 5.0), absence(1, NONE)],
        vec![optimum(1, 12.0)],
    ];
    let jobs = "[] [[4]]; [4] [[5], []]; [4, 5] [[6]]; [4, 5, 6] []";
    check_at_any_cut(&scripts, refuse_below_10, &[3.0, 4.0, 12.0, 5.0], jobs);
}

#[test]
fn solves_inside_the_callback_run_once_whatever_is_cut() {
    let outer = vec![ask(0, 3.0), ask(1, 4.0), optimum(2, 12.0)];
    let scripts = [outer, vec![optimum(2, 7.0)], vec![optimum(0, 8.0)]];
    let jobs = "[] [[7], [8]]; [] []; [] []";
    check_at_any_cut(&scripts, ask_a_subproblem, &[7.0, 8.0], jobs);
}

#[test]
fn an_answer_is_packed_by_its_tags() {
    let (cluster, mut program) = start([vec![ask(0, 3.0), optimum(0, 12.0)]], "");
    let offered = Vector {
        columns: vec![1, 2],
        values: vec![5.0, 6.0],
    };
    program.outcome(|_, _| Answer {
        cuts: at_least(7.0).lazy_rows,
        solutions: vec![offered.clone(), Vector::default()],
        ..Answer::default()
    });
    let arrays = &cluster.jobs()[0].answers[0];
    let shown = Vec::from_iter(arrays.arrays().map(|(tag, it)| format!("{tag} {it:?}")));
    let cut =
        "185 Ints([0, 1]) 186 Ints([0]) 187 Doubles([1.0]) 188 Bytes([71]) 189 Doubles([7.0])";
    let solutions = "190 Ints([0, 2, 2]) 191 Ints([1, 2]) 192 Doubles([5.0, 6.0])";
    assert_eq!(shown.join(" "), format!("{cut} {solutions}"));
}

#[test]
fn a_node_that_is_lost_during_a_question_hands_on_the_rows_and_the_best_solution() {
    let first = vec![ask(0, 12.0), incumbent(0, 12.0), ask(1, 3.0)];
    let (cluster, mut program) = start([first, vec![result(1, TIMEOUT, NONE)]], "Failovers=1");
    let ended = program.outcome(|callback, question| {
        if question.objective == 3.0 {
            cluster.fail(A, Reach::Closed, FOR_EVER);
        }
        refuse_below_10(callback, question)
    });
    assert_eq!(ended, (TIMEOUT, 12.0));
    let carried = cluster.jobs()[1].start.clone().unwrap();
    assert_eq!(sides_of(&carried), [4.0]);
    assert_eq!(carried.doubles(tag::VALUES), [12.0; COLUMNS]);
}

#[test]
fn a_solve_inside_a_callback_fails_over_first_and_its_outer_solve_afterwards() {
    let lines = [ask(0, 3.0), log(0, "a"), optimum(1, 7.0), optimum(1, 12.0)];
    let (cluster, mut program) = start(lines.map(|line| vec![line]), "");
    cluster.after(2.0, |it| it.fail(A, Reach::Closed, FOR_EVER));

    assert_eq!(program.outcome(ask_a_subproblem), (OPTIMAL, 12.0));
    let jobs = cluster.jobs();
    let keys = Vec::from_iter(jobs.iter().map(|job| job.solve.within_key));
    assert_eq!(keys, [0, jobs[0].solve.retry_key, 0, 0]);
    assert_eq!(carried_by(&jobs[3]), [7.0]);
}

#[test]
fn a_stop_that_the_callbacks_solve_meets_first_is_no_failover() {
    for (stopped, keys, warning) in [
        (absence(1, NONE), "Failovers=0", "this client was away"),
        (shutdown(1, NONE), "Failovers=1", "losing a and a"),
    ] {
        let round = [ask(0, 3.0), stopped, optimum(1, 7.0)];
        let lines = [&round[..], &round, &[optimum(1, 12.0)]].concat();
        let (cluster, mut program) = start(lines.into_iter().map(|line| vec![line]), keys);

        let ended = program.solve(ask_a_subproblem).unwrap();

        assert_eq!(outcome(&ended), (OPTIMAL, 12.0));
        assert!(ended.warnings[0].ends_with(warning));
        let last = &cluster.jobs()[6];
        assert_eq!(carried_by(last), [7.0, 7.0]);
        assert!(!last.order().failed_over);
    }
}

#[test]
fn nor_is_a_session_that_has_ended_before_the_callbacks_solve_begins() {
    let lines = [ask(0, 3.0), optimum(1, 7.0), optimum(1, 12.0)];
    let (cluster, mut program) = start(lines.map(|line| vec![line]), "Failovers=0");
    let ended = program.outcome(|callback, question| {
        for session in cluster.world().nodes[A].sessions.values_mut() {
            session.has_ended = true;
        }
        ask_a_subproblem(callback, question)
    });
    assert_eq!(ended, (OPTIMAL, 12.0));
    let told = cluster.warnings().pop().unwrap();
    assert!(told.contains("was stopped because this client was away"));
    assert!(cluster.jobs()[0].solve.send_incumbents);
}

#[test]
fn a_node_that_is_lost_after_such_a_stop_is_a_failover_again() {
    let lines = [ask(0, 3.0), absence(1, NONE), optimum(1, 7.0), log(0, "a")];
    let (cluster, mut program) = start(lines.map(|line| vec![line]), "Failovers=0");
    cluster.after(60.0, |it| it.fail(A, Reach::Closed, FOR_EVER));
    let error = program.solve(ask_a_subproblem).unwrap_err();
    assert_eq!(
        (error.code, cluster.jobs().len()),
        (code::CONNECTION_LOST, 4)
    );
    assert!(cluster.sessions_at(B).is_empty());
}

#[test]
fn a_solution_that_a_later_lazy_row_cuts_off_does_not_overturn_the_optimum() {
    for first in [
        vec![incumbent(0, 3.0), ask(1, 5.0), failure(2, CRASHED)],
        vec![incumbent(0, 3.0), ask(1, 5.0), shutdown(2, 3.0)],
        vec![incumbent(0, 3.0), failure(2, CRASHED)],
    ] {
        let (_, mut program) = start([first, vec![ask(0, 9.0), optimum(1, 12.0)]], "");
        assert_eq!(program.outcome(refuse_below_10), (OPTIMAL, 12.0));
    }
}

#[test]
fn a_job_that_fails_leaves_only_a_solution_that_keeps_the_rows_within_the_tolerance() {
    for (found, tolerance, is_left) in [
        (12.0, 1e-6, true),
        (9.999995, 1e-6, true),
        (9.9995, 1e-4, true),
        (9.9995, 1e-6, false),
    ] {
        let first = [incumbent(0, 3.0), ask(1, 9.0), incumbent(2, found)];
        let (_, mut program) = start([[&first[..], &[failure(4, code::INVALID)]].concat()], "");
        program.client.set("FeasTol", tolerance);
        let ended = program.solve(refuse_below_10);
        let expected = is_left.then_some((UNFINISHED, found)).ok_or(code::INVALID);
        assert_eq!(ended.map(|it| outcome(&it)).map_err(|it| it.code), expected);
    }
}

#[test]
fn each_sense_of_a_lazy_row_cuts_off_its_own_side() {
    for (sense, expected) in [
        (b'L', [false, false, true]),
        (b'G', [true, false, false]),
        (b'E', [true, false, true]),
    ] {
        let mut lazy = LazyRows {
            rows: at_least(5.0).lazy_rows,
            feasibility_tolerance: 0.0,
        };
        lazy.rows[0].sense = sense;
        let is_cut_off = [4.0, 5.0, 6.0].map(|value| lazy.cut_off(&solution(value)));
        assert_eq!(is_cut_off, expected);
    }
}

#[test]
fn a_crash_of_a_solve_inside_a_callback_costs_only_time() {
    let outer = vec![ask(0, 3.0), optimum(0, 12.0)];
    let scripts = [outer, vec![failure(0, CRASHED)], vec![optimum(0, 7.0)]];
    let (_, mut program) = start(scripts, "");
    assert_eq!(program.outcome(ask_a_subproblem), (OPTIMAL, 12.0));
    assert_eq!(program.callback.seen, [7.0]);
}

#[test]
fn a_solve_inside_a_callback_keeps_to_the_node_of_one_that_may_not_fail_over() {
    let (cluster, mut program) = start([vec![ask(0, 3.0)]], "Failovers=0");
    let ended = program.solve(|callback, _| {
        cluster.fail(A, Reach::Closed, FOR_EVER);
        let inner = small(&callback.session).solve().unwrap_err();
        callback.errors.push(inner.code);
        Answer::default()
    });
    assert!(!ended.unwrap_err().message.contains("attach"));
    assert_eq!(program.callback.errors, [code::CONNECTION_LOST]);
    assert!(cluster.sessions_at(B).is_empty());
}

#[test]
fn a_link_that_is_cut_during_a_callback_is_mended_before_that_returns() {
    let (cluster, mut program) = start([vec![ask(0, 12.0), optimum(1, 12.0)]], "");
    let ended = program.outcome(|_, _| {
        cluster.fail(A, Reach::Silent, 30.0);
        cluster.pause(32.0);
        assert_eq!(cluster.world().live_links(), 1);
        Answer::default()
    });
    assert_eq!(ended, (OPTIMAL, 12.0));
}

#[test]
fn a_stop_in_the_callback_does_not_accept_its_candidate() {
    let script = vec![incumbent(0, 12.0), ask(1, 3.0), optimum(1, 3.0)];
    let (cluster, mut program) = start([script], "");
    let ended = program.outcome(|callback, _| {
        callback.stop.raise();
        Answer::default()
    });
    assert_eq!(ended, (INTERRUPTED, 12.0));
    assert!(cluster.jobs()[0].answers.is_empty());
}

#[test]
fn an_interrupt_in_an_answer_ends_the_solve_even_if_the_node_is_lost() {
    for loses_node in [false, true] {
        let script = vec![incumbent(0, 12.0), ask(0, 3.0), optimum(9, 3.0)];
        let (cluster, mut program) = start([script], "");
        let ended = program.outcome(|_, _| {
            if loses_node {
                cluster.fail(A, Reach::Closed, FOR_EVER);
            }
            Answer {
                interrupts: true,
                ..Answer::default()
            }
        });
        assert_eq!(ended, (INTERRUPTED, 12.0));
        assert_eq!(cluster.jobs()[0].answers.is_empty(), loses_node);
    }
}

#[test]
fn a_stop_also_ends_the_callbacks_own_solve() {
    let scripts = [
        vec![incumbent(0, 12.0), ask(0, 3.0)],
        vec![incumbent(0, 7.0)],
    ];
    let (cluster, mut program) = start(scripts, "");
    let stop = program.client.stop.clone();
    cluster.after(5.0, move |_| stop.raise());
    assert_eq!(program.outcome(ask_a_subproblem), (INTERRUPTED, 12.0));
    assert_eq!(program.callback.errors, [code::CANCELLED]);
    assert!(cluster.jobs()[0].answers.is_empty());
}

#[test]
fn a_panic_in_an_inner_solve_leaves_a_session_that_serves_on() {
    let lines = [ask(0, 3.0), log(0, "a"), optimum(0, 9.0)];
    let (cluster, mut program) = start(lines.map(|line| vec![line]), "");
    cluster.after(5.0, |_| panic::resume_unwind(Box::new("a bug")));
    panic::catch_unwind(AssertUnwindSafe(|| program.solve(ask_a_subproblem))).unwrap_err();
    assert_eq!(program.outcome(refuse_below_10), (OPTIMAL, 9.0));
    assert_eq!(cluster.blobs_at(A).len(), 2);
}

#[test]
fn a_model_that_is_made_in_each_call_leaves_no_blobs() {
    let outer = [vec![ask(0, 3.0); 30], vec![optimum(0, 12.0)]].concat();
    let scripts = [vec![outer], vec![vec![optimum(0, 7.0)]; 30]].concat();
    let (_, mut program) = start(scripts, "");
    program.outcome(|callback, question| {
        assert_eq!(callback.cluster.blobs_at(A).len(), 2);
        ask_a_subproblem(callback, question)
    });
    assert_eq!(program.callback.seen, [7.0; 30]);
}

#[test]
fn a_callback_may_wait_for_other_threads_to_solve_and_lends_no_token() {
    let outer = vec![ask(0, 3.0), optimum(0, 12.0)];
    let scripts = [vec![outer], vec![vec![optimum(0, 7.0)]; 4]].concat();
    let (cluster, mut program) = start(scripts, "");
    cluster.world().nodes[A].tokens = Some(1);
    program.outcome(|callback, _| {
        thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| small(&callback.session).solve().unwrap());
            }
        });
        let refused = Client::new(&cluster, "").solve().unwrap_err();
        assert_eq!(refused.code, code::NO_TOKEN);
        Answer::default()
    });
    let jobs = cluster.jobs();
    let keys = Vec::from_iter(jobs[1..].iter().map(|job| job.solve.within_key));
    assert_eq!(keys, [jobs[0].solve.retry_key; 4]);
}

#[test]
fn a_steered_solve_is_refused_in_a_callback_and_waits_in_another_thread() {
    let scripts = [vec![ask(0, 3.0), optimum(0, 12.0)], vec![optimum(0, 7.0)]];
    let (cluster, mut program) = start(scripts, "");
    let mut other = None;
    program.outcome(|callback, _| {
        let mut client = steered(&callback.session);
        assert_eq!(client.solve().unwrap_err().code, code::UNSUPPORTED);
        other = Some(thread::spawn(move || client.outcome()));
        Answer::default()
    });
    assert_eq!(other.unwrap().join().unwrap(), (OPTIMAL, 7.0));
    assert_eq!(cluster.jobs()[1].solve.within_key, 0);
}

#[test]
fn a_server_without_the_capability_gets_no_steered_job() {
    let first = vec![ask(0, 12.0), incumbent(0, 12.0), shutdown(1, 12.0)];
    let (cluster, mut program) = start([first, vec![optimum(0, 3.0)]], "");
    cluster.after(0.5, |it| it.world().nodes[A].is_old = true);
    assert_eq!(program.outcome(refuse_below_10), (UNFINISHED, 12.0));
    let error = program.solve(refuse_below_10).unwrap_err();
    assert!(error.code == code::UNSUPPORTED && error.message.contains("too old"));
    program.client.task.order.callback_contexts = 0;
    assert_eq!(program.client.outcome(), (OPTIMAL, 3.0));
}

#[test]
fn the_incumbent_is_kept_until_a_question_brings_another() {
    let knowing = |is_new| ask(0, 1.0).with_incumbent(12.0, is_new);
    let asked = [ask(0, 1.0), knowing(true), knowing(false), ask(0, 1.0)];
    let (_, mut program) = start([[&asked[..], &[optimum(0, 12.0)]].concat()], "");
    let mut seen = Vec::new();
    program.outcome(|_, question| {
        seen.push(question.incumbent.first().copied());
        Answer::default()
    });
    assert_eq!(seen, [None, Some(12.0), Some(12.0), None]);
}
