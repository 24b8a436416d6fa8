//! Standard error, without Rust's lock on it, which a forked child could find taken for good.

/// A failure is ignored, and a pipe that nobody reads does not end the program.
#[cfg(unix)]
pub fn write(text: &str) {
    use nix::errno::Errno;
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    let broken_pipe = SigSet::from(Signal::SIGPIPE);
    let Ok(mask) = broken_pipe.thread_swap_mask(SigmaskHow::SIG_BLOCK) else {
        return;
    };
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match nix::unistd::write(std::io::stderr(), rest) {
            Ok(taken @ 1..) => rest = &rest[taken..],
            Err(Errno::EINTR) => {}
            // Linux keeps a blocked signal even if the program ignores it. Raising it once more
            // makes sure that there is one to take, and the two count as one.
            Err(Errno::EPIPE) if cfg!(target_os = "linux") => {
                let _ = nix::sys::signal::raise(Signal::SIGPIPE).and_then(|()| broken_pipe.wait());
                break;
            }
            _ => break,
        }
    }
    let _ = mask.thread_set_mask();
}

#[cfg(not(unix))]
pub fn write(text: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
}
