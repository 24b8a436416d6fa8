//! Turns a call's outcome into its return code, and keeps the message for COPT_GetRetcodeMsg.

use std::cell::RefCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Error, Result, code};
use crate::solving::relay;

thread_local! {
    static LAST_FAILURE: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// Runs the body of an exported function.
#[inline]
pub fn guard(body: impl FnOnce() -> Result<()>) -> c_int {
    conclude(caught(body))
}

/// The log callback hears of the call here, where nothing is in the way of its exceptions.
#[inline]
pub fn conclude(outcome: Result<()>) -> c_int {
    relay::catch_up();
    outcome.map_or_else(remember, |()| 0)
}

/// A panic must not unwind into C.
#[inline]
pub fn caught(body: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied());
        let message = format!("a fault in the client library: {}", cause.unwrap_or("?"));
        Err(Error::new(code::INTERNAL, message))
    })
}

#[cold]
fn remember(failure: Error) -> c_int {
    let code = failure.code;
    // A program may call from an exit handler, when the thread's storage is gone.
    let _ = LAST_FAILURE.try_with(|last| last.replace(Some(failure)));
    code
}

/// The code's meaning, with the cause if this thread's last failure had that code.
pub fn message_of(code: c_int) -> Option<String> {
    let last = LAST_FAILURE.try_with(|last| last.borrow().clone());
    let cause = last.ok().flatten().filter(|failure| failure.code == code);
    let meaning = match code {
        0 => return Some("API call finished okay".into()),
        1 => "memory allocation",
        2 => "file input or output",
        3 => "invalid data",
        4 => "invalid license",
        5 => "internal error",
        6 => "thread error",
        8 => "non-convex problem",
        code::CONFIGURATION => "bad setting",
        code::UNSUPPORTED => "not supported",
        code::LIMIT_EXCEEDED => "past a limit",
        7 | code::NO_TOKEN..=255 => "remote server error",
        _ => cause.as_ref().map(|_| "unknown error")?,
    };
    Some(match cause {
        Some(cause) => format!("API call failed: {meaning}: {}", cause.message),
        None => format!("API call failed: {meaning}"),
    })
}
