//! Parameters and attributes, of a problem and of each of its several objectives.

use std::ffi::{c_char, c_int};

use super::arguments::{put, text};
use super::handles::{Prob, edit, with_idle_state, with_model, with_state};
use crate::error::{Error, Result};
use crate::solving::{SharedModel, attributes, parameters};
use crate::wire::messages::ParameterDescription;

/// The two types of parameter.
trait Number: Copy + Into<f64> {
    const IS_INTEGER: bool;
    fn of(value: f64) -> Self;
}

impl Number for c_int {
    const IS_INTEGER: bool = true;
    fn of(value: f64) -> Self {
        value as Self
    }
}

impl Number for f64 {
    const IS_INTEGER: bool = false;
    fn of(value: f64) -> Self {
        value
    }
}

unsafe fn described<N: Number>(
    model: &SharedModel,
    name: *const c_char,
) -> Result<ParameterDescription> {
    let known = parameters::describe(model, &text(name, "the parameter's name")?)?;
    if known.integer != N::IS_INTEGER {
        let kind = if known.integer {
            "an integer"
        } else {
            "a double"
        };
        return Err(Error::invalid(format!(
            "{} is {kind} parameter",
            known.name
        )));
    }
    Ok(known)
}

unsafe fn set<N: Number>(prob: Prob, name: *const c_char, value: N) -> c_int {
    with_model(prob, |model| {
        let known = described::<N>(model, name)?;
        let mut state = model.idle_state()?;
        let value = state.parameters.set(&known, value.into())?;
        let log = state.log();
        drop(state);
        let shown = format!("{value:?}");
        let shown = shown.trim_end_matches(".0");
        log.write(&[format!("Setting parameter '{}' to {shown}", known.name)]);
        Ok(())
    })
}

unsafe fn get<N: Number>(
    prob: Prob,
    name: *const c_char,
    place: *mut N,
    value: impl FnOnce(&SharedModel, &ParameterDescription) -> Result<f64>,
) -> c_int {
    with_model(prob, |model| {
        put(place, N::of(value(model, &described::<N>(model, name)?)?))
    })
}

unsafe fn set_of_objective<N: Number>(
    prob: Prob,
    index: c_int,
    name: *const c_char,
    value: N,
) -> c_int {
    with_model(prob, |model| {
        let known = described::<N>(model, name)?;
        let value = parameters::nearest(&known, value.into())?;
        let problem = &mut model.idle_state()?.problem;
        problem.set_objective_parameter(index, &known.name, value)
    })
}

macro_rules! functions_of_type {
    ($number:ty: $set:ident, $get:ident, $default:ident, $least:ident, $greatest:ident,
     $set_of_objective:ident, $get_of_objective:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $set(
            prob: Prob,
            name: *const c_char,
            value: $number,
        ) -> c_int {
            set(prob, name, value)
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $get(
            prob: Prob,
            name: *const c_char,
            place: *mut $number,
        ) -> c_int {
            get(prob, name, place, |model, known| {
                Ok(model.lock()?.parameters.get(known))
            })
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $default(
            prob: Prob,
            name: *const c_char,
            place: *mut $number,
        ) -> c_int {
            get(prob, name, place, |_, known| Ok(known.default_value))
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $least(
            prob: Prob,
            name: *const c_char,
            place: *mut $number,
        ) -> c_int {
            get(prob, name, place, |_, known| Ok(known.minimum))
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $greatest(
            prob: Prob,
            name: *const c_char,
            place: *mut $number,
        ) -> c_int {
            get(prob, name, place, |_, known| Ok(known.maximum))
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $set_of_objective(
            prob: Prob,
            index: c_int,
            name: *const c_char,
            value: $number,
        ) -> c_int {
            set_of_objective(prob, index, name, value)
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $get_of_objective(
            prob: Prob,
            index: c_int,
            name: *const c_char,
            place: *mut $number,
        ) -> c_int {
            get(prob, name, place, |model, known| {
                let state = model.lock()?;
                let own = state.problem.objective(index)?.parameters.get(&known.name);
                Ok(*own.unwrap_or(&known.default_value))
            })
        }
    };
}

functions_of_type!(c_int: COPT_SetIntParam, COPT_GetIntParam, COPT_GetIntParamDef,
    COPT_GetIntParamMin, COPT_GetIntParamMax, COPT_MultiObjSetIntParam, COPT_MultiObjGetIntParam);
functions_of_type!(f64: COPT_SetDblParam, COPT_GetDblParam, COPT_GetDblParamDef,
    COPT_GetDblParamMin, COPT_GetDblParamMax, COPT_MultiObjSetDblParam, COPT_MultiObjGetDblParam);

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_ResetParam(prob: Prob) -> c_int {
    with_idle_state(prob, |state| {
        state.parameters = Default::default();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjResetParam(prob: Prob, index: c_int) -> c_int {
    edit(prob, |problem| problem.reset_objective_parameters(index))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_LoadTuneParam(prob: Prob, number: c_int) -> c_int {
    with_model(prob, |model| {
        let mut state = model.idle_state()?;
        let tuned = state.results.tuned(number)?.values.clone();
        let named = tuned.into_iter().map(|each| (each.name, each.value));
        state.parameters.update(model, named)
    })
}

/// 0 and 1 are a double and an integer parameter, 2 and 3 such attributes, and -1 is neither.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SearchParamAttr(
    prob: Prob,
    name: *const c_char,
    place: *mut c_int,
) -> c_int {
    with_model(prob, |model| {
        let name = text(name, "the name")?;
        let attribute = attributes::is_integer(&*model.lock()?, &name);
        let kind = match attribute {
            Some(is_integer) => 2 + c_int::from(is_integer),
            None => parameters::find(model, &name)?.map_or(-1, |known| known.integer.into()),
        };
        put(place, kind)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetIntAttr(
    prob: Prob,
    name: *const c_char,
    place: *mut c_int,
) -> c_int {
    with_state(prob, |state| {
        put(place, attributes::integer(state, &text(name, "the name")?)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetDblAttr(
    prob: Prob,
    name: *const c_char,
    place: *mut f64,
) -> c_int {
    with_state(prob, |state| {
        put(place, attributes::double(state, &text(name, "the name")?)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjGetIntAttr(
    prob: Prob,
    index: c_int,
    name: *const c_char,
    place: *mut c_int,
) -> c_int {
    with_state(prob, |state| {
        let name = text(name, "the name")?;
        put(place, attributes::objective_integer(state, index, &name)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_MultiObjGetDblAttr(
    prob: Prob,
    index: c_int,
    name: *const c_char,
    place: *mut f64,
) -> c_int {
    with_state(prob, |state| {
        let name = text(name, "the name")?;
        put(place, attributes::objective_double(state, index, &name)?)
    })
}
