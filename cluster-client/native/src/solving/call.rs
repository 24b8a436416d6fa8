//! One call of a program's callback: what it can read, and what it does.

use std::sync::{Arc, Mutex};

use super::SharedModel;
use crate::error::{Error, Result, code};
use crate::model::{Entries, INFINITY, Sparse, written};
use crate::run::{Answer, MAX_ANSWER_BYTES, MAX_LAZY_BYTES, Question, Row, Vector};
use crate::wire::messages::Figures;

pub const MIPRELAX: u32 = 1;
pub const MIPSOL: u32 = 2;
pub const MIPNODE: u32 = 4;
pub const INCUMBENT: u32 = 8;
const CONTEXTS: [(u32, &str); 4] = [
    (MIPRELAX, "MIPRELAX"),
    (MIPSOL, "MIPSOL"),
    (MIPNODE, "MIPNODE"),
    (INCUMBENT, "INCUMBENT"),
];

/// Room for a bundle's table of arrays, and for their padding.
const FRAMING_BYTES: usize = 256;

#[derive(Clone)]
pub struct Callback {
    /// Where it is called. Never 0.
    pub contexts: u32,
    /// It may give up waiting for the program, which then still holds the call.
    pub function: Arc<dyn Fn(Arc<Mutex<Call>>) + Send + Sync>,
}

impl Callback {
    pub fn checked_contexts(contexts: i32) -> Result<u32> {
        let known = u32::try_from(contexts)
            .ok()
            .filter(|bits| *bits < 2 * INCUMBENT);
        known.ok_or_else(|| Error::invalid(format!("{contexts} is no sum of callback contexts")))
    }

    /// One that only hears of incumbents never holds the search up, and runs on every engine.
    pub(super) fn steers(&self) -> bool {
        self.contexts != INCUMBENT
    }

    /// Whether the answer is as right without it, since it can add no constraint.
    pub(super) fn can_be_spared(&self) -> bool {
        self.contexts & (MIPSOL | MIPRELAX) == 0
    }
}

/// What lasts from one call to the next.
#[derive(Clone)]
pub struct Search {
    pub model: Arc<SharedModel>,
    contexts: u32,
    lazy_bytes: usize,
}

impl Search {
    pub fn new(model: Arc<SharedModel>, contexts: u32) -> Self {
        Self {
            model,
            contexts,
            lazy_bytes: FRAMING_BYTES,
        }
    }
}

pub enum Info<'a> {
    Integer(i32),
    Double(f64),
    Point(&'a [f64]),
}

/// A row as the program gives it.
pub struct GivenRow<'a> {
    pub columns: &'a [i32],
    pub values: &'a [f64],
    pub sense: u8,
    pub right_side: f64,
}

/// Each method checks all of its input first, so that a refused one changes nothing.
pub struct Call {
    pub search: Search,
    pub context: u32,
    /// Whether the callback has returned.
    pub is_complete: bool,
    figures: Figures,
    point: Vec<f64>,
    objective: f64,
    node_status: u32,
    incumbent: Vec<f64>,
    pub(super) answer: Answer,
    bytes: usize,
    /// The incumbent's objective, or that of a better solution which this call has offered.
    to_beat: f64,
}

impl Call {
    pub fn new(search: Search, question: &Question) -> Self {
        Self {
            search,
            context: question.context,
            is_complete: false,
            figures: question.figures,
            point: question.point.to_vec(),
            objective: question.objective,
            node_status: question.node_status,
            incumbent: question.incumbent.to_vec(),
            answer: Answer::default(),
            bytes: FRAMING_BYTES,
            to_beat: question.figures.objective,
        }
    }

    pub fn column_count(&self) -> Result<usize> {
        Ok(self.search.model.lock()?.readable()?.column_count())
    }

    pub fn info<'a>(&'a self, name: &str) -> Result<Info<'a>> {
        let worst = f64::from(self.search.model.lock()?.problem.direction()) * INFINITY;
        let figure = |value: f64, if_unknown| match value.is_nan() {
            true => Ok(Info::Double(if_unknown)),
            false => Ok(Info::Double(written(value))),
        };
        // The caller's array has room for the columns, whatever the server has sent.
        let point = |values: &'a [f64], missing: &str| match values.get(..self.column_count()?) {
            Some(values) => Ok(Info::Point(values)),
            None => Err(Error::invalid(missing)),
        };
        let key = name.to_lowercase();
        match &*key {
            "mipcandobj" | "mipcandidate" => self.require(name, MIPSOL)?,
            "relaxsolobj" | "relaxsolution" => self.require(name, MIPRELAX | MIPNODE)?,
            "nodestatus" => self.require(name, MIPNODE)?,
            _ => (),
        }
        match &*key {
            "bestobj" => figure(self.figures.objective, worst),
            "bestbnd" => figure(self.figures.bound, -worst),
            "mipcandobj" | "relaxsolobj" => figure(self.objective, worst),
            "hasincumbent" => Ok(Info::Integer((!self.figures.objective.is_nan()).into())),
            "nodestatus" => Ok(Info::Integer(self.node_status as i32)),
            "incumbent" => point(&self.incumbent, "there is no incumbent yet"),
            "mipcandidate" | "relaxsolution" => point(&self.point, "this node has no solution"),
            _ => Err(Error::invalid(format!("a callback has no info {name}"))),
        }
    }

    pub fn add_lazy_rows(&mut self, given: &[GivenRow]) -> Result<()> {
        // Without MIPSOL, nothing would keep a solution from breaking the rows yet to be added.
        let sees_candidates = self.search.contexts & MIPSOL != 0;
        let allowed = if sees_candidates {
            MIPSOL | MIPRELAX
        } else {
            MIPSOL
        };
        self.require("a lazy constraint", allowed)?;
        let rows = self.rows(given)?;
        let size: usize = rows.iter().map(Row::size).sum();
        if self.search.lazy_bytes + size > MAX_LAZY_BYTES {
            let message = format!(
                "the lazy constraints of one solve may come to {} MB; add only those that the \
                 candidate breaks",
                MAX_LAZY_BYTES >> 20
            );
            return Err(Error::new(code::LIMIT_EXCEEDED, message));
        }
        self.count(size)?;
        self.search.lazy_bytes += size;
        self.answer.lazy_rows.extend(rows);
        Ok(())
    }

    pub fn add_cuts(&mut self, given: &[GivenRow]) -> Result<()> {
        self.require("a user cut", MIPRELAX)?;
        let rows = self.rows(given)?;
        self.count(rows.iter().map(Row::size).sum())?;
        self.answer.cuts.extend(rows);
        Ok(())
    }

    /// A value of 1e30 or more is left to the engine. Gives the point's objective if it seems a
    /// better solution, and else 1e30.
    pub fn offer(&mut self, point: &[f64]) -> Result<f64> {
        self.require("a solution", MIPSOL | MIPRELAX | MIPNODE)?;
        if point
            .iter()
            .any(|value| value.is_nan() || *value <= -INFINITY)
        {
            return Err(Error::invalid("a solution's value must be a finite number"));
        }
        let given = (0..).zip(point).filter(|(_, value)| **value < INFINITY);
        let (columns, values) = given.map(|(column, value)| (column, *value)).unzip();
        let solution = Vector { columns, values };
        let is_whole = solution.values.len() == point.len();
        if !solution.values.is_empty() {
            self.count(solution.size())?;
            self.answer.solutions.push(solution);
        }
        let problem = &self.search.model.lock()?.problem;
        let is_better = |objective: &f64| {
            // The first of several objectives does not rank solutions.
            let lead = f64::from(problem.direction()) * (self.to_beat - objective);
            problem.objective_count() > 0 || self.to_beat.is_nan() || lead > 0.0
        };
        let objective = is_whole.then(|| problem.objective_if_feasible(point));
        Ok(match objective.flatten().filter(is_better) {
            Some(objective) => {
                self.to_beat = objective;
                written(objective)
            }
            None => INFINITY,
        })
    }

    fn require(&self, what: &str, contexts: u32) -> Result<()> {
        if self.context & contexts != 0 {
            return Ok(());
        }
        let names = |bits: u32| {
            let named = CONTEXTS.iter().filter(|(bit, _)| bit & bits != 0);
            Vec::from_iter(named.map(|(_, name)| *name)).join(" or ")
        };
        Err(Error::invalid(format!(
            "{what} needs the context {}, and this is {}",
            names(contexts),
            names(self.context)
        )))
    }

    fn count(&mut self, size: usize) -> Result<()> {
        if self.bytes + size > MAX_ANSWER_BYTES {
            let message = format!(
                "one call of a callback may add {} MB of constraints and solutions; leave the rest \
                 for later calls",
                MAX_ANSWER_BYTES >> 20
            );
            return Err(Error::new(code::LIMIT_EXCEEDED, message));
        }
        self.bytes += size;
        Ok(())
    }

    fn rows(&self, given: &[GivenRow]) -> Result<Vec<Row>> {
        let count = self.column_count()?;
        let rows = given.iter().map(|row| row.checked(count).transpose());
        rows.flatten().collect()
    }
}

impl GivenRow<'_> {
    /// None if the row can never bind. The coefficients of a column that comes twice are added.
    fn checked(&self, column_count: usize) -> Result<Option<Row>> {
        let (indices, values) = (self.columns, self.values);
        let sums = Sparse::summed(Entries { indices, values }, column_count)?;
        let (sense, right_side) = (self.sense, self.right_side);
        match sense {
            b'N' => return Ok(None),
            b'L' if right_side >= INFINITY => return Ok(None),
            b'G' if right_side <= -INFINITY => return Ok(None),
            b'L' | b'G' | b'E' => (),
            _ => {
                return Err(Error::invalid(
                    "a row in a callback has the sense L, G or E",
                ));
            }
        }
        if !sums
            .values
            .iter()
            .chain([&right_side])
            .all(|number| number.abs() < INFINITY)
        {
            return Err(Error::invalid("a row's numbers must be finite"));
        }
        let (columns, values) = (sums.indices, sums.values);
        Ok(Some(Row {
            terms: Vector { columns, values },
            sense,
            right_side,
        }))
    }
}
