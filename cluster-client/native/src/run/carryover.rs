//! What a task takes along from attempts that were disrupted: their time and best solution.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::best_solution::{BestSolution, Solution};
use super::jobs::{JobResult, Task};
use super::next_step::Disruption;
use super::questions::LazyRows;
use crate::wire::bundle::Bundle;
use crate::wire::messages::{JobAction, JobOrder};

const AGAIN: &str = "the solve was started again after";

/// An attempt that was disrupted.
pub struct Setback {
    pub disruption: Disruption,
    pub job: String,
    pub node: String,
    pub seconds: f64,
}

impl Display for Setback {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { job, node, .. } = self;
        match self.disruption {
            Disruption::Absence => {
                write!(out, "job {job} was stopped because this client was away")
            }
            Disruption::Crash => write!(out, "job {job} crashed on {node}"),
            _ => write!(out, "job {job} was lost with {node}"),
        }
    }
}

pub struct Carryover<'a> {
    task: &'a Task,
    setbacks: Vec<Setback>,
    best: BestSolution,
}

impl<'a> Carryover<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self {
            task,
            setbacks: Vec::new(),
            best: BestSolution::new(task.direction()),
        }
    }

    pub fn stops(&self) -> u32 {
        let stops = self.nodes_of(&[Disruption::Absence, Disruption::NodeLeaving]);
        stops.len() as u32
    }

    pub fn failovers(&self) -> u32 {
        self.setbacks.len() as u32 - self.stops()
    }

    pub fn has_solution(&self, lazy: &LazyRows) -> bool {
        self.best.kept(lazy).is_some()
    }

    pub fn add(&mut self, setback: Setback, solution: Option<Solution>, lazy: &LazyRows) {
        self.setbacks.push(setback);
        if let Some(solution) = solution {
            self.best.offer(solution, lazy);
        }
    }

    pub fn next_order(&self) -> JobOrder {
        let mut order = self.task.order.clone();
        if !self.setbacks.is_empty() {
            order.failed_over = self.failovers() > 0;
            // In tuning, TimeLimit is that of each trial, and 0 would let the tuner choose.
            let (name, least) = match order.action() {
                JobAction::Tune => ("TuneTimeLimit", 0.01),
                _ => ("TimeLimit", 0.0),
            };
            for limit in order.parameters.iter_mut().flat_map(|set| &mut set.values) {
                if limit.name.eq_ignore_ascii_case(name) && limit.value > 0.0 {
                    limit.value = (limit.value - self.spent_seconds()).max(least);
                }
            }
        }
        order
    }

    pub fn next_start(&self, lazy: &LazyRows) -> Option<Arc<Bundle>> {
        let best = self.best.kept(lazy).map(|best| &best.arrays);
        best.or(self.task.start.as_ref()).cloned()
    }

    pub fn describe_next(&self, node: &str, lazy: &LazyRows) -> String {
        let start = self.best.kept(lazy).map_or_else(String::new, |best| {
            format!(" from the best solution so far, {:?}", best.objective)
        });
        let number = self.setbacks.len() + 1;
        format!("attempt {number} starts on {node}{start}")
    }

    /// The last attempt's result as that of the whole task: never worse than what was seen.
    pub fn merge(&self, last: JobResult, lazy: &LazyRows) -> JobResult {
        let mut merged = self.best.merge(last, lazy);
        merged.seconds += self.spent_seconds();
        merged.warnings.extend(self.warnings());
        merged
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let lost = self.nodes_of(&[Disruption::NodeLost, Disruption::NodeLeaving]);
        let happened = |kind| !self.nodes_of(&[kind]).is_empty();
        let causes = [
            (!lost.is_empty()).then(|| format!("losing {}", lost.join(" and "))),
            happened(Disruption::Crash).then(|| "its solver crashed".into()),
            happened(Disruption::Absence).then(|| "this client was away".into()),
        ];
        (causes.into_iter().flatten()).map(|cause| format!("{AGAIN} {cause}"))
    }

    fn nodes_of(&self, kinds: &[Disruption]) -> Vec<&str> {
        let setbacks = self.setbacks.iter();
        let matching = setbacks.filter(|each| kinds.contains(&each.disruption));
        matching.map(|each| &*each.node).collect()
    }

    fn spent_seconds(&self) -> f64 {
        self.setbacks.iter().map(|each| each.seconds).sum()
    }
}
