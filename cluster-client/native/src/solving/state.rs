//! All that a model holds, and what its next job is.

use std::sync::Arc;

use super::call::Callback;
use super::log::Log;
use super::lp_start;
use super::parameters::Parameters;
use super::results::{Kind, Results};
use crate::error::{Error, Result};
use crate::model::{Basis, Problem, Sparse};
use crate::run::{JobResult, Task};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{JobAction, JobOrder};
use crate::wire::tag;
use crate::wire::uploads::Payload;

const MAX_LISTED_CHARS: usize = 255;
const CROSSOVER_ALONE: f64 = 3.0;

/// A file that only the engine can read.
#[derive(Clone)]
pub struct EngineFile {
    pub content: Payload,
    pub format: String,
}

impl EngineFile {
    pub fn refusal(&self) -> Error {
        Error::unsupported(format!(
            "only the engine reads a .{} file, so the problem can be solved but not inspected or \
             changed; use .mps or .lp",
            self.format
        ))
    }
}

/// Where the next solve starts from, beside the program's MIP starts.
#[derive(Clone, Copy, Default, PartialEq)]
enum Start {
    /// The problem's basis, if it has one.
    #[default]
    Basis,
    /// The last result, which the server holds.
    LastResult,
    /// A basis that stands for the program's own LP solution.
    LpSolution,
}

#[derive(Default)]
pub struct ModelState {
    pub problem: Problem,
    pub engine_file: Option<EngineFile>,
    /// The file that the problem was read from, by which the server's lists know it.
    pub file_name: String,
    pub parameters: Parameters,
    pub results: Results,
    pub listeners: Log,
    pub callback: Option<Callback>,
    pub(super) is_running: bool,
    start: Start,
    /// The arrays of the last solve if that was a search, whatever edits have followed.
    last_found: Option<Arc<Bundle>>,
}

impl ModelState {
    pub fn new(listeners: Log) -> Self {
        Self {
            listeners,
            ..Self::default()
        }
    }

    /// As in COPT, a copy has the problem and the parameters, but no result and no listener.
    pub fn copy(&self) -> Self {
        let mut copy = Self::default();
        copy.listeners.console = self.listeners.console.clone();
        copy.problem = self.problem.clone();
        copy.engine_file = self.engine_file.clone();
        copy.file_name = self.file_name.clone();
        copy.parameters = self.parameters.clone();
        copy
    }

    /// The listeners that the parameters leave switched on.
    pub fn log(&self) -> Log {
        if !self.parameters.logs() {
            return Log::default();
        }
        let mut log = self.listeners.clone();
        log.console.take_if(|_| !self.parameters.logs_to_console());
        log
    }

    #[inline]
    pub fn readable(&self) -> Result<&Problem> {
        match &self.engine_file {
            Some(file) => Err(file.refusal()),
            None => Ok(&self.problem),
        }
    }

    /// Of an engine's file, a solve tells the numbers of columns and rows.
    pub fn size(&self) -> (usize, usize) {
        match (&self.engine_file, self.results.last_solve()) {
            (Some(_), Some(solve)) => {
                let count = |key| *solve.attributes.get(key).unwrap_or(&0.0) as usize;
                (count("cols"), count("rows"))
            }
            _ => (self.problem.column_count(), self.problem.row_count()),
        }
    }

    pub fn solution(&self, kind: Kind) -> Result<&JobResult> {
        match self.results.solve(kind) {
            // An array of no values does not travel.
            Some(solve) if solve.has_solution() && self.size().0 == 0 => Ok(solve),
            _ => self.results.solution(kind),
        }
    }

    /// Each is ended by a zero, as in a bundle.
    pub(super) fn column_names(&self) -> Vec<u8> {
        match (&self.engine_file, self.results.last_solve()) {
            (Some(_), Some(solve)) => solve.arrays.bytes(tag::COLUMN_NAMES).to_vec(),
            _ => self
                .problem
                .pack_names(false)
                .bytes(tag::COLUMN_NAMES)
                .to_vec(),
        }
    }

    pub fn basis(&self) -> Result<&Basis> {
        let none = "there is no basis: only simplex and crossover leave one, for an LP";
        self.readable()?.basis().ok_or_else(|| Error::invalid(none))
    }

    pub fn is_mip(&self) -> bool {
        match self.engine_file {
            Some(_) => self.results.solve(Kind::Mip).is_some(),
            None => self.problem.is_mip(),
        }
    }

    /// Drops what the edits since the last call have outdated. Edits only leave a mark, so that a
    /// million of them stay cheap.
    pub(super) fn follow_edits(&mut self) {
        let edits = self.problem.take_edits();
        self.results.follow(edits);
        if edits.deletions || edits.basis {
            self.start = Start::Basis;
        }
    }

    pub fn replace(&mut self, problem: Problem, file_name: String) {
        (self.problem, self.engine_file, self.file_name) = (problem, None, file_name);
        (self.results, self.start) = Default::default();
    }

    pub fn reset(&mut self, with_starts: bool) {
        (self.results, self.start) = Default::default();
        self.problem.clear_basis();
        if with_starts {
            self.problem.clear_mip_starts();
        }
    }

    pub fn give_basis(&mut self, basis: Basis) -> Result<()> {
        self.problem.keep_basis(basis)?;
        self.start = Start::Basis;
        Ok(())
    }

    pub fn give_lp_solution(&mut self, arrays: Bundle) -> Result<()> {
        let (values, activities) = (tag::VALUES, tag::ROW_ACTIVITIES);
        let (values, activities) = (arrays.doubles(values), arrays.doubles(activities));
        let basis = lp_start::basis_at(self.readable()?, values, activities);
        self.problem.keep_basis(basis)?;
        self.results.put_lp_solution(arrays);
        self.start = Start::LpSolution;
        Ok(())
    }

    pub(super) fn starts_from_last_result(&self) -> bool {
        self.start == Start::LastResult
    }

    /// `penalties` are a relaxation's: those of the columns' two bounds, and then of the rows'.
    pub(super) fn task(
        &self,
        action: JobAction,
        penalties: &[Vec<f64>],
        callback: Option<&Callback>,
    ) -> Result<Task> {
        let mut parameters = self.parameters.for_engine();
        if self.start == Start::LpSolution {
            // The simplex method does from the basis what crossover would do from the solution.
            (parameters.values)
                .retain(|each| each.name != "LpMethod" || each.value != CROSSOVER_ALONE);
        }
        let mut order = JobOrder {
            action: action.into(),
            parameters: Some(parameters),
            check_solution: true,
            file_name: self.file_name.chars().take(MAX_LISTED_CHARS).collect(),
            ..JobOrder::default()
        };
        let steering = callback.filter(|callback| action == JobAction::Solve && callback.steers());
        let model = if let Some(file) = &self.engine_file {
            if steering.is_some() {
                return Err(Error::unsupported(format!(
                    "a callback cannot steer the solve of a .{} file, whose columns only the \
                     engine knows; use .mps or .lp",
                    file.format
                )));
            }
            if !penalties.is_empty() {
                return Err(file.refusal());
            }
            order.file_format = file.format.clone();
            file.content.clone()
        } else {
            if let Some(callback) = steering.filter(|_| self.problem.is_mip()) {
                order.callback_contexts = callback.contexts;
            }
            Payload::Bundle(Arc::new(self.arrays(action, penalties)))
        };
        Ok(Task {
            order,
            model,
            start: None,
        })
    }

    fn arrays(&self, action: JobAction, penalties: &[Vec<f64>]) -> Bundle {
        let problem = &self.problem;
        let with_cuts = !(action == JobAction::SolveLp && problem.is_mip());
        let mut arrays = problem.pack(with_cuts);
        problem.pack_mip_starts(self.solution_beside_starts().as_ref(), &mut arrays);
        if self.start != Start::LastResult {
            problem.pack_basis(with_cuts, &mut arrays);
        }
        let columns = problem.column_count();
        let rows = arrays.doubles(tag::ROW_LOWER).len();
        let sizes = [columns, columns, rows, rows];
        for ((tag, prices), size) in (tag::PENALTIES..).zip(penalties).zip(sizes) {
            if !prices.is_empty() {
                // Lazy constraints and cuts follow the rows, and do not give way.
                let mut prices = prices.clone();
                prices.resize(size, f64::INFINITY);
                arrays.put(tag, prices);
            }
        }
        arrays
    }

    /// Given any start, the server would pass over the last search's solution, which may be better.
    fn solution_beside_starts(&self) -> Option<Sparse> {
        let is_needed = self.start == Start::LastResult && !self.problem.mip_starts().is_empty();
        let values = self
            .last_found
            .as_ref()
            .filter(|_| is_needed)?
            .doubles(tag::VALUES);
        Some(Sparse {
            indices: (0..).take(values.len()).collect(),
            values: values.to_vec(),
        })
    }

    /// Gives the result's warnings.
    pub(super) fn accept(&mut self, action: JobAction, result: JobResult) -> Vec<String> {
        let mut warnings = result.warnings.clone();
        let hidden = |tag| {
            result
                .arrays
                .bytes(tag)
                .iter()
                .skip(self.problem.row_count())
        };
        let mut flags = hidden(tag::IIS_ROW_LOWER).chain(hidden(tag::IIS_ROW_UPPER));
        if self.engine_file.is_none() && flags.any(|flag| *flag != 0) {
            let warning =
                "the IIS also has lazy constraints or user cuts, which only its file shows";
            warnings.push(warning.into());
        }
        let is_mip = match self.engine_file {
            Some(_) => result.attributes.get("ismip").unwrap_or(&0.0) != &0.0,
            None => self.problem.is_mip(),
        };
        if matches!(action, JobAction::Solve | JobAction::SolveLp) && self.engine_file.is_none() {
            self.learn_starts(&result, is_mip && action == JobAction::Solve);
        }
        self.results.add(action, is_mip, result);
        warnings
    }

    fn learn_starts(&mut self, result: &JobResult, has_searched: bool) {
        if !result.can_warm_start() {
            if self.start == Start::LastResult {
                // It is an earlier solve's, and says nothing of this one.
                self.problem.clear_basis();
            }
            return;
        }
        self.start = Start::LastResult;
        self.last_found = has_searched.then(|| result.arrays.clone());
        if has_searched {
            return;
        }
        let mut rows = result.arrays.bytes(tag::ROW_BASIS).to_vec();
        rows.truncate(self.problem.row_count());
        let columns = result.arrays.bytes(tag::COLUMN_BASIS).to_vec();
        if columns.is_empty() || self.problem.keep_basis(Basis { columns, rows }).is_err() {
            self.problem.clear_basis();
        }
    }
}
