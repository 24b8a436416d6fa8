//! Handing callbacks to the program's thread.

use std::panic::catch_unwind;
use std::sync::mpsc::channel;
use std::thread;

use crate::link::StopSignal;
use crate::solving::relay::{self, catch_up, hand_over};

#[test]
fn a_jobs_errands_run_on_the_programs_thread_while_the_job_waits() {
    let (program, (notes, heard)) = (thread::current().id(), channel());
    let job = move || {
        for _ in 0..2 {
            let own = notes.clone();
            hand_over(Box::new(move || own.send(thread::current().id()).unwrap()));
            notes.send(thread::current().id()).unwrap();
        }
        Ok(())
    };
    relay::run(StopSignal::new(), job).unwrap();
    let order = Vec::from_iter(heard.try_iter().map(|id| id == program));
    assert_eq!(order, [true, false, true, false]);
}

#[test]
fn an_exception_goes_on_only_once_the_job_has_been_stopped() {
    let (stop, (notes, heard)) = (StopSignal::new(), channel());
    let same_stop = stop.clone();
    let job = move || {
        hand_over(Box::new(|| panic!("the program's own")));
        notes.send(same_stop.is_raised()).unwrap();
        Ok(())
    };
    assert!(catch_unwind(|| relay::run(stop, job)).is_err());
    assert_eq!(heard.try_recv(), Ok(true));
}

#[test]
fn what_a_log_callback_causes_is_not_logged_to_it_again() {
    let (notes, heard) = channel();
    hand_over(Box::new(move || {
        notes.send("first").unwrap();
        hand_over(Box::new(move || notes.send("second").unwrap()));
        catch_up();
    }));
    assert!(heard.try_recv().is_err());
    catch_up();
    assert_eq!(Vec::from_iter(heard.try_iter()), ["first"]);
}
