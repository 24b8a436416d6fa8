//! What is asked of an engine, and what comes back.

use std::collections::HashMap;
use std::sync::Arc;

use super::next_step::Disruption;
use super::questions::{Answer, Question};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{Figures, JobAction, JobOrder, JobSummary, ParameterSet, StopKind};
use crate::wire::tag;
use crate::wire::uploads::Payload;

#[derive(Clone)]
pub struct Task {
    pub order: JobOrder,
    pub model: Payload,
    pub start: Option<Arc<Bundle>>,
}

impl Task {
    pub(super) fn is_steered(&self) -> bool {
        self.order.callback_contexts != 0
    }

    pub(super) fn is_solve(&self) -> bool {
        matches!(self.order.action(), JobAction::Solve | JobAction::SolveLp)
    }

    /// 0 if `FeasTol` is not set.
    pub(super) fn feasibility_tolerance(&self) -> f64 {
        let mut given = self.order.parameters.iter().flat_map(|set| &set.values);
        let found = given.find(|each| each.name.eq_ignore_ascii_case("FeasTol"));
        found.map_or(0.0, |each| each.value)
    }

    /// Only a server can write files, and a revoked session's best solution must not be lost.
    pub(super) fn saves_results(&self) -> bool {
        self.order.action() == JobAction::Write
    }

    pub(super) fn bundle(&self) -> Option<&Arc<Bundle>> {
        match &self.model {
            Payload::Bundle(bundle) => Some(bundle),
            _ => None,
        }
    }

    /// 1 to minimise, -1 to maximise, and 0 where objective values do not rank solutions: for a
    /// file, which the client does not read, and for several objectives.
    pub(super) fn direction(&self) -> i32 {
        let ranked = self.bundle().filter(|model| !model.has(tag::OBJECTIVES));
        let direction = ranked.and_then(|model| model.doubles(tag::OBJECTIVE).first());
        direction.map_or(0, |direction| *direction as i32)
    }
}

/// A figure that is not known is NaN. So is the objective if there is no solution.
#[derive(Clone, Debug)]
pub struct JobResult {
    /// One of [`super::status`].
    pub status: u32,
    pub seconds: f64,
    pub objective: f64,
    pub bound: f64,
    /// As in `Figures`.
    pub direction: i32,
    pub arrays: Arc<Bundle>,
    /// By name in lower case.
    pub attributes: HashMap<String, f64>,
    pub tuned: Vec<ParameterSet>,
    pub warnings: Vec<String>,
    /// Who or what stopped the job. Empty if it ran to its end.
    pub stopped_by: String,
    /// Set if the job was stopped for a reason that lets another attempt carry on.
    pub disruption: Option<Disruption>,
}

impl JobResult {
    /// A result with nothing but a status.
    pub fn new(status: u32) -> Self {
        Self {
            status,
            seconds: 0.0,
            objective: f64::NAN,
            bound: f64::NAN,
            direction: 0,
            arrays: Arc::default(),
            attributes: HashMap::new(),
            tuned: Vec::new(),
            warnings: Vec::new(),
            stopped_by: String::new(),
            disruption: None,
        }
    }

    pub(super) fn of(summary: JobSummary, arrays: Arc<Bundle>) -> Self {
        let figures = known(summary.figures);
        let attributes = summary.attributes.iter();
        Self {
            seconds: figures.seconds,
            objective: figures.objective,
            bound: figures.bound,
            direction: figures.direction,
            arrays,
            attributes: attributes
                .map(|each| (each.name.to_lowercase(), each.value))
                .collect(),
            disruption: disruption_of(&summary),
            tuned: summary.tuned,
            warnings: summary.warnings,
            stopped_by: summary.stopped_by,
            ..Self::new(summary.status)
        }
    }

    pub fn has_solution(&self) -> bool {
        !self.objective.is_nan()
    }

    pub fn can_warm_start(&self) -> bool {
        self.arrays.has(tag::VALUES) || self.arrays.has(tag::COLUMN_BASIS)
    }

    pub fn gap(&self) -> f64 {
        let scale = self.objective.abs().max(self.bound.abs());
        (self.objective - self.bound).abs() / if scale == 0.0 { 1.0 } else { scale }
    }
}

/// Figures that a message leaves out must not read as a solution with the objective 0.
pub(super) fn known(figures: Option<Figures>) -> Figures {
    figures.unwrap_or(Figures {
        objective: f64::NAN,
        bound: f64::NAN,
        ..Figures::default()
    })
}

fn disruption_of(summary: &JobSummary) -> Option<Disruption> {
    // The words are all that a server of release 0.1.0 sends.
    let in_words = summary.stop_kind == 0
        && ["OrphanLimit", "loss of the client's connection"].contains(&&*summary.stopped_by);
    if in_words || summary.stop_kind() == StopKind::Absence {
        return Some(Disruption::Absence);
    }
    summary.node_leaving.then_some(Disruption::NodeLeaving)
}

/// Hears of a job as it runs. It is called on the thread that runs the job, with no lock held.
pub trait JobMonitor {
    fn wants_incumbents(&self) -> bool {
        false
    }

    fn log(&mut self, _lines: &[String]) {}

    /// The arrays have `VALUES`. It may be called even if incumbents are not wanted.
    fn incumbent(&mut self, _figures: &Figures, _arrays: &Bundle) {}

    /// Puts a question to the program's callback, which may run other models of the session. If
    /// the stop signal is raised by the end, the answer is not sent, so a candidate is not accepted.
    fn ask(&mut self, _question: &Question) -> Answer {
        Answer::default()
    }
}

/// A monitor that ignores everything.
pub struct Unwatched;

impl JobMonitor for Unwatched {}
