use std::sync::mpsc;
use std::time::Duration;

use super::*;

#[cfg(unix)]
#[test]
fn our_threads_block_signals_and_the_callers_mask_stays() {
    use nix::sys::signal::{SigSet, Signal::*};

    let blocks =
        || [SIGINT, SIGPIPE, SIGCHLD].map(|each| SigSet::thread_get_mask().unwrap().contains(each));
    let (sender, blocked) = mpsc::channel();
    let before = blocks();
    spawn("test", move || sender.send(blocks()).unwrap()).unwrap();
    assert_eq!(blocked.recv(), Ok([true; 3]));
    assert_eq!(blocks(), before);
}

#[test]
fn a_lookup_that_hangs_is_given_up() {
    let (_release, stuck) = mpsc::channel::<u8>();
    assert_eq!(
        lookup::within(Duration::from_millis(1), move || stuck.recv().ok()),
        None
    );
    assert_eq!(lookup::within(Duration::MAX, || Some(7)), Some(7));
}

#[test]
fn localhost_has_both_families() {
    let found: Vec<_> = lookup::addresses("LocalHost", 9)
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(found, ["127.0.0.1:9", "[::1]:9"]);
}

#[test]
fn any_number_is_a_time_to_wait() {
    let times = [-1.0, f64::NAN, 0.5, f64::INFINITY].map(threads::duration);
    assert_eq!(
        times,
        [
            Duration::ZERO,
            Duration::ZERO,
            Duration::from_millis(500),
            Duration::MAX
        ]
    );
}
