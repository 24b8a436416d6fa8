//! The functions that build and read a problem, called wrongly. None of this needs a server.

use std::ffi::{c_char, c_int};
use std::ptr::{null, null_mut};

use super::coefficients::*;
use super::columns::*;
use super::cones::*;
use super::environment::*;
use super::handles::{Prob, read};
use super::indicators::*;
use super::objectives::*;
use super::parameters::COPT_SetIntParam;
use super::parts::*;
use super::quadratics::*;
use super::rows::*;
use super::sets::*;
use super::starts::*;
use crate::error::code::{INVALID, LIMIT_EXCEEDED};
use crate::wire::bundle::Bundle;

const NAN: f64 = f64::NAN;
const C: c_char = b'C' as c_char;
const L: c_char = b'L' as c_char;
const X: c_char = b'X' as c_char;

const fn ints(values: &'static [c_int]) -> *const c_int {
    values.as_ptr()
}

const fn doubles(values: &'static [f64]) -> *const f64 {
    values.as_ptr()
}

/// Two good indices, then one good and one bad, and so on.
const GOOD: *const c_int = ints(&[0, 1]);
const BEYOND: *const c_int = ints(&[0, 4]);
const BELOW: *const c_int = ints(&[0, -1]);
const ONES: *const f64 = doubles(&[1.0; 4]);
const WITH_NAN: *const f64 = doubles(&[1.0, NAN]);
const WITH_INFINITY: *const f64 = doubles(&[1.0, 1e30]);
/// Two vectors of one entry each.
const STARTS: *const c_int = ints(&[0, 1, 2]);
const ALL_ONE: *const c_int = ints(&[1, 1]);
const LL: *const c_char = c"LL".as_ptr();

/// Four columns, two rows, and one of each other part.
unsafe fn with_problem(test: impl FnOnce(Prob)) {
    let (mut config, mut env, mut p) = (null_mut(), null_mut(), null());
    let codes = [
        COPT_CreateEnvConfig(&mut config),
        COPT_SetEnvConfig(config, c"Cluster".as_ptr(), c"127.0.0.1".as_ptr()),
        COPT_SetEnvConfig(config, c"Port".as_ptr(), c"1".as_ptr()),
        COPT_CreateEnvWithConfig(config, &mut env),
        COPT_CreateProb(env, &mut p),
        COPT_SetIntParam(p, c"Logging".as_ptr(), 0),
        COPT_AddCols(
            p,
            4,
            ONES,
            null(),
            null(),
            null(),
            null(),
            null(),
            null(),
            null(),
            null(),
        ),
        COPT_AddRow(p, 2, GOOD, ONES, L, 1.0, 0.0, c"a row".as_ptr()),
        COPT_AddRow(p, 1, ints(&[3]), ONES, L, 1.0, 0.0, null()),
        COPT_SetQuadObj(p, 2, GOOD, GOOD, ONES),
        COPT_AddQConstr(p, 2, GOOD, ONES, 2, GOOD, GOOD, ONES, L, 1.0, null()),
        COPT_AddSOSs(p, 1, ALL_ONE, GOOD, ints(&[2]), GOOD, null()),
        COPT_AddIndicator(p, 2, 1, 2, GOOD, ONES, L, 1.0),
        COPT_AddCones(p, 1, null(), GOOD, ints(&[2]), GOOD),
        COPT_AddExpCones(p, 1, null(), STARTS),
        COPT_MultiObjSetColObj(p, 0, 2, GOOD, ONES),
    ];
    assert_eq!(codes, [0; 16]);
    test(p);
    COPT_DeleteProb(&mut p);
    COPT_DeleteEnv(&mut env);
    COPT_DeleteEnvConfig(&mut config);
}

unsafe fn snapshot(prob: Prob) -> Bundle {
    let mut bundle = Bundle::default();
    read(prob, |problem| {
        bundle = problem.pack(true);
        problem.pack_mip_starts(None, &mut bundle);
        problem.pack_basis(true, &mut bundle);
        Ok(())
    });
    bundle
}

/// Each call must return INVALID and change nothing. It must do so for a null problem too.
macro_rules! refused {
    ($test:ident: $($function:ident($($argument:expr),*);)*) => {
        #[test]
        fn $test() {
            // SAFETY: each array is null, or as long as the call says.
            unsafe {
                with_problem(|prob| {
                    let before = snapshot(prob);
                    $(
                        let call = stringify!($function($($argument),*));
                        assert_eq!($function(prob, $($argument),*), INVALID, "{call}");
                        assert_eq!($function(null(), $($argument),*), INVALID, "{call}");
                        assert_eq!(snapshot(prob), before, "{call}");
                    )*
                });
            }
        }
    };
}

refused! { bad_columns_are_refused:
    COPT_AddCol(NAN, 0, null(), null(), C, 0.0, 1.0, null());
    COPT_AddCol(1e30, 0, null(), null(), C, 0.0, 1.0, null());
    COPT_AddCol(0.0, 0, null(), null(), X, 0.0, 1.0, null());
    COPT_AddCol(0.0, 0, null(), null(), C, NAN, 1.0, null());
    COPT_AddCol(0.0, -1, GOOD, ONES, C, 0.0, 1.0, null());
    COPT_AddCol(0.0, 2, null(), ONES, C, 0.0, 1.0, null());
    COPT_AddCol(0.0, 2, BEYOND, ONES, C, 0.0, 1.0, null());
    COPT_AddCols(-1, null(), null(), null(), null(), null(), null(), null(), null(), null());
    COPT_AddCols(2, null(), STARTS, null(), BELOW, ONES, null(), null(), null(), null());
    COPT_AddCols(2, null(), STARTS, null(), GOOD, null(), null(), null(), null(), null());
    COPT_AddCols(2, null(), null(), null(), null(), null(), null(), null(), WITH_NAN, null());
    COPT_SetColLower(2, GOOD, WITH_NAN);
    COPT_SetColLower(2, BEYOND, ONES);
    COPT_SetColUpper(2, GOOD, null());
    COPT_SetColUpper(0, GOOD, ONES);
    COPT_SetColUpper(c_int::MAX, null(), ONES);
    COPT_SetColType(2, GOOD, c"IS".as_ptr());
    COPT_SetColType(2, GOOD, null());
    COPT_GetColType(2, GOOD, null_mut());
    COPT_GetColType(2, BELOW, [0; 2].as_mut_ptr());
}

refused! { a_bad_problem_does_not_replace_the_old_one:
    COPT_LoadProb(-1, 0, 1, 0.0, null(), null(), null(), null(), null(), null(), null(), null(),
        null(), null(), null(), null(), null());
    COPT_LoadProb(2, 2, 1, 0.0, null(), STARTS, null(), BEYOND, ONES, null(), null(), null(),
        LL, ONES, null(), null(), null());
    COPT_LoadProb(2, 2, 1, 0.0, null(), STARTS, null(), GOOD, ONES, null(), null(), null(),
        null(), ONES, null(), null(), null());
}

refused! { bad_rows_are_refused:
    COPT_AddRow(2, BEYOND, ONES, L, 1.0, 0.0, null());
    COPT_AddRow(2, GOOD, WITH_NAN, L, 1.0, 0.0, null());
    COPT_AddRow(2, GOOD, WITH_INFINITY, L, 1.0, 0.0, null());
    COPT_AddRow(2, GOOD, ONES, X, 1.0, 0.0, null());
    COPT_AddRow(2, GOOD, ONES, L, NAN, 0.0, null());
    COPT_AddRow(-1, GOOD, ONES, L, 1.0, 0.0, null());
    COPT_AddRows(-1, STARTS, null(), GOOD, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, STARTS, null(), BELOW, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, ints(&[0, 2, 1]), null(), GOOD, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, BELOW, ALL_ONE, GOOD, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, STARTS, BELOW, GOOD, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, null(), ALL_ONE, GOOD, ONES, LL, ONES, null(), null());
    COPT_AddRows(2, STARTS, null(), GOOD, ONES, LL, null(), null(), null());
    COPT_AddRows(2, STARTS, null(), GOOD, ONES, c"LR".as_ptr(), ONES, null(), null());
    COPT_AddLazyConstr(2, BEYOND, ONES, L, 1.0, 0.0, null());
    COPT_AddLazyConstrs(2, STARTS, null(), GOOD, ONES, LL, WITH_NAN, null(), null());
    COPT_AddUserCut(2, GOOD, null(), L, 1.0, 0.0, null());
    COPT_AddUserCuts(2, STARTS, null(), BEYOND, ONES, LL, ONES, null(), null());
    COPT_SetRowLower(2, BEYOND, ONES);
    COPT_SetRowUpper(3, null(), ONES);
    COPT_SetRowUpper(-1, GOOD, ONES);
}

refused! { bad_coefficients_are_refused:
    COPT_SetElem(4, 0, 1.0);
    COPT_SetElem(0, 2, 1.0);
    COPT_SetElem(0, 0, NAN);
    COPT_SetElems(2, ALL_ONE, BEYOND, ONES);
    COPT_SetElems(2, ALL_ONE, ALL_ONE, ONES);
    COPT_SetElems(2, GOOD, null(), ONES);
    COPT_SetElems(-1, GOOD, GOOD, ONES);
    COPT_GetElem(-1, 0, &mut 0.0);
    COPT_GetElem(0, 0, null_mut());
    COPT_GetRows(2, BEYOND, null_mut(), null_mut(), null_mut(), null_mut(), 0, &mut 0);
    COPT_GetCols(1, null(), null_mut(), null_mut(), null_mut(), null_mut(), 0, null_mut());
}

refused! { bad_objectives_are_refused:
    COPT_SetObjConst(NAN);
    COPT_SetColObj(2, GOOD, WITH_INFINITY);
    COPT_SetColObj(-1, null(), ONES);
    COPT_ReplaceColObj(2, BEYOND, ONES);
    COPT_ReplaceColObj(2, GOOD, null());
    COPT_SetQuadObj(2, GOOD, BEYOND, ONES);
    COPT_SetQuadObj(2, BELOW, GOOD, ONES);
    COPT_SetQuadObj(2, GOOD, GOOD, WITH_NAN);
    COPT_SetQuadObj(2, GOOD, null(), ONES);
    COPT_MultiObjSetColObj(1, 2, BEYOND, ONES);
    COPT_MultiObjSetObjConst(1, NAN);
    COPT_MultiObjGetColObj(0, 2, BEYOND, [0.0; 2].as_mut_ptr());
    COPT_MultiObjGetColObj(1, 2, GOOD, [0.0; 2].as_mut_ptr());
    COPT_MultiObjDelColObj(1);
    COPT_MultiObjSetObjParam(0, c"MultiObjWeight".as_ptr(), NAN);
    COPT_MultiObjSetObjParam(0, c"TimeLimit".as_ptr(), 1.0);
    COPT_MultiObjSetObjParam(1, c"MultiObjWeight".as_ptr(), 1.0);
    COPT_MultiObjGetObjParam(0, null(), &mut 0.0);
    COPT_MultiObjResetObjParam(1);
}

refused! { bad_side_constraints_are_refused:
    COPT_AddQConstr(2, BEYOND, ONES, 2, GOOD, GOOD, ONES, L, 1.0, null());
    COPT_AddQConstr(2, GOOD, ONES, 2, GOOD, BEYOND, ONES, L, 1.0, null());
    COPT_AddQConstr(2, GOOD, ONES, -1, GOOD, GOOD, ONES, L, 1.0, null());
    COPT_AddQConstr(2, GOOD, ONES, 2, GOOD, GOOD, ONES, X, 1.0, null());
    COPT_SetQConstrSense(1, null(), c"R".as_ptr());
    COPT_SetQConstrRhs(2, ints(&[0, 0]), doubles(&[5.0, NAN]));
    COPT_GetQConstrSense(2, GOOD, [0; 2].as_mut_ptr());
    COPT_GetQConstrRhs(1, GOOD, null_mut());
    COPT_AddSOSs(2, ints(&[1, 3]), STARTS, null(), GOOD, ONES);
    COPT_AddSOSs(2, ALL_ONE, STARTS, null(), BEYOND, ONES);
    COPT_AddSOSs(2, null(), STARTS, null(), GOOD, ONES);
    COPT_AddSOSs(2, ALL_ONE, null(), null(), GOOD, ONES);
    COPT_AddSOSs(1, ALL_ONE, ints(&[0, 2]), null(), ALL_ONE, null());
    COPT_AddIndicator(4, 1, 2, GOOD, ONES, L, 1.0);
    COPT_AddIndicator(3, 2, 2, GOOD, ONES, L, 1.0);
    COPT_AddIndicator(3, 1, -1, GOOD, ONES, L, 1.0);
    COPT_AddIndicators(2, ints(&[1, 4]), GOOD, GOOD, STARTS, null(), GOOD, ONES, LL, ONES, null());
    COPT_AddIndicators(2, null(), GOOD, GOOD, STARTS, null(), GOOD, ONES, null(), ONES, null());
    COPT_AddCones(2, ints(&[1, 2]), STARTS, null(), GOOD);
    COPT_AddCones(2, null(), STARTS, null(), BEYOND);
    COPT_AddCones(2, null(), null(), null(), GOOD);
    COPT_AddExpCones(1, ALL_ONE, STARTS);
    COPT_AddExpCones(1, null(), null());
    COPT_AddExpCones(-1, null(), STARTS);
}

refused! { bad_names_deletions_and_starts_are_refused:
    COPT_SetColNames(2, BEYOND, [LL, LL].as_ptr());
    COPT_SetRowNames(2, GOOD, null());
    COPT_GetRowName(2, [0; 9].as_mut_ptr(), 9, null_mut());
    COPT_GetRowName(0, null_mut(), 9, &mut 0);
    COPT_GetRowName(0, [0; 9].as_mut_ptr(), -1, &mut 0);
    COPT_GetColIdx(null(), &mut 0);
    COPT_GetColIdx(LL, null_mut());
    COPT_DelCols(2, ints(&[3, 4]));
    COPT_DelCols(1, GOOD);
    COPT_DelRows(1, null());
    COPT_DelRows(-1, GOOD);
    COPT_DelQConstrs(2, GOOD);
    COPT_DelSOSs(2, GOOD);
    COPT_DelIndicators(2, GOOD);
    COPT_DelCones(2, GOOD);
    COPT_DelExpCones(2, GOOD);
    COPT_AddMipStart(2, BEYOND, ONES);
    COPT_AddMipStart(2, GOOD, WITH_NAN);
    COPT_AddMipStart(2, GOOD, null());
    COPT_SetBasis(ints(&[0, 0, 0, 256]), ALL_ONE);
    COPT_SetBasis(ints(&[0, 0, 0, 0]), null());
}

#[test]
fn an_answer_that_does_not_fit_is_measured_and_not_written() {
    // SAFETY: each array is as long as the call says.
    unsafe {
        with_problem(|p| {
            let (mut numbers, mut reals, mut needed) = ([7; 4], [7.0; 4], [0; 7]);
            let (i, d, n) = (
                numbers.as_mut_ptr(),
                reals.as_mut_ptr(),
                needed.as_mut_ptr(),
            );
            let codes = [
                COPT_GetRows(p, 2, null(), i, i, i, d, 2, n),
                COPT_GetSOSs(p, 1, null(), i, i, i, i, d, 1, n.add(1)),
                COPT_GetCones(p, 1, null(), i, i, i, i, 1, n.add(2)),
                COPT_GetExpCones(p, 1, null(), i, i, 2, n.add(3)),
                COPT_GetIndicator(p, 0, i, i, i, i, d, i.cast(), d, 1, n.add(4)),
                COPT_GetQConstr(p, 0, i, i, d, 1, n.add(5), i, d, i.cast(), d, 2, n.add(6)),
            ];
            assert_eq!(codes, [INVALID; 6]);
            assert_eq!(needed, [3, 2, 2, 3, 2, 2, 2]);
            assert_eq!((numbers, reals), ([7; 4], [7.0; 4]));

            let mut name = *b"######";
            assert_eq!(
                COPT_GetRowName(p, 0, name.as_mut_ptr().cast(), 5, &mut needed[0]),
                INVALID
            );
            assert_eq!((&name, needed[0]), (b"a_ro\0#", 6));
        });
    }
}

#[test]
fn a_count_past_the_limit_is_refused_at_once() {
    // SAFETY: every array is null.
    unsafe {
        with_problem(|p| {
            let (i, d) = (null(), null());
            let code = COPT_AddCols(p, c_int::MAX, d, i, i, i, d, null(), d, d, null());
            assert_eq!(code, LIMIT_EXCEEDED);
        });
    }
}
