//! What a model sends, and what it leaves on the server.

use std::sync::Arc;

use crate::run::Unwatched;
use crate::run::status::{INFEASIBLE, INTERRUPTED};
use crate::session::fakes::*;
use crate::wire::messages::Body;
use crate::wire::uploads::Payload;

fn cluster_for(jobs: usize) -> FakeCluster {
    FakeCluster::new(vec![vec![optimum(0, 8.0)]; jobs])
}

/// Since the last call.
fn bytes_sent(cluster: &FakeCluster) -> usize {
    let heard = std::mem::take(&mut cluster.world().heard);
    heard.iter().map(|(_, body)| body.encoded_len()).sum()
}

#[test]
fn an_edited_model_travels_as_its_changes_and_takes_the_place_of_the_old() {
    let cluster = cluster_for(2);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    assert!(bytes_sent(&cluster) > 8 * COSTS);
    let mut costs = vec![1.0; COSTS];
    costs[12_345] = 2.0;
    client.task.model = model(1.0, costs);

    client.solve().unwrap();

    assert!(bytes_sent(&cluster) < 400);
    let (job, Payload::Bundle(edited)) = (&cluster.jobs()[1], &client.task.model) else {
        unreachable!()
    };
    assert!(job.model == edited.to_bytes().unwrap());
    assert_eq!(cluster.blobs_at(A), [job.solve.model_id, job.solve.keep_id]);
}

#[test]
fn a_warm_start_names_the_last_result_and_is_sent_only_to_a_new_session() {
    let cluster = cluster_for(4);
    let mut client = Client::new(&cluster, "");
    client.warm_start = true;
    client.solve().unwrap();
    client.solve().unwrap();
    cluster.restart(A, 0.0);
    client.solve().unwrap();
    client.warm_start = false;
    client.solve().unwrap();

    let jobs = cluster.jobs();
    assert_eq!(jobs[1].solve.start_id, jobs[0].solve.keep_id);
    let starts = [0, 2, 3].map(|job| jobs[job].start.clone());
    assert_eq!(starts, [None, Some(solution(8.0)), None]);
}

#[test]
fn a_tasks_own_start_comes_before_the_last_result() {
    let cluster = cluster_for(2);
    let mut client = Client::new(&cluster, "");
    client.warm_start = true;
    client.solve().unwrap();
    client.task.start = Some(Arc::new(solution(3.0)));
    client.solve().unwrap();
    assert_eq!(cluster.jobs()[1].start, Some(solution(3.0)));
    assert_eq!(cluster.blobs_at(A).len(), 2);
}

#[test]
fn a_result_is_confirmed_and_not_kept_unless_a_solve_can_start_from_it() {
    let cluster = FakeCluster::new([vec![result(0, INFEASIBLE, NONE)]]);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    let solve = &cluster.jobs()[0].solve;
    assert_eq!(cluster.blobs_at(A), [solve.model_id]);
    let (_, last) = cluster.world().heard.pop().unwrap();
    assert!(matches!(last, Body::Drop(it) if it.finished_key == solve.retry_key));
}

#[test]
fn a_model_that_is_dropped_leaves_nothing_and_its_session_goes_on() {
    let cluster = cluster_for(1);
    let session = cluster.session("");
    Client::of(&session).solve().unwrap();
    assert!(cluster.blobs_at(A).is_empty());
    assert_eq!(cluster.sessions_at(A), ["s1"]);
}

#[test]
fn a_stop_during_the_upload_starts_no_job_and_leaves_no_blob() {
    let cluster = cluster_for(1);
    let mut client = Client::new(&cluster, "");
    client.solve().unwrap();
    client.task.model = model(1.0, vec![2.0; COSTS]);
    client.stop.raise();

    let ended = (client.model).run(client.task.clone(), false, &mut Unwatched, &client.stop);

    assert_eq!(ended.unwrap().status, INTERRUPTED);
    assert!(cluster.blobs_at(A).is_empty());
}
