//! The functions that read and write files, and their forms for text in memory.

use std::ffi::{c_char, c_int};
use std::path::Path;

use super::arguments::{as_int, path, put_if_wanted, put_text, text};
use super::handles::{Prob, with_job};
use crate::error::Error;
use crate::solving::storage::{self, Input, Output};
use crate::wire::tag;
use crate::wire::uploads::Payload;

macro_rules! file_functions {
    ($action:path: $($function:ident: $content:expr,)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(prob: Prob, name: *const c_char) -> c_int {
            with_job(prob, |model| $action(model, $content, &path(name)?))
        }
    )*};
}

file_functions! { storage::read:
    COPT_ReadMps: Input::Problem("mps"),
    COPT_ReadLp: Input::Problem("lp"),
    COPT_ReadBin: Input::EngineProblem("bin"),
    COPT_ReadCbf: Input::EngineProblem("cbf"),
    COPT_ReadSDPA: Input::EngineProblem("dat-s"),
    COPT_ReadSol: Input::Solution,
    COPT_ReadMst: Input::MipStart,
    COPT_ReadBasis: Input::Basis,
    COPT_ReadParam: Input::Parameters,
}

file_functions! { storage::write:
    COPT_WriteMps: Output::Problem("mps"),
    COPT_WriteLp: Output::Problem("lp"),
    COPT_WriteCbf: Output::Problem("cbf"),
    COPT_WriteBin: Output::Problem("bin"),
    COPT_WriteSol: Output::Solution,
    COPT_WriteMst: Output::MipStart,
    COPT_WriteBasis: Output::Basis,
    COPT_WriteParam: Output::Parameters,
    COPT_WriteIIS: Output::Iis,
    COPT_WriteRelax: Output::Relaxation,
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_WritePoolSol(
    prob: Prob,
    number: c_int,
    name: *const c_char,
) -> c_int {
    with_job(prob, |model| {
        storage::write(model, Output::PooledSolution(number), &path(name)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_WriteTuneParam(
    prob: Prob,
    number: c_int,
    name: *const c_char,
) -> c_int {
    with_job(prob, |model| {
        storage::write(model, Output::TunedParameters(number), &path(name)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_ReadParamStr(
    prob: Prob,
    content: *const c_char,
) -> c_int {
    with_job(prob, |model| {
        let content = Payload::Bytes(text(content, "the text")?.as_bytes().to_vec());
        storage::parse(model, Input::Parameters, Path::new("parameters"), content)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_WriteMpsStr(
    prob: Prob,
    buffer: *mut c_char,
    size: c_int,
    needed: *mut c_int,
) -> c_int {
    write_text(
        prob,
        Output::Problem("mps"),
        "model.mps",
        buffer,
        size,
        needed,
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_WriteParamStr(
    prob: Prob,
    buffer: *mut c_char,
    size: c_int,
    needed: *mut c_int,
) -> c_int {
    write_text(prob, Output::Parameters, "parameters", buffer, size, needed)
}

/// With no buffer, or with one that is too small, it gives only the size, which counts the zero.
unsafe fn write_text(
    prob: Prob,
    output: Output,
    name: &str,
    buffer: *mut c_char,
    size: c_int,
    needed: *mut c_int,
) -> c_int {
    with_job(prob, |model| {
        let arrays = storage::format(model, output, Path::new(name))?;
        let content = String::from_utf8_lossy(arrays.bytes(tag::FILE_BYTES));
        let whole = as_int(content.len() + 1)?;
        put_if_wanted(needed, whole);
        if !buffer.is_null() && size >= whole {
            put_text(buffer, size, &content)?;
        } else if needed.is_null() {
            return Err(Error::invalid(format!("the text needs {whole} bytes")));
        }
        Ok(())
    })
}
