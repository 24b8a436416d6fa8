mod lending;
mod lifetime;
mod requests;

use crate::session::fakes::{A, FakeCluster, optimum};

/// Node a has so many tokens, and each job ends at once with the objective 8.
fn cluster_with(tokens: usize) -> FakeCluster {
    let cluster = FakeCluster::new(vec![vec![optimum(0, 8.0)]; 200]);
    cluster.world().nodes[A].tokens = Some(tokens);
    cluster
}
