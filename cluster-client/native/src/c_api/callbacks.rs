//! The program's log and search callbacks, and the functions that the latter may call.

use std::ffi::{CString, c_char, c_int, c_void};
use std::sync::{Arc, Mutex};

use super::arguments::{self, array, null, path, put, put_all, put_if_wanted, text};
use super::handles::{Prob, report, with_idle_state};
use super::outcome::guard;
use super::vectors::Vectors;
use crate::error::Result;
use crate::host::lock;
use crate::solving::call::{Call, Callback, GivenRow, Info};
use crate::solving::log::LogFile;
use crate::solving::relay::hand_over;

/// A `cbdata`.
type CallData = *const Mutex<Call>;
type LogFunction = unsafe extern "system-unwind" fn(*const c_char, *mut c_void);
type SearchFunction = unsafe extern "system-unwind" fn(Prob, CallData, c_int, *mut c_void) -> c_int;

/// The program's own pointer, which is only ever handed back to it.
#[derive(Clone, Copy)]
struct UserData(*mut c_void);

// SAFETY: it is never read here, and it goes back on a thread on which the program has called.
unsafe impl Send for UserData {}
// SAFETY: the same.
unsafe impl Sync for UserData {}

impl UserData {
    fn pointer(self) -> *mut c_void {
        self.0
    }
}

/// The log is added to the file's end. A null or empty name closes the file.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetLogFile(prob: Prob, name: *const c_char) -> c_int {
    with_idle_state(prob, |state| {
        let name = path(name).ok().filter(|name| !name.as_os_str().is_empty());
        let file = name.map(|name| LogFile::open(&name)).transpose()?;
        state.listeners.file = file.map(Arc::new);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetLogCallback(
    prob: Prob,
    function: Option<LogFunction>,
    data: *mut c_void,
) -> c_int {
    let data = UserData(data);
    with_idle_state(prob, |state| {
        state.listeners.callback = function.map(|function| {
            Arc::new(move |lines: &str| {
                // The log has escaped any zero.
                let lines = Vec::from_iter(lines.split('\n').flat_map(CString::new));
                hand_over(Box::new(move || {
                    lines
                        .iter()
                        .for_each(|line| function(line.as_ptr(), data.pointer()));
                }));
            }) as _
        });
        Ok(())
    })
}

/// A callback that returns anything but 0 stops the search.
#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_SetCallback(
    prob: Prob,
    function: Option<SearchFunction>,
    contexts: c_int,
    data: *mut c_void,
) -> c_int {
    let data = UserData(data);
    with_idle_state(prob, |state| {
        let contexts = Callback::checked_contexts(contexts)?;
        state.callback = function.filter(|_| contexts != 0).map(|function| Callback {
            contexts,
            function: Arc::new(move |call| hand_over(Box::new(move || ask(function, &call, data)))),
        });
        Ok(())
    })
}

unsafe fn ask(function: SearchFunction, call: &Mutex<Call>, data: UserData) {
    let model = lock(call).search.model.clone();
    let context = lock(call).context as c_int;
    if function(&*model, call, context, data.pointer()) != 0 {
        model.interrupt();
    }
    lock(call).is_complete = true;
}

unsafe fn with_call(call: CallData, body: impl FnOnce(&mut Call) -> Result<()>) -> c_int {
    guard(|| {
        let mut call = lock(call.as_ref().ok_or_else(|| null("the callback's data"))?);
        body(&mut call).inspect_err(|failure| report(&call.search.model, failure))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_GetCallbackInfo(
    call: CallData,
    name: *const c_char,
    place: *mut c_void,
) -> c_int {
    with_call(call, |call| {
        match call.info(&text(name, "the info's name")?)? {
            Info::Integer(value) => put(place.cast(), value),
            Info::Double(value) => put(place.cast(), value),
            Info::Point(values) => put_all(place.cast(), values.iter().copied()),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "system-unwind" fn COPT_AddCallbackSolution(
    call: CallData,
    values: *const f64,
    objective: *mut f64,
) -> c_int {
    with_call(call, |call| {
        let point = array(values, call.column_count()?, "the solution")?;
        put_if_wanted(objective, call.offer(point)?);
        Ok(())
    })
}

macro_rules! row_adders {
    ($one:ident, $many:ident, $add:ident) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $one(
            call: CallData,
            count: c_int,
            columns: *const c_int,
            values: *const f64,
            sense: c_char,
            right_side: f64,
        ) -> c_int {
            $many(call, 1, &0, &count, columns, values, &sense, &right_side)
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "system-unwind" fn $many(
            call: CallData,
            rows: c_int,
            starts: *const c_int,
            counts: *const c_int,
            columns: *const c_int,
            values: *const f64,
            senses: *const c_char,
            right_sides: *const f64,
        ) -> c_int {
            with_call(call, |call| {
                call.$add(&given_rows(
                    rows,
                    starts,
                    counts,
                    columns,
                    values,
                    senses,
                    right_sides,
                )?)
            })
        }
    };
}

row_adders!(
    COPT_AddCallbackLazyConstr,
    COPT_AddCallbackLazyConstrs,
    add_lazy_rows
);
row_adders!(COPT_AddCallbackUserCut, COPT_AddCallbackUserCuts, add_cuts);

unsafe fn given_rows<'a>(
    rows: c_int,
    starts: *const c_int,
    counts: *const c_int,
    columns: *const c_int,
    values: *const f64,
    senses: *const c_char,
    right_sides: *const f64,
) -> Result<Vec<GivenRow<'a>>> {
    let rows = arguments::count(rows, "the number of rows")?;
    array(starts, rows, "the starts")?;
    let vectors = Vectors::new(rows, starts, counts, columns, values)?;
    let senses = array(senses.cast::<u8>(), rows, "the senses")?;
    let right_sides = array(right_sides, rows, "the right-hand sides")?;
    let row = |at: usize| GivenRow {
        columns: vectors.get(at).indices,
        values: vectors.get(at).values,
        sense: senses[at],
        right_side: right_sides[at],
    };
    Ok((0..rows).map(row).collect())
}
