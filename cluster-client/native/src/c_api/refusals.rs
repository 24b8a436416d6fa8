//! The functions that this library exports only to refuse, since some callers do not load unless
//! they find every name.
//!
//! Each takes only its first argument. On 64-bit systems the caller clears the others away.

use std::ffi::c_int;

use super::environment::Env;
use super::handles::{Prob, with_model};
use super::outcome::guard;
use crate::error::Error;
use crate::settings::Notices;

fn refusal(function: &str, why: &str) -> Error {
    Error::unsupported(format!(
        "the cluster's client library refuses {function}: {why}"
    ))
}

unsafe fn refuse_for_problem(prob: Prob, function: &str, why: &str) -> c_int {
    with_model(prob, |_| Err(refusal(function, why)))
}

/// An environment has no log.
fn refuse_for_environment(_: *const Env, function: &str, why: &str) -> c_int {
    guard(|| {
        Err(refusal(function, why)).inspect_err(|failure| Notices::new(false).failure(failure))
    })
}

macro_rules! refuse {
    ($refuse:ident, $handle:ty, $why:literal: $($function:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $function(handle: $handle) -> c_int {
            $refuse(handle, stringify!($function), $why)
        }
    )*};
}

refuse! {
    refuse_for_problem, Prob,
    "semidefinite programming is not supported":
    COPT_AddLMIConstr COPT_AddPSDCol COPT_AddPSDCols COPT_AddPSDConstr COPT_AddSymMat
    COPT_DelLMIConstrs COPT_DelPSDCols COPT_DelPSDConstrs COPT_DelPSDObj COPT_GetLMIConstr
    COPT_GetLMIConstrIdx COPT_GetLMIConstrInfo COPT_GetLMIConstrName COPT_GetLMIConstrRhs
    COPT_GetLMIElem COPT_GetPSDColIdx COPT_GetPSDColInfo COPT_GetPSDColName COPT_GetPSDCols
    COPT_GetPSDConstr COPT_GetPSDConstrIdx COPT_GetPSDConstrInfo COPT_GetPSDConstrName
    COPT_GetPSDElem COPT_GetPSDObj COPT_GetPSDSolution COPT_GetSymMat COPT_ReplacePSDObj
    COPT_SetLMIConstrNames COPT_SetLMIConstrRhs COPT_SetLMIElem COPT_SetPSDColNames
    COPT_SetPSDConstrLower COPT_SetPSDConstrNames COPT_SetPSDConstrUpper COPT_SetPSDElem
    COPT_SetPSDObj
}

refuse! {
    refuse_for_problem, Prob,
    "nonlinear expressions are not supported":
    COPT_AddNLConstr COPT_AddNLConstrs COPT_DelNLConstrs COPT_DelNLObj COPT_GetNLConstr
    COPT_GetNLConstrIdx COPT_GetNLConstrInfo COPT_GetNLConstrName COPT_GetNLObj
    COPT_SetNLConstrLower COPT_SetNLConstrNames COPT_SetNLConstrUpper COPT_SetNLObj
    COPT_SetNLPrimalStart COPT_WriteNL
}

refuse! {
    refuse_for_problem, Prob,
    "this form of cone is not supported; use COPT_AddCones or COPT_AddExpCones":
    COPT_AddAffineCone COPT_DelAffineCones COPT_GetAffineCone COPT_GetAffineConeIdx
    COPT_GetAffineConeName COPT_LoadConeProb COPT_SetAffineConeNames
}

refuse! {
    refuse_for_environment, *const Env,
    "the server chooses the processors":
    COPT_BindNumaCpu COPT_BindNumaMem COPT_GetCpuAffinity COPT_GetNumaNodeCount COPT_SetCpuAffinity
}

refuse! {
    refuse_for_problem, Prob,
    "results do not have the order of the basis; use COPT_GetBasis":
    COPT_GetBasisHead
}

refuse! {
    refuse_for_problem, Prob,
    "this format is not supported":
    COPT_ReadBlob COPT_ReadJsonSol COPT_ReadTune COPT_WriteBlob COPT_WriteJsonSol
}

refuse! {
    refuse_for_problem, Prob,
    "branching factors are not supported":
    COPT_ReadOrd COPT_SetColBranchFactors COPT_WriteOrd
}
