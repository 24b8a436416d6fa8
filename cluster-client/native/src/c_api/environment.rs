//! Environments, their settings, and the lives of problems.

use std::ffi::{c_char, c_int};
use std::path::PathBuf;
use std::ptr;
use std::sync::Arc;

use super::arguments::{null, path, put, put_text, text};
use super::console::print;
use super::handles::{Prob, replace, with_model};
use super::outcome::{caught, guard, message_of};
use crate::error::{Error, Result, code};
use crate::link::ClientContext;
use crate::model::Problem;
use crate::session::ClusterSession;
use crate::settings::{Notices, find_settings, usual_folders};
use crate::solving::log::Log;
use crate::solving::{ModelState, SharedModel};

/// The daemon knows this library by the first words, and COPT.jl reads the version in line two.
const BANNER: &str = concat!(
    "COPT Cluster client library ",
    env!("CARGO_PKG_VERSION"),
    ": an open project's own, which solves on a cluster\n",
    "It follows the C API of Cardinal Optimizer v8.0.3\n"
);
const NO_BANNER: &str = "nobanner";

/// The keys of client.ini, given by the program in place of the file.
#[derive(Default)]
pub struct EnvConfig(Vec<(String, String)>);

pub struct Env(Arc<ClusterSession>);

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetBanner(buffer: *mut c_char, size: c_int) -> c_int {
    guard(|| match put_text(buffer, size, BANNER)? {
        true => Ok(()),
        false => Err(Error::new(code::OUT_OF_MEMORY, "the buffer is too small")),
    })
}

/// It never replaces the failure that it is asked about.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetRetcodeMsg(
    number: c_int,
    buffer: *mut c_char,
    size: c_int,
) -> c_int {
    let outcome = caught(|| match message_of(number) {
        Some(message) => put_text(buffer, size, &message).map(drop),
        None => {
            put_text(buffer, size, &format!("Unknown return code: {number}"))?;
            Err(Error::invalid("no such code"))
        }
    });
    outcome.map_or_else(|failure| failure.code, |()| 0)
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateEnvConfig(place: *mut *mut EnvConfig) -> c_int {
    guard(|| hand_out(place, || Ok(EnvConfig::default())))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_DeleteEnvConfig(place: *mut *mut EnvConfig) -> c_int {
    guard(|| take_back(place).map(drop))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetEnvConfig(
    config: *mut EnvConfig,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    guard(|| {
        let EnvConfig(given) = config.as_mut().ok_or_else(|| null("the configuration"))?;
        let (name, value) = (text(name, "the name")?, text(value, "the value")?);
        given.retain(|(known, _)| !known.eq_ignore_ascii_case(&name));
        given.push((name.into(), value.into()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateEnv(place: *mut *mut Env) -> c_int {
    guard(|| hand_out(place, || Env::new(usual_folders(), &[])))
}

/// The folder is the first in which to look for client.ini.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateEnvWithPath(
    folder: *const c_char,
    place: *mut *mut Env,
) -> c_int {
    guard(|| {
        hand_out(place, || {
            let folder = path(folder)?;
            if !folder.is_dir() && folder != PathBuf::new() {
                return Err(Error::file(
                    "look for client.ini in",
                    &folder,
                    "it is no folder",
                ));
            }
            Env::new([vec![folder], usual_folders()].concat(), &[])
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateEnvWithConfig(
    config: *const EnvConfig,
    place: *mut *mut Env,
) -> c_int {
    guard(|| {
        hand_out(place, || {
            let EnvConfig(given) = config.as_ref().ok_or_else(|| null("the configuration"))?;
            // Libraries pass a configuration only to silence COPT, and still mean the file.
            let means_file = given
                .iter()
                .all(|(key, _)| key.eq_ignore_ascii_case(NO_BANNER));
            Env::new(
                if means_file {
                    usual_folders()
                } else {
                    Vec::new()
                },
                given,
            )
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CloseEnv(place: *mut *mut Env) -> c_int {
    guard(|| {
        let env = place.as_ref().and_then(|env| env.as_ref());
        env.ok_or_else(|| null("the environment"))?.0.close();
        Ok(())
    })
}

/// Its problems can still be read and deleted, since finalisers run in any order.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_DeleteEnv(place: *mut *mut Env) -> c_int {
    guard(|| {
        take_back(place)?.inspect(|env| env.0.close());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetLicenseMsg(
    env: *const Env,
    buffer: *mut c_char,
    size: c_int,
) -> c_int {
    guard(|| {
        env.as_ref().ok_or_else(|| null("the environment"))?;
        let message = "This library needs no licence: the cluster's servers do the solving";
        put_text(buffer, size, message).map(drop)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateProb(env: *const Env, place: *mut Prob) -> c_int {
    guard(|| {
        put(place, ptr::null())?;
        let Env(session) = env.as_ref().ok_or_else(|| null("the environment"))?;
        let log = Log {
            console: Some(Arc::new(print)),
            ..Log::default()
        };
        hand_out_model(place, session, ModelState::new(log))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_CreateCopy(prob: Prob, place: *mut Prob) -> c_int {
    with_model(prob, |model| {
        put(place, ptr::null())?;
        hand_out_model(place, &model.session, model.state()?.copy())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_ClearProb(prob: Prob) -> c_int {
    replace(prob, || Ok(Problem::default()))
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_DeleteProb(place: *mut Prob) -> c_int {
    guard(|| {
        let prob = place.as_mut().ok_or_else(|| null("the handle's address"))?;
        let prob = std::mem::replace(prob, ptr::null());
        if !prob.is_null() {
            Arc::from_raw(prob).interrupt();
        }
        Ok(())
    })
}

impl Env {
    fn new(folders: Vec<PathBuf>, given: &[(String, String)]) -> Result<Self> {
        let is_quiet =
            |(key, value): &(String, String)| key.eq_ignore_ascii_case(NO_BANNER) && value == "1";
        let notices = Notices::new(given.iter().any(is_quiet));
        // There is no log yet, and programs often show no more than that this call failed.
        let settings = find_settings(&folders, given, &notices);
        let settings = settings.inspect_err(|failure| notices.failure(failure))?;
        Ok(Self(ClusterSession::new(ClientContext::system(
            settings, notices,
        ))))
    }
}

/// The handle is null after a failure.
unsafe fn hand_out<T>(place: *mut *mut T, make: impl FnOnce() -> Result<T>) -> Result<()> {
    put(place, ptr::null_mut())?;
    put(place, Box::into_raw(Box::new(make()?)))
}

/// A handle that is null already is no fault, so that clean-up after a failure needs no tests.
unsafe fn take_back<T>(place: *mut *mut T) -> Result<Option<Box<T>>> {
    let handle = place.as_mut().ok_or_else(|| null("the handle's address"))?;
    let handle = std::mem::replace(handle, ptr::null_mut());
    Ok((!handle.is_null()).then(|| Box::from_raw(handle)))
}

unsafe fn hand_out_model(
    place: *mut Prob,
    session: &Arc<ClusterSession>,
    state: ModelState,
) -> Result<()> {
    if session.is_closed() {
        return Err(Error::new(code::SESSION_ENDED, "the environment is closed"));
    }
    let model = SharedModel::new(session.clone(), state);
    put(place, Arc::into_raw(Arc::new(model)))
}
