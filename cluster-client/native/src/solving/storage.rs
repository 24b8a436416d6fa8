//! Moves a model, its results and its parameters to and from files.
//!
//! The server reads and writes the formats, so that the product has one parser for each.

use std::path::Path;
use std::sync::Arc;

use super::results::Kind;
use super::state::EngineFile;
use super::{ModelState, SharedModel, files, infos, parameters};
use crate::error::{Error, Result};
use crate::model::{Basis, Problem};
use crate::run::{JobResult, Task};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{JobAction, JobOrder, ParameterSet};
use crate::wire::tag;
use crate::wire::uploads::Payload;

const GZIP: &str = ".gz";
const COMPRESSIONS: [&str; 5] = [GZIP, ".bz2", ".xz", ".zst", ".zip"];

/// What a function reads, whatever the file is called.
#[derive(Clone, Copy)]
pub enum Input {
    /// In this format, which the server parses.
    Problem(&'static str),
    /// In this format, which only COPT parses.
    EngineProblem(&'static str),
    Solution,
    MipStart,
    Basis,
    Parameters,
}

#[derive(Clone, Copy)]
pub enum Output {
    Problem(&'static str),
    Solution,
    PooledSolution(i32),
    MipStart,
    Basis,
    Parameters,
    TunedParameters(i32),
    Iis,
    Relaxation,
}

pub fn read(model: &SharedModel, input: Input, path: &Path) -> Result<()> {
    let Input::EngineProblem(kind) = input else {
        return parse(model, input, path, files::payload_of(path)?);
    };
    let format = kind.to_owned() + plain_or_gzip(path, "read")?;
    let content = Payload::Bytes(files::content_of(path)?);
    let mut state = model.idle_state()?;
    state.replace(Problem::default(), shown_name(path));
    state.engine_file = Some(EngineFile { content, format });
    Ok(())
}

/// `name` gives the compression, and is what messages call the content.
pub fn parse(model: &SharedModel, input: Input, name: &Path, content: Payload) -> Result<()> {
    let state = model.idle_state()?;
    let owner = || {
        state
            .readable()
            .map(|problem| Arc::new(problem.pack(false)))
    };
    let (kind, start) = match input {
        Input::Problem(kind) | Input::EngineProblem(kind) => (kind, None),
        Input::Solution => ("sol", Some(owner()?)),
        Input::MipStart => ("mst", Some(owner()?)),
        Input::Basis => ("bas", Some(owner()?)),
        Input::Parameters => ("par", None),
    };
    let task = Task {
        order: order(JobAction::Read, kind, compression_of(name), name),
        model: content,
        start,
    };
    model.convert(state, task, |state, JobResult { arrays, .. }| match input {
        Input::Problem(_) | Input::EngineProblem(_) => {
            state.replace(Problem::from_bundle(arrays)?, shown_name(name));
            Ok(())
        }
        Input::Solution => {
            let values = arrays.doubles(tag::VALUES);
            let columns = Vec::from_iter((0..).take(values.len()));
            state.problem.add_mip_start(&columns, values)
        }
        // A file holds one start.
        Input::MipStart => (state.problem).add_mip_start(
            arrays.ints(tag::MIP_STARTS + 1),
            arrays.doubles(tag::MIP_STARTS + 2),
        ),
        Input::Basis => state.give_basis(Basis {
            columns: arrays.bytes(tag::COLUMN_BASIS).to_vec(),
            rows: arrays.bytes(tag::ROW_BASIS).to_vec(),
        }),
        Input::Parameters => {
            let values = arrays.doubles(tag::PARAMETER_VALUES).iter().copied();
            let named = arrays.texts(tag::PARAMETER_NAMES).zip(values);
            state.parameters.update(model, named)
        }
    })
}

pub fn write(model: &SharedModel, output: Output, path: &Path) -> Result<()> {
    let content = format(model, output, path)?;
    files::replace(path, content.bytes(tag::FILE_BYTES))
}

/// The file is the result's `FILE_BYTES`.
pub fn format(model: &SharedModel, output: Output, name: &Path) -> Result<Arc<Bundle>> {
    let compression = plain_or_gzip(name, "write")?;
    let state = model.idle_state()?;
    let (kind, arrays, start) = content(&state, output)?;
    let task = Task {
        order: order(JobAction::Write, kind, compression, name),
        model: Payload::Bundle(arrays.into()),
        start,
    };
    model.convert(state, task, |_, result| Ok(result.arrays.clone()))
}

/// The format, the model blob and the start blob, as cluster.proto gives them for a write.
type Content = (&'static str, Bundle, Option<Arc<Bundle>>);

fn content(state: &ModelState, output: Output) -> Result<Content> {
    let results = &state.results;
    let solved = |format, kind| {
        let solve = state.solution(kind)?;
        solution(
            state,
            format,
            solve.objective,
            solve.arrays.doubles(tag::VALUES),
        )
    };
    let marked = |format, marks: &JobResult| {
        results.require_unchanged()?;
        Ok((
            format,
            state.readable()?.pack(true),
            Some(marks.arrays.clone()),
        ))
    };
    match output {
        Output::Problem(format) => {
            let mut arrays = state.readable()?.pack(true);
            // Of the models, only COPT's own format holds parameters.
            if format == "bin" {
                parameters::pack(&state.parameters.for_engine(), &mut arrays);
            }
            Ok((format, arrays, None))
        }
        Output::Solution => solved("sol", results.last_kind()),
        Output::PooledSolution(number) => {
            let (objective, values) = results.pooled(number)?;
            solution(state, "sol", objective, values)
        }
        Output::MipStart if state.problem.mip_starts().is_empty() => solved("mst", Kind::Mip),
        Output::MipStart => solved("mst", Kind::Mip).or_else(|_| {
            let mut arrays = state.problem.pack(false);
            state.problem.pack_mip_starts(None, &mut arrays);
            Ok(("mst", arrays, None))
        }),
        Output::Basis => {
            state.basis()?;
            let mut arrays = state.problem.pack(false);
            state.problem.pack_basis(false, &mut arrays);
            Ok(("bas", arrays, None))
        }
        Output::Parameters => Ok(of_parameters(&state.parameters.all())),
        Output::TunedParameters(number) => Ok(of_parameters(results.tuned(number)?)),
        Output::Iis => marked("iis", results.iis()?),
        Output::Relaxation => marked("relax", results.relaxation()?),
    }
}

fn solution(
    state: &ModelState,
    format: &'static str,
    objective: f64,
    values: &[f64],
) -> Result<Content> {
    let (mut names, mut solution) = (Bundle::default(), Bundle::default());
    names.put(tag::COLUMN_NAMES, state.column_names());
    let columns = Vec::from_iter(0..state.size().0);
    solution.put(tag::VALUES, infos::picked(values, &columns)?);
    solution.put(tag::OBJECTIVE_VALUE, vec![objective]);
    Ok((format, names, Some(solution.into())))
}

fn of_parameters(set: &ParameterSet) -> Content {
    let mut arrays = Bundle::default();
    parameters::pack(set, &mut arrays);
    ("par", arrays, None)
}

fn order(action: JobAction, kind: &str, compression: &str, name: &Path) -> JobOrder {
    JobOrder {
        action: action.into(),
        file_format: kind.to_owned() + compression,
        file_name: shown_name(name),
        ..JobOrder::default()
    }
}

/// The protocol's text is UTF-8, which a file's name need not be.
fn shown_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn compression_of(path: &Path) -> &'static str {
    let name = shown_name(path).to_lowercase();
    let found = COMPRESSIONS
        .into_iter()
        .find(|suffix| name.ends_with(suffix));
    found.unwrap_or_default()
}

fn plain_or_gzip(path: &Path, verb: &str) -> Result<&'static str> {
    match compression_of(path) {
        suffix @ ("" | GZIP) => Ok(suffix),
        suffix => {
            let why = format!("this kind of file can be plain or .gz, but not {suffix}");
            Err(Error::file(verb, path, why))
        }
    }
}
