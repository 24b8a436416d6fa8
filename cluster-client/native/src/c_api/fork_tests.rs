//! Tests that need a process of their own. A child reports through its exit status.

use std::io::{Read, Write, pipe};
use std::os::fd::AsRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use crate::host::{InheritedLock, PerProcess, lookup};
use crate::link::tests::peer::{Listener, done, linked};
use crate::link::{Fault, connect};
use crate::settings::{Credentials, Notices};

const HANG_SECONDS: u32 = 60;

/// Rust's own `main` watches for stack overflows, with a lock that each new thread takes and that a
/// child may find taken. A C program has no such thing, nor has `main` if these signals are in use.
#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = be_like_a_c_program;

extern "C" fn be_like_a_c_program() {
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: a real fault ends the process all the same.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

fn fork(work: impl FnOnce()) -> libc::pid_t {
    // SAFETY: the child runs only `work`, which is what is being tested, and never returns.
    unsafe {
        let child = libc::fork();
        assert!(child >= 0);
        if child == 0 {
            libc::alarm(HANG_SECONDS);
            libc::_exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        child
    }
}

fn assert_succeeds(child: libc::pid_t) {
    let mut status = -1;
    // SAFETY: `status` outlives the call.
    unsafe { libc::waitpid(child, &mut status, 0) };
    assert_eq!(status, 0);
}

#[test]
fn a_child_finds_its_parents_link_lost_and_leaves_it_alone() {
    let (link, mut peer) = linked();
    let mut inherited = Some((link.clone(), link.ask(done()).unwrap()));
    assert_succeeds(fork(|| {
        let (link, exchange) = inherited.take().unwrap();
        assert!(matches!(exchange.next(), Err(Fault::Lost(_))));
        assert!(link.ask(done()).is_err());
        link.close_after(done(), None);
        link.close();
        link.await_end(None);
    }));
    assert_eq!(peer.answer(done()), done());
    assert_eq!(inherited.unwrap().1.next(), Ok(done()));
}

#[test]
fn a_child_does_not_hide_its_parents_death() {
    let listener = Listener::new();
    let (mut leave, mut let_leave) = pipe().unwrap();
    let parent = fork(|| {
        let link = connect(&listener.address, &Credentials::default(), None).unwrap();
        fork(|| leave.read_exact(&mut [0]).unwrap());
        std::mem::forget(link);
    });
    let mut peer = listener.accept().welcomed();
    assert_succeeds(parent);
    assert_eq!(
        peer.hear().unwrap_err().kind(),
        std::io::ErrorKind::UnexpectedEof
    );
    let_leave.write_all(&[0]).unwrap();
}

#[test]
fn a_fork_at_any_moment_leaves_the_child_able_to_connect() {
    static SHARED: PerProcess<Mutex<u32>> = PerProcess::new();
    let work = || {
        *SHARED.get().lock().unwrap() += 1;
        lookup::account();
        // A name in this form goes through the resolver, and no further.
        assert_eq!(lookup::addresses("127.1", 0).len(), 1);
        drop(crate::host::socket::OwnSocket::connect(
            ([127, 0, 0, 1], 0).into(),
            std::time::Duration::from_secs(9),
        ));
    };
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(SeqCst) {
                work();
            }
        });
        let child = || {
            work();
            assert_eq!(*SHARED.get().lock().unwrap(), 1);
        };
        let children: Vec<_> = (0..30).map(|_| fork(child)).collect();
        is_over.store(true, SeqCst);
        children.into_iter().for_each(assert_succeeds);
    });
}

#[test]
fn a_notice_to_a_pipe_that_nobody_reads_raises_no_signal() {
    for action in [libc::SIG_DFL, libc::SIG_IGN] {
        assert_succeeds(fork(|| {
            let (_, unread) = pipe().unwrap();
            // SAFETY: both change only this child, in which nothing else runs.
            unsafe {
                libc::signal(libc::SIGPIPE, action);
                libc::dup2(unread.as_raw_fd(), libc::STDERR_FILENO);
            }
            Notices::new(false).warning("unheard");
        }));
    }
}

#[test]
fn notices_stay_out_of_the_connection_when_standard_error_is_closed() {
    let listener = Listener::new();
    let child = fork(|| {
        // SAFETY: nothing else runs in this child.
        unsafe { libc::close(libc::STDERR_FILENO) };
        let link = connect(&listener.address, &Credentials::default(), None).unwrap();
        Notices::new(false).warning("unheard");
        link.ask(done()).unwrap().next().unwrap();
    });
    let mut peer = listener.accept().welcomed();
    assert_eq!(peer.answer(done()), done());
    assert_succeeds(child);
}

#[test]
fn a_child_is_refused_only_what_was_in_use_at_the_fork() {
    let (in_use, idle) = (InheritedLock::new(1), InheritedLock::new(2));
    let _held = in_use.lock();
    assert_succeeds(fork(|| {
        assert!(in_use.lock().is_none());
        assert_eq!(idle.lock().as_deref(), Some(&2));
    }));
}
