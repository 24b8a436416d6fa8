//! A program that uses the fake cluster.

use std::sync::Arc;

use super::FakeCluster;
use crate::error::Result;
use crate::link::StopSignal;
use crate::run::{JobMonitor, JobResult, RemoteModel, Task};
use crate::session::ClusterSession;
use crate::wire::bundle::Bundle;
use crate::wire::messages::{JobOrder, NamedValue, ParameterSet};
use crate::wire::{tag, uploads::Payload};

/// So many make a model take three frames.
pub const COSTS: usize = 40_000;

/// A session with one model.
pub struct Client {
    pub session: Arc<ClusterSession>,
    pub model: RemoteModel,
    pub stop: StopSignal,
    pub task: Task,
    pub warm_start: bool,
    /// The log so far. The line "stop" makes it raise its signal.
    pub lines: Vec<String>,
}

impl Client {
    pub fn new(cluster: &FakeCluster, keys: &str) -> Self {
        Self::of(&cluster.session(keys))
    }

    pub fn of(session: &Arc<ClusterSession>) -> Self {
        let mut client = Self {
            session: Arc::clone(session),
            model: RemoteModel::new(Arc::clone(session)),
            stop: StopSignal::new(),
            task: Task {
                order: JobOrder::default(),
                model: model(1.0, vec![1.0; COSTS]),
                start: None,
            },
            warm_start: false,
            lines: Vec::new(),
        };
        client.set("TimeLimit", 1000.0);
        client
    }

    pub fn set(&mut self, name: &str, value: f64) {
        let (name, set) = (name.into(), &mut self.task.order.parameters);
        let ParameterSet { values } = set.get_or_insert_default();
        values.push(NamedValue { name, value });
    }

    pub fn solve(&mut self) -> Result<JobResult> {
        let mut reader = Reader(Vec::new(), self.stop.clone());
        let result = self.solve_with(&mut reader);
        self.lines.append(&mut reader.0);
        result
    }

    pub fn solve_with(&mut self, monitor: &mut dyn JobMonitor) -> Result<JobResult> {
        self.stop.lower();
        (self.model).run(self.task.clone(), self.warm_start, monitor, &self.stop)
    }

    /// Solves, and gives the status and the objective.
    pub fn outcome(&mut self) -> (u32, f64) {
        outcome(&self.solve().unwrap())
    }
}

pub fn model(direction: f64, costs: Vec<f64>) -> Payload {
    let mut model = Bundle::default();
    model.put(tag::OBJECTIVE, vec![direction, 0.0]);
    model.put(tag::COSTS, costs);
    Payload::Bundle(Arc::new(model))
}

/// The status and the objective, once it is sure that the values belong to that.
pub fn outcome(ended: &JobResult) -> (u32, f64) {
    let values = ended.arrays.doubles(tag::VALUES);
    assert!(!values.is_empty() && values.iter().all(|value| *value == ended.objective));
    (ended.status, ended.objective)
}

struct Reader(Vec<String>, StopSignal);

impl JobMonitor for Reader {
    fn log(&mut self, lines: &[String]) {
        self.0.extend_from_slice(lines);
        if lines == ["stop"] {
            self.1.raise();
        }
    }
}
