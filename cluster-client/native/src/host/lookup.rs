//! Asking the system for names. In a forked child its locks may be taken for good, so each question
//! is put on a thread of its own, and has a time limit.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::fork::delaying_fork;
use super::threads::{lock, spawn_joinable};

/// Enough for a resolver to give up on two name servers and ask a third.
const LONGEST_LOOKUP: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Account {
    pub name: String,
    pub home: PathBuf,
}

/// Empty if the name is not known.
pub fn addresses(host: &str, port: u16) -> Vec<SocketAddr> {
    if let Ok(number) = host.parse::<IpAddr>() {
        return vec![(number, port).into()];
    }
    // RFC 6761 reserves this name, and the resolver takes longer than a small solve.
    if host.eq_ignore_ascii_case("localhost") {
        return vec![
            (Ipv4Addr::LOCALHOST, port).into(),
            (Ipv6Addr::LOCALHOST, port).into(),
        ];
    }
    let name = (host.to_owned(), port);
    let found = within(LONGEST_LOOKUP, move || name.to_socket_addrs().ok());
    found.map(Vec::from_iter).unwrap_or_default()
}

/// As Java gives it: by user id, not from $USER.
#[cfg(unix)]
pub fn account() -> Option<Account> {
    use super::fork::without_fork;
    use nix::unistd::{Uid, User};

    /// Children inherit it, so it is locked only within `without_fork`.
    static KNOWN: Mutex<Option<(Uid, Account)>> = Mutex::new(None);

    let id = Uid::current();
    let known = without_fork(|| lock(&KNOWN).clone()).filter(|(known, _)| *known == id);
    if let Some((_, account)) = known {
        return Some(account);
    }
    let user = within(LONGEST_LOOKUP, move || User::from_uid(id).ok().flatten())?;
    let account = Account {
        name: user.name,
        home: user.dir,
    };
    without_fork(|| *lock(&KNOWN) = Some((id, account.clone())));
    Some(account)
}

#[cfg(not(unix))]
pub fn account() -> Option<Account> {
    let name = std::env::var("USERNAME").ok()?;
    Some(Account {
        name,
        home: std::env::home_dir().unwrap_or_default(),
    })
}

pub fn machine_name() -> Option<String> {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().ok();
    #[cfg(not(unix))]
    let name = std::env::var_os("COMPUTERNAME");
    Some(name?.to_string_lossy().into_owned())
}

pub(super) fn within<T: Send + 'static>(
    limit: Duration,
    question: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    // Not a channel, whose wait leaves memory on the program's thread that leak checkers report.
    let shared = Arc::new((Mutex::new(None), Condvar::new()));
    let (slot, answered) = &*shared;
    let theirs = Arc::clone(&shared);
    let ask = move || {
        let answer = delaying_fork(question);
        *lock(&theirs.0) = Some(answer);
        theirs.1.notify_one();
    };
    let thread = spawn_joinable("lookup", ask).ok()?;
    let waited = answered.wait_timeout_while(lock(slot), limit, |slot| slot.is_none());
    let answer = waited.ok()?.0.take()?;
    thread.join().ok().and(answer)
}
