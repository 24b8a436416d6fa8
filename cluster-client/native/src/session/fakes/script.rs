//! What a fake job sends, and when.

use crate::run::status;
use crate::wire::bundle::Bundle;
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{CallbackQuestion, Failure, Figures, JobSummary, LogLines, StopKind};
use crate::wire::tag;

pub const NONE: f64 = f64::NAN;
pub const COLUMNS: usize = 20;

/// One that has no end runs until it is interrupted.
pub type Script = Vec<Line>;

/// What a job sends when it has run for so many seconds.
#[derive(Clone)]
pub struct Line {
    pub second: f64,
    pub says: Says,
    pub arrays: Bundle,
}

#[derive(Clone)]
pub enum Says {
    Event(Kind),
    /// What follows it in a script waits for its answer.
    Question(CallbackQuestion),
}

impl Line {
    /// Gives the solution so many columns.
    pub fn with_columns(mut self, count: usize) -> Self {
        let value = self.arrays.doubles(tag::VALUES)[0];
        self.arrays.put(tag::VALUES, vec![value; count]);
        self
    }

    pub fn with_direction(mut self, direction: i32) -> Self {
        match &mut self.says {
            Says::Event(Kind::Incumbent(figures)) => figures.direction = direction,
            Says::Event(Kind::Result(it)) => it.figures.as_mut().unwrap().direction = direction,
            _ => panic!("it has no figures"),
        }
        self
    }

    pub fn with_summary(mut self, change: impl FnOnce(&mut JobSummary)) -> Self {
        let Says::Event(Kind::Result(summary)) = &mut self.says else {
            panic!("it is no result");
        };
        change(summary);
        self
    }

    /// For a question: there is an incumbent, whose values come along if it `is_new`.
    pub fn with_incumbent(mut self, objective: f64, is_new: bool) -> Self {
        let Says::Question(question) = &mut self.says else {
            panic!("it is no question");
        };
        question.figures = Some(figures(objective));
        let values = vec![objective; if is_new { COLUMNS } else { 0 }];
        self.arrays.put(tag::INCUMBENT_VALUES, values);
        self
    }

    pub fn is_end(&self) -> bool {
        matches!(self.says, Says::Event(Kind::Result(_) | Kind::Failure(_)))
    }
}

/// Each value is the objective, which tells whose solution it is.
pub fn solution(objective: f64) -> Bundle {
    let mut arrays = Bundle::default();
    if !objective.is_nan() {
        arrays.put(tag::VALUES, vec![objective; COLUMNS]);
    }
    arrays
}

fn figures(objective: f64) -> Figures {
    Figures {
        seconds: 0.0,
        objective,
        bound: NONE,
        direction: 1,
    }
}

fn line(second: u32, says: Says, objective: f64) -> Line {
    Line {
        second: second.into(),
        says,
        arrays: solution(objective),
    }
}

pub fn log(second: u32, text: &str) -> Line {
    let lines = vec![text.into()];
    line(second, Says::Event(Kind::Log(LogLines { lines })), NONE)
}

pub fn incumbent(second: u32, objective: f64) -> Line {
    let found = Kind::Incumbent(figures(objective));
    line(second, Says::Event(found), objective)
}

pub fn result(second: u32, status: u32, objective: f64) -> Line {
    let summary = JobSummary {
        status,
        figures: Some(Figures {
            seconds: second.into(),
            ..figures(objective)
        }),
        ..JobSummary::default()
    };
    line(second, Says::Event(Kind::Result(summary)), objective)
}

pub fn optimum(second: u32, objective: f64) -> Line {
    result(second, status::OPTIMAL, objective)
}

pub fn absence(second: u32, objective: f64) -> Line {
    let stopped = result(second, status::INTERRUPTED, objective);
    stopped.with_summary(|it| it.set_stop_kind(StopKind::Absence))
}

pub fn shutdown(second: u32, objective: f64) -> Line {
    result(second, status::INTERRUPTED, objective).with_summary(|it| {
        it.set_stop_kind(StopKind::Shutdown);
        it.node_leaving = true;
    })
}

pub fn failure(second: u32, code: i32) -> Line {
    let failure = Failure {
        code: code.unsigned_abs(),
        message: "it broke\nsee the log".into(),
    };
    line(second, Says::Event(Kind::Failure(failure)), NONE)
}

/// A question about a candidate with this objective.
pub fn ask(second: u32, objective: f64) -> Line {
    let question = CallbackQuestion {
        objective,
        figures: Some(figures(NONE)),
        ..CallbackQuestion::default()
    };
    line(second, Says::Question(question), objective)
}
