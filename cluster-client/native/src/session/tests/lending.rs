//! Tokens that pass between the sessions of one program.

use std::sync::Barrier;
use std::thread;

use super::cluster_with;
use crate::error::code;
use crate::run::status::OPTIMAL;
use crate::session::Family;
use crate::session::fakes::*;

fn small(cluster: &FakeCluster, keys: &str) -> Client {
    let mut client = Client::new(cluster, keys);
    client.task.model = model(1.0, Vec::new());
    client
}

fn after_a_solve(cluster: &FakeCluster, keys: &str) -> Client {
    let mut client = small(cluster, keys);
    assert_eq!(client.outcome(), (OPTIMAL, 8.0));
    cluster.pause(1.0);
    client
}

fn code_of_a_solve(cluster: &FakeCluster, keys: &str) -> i32 {
    Client::new(cluster, keys).solve().unwrap_err().code
}

/// Makes the cluster's process a parent, and gives the cluster as its child sees it.
fn forked(cluster: &FakeCluster) -> FakeCluster {
    let (family, child) = (
        Box::leak(Box::new(Family::new())),
        cluster.for_other_process(),
    );
    cluster.lenders.join(family);
    child.lenders.join(family);
    child
}

#[test]
fn a_hundred_sessions_solve_on_three_tokens_without_a_wait_or_a_warning() {
    for keys in ["", "WaitTime=60"] {
        let cluster = cluster_with(3);
        let mut clients = Vec::from_iter((0..100).map(|_| after_a_solve(&cluster, keys)));
        clients[0].solve().unwrap();
        assert_eq!(cluster.sessions_at(A), ["s100", "s101", "s99"]);
        assert_eq!((cluster.now(), cluster.world().live_links()), (100.0, 3));
        assert!(cluster.warnings().is_empty());
        drop(clients);
        assert!(cluster.sessions_at(A).is_empty() && cluster.clock.is_idle());
    }
}

#[test]
fn the_session_that_has_been_idle_for_longest_lends() {
    let cluster = cluster_with(2);
    let mut clients = [after_a_solve(&cluster, ""), after_a_solve(&cluster, "")];
    clients[0].solve().unwrap();
    let _third = after_a_solve(&cluster, "");
    assert_eq!(cluster.sessions_at(A), ["s1", "s3"]);
}

#[test]
fn at_an_old_server_an_idle_session_gives_its_token_back_instead() {
    for keys in ["", "WaitTime=60"] {
        let cluster = cluster_with(2);
        cluster.world().nodes[A].is_old = true;
        let _clients = [(); 4].map(|()| after_a_solve(&cluster, keys));
        assert_eq!(cluster.sessions_at(A), ["s3", "s4"]);
    }
}

#[test]
fn threads_that_borrow_at_the_same_moment_each_get_a_token() {
    for _ in 0..50 {
        let cluster = cluster_with(4);
        let _idle = [(); 4].map(|()| after_a_solve(&cluster, ""));
        let (mut clients, ready) = ([(); 4].map(|()| small(&cluster, "")), Barrier::new(4));
        thread::scope(|threads| {
            for client in &mut clients {
                threads.spawn(|| {
                    ready.wait();
                    client.solve().unwrap()
                });
            }
        });
    }
}

#[test]
fn a_session_with_counted_resources_or_other_servers_does_not_lend() {
    for keys in ["Cluster=a Use=licence", "Cluster=a;b"] {
        let cluster = cluster_with(1);
        let _holder = after_a_solve(&cluster, keys);
        assert_eq!(code_of_a_solve(&cluster, "Cluster=a"), code::NO_TOKEN);
    }
}

#[test]
fn a_session_does_not_lend_while_it_solves() {
    let cluster = FakeCluster::new([vec![optimum(5, 8.0)]]);
    cluster.world().nodes[A].tokens = Some(1);
    cluster.after(2.0, |it| {
        assert_eq!(code_of_a_solve(it, ""), code::NO_TOKEN)
    });
    after_a_solve(&cluster, "");
}

#[test]
fn a_request_in_the_queue_borrows_from_a_session_that_becomes_free() {
    let cluster = cluster_with(1);
    let _holder = after_a_solve(&cluster, "");
    // Its link is mended only after the other has joined the queue.
    cluster.fail(A, Reach::Up, FOR_EVER);
    let _waiter = after_a_solve(&cluster, "WaitTime=60");
    assert_eq!(cluster.warnings(), ["wait in queue of size 1"]);
    assert_eq!(cluster.sessions_at(A), ["s2"]);
    assert_eq!(cluster.world().live_links(), 1);
}

#[test]
fn an_offer_that_a_node_has_declined_is_not_made_again_and_again() {
    let cluster = cluster_with(2);
    let _own = after_a_solve(&cluster, "");
    cluster.world().nodes[A].tokens = Some(0);
    assert_eq!(
        code_of_a_solve(&cluster, "WaitTime=60"),
        code::QUEUE_TIMEOUT
    );
    assert_eq!(cluster.dials_of(A).len(), 3);
}

#[test]
fn a_parent_keeps_its_token_unless_its_child_has_to_wait() {
    for (tokens, expected) in [(2, &["s1", "s2"][..]), (1, &["s2"])] {
        let cluster = cluster_with(tokens);
        let mut parent = after_a_solve(&cluster, "");
        let _child = after_a_solve(&forked(&cluster), "");
        assert_eq!(cluster.sessions_at(A), expected);
        assert_eq!(parent.outcome(), (OPTIMAL, 8.0));
        assert!(cluster.now() < 3.0);
    }
}

#[test]
fn a_childs_refusal_stands_if_its_relatives_free_no_token_soon() {
    let cluster = cluster_with(1);
    let _parent = after_a_solve(&cluster, "Use=licence");
    assert_eq!(code_of_a_solve(&forked(&cluster), ""), code::NO_TOKEN);
    assert_eq!(cluster.now(), 6.0);
}

#[test]
fn a_child_whose_relatives_have_had_no_token_is_refused_at_once() {
    let cluster = cluster_with(1);
    let _stranger = after_a_solve(&cluster.for_other_process(), "");
    assert_eq!(code_of_a_solve(&forked(&cluster), ""), code::NO_TOKEN);
    assert_eq!(cluster.now(), 1.0);
}

#[test]
fn a_process_listens_to_its_relatives_only_while_it_holds_a_token() {
    let cluster = cluster_with(1);
    let client = after_a_solve(&cluster, "");
    assert!(cluster.clock.is_idle());
    forked(&cluster);
    cluster.pause(1.0);
    assert!(!cluster.clock.is_idle());
    drop(client);
    cluster.pause(1.0);
    assert!(cluster.clock.is_idle());
}
