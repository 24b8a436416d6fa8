//! Solves over links that fail.

use crate::error::code;
use crate::run::status::{INTERRUPTED, OPTIMAL, TIMEOUT, UNFINISHED};
use crate::session::fakes::*;
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{Body, JobAction};

pub const AGAIN: &str = "the solve was started again after";
const CRASHED: i32 = code::ENGINE_CRASHED;

pub fn endless() -> Script {
    vec![incumbent(1, 10.0)]
}

fn quick(objective: f64) -> Script {
    vec![optimum(1, objective)]
}

/// Node a fails five seconds from now.
pub fn failing(
    scripts: impl IntoIterator<Item = Script>,
    reach: Reach,
    seconds: f64,
) -> FakeCluster {
    let cluster = FakeCluster::new(scripts);
    cluster.after(5.0, move |it| it.fail(A, reach, seconds));
    cluster
}

fn refuse_links_after(cluster: &FakeCluster, seconds: f64) {
    cluster.after(seconds, |it| it.world().nodes[A].reach = Reach::Closed);
}

fn assert_near(seconds: f64, expected: f64) {
    assert!((seconds - expected).abs() <= 2.0, "{seconds} s");
}

/// The scripts of a solve's attempts, and the solve's status and objective.
type Story = (Vec<Script>, (u32, f64));

fn stories() -> [Story; 2] {
    let large = optimum(5, 8.0).with_columns(60);
    let (a, b) = (log(0, "a"), log(3, "b"));
    let plain = vec![a, incumbent(1, 12.0), b, incumbent(3, 10.0), large];
    let each_is_worse = vec![
        vec![log(0, "a"), incumbent(1, 12.0), absence(2, 10.0)],
        vec![log(0, "b"), incumbent(1, 11.0), failure(2, CRASHED)],
        vec![log(0, "c"), shutdown(1, 13.0)],
        vec![log(0, "d"), result(2, TIMEOUT, 14.0)],
    ];
    [
        (vec![plain], (OPTIMAL, 8.0)),
        (each_is_worse, (TIMEOUT, 10.0)),
    ]
}

/// Returns how many frames it took. They are counted from the session's opening.
fn check_story((scripts, expected): &Story, cuts: &[usize], is_old: bool) -> usize {
    let cluster = FakeCluster::new(scripts.clone());
    cluster.world().nodes[A].is_old = is_old;
    let mut client = Client::new(&cluster, "");
    client.session.parameter("Threads", &client.stop).unwrap();
    cluster.cut_at(cuts.iter().copied());

    let ended = client.solve().unwrap();
    client.session.close();

    let frames = cluster.world().frames;
    assert_eq!(outcome(&ended), *expected, "{cuts:?}");
    assert_eq!(cluster.jobs().len(), scripts.len(), "{cuts:?}");
    let lines = scripts.iter().flatten().flat_map(|line| match &line.says {
        Says::Event(Kind::Log(log)) => log.lines.clone(),
        _ => Vec::new(),
    });
    assert_eq!(client.lines, Vec::from_iter(lines), "{cuts:?}");
    cluster.pause(3600.0);
    // A session whose opening was cut is unknown to its client, and is the server's to end.
    assert_eq!(
        [A, B].map(|it| cluster.blobs_at(it).len()),
        [0, 0],
        "{cuts:?}"
    );
    assert!(cluster.clock.is_idle(), "{cuts:?}");
    assert_eq!(cluster.world().live_links(), 0, "{cuts:?}");
    frames
}

#[test]
fn a_cut_at_any_frame_changes_nothing() {
    for story in stories() {
        for frame in 1..=check_story(&story, &[], false) {
            check_story(&story, &[frame], false);
            check_story(&story, &[frame], true);
        }
    }
}

#[test]
fn cuts_at_random_frames_change_nothing() {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for story in stories() {
        let frames = check_story(&story, &[], false);
        for round in 0..200 {
            let cuts = Vec::from_iter((0..2 + below(14)).map(|_| 1 + below(2 * frames)));
            check_story(&story, &cuts, round % 4 == 0);
        }
    }
}

#[test]
fn those_cuts_bite() {
    for frame in 1..20 {
        let cluster = FakeCluster::new(stories()[0].0.clone());
        let mut client = Client::new(&cluster, "");
        client.session.parameter("Threads", &client.stop).unwrap();
        cluster.cut_at([frame]);
        client.solve().unwrap();
        assert_eq!(cluster.dials_of(A).len(), 2, "{frame}");
    }
}

#[test]
fn the_same_solve_goes_on_after_a_reset_and_ten_seconds_of_silence() {
    let script = vec![incumbent(1, 10.0), optimum(60, 8.0)];
    let cluster = failing([script], Reach::Silent, 10.0);
    let ended = Client::new(&cluster, "").solve().unwrap();
    assert_eq!((outcome(&ended), cluster.jobs().len()), ((OPTIMAL, 8.0), 1));
    assert!(ended.warnings.is_empty() && cluster.dials_of(B).is_empty());
}

#[test]
fn a_node_that_answers_while_a_new_session_is_in_the_queue_keeps_its_solve() {
    let cluster = failing([vec![optimum(90, 8.0)]], Reach::Silent, 60.0);
    cluster.world().nodes[B].tokens = Some(0);
    let ended = Client::new(&cluster, "").solve().unwrap();
    assert_eq!((outcome(&ended), cluster.jobs().len()), ((OPTIMAL, 8.0), 1));
    assert!(
        cluster
            .warnings()
            .contains(&"wait in queue of size 1".into())
    );
}

#[test]
fn time_in_a_queue_does_not_count_towards_giving_up() {
    let cluster = failing([endless(), quick(8.0)], Reach::Closed, FOR_EVER);
    cluster.world().nodes[B].tokens = Some(0);
    cluster.after(100.0, |it| it.fail(B, Reach::Closed, 5.0));
    cluster.after(110.0, |it| it.world().nodes[B].tokens = None);
    let mut client = Client::new(&cluster, "ReconnectTime=10");
    assert_eq!(client.outcome(), (OPTIMAL, 8.0));
}

#[test]
fn a_result_that_outlives_its_nodes_restart_is_fetched() {
    let script = vec![incumbent(1, 10.0), optimum(6, 8.0)];
    let cluster = failing([script], Reach::Closed, 60.0);
    let ended = Client::new(&cluster, "Cluster=a").solve().unwrap();
    assert_eq!((outcome(&ended), cluster.jobs().len()), ((OPTIMAL, 8.0), 1));
}

#[test]
fn tuning_goes_on_with_the_rest_of_its_time_and_the_same_limit_for_each_trial() {
    for (given, left) in [(100.0, 70.0), (30.0, 0.01), (0.0, 0.0)] {
        let cluster = FakeCluster::new([vec![absence(30, 10.0)], quick(8.0)]);
        let mut client = Client::new(&cluster, "");
        client.task.order.set_action(JobAction::Tune);
        client.set("TuneTimeLimit", given);

        client.solve().unwrap();

        let sent = cluster.jobs()[1].order().parameters.clone().unwrap().values;
        assert_eq!((sent[0].value, sent[1].value), (1000.0, left));
    }
}

#[test]
fn a_solve_that_was_stopped_for_absence_goes_on_in_a_new_session() {
    let cluster = FakeCluster::new([vec![incumbent(1, 12.0), absence(30, 10.0)], quick(8.0)]);
    let mut client = Client::new(&cluster, "Failovers=0");

    let ended = client.solve().unwrap();

    assert_eq!((outcome(&ended), ended.seconds), ((OPTIMAL, 8.0), 31.0));
    assert_eq!(ended.warnings, [format!("{AGAIN} this client was away")]);
    let told = "job j1 was stopped because this client was away; \
                attempt 2 starts on a from the best solution so far, 10.0";
    assert_eq!(cluster.warnings(), [told]);
    let second = &cluster.jobs()[1];
    let time_limit = second.order().parameters.as_ref().unwrap().values[0].value;
    assert_eq!((&second.start, time_limit), (&Some(solution(10.0)), 970.0));
    assert!(!second.order().failed_over);
    assert_eq!(cluster.sessions_at(A), ["s2"]);
}

#[test]
fn an_old_server_tells_of_an_absence_in_words() {
    let away = result(1, INTERRUPTED, 10.0).with_summary(|it| it.stopped_by = "OrphanLimit".into());
    let cluster = FakeCluster::new([vec![away], quick(8.0)]);
    assert_eq!(Client::new(&cluster, "").outcome(), (OPTIMAL, 8.0));
}

#[test]
fn with_no_node_left_an_absence_is_unfinished_and_a_leaving_nodes_result_stands() {
    for (end, status) in [
        (absence(4, 10.0), UNFINISHED),
        (shutdown(4, 10.0), INTERRUPTED),
    ] {
        let cluster = FakeCluster::new([vec![end]]);
        refuse_links_after(&cluster, 3.0);
        assert_eq!(Client::new(&cluster, "Cluster=a").outcome(), (status, 10.0));
    }
}

#[test]
fn the_twenty_first_absence_is_the_result_and_the_next_solve_gets_a_new_session() {
    let cluster = FakeCluster::new([vec![vec![absence(1, 10.0)]; 21], vec![quick(8.0)]].concat());
    let mut client = Client::new(&cluster, "");
    let ended = client.solve().unwrap();
    assert_eq!(
        (outcome(&ended), cluster.jobs().len()),
        ((INTERRUPTED, 10.0), 21)
    );
    assert!(cluster.sessions_at(A).is_empty());
    assert_eq!(client.outcome(), (OPTIMAL, 8.0));
}

#[test]
fn a_solve_waits_for_a_lone_node_to_restart() {
    let orderly = vec![incumbent(1, 12.0), shutdown(4, 10.0)];
    for (first, fails_over) in [(endless(), true), (orderly, false)] {
        let cluster = FakeCluster::new([first, vec![result(1, TIMEOUT, 11.0)]]);
        refuse_links_after(&cluster, 3.0);
        cluster.after(5.0, |it| it.restart(A, 6.0));

        let ended = Client::new(&cluster, "Cluster=a").solve().unwrap();

        assert_eq!(outcome(&ended), (TIMEOUT, 10.0));
        assert_eq!(ended.warnings, [format!("{AGAIN} losing a")]);
        let told = [
            "cannot reach cluster server a:7878 (Connection refused); trying again for 300 s",
            "job j1 was lost with a; attempt 2 starts on a from the best solution so far, 10.0",
        ];
        assert_eq!(cluster.warnings()[1..], told);
        assert_eq!(cluster.jobs()[1].order().failed_over, fails_over);
    }
}

#[test]
fn a_node_that_stays_down_is_given_up() {
    let cluster = failing([endless()], Reach::Closed, FOR_EVER);
    let ended = Client::new(&cluster, "Cluster=a").solve().unwrap();
    assert_eq!(outcome(&ended), (UNFINISHED, 10.0));
    assert_eq!(ended.stopped_by, "loss of the server");
    assert_near(cluster.now(), 305.0);
}

#[test]
fn with_no_failovers_that_is_soon_an_error() {
    let cluster = failing([endless()], Reach::Closed, FOR_EVER);
    let error = Client::new(&cluster, "Failovers=0").solve().unwrap_err();
    assert_eq!(error.code, code::CONNECTION_LOST);
    assert!(error.message.contains("copt_cmd attach j1"));
    assert_near(cluster.now(), 8.0);
}

#[test]
fn a_solve_waits_for_a_node_that_suits_it() {
    for (refusal, seconds, expected, ends_at) in [
        (code::ENGINE_UNAVAILABLE, 100.0, (OPTIMAL, 8.0), 106.0),
        (code::LIMIT_EXCEEDED, 1000.0, (UNFINISHED, 10.0), 305.0),
        (code::FILTERED, 100.0, (UNFINISHED, 10.0), 5.0),
    ] {
        let cluster = FakeCluster::new([endless(), quick(8.0)]);
        cluster.after(4.0, move |it| it.world().nodes[A].refusal = Some(refusal));
        cluster.after(5.0, |it| it.restart(A, 0.0));
        cluster.after(5.0 + seconds, |it| it.world().nodes[A].refusal = None);
        assert_eq!(Client::new(&cluster, "Cluster=a").outcome(), expected);
        assert_near(cluster.now(), ends_at);
    }
}

fn failed_over_from_a(reach: Reach, seconds: f64) -> (FakeCluster, Client) {
    let cluster = failing([endless(), quick(8.0)], reach, seconds);
    let mut client = Client::new(&cluster, "");
    let ended = client.solve().unwrap();
    assert_eq!(outcome(&ended), (OPTIMAL, 8.0));
    assert_eq!(cluster.sessions_at(B).len(), 1);
    cluster.world().nodes[A].dialled_at.clear();
    (cluster, client)
}

fn named_as_abandoned(cluster: &FakeCluster) -> Vec<String> {
    let world = cluster.world();
    let proofs = world.heard.iter().flat_map(|(_, body)| match body {
        Body::Drop(drop) => &drop.abandoned[..],
        _ => &[],
    });
    proofs.map(|proof| proof.session_id.clone()).collect()
}

#[test]
fn a_session_that_was_only_cut_off_is_named_at_once_and_closed_when_it_can_be() {
    let (cluster, _client) = failed_over_from_a(Reach::Silent, 600.0);
    assert_eq!(named_as_abandoned(&cluster), ["s1"]);
    assert_eq!(cluster.sessions_at(A), ["s1"]);
    cluster.pause(630.0);
    assert!(cluster.sessions_at(A).is_empty() && cluster.clock.is_idle());
    let dials = cluster.dials_of(A);
    let pauses = Vec::from_iter(dials.windows(2).map(|two| (two[1] - two[0]).round()));
    assert_eq!(pauses[..5], [4.0, 8.0, 16.0, 30.0, 30.0]);
}

#[test]
fn an_abandoned_session_is_named_on_each_new_link_and_not_for_ever() {
    for (reach, seconds) in [(Reach::Closed, 20.0), (Reach::Silent, 12.0 * 3600.0)] {
        let (cluster, _client) = failed_over_from_a(reach, FOR_EVER);
        cluster.fail(B, Reach::Up, FOR_EVER);
        cluster.pause(seconds - 2.0);
        assert!(!cluster.clock.is_idle());
        cluster.pause(32.0);
        assert!(cluster.clock.is_idle());
        cluster.fail(B, Reach::Up, FOR_EVER);
        cluster.pause(1.0);
        assert_eq!(named_as_abandoned(&cluster), ["s1", "s1"]);
    }
}

#[test]
fn a_session_that_its_node_has_forgotten_is_not_abandoned() {
    let cluster = FakeCluster::new([endless(), quick(8.0)]);
    cluster.after(5.0, |it| it.restart(A, 0.0));
    Client::new(&cluster, "").solve().unwrap();
    assert!(named_as_abandoned(&cluster).is_empty() && cluster.clock.is_idle());
}

/// An old job whose result would take 40 links.
fn behind_gateway(line: &str, is_old: bool) -> (FakeCluster, Client) {
    let large = optimum(120, 8.0).with_columns(1000);
    let cluster = FakeCluster::new([vec![incumbent(1, 10.0), log(120, line), large], quick(7.0)]);
    cluster.world().nodes[A].is_old = is_old;
    cluster.after(100.0, |it| it.world().gateway_bytes = Some(4 * CHUNK_BYTES));
    let client = Client::new(&cluster, "");
    (cluster, client)
}

#[test]
fn a_result_that_is_cut_each_time_resumes_where_it_was_cut() {
    let (cluster, mut client) = behind_gateway("", false);
    assert_eq!(client.outcome(), (OPTIMAL, 8.0));
    assert!(cluster.dials_of(A).len() > 30);
    assert_eq!(cluster.now(), 120.0);
}

#[test]
fn retries_pause_and_end_if_the_server_begins_again_each_time() {
    let (cluster, mut client) = behind_gateway("", true);
    let ended = client.solve().unwrap();
    assert_eq!(outcome(&ended), (UNFINISHED, 10.0));
    assert!(ended.warnings[0].contains("too many times"));
    // Two links brought news, and 21 none.
    assert_eq!(cluster.dials_of(A).len(), 23);
    assert_near(cluster.now(), 120.0 + 0.2 + 0.4 + 0.8 + 1.6 + 15.0 * 2.0);
}

#[test]
fn closing_leaves_a_result_that_the_user_was_told_to_attach() {
    let (cluster, mut client) = behind_gateway("", true);
    assert!(client.solve().unwrap().warnings[0].contains("copt_cmd attach"));
    client.session.close();
    assert_eq!(cluster.sessions_at(A), ["s1"]);
    assert!(cluster.clock.is_idle());
}

#[test]
fn a_result_that_was_given_up_does_not_hold_back_the_next_solve() {
    let (_, mut client) = behind_gateway("", true);
    client.solve().unwrap();
    assert_eq!(client.outcome(), (OPTIMAL, 7.0));
}

#[test]
fn a_stop_ends_the_retries() {
    let (cluster, mut client) = behind_gateway("stop", false);
    assert_eq!(client.outcome(), (INTERRUPTED, 10.0));
    assert_eq!(cluster.dials_of(A).len(), 3);
}

#[test]
fn a_solve_that_is_stopped_during_an_outage_returns_at_once_and_is_ended_after_it() {
    let cluster = failing([endless(), quick(8.0)], Reach::Silent, 600.0);
    let mut client = Client::new(&cluster, "Cluster=a");
    let stop = client.stop.clone();
    cluster.after(50.0, move |_| stop.raise());
    assert_eq!(client.outcome(), (INTERRUPTED, 10.0));
    assert_eq!(cluster.now(), 50.0);
    cluster.pause(700.0);
    assert!(cluster.sessions_at(A).is_empty());
    assert_eq!(client.outcome(), (OPTIMAL, 8.0));
}

#[test]
fn a_heartbeat_after_the_jobs_start_is_news() {
    let cluster = FakeCluster::new([vec![optimum(300, 8.0)]]);
    for third in 1..100 {
        let second = 3.0 * f64::from(third);
        cluster.after(second, |it| it.fail(A, Reach::Up, FOR_EVER));
    }
    assert_eq!(Client::new(&cluster, "").outcome(), (OPTIMAL, 8.0));
}

#[test]
fn the_next_solve_first_stops_a_job_that_was_given_up() {
    let away = vec![incumbent(1, 10.0), absence(20, 10.0)];
    for (first, session) in [(endless(), "s1"), (away, "s2")] {
        let cluster = failing([first, quick(8.0)], Reach::Silent, 30.0);
        let mut client = Client::new(&cluster, "ReconnectTime=10");
        assert_eq!(client.outcome(), (UNFINISHED, 10.0));
        cluster.pause(30.0);
        let ended = client.solve().unwrap();
        assert_eq!((outcome(&ended), cluster.jobs().len()), ((OPTIMAL, 8.0), 2));
        assert_eq!(cluster.sessions_at(A), [session]);
        let last = &cluster.jobs()[1].solve;
        assert_eq!(cluster.blobs_at(A), [last.model_id, last.keep_id]);
    }
}
