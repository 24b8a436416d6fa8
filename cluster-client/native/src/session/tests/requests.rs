//! Asking for the first token.

use super::cluster_with;
use crate::error::code;
use crate::run::status::INTERRUPTED;
use crate::session::fakes::*;
use crate::wire::messages::{Body, OpenSession};

fn requests(cluster: &FakeCluster) -> Vec<OpenSession> {
    let heard = cluster.world().heard.clone().into_iter();
    let requests = heard.filter_map(|(_, body)| match body {
        Body::OpenSession(request) => Some(request),
        _ => None,
    });
    requests.collect()
}

#[test]
fn a_session_that_runs_no_job_connects_to_nothing() {
    let cluster = cluster_with(1);
    let client = Client::new(&cluster, "");
    drop(client);
    assert!(cluster.dials_of(A).is_empty() && cluster.notices().is_empty());
}

#[test]
fn the_first_job_asks_each_server_in_turn_and_says_so() {
    let cluster = cluster_with(1);
    cluster.fail(A, Reach::Closed, FOR_EVER);
    let mut client = Client::new(&cluster, "Priority=7");
    client.solve().unwrap();
    assert_eq!(cluster.sessions_at(B).len(), 1);
    let told = [
        "[ Info] wait for server in 0 / 0 secs",
        "[ Info] connecting to cluster server a:7878",
        "[ Info] connecting to cluster server b:7878",
        "[ Info] session opened on b with engine highs:1",
    ];
    assert_eq!(cluster.notices(), told);
    assert_eq!(requests(&cluster)[0].priority, 7);
}

#[test]
fn only_a_passing_refusal_leads_to_the_next_server() {
    for (refusal, expected) in [
        (code::SHUTTING_DOWN, Ok(1)),
        (code::TOO_MANY_CONNECTIONS, Ok(1)),
        (code::FILTERED, Err(code::FILTERED)),
    ] {
        let cluster = cluster_with(1);
        cluster.world().nodes[A].refusal = Some(refusal);
        let mut client = Client::new(&cluster, "");
        let sessions_at_b = client.solve().map(|_| cluster.sessions_at(B).len());
        assert_eq!(sessions_at_b.map_err(|it| it.code), expected);
    }
}

#[test]
fn a_first_request_that_fails_leaves_the_session_usable_with_the_same_patience() {
    let cluster = cluster_with(0);
    let mut client = Client::new(&cluster, "Cluster=a");
    cluster.fail(A, Reach::Closed, 1.0);
    assert_eq!(client.solve().unwrap_err().code, code::UNREACHABLE);
    cluster.pause(1.0);
    assert_eq!(client.solve().unwrap_err().code, code::NO_TOKEN);
    assert_eq!(cluster.now(), 1.0);
    cluster.world().nodes[A].tokens = Some(1);
    client.solve().unwrap();
    let refused = "server error: \"refused with 129\", code = 129";
    assert_eq!(cluster.warnings(), [refused]);
}

#[test]
fn wait_time_covers_an_unreachable_server_and_the_queue_together() {
    let cluster = cluster_with(0);
    cluster.fail(A, Reach::Closed, 3.0);
    let ended = Client::new(&cluster, "Cluster=a WaitTime=5").solve();
    let error = ended.unwrap_err();
    assert_eq!((error.code, cluster.now()), (code::QUEUE_TIMEOUT, 5.0));
    assert!(error.message.starts_with("timeout at waiting for server"));
    let told = [
        "[ Info] wait for license in  2 / 5 secs",
        "[ Warn] wait in queue of size 1",
        "[ Info] place 1 in the queue: no token is free",
        "[ Info] wait for license in  4 / 5 secs",
    ];
    assert_eq!(cluster.notices()[2..], told);
}

#[test]
fn a_request_that_loses_its_link_in_the_queue_keeps_its_seniority() {
    let cluster = cluster_with(0);
    cluster.after(10.0, |it| it.fail(A, Reach::Up, FOR_EVER));
    cluster.after(20.0, |it| it.world().nodes[A].tokens = Some(1));
    let mut client = Client::new(&cluster, "Cluster=a WaitTime=60");
    client.solve().unwrap();
    let again = &requests(&cluster)[1];
    assert_eq!((again.waited_millis, again.wait_millis), (10_500, 49_500));
}

#[test]
fn a_stop_ends_the_wait_in_the_queue_and_leaves_it() {
    let cluster = cluster_with(0);
    let mut client = Client::new(&cluster, "WaitTime=600");
    let stop = client.stop.clone();
    cluster.after(7.0, move |_| stop.raise());

    let ended = client.solve().unwrap();

    assert_eq!((ended.status, ended.has_solution()), (INTERRUPTED, false));
    assert_eq!(cluster.now(), 7.0);
    let (_, last) = cluster.world().heard.pop().unwrap();
    assert!(matches!(last, Body::CloseSession(_)));
    cluster.world().nodes[A].tokens = Some(1);
    client.solve().unwrap();
}

#[test]
fn a_redirect_is_followed_with_its_ticket() {
    let cluster = cluster_with(1);
    cluster.world().nodes[A].redirect = Some("b");
    let mut client = Client::new(&cluster, "Cluster=a");
    client.solve().unwrap();
    assert_eq!(cluster.sessions_at(B).len(), 1);
    assert_eq!(requests(&cluster)[1].ticket, "ticket");
    assert_eq!(cluster.world().live_links(), 1);
}

#[test]
fn a_node_that_cannot_be_used_is_avoided_but_a_late_ticket_is_first_tried_again() {
    for (refusal, tries) in [(code::FILTERED, 1), (code::BAD_TICKET, 6)] {
        let cluster = cluster_with(1);
        cluster.world().nodes[A].redirect = Some("b");
        cluster.world().nodes[B].refusal = Some(refusal);
        let mut client = Client::new(&cluster, "Cluster=a");
        client.solve().unwrap();
        assert_eq!(cluster.sessions_at(A).len(), 1);
        assert_eq!(cluster.dials_of(B).len(), tries);
        assert_eq!(requests(&cluster).pop().unwrap().avoid, ["b"]);
    }
}

#[test]
fn an_avoided_node_is_tried_again_ever_more_seldom() {
    let cluster = cluster_with(0);
    cluster.world().nodes[A].redirect = Some("b");
    cluster.fail(B, Reach::Closed, 30.0);
    let mut client = Client::new(&cluster, "Cluster=a WaitTime=600");
    client.solve().unwrap();
    assert_eq!(cluster.sessions_at(B).len(), 1);
    assert_eq!(cluster.dials_of(B), [0.0, 5.0, 15.0, 35.0]);
}

#[test]
fn a_later_request_names_the_first_ones_engine_and_waits_as_long_as_it_takes() {
    let cluster = cluster_with(1);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    cluster.world().nodes[A].sessions.clear();
    cluster.world().tell("s1", refusal(code::SESSION_ENDED));
    client.solve().unwrap();
    let asked = requests(&cluster).into_iter();
    let asked = Vec::from_iter(asked.map(|it| (it.engine, it.named_no_engine, it.wait_millis)));
    let later = ("highs:1".into(), true, i64::MAX.unsigned_abs());
    assert_eq!(asked, [(String::new(), true, 0), later]);
    assert!(cluster.warnings().is_empty());
}
