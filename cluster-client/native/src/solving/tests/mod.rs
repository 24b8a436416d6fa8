mod calls;
mod files;
mod relay;
mod runs;

use std::sync::Arc;

use super::{ModelState, SharedModel, attributes};
use crate::error::Result;
use crate::model::{Entries, NewColumn};
use crate::session::fakes::{COLUMNS, FakeCluster};
use crate::wire::messages::JobAction;

/// Columns of this type from 0 to 10, each at a cost of 1, and no rows.
pub fn model_on(cluster: &FakeCluster, kind: u8) -> Arc<SharedModel> {
    let mut state = ModelState::default();
    let column = |_| NewColumn {
        cost: 1.0,
        kind,
        lower: 0.0,
        upper: 10.0,
        entries: Entries::default(),
        name: b"",
    };
    state.problem.add_columns(COLUMNS, column).unwrap();
    Arc::new(SharedModel::new(cluster.session(""), state))
}

fn solve(model: &Arc<SharedModel>) -> Result<()> {
    model.run(JobAction::Solve, &[])
}

fn integer(model: &SharedModel, name: &str) -> i32 {
    attributes::integer(&model.state().unwrap(), name).unwrap()
}

fn double(model: &SharedModel, name: &str) -> f64 {
    attributes::double(&model.state().unwrap(), name).unwrap()
}
