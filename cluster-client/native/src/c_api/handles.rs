//! From a problem's handle to its model, and from a failure to the model's log.

use std::ffi::c_int;
use std::sync::Arc;

use super::arguments::null;
use super::outcome::{caught, guard};
use crate::error::{Error, Result, code};
use crate::model::Problem;
use crate::solving::{ModelState, SharedModel, relay};

/// A `copt_prob *` is an `Arc` that has been made a pointer.
pub type Prob = *const SharedModel;

#[inline]
pub unsafe fn with_model(prob: Prob, body: impl FnOnce(&SharedModel) -> Result<()>) -> c_int {
    guard(|| {
        let model = prob.as_ref().ok_or_else(|| null("the problem"))?;
        caught(|| body(model)).inspect_err(|failure| report(model, failure))
    })
}

/// For a call that waits for the server, during which another thread may delete the handle.
pub unsafe fn with_job(prob: Prob, body: impl FnOnce(&SharedModel) -> Result<()>) -> c_int {
    let _kept = shared(prob);
    with_model(prob, |model| {
        relay::await_forsaken();
        body(model)
    })
}

pub unsafe fn shared(prob: Prob) -> Option<Arc<SharedModel>> {
    (!prob.is_null()).then(|| {
        Arc::increment_strong_count(prob);
        Arc::from_raw(prob)
    })
}

pub unsafe fn with_state(prob: Prob, body: impl FnOnce(&mut ModelState) -> Result<()>) -> c_int {
    with_model(prob, |model| body(&mut *model.state()?))
}

/// For a change, which is refused during a solve.
pub unsafe fn with_idle_state(
    prob: Prob,
    body: impl FnOnce(&mut ModelState) -> Result<()>,
) -> c_int {
    with_model(prob, |model| body(&mut *model.idle_state()?))
}

/// The problem is mutable only so that it can keep its indexes up to date.
#[inline]
pub unsafe fn read(prob: Prob, body: impl FnOnce(&mut Problem) -> Result<()>) -> c_int {
    with_model(prob, |model| {
        let mut state = model.lock()?;
        state.readable()?;
        body(&mut state.problem)
    })
}

#[inline]
pub unsafe fn edit(prob: Prob, body: impl FnOnce(&mut Problem) -> Result<()>) -> c_int {
    with_model(prob, |model| {
        let mut state = model.idle_lock()?;
        state.readable()?;
        body(&mut state.problem)
    })
}

/// Puts a new problem in the old one's place, even in that of a file which only the engine reads.
pub unsafe fn replace(prob: Prob, make: impl FnOnce() -> Result<Problem>) -> c_int {
    with_idle_state(prob, |state| {
        state.replace(make()?, String::new());
        Ok(())
    })
}

#[cold]
pub fn report(model: &SharedModel, failure: &Error) {
    let log = model.lock().map(|state| state.log()).unwrap_or_default();
    if log.is_heard() {
        let lines = failure
            .message
            .lines()
            .map(|line| format!("[Error] {line}"));
        log.write(&Vec::from_iter(lines));
    } else if failure.code > code::INVALID {
        // Many programs turn the log off and show no more than "failed to solve".
        model.session.context().notices.failure(failure);
    }
}
