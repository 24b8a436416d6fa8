//! A socket that stays in the process that has opened it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
#[cfg(unix)]
use std::os::fd::{AsRawFd, RawFd};
use std::time::Duration;

use socket2::{Domain, SockRef, Socket, Type};

use super::Process;
use super::fork::without_fork;
#[cfg(unix)]
use super::lock;

/// Locked only within `without_fork`, so that a child finds it free and true.
#[cfg(unix)]
static OPEN: std::sync::Mutex<Vec<RawFd>> = std::sync::Mutex::new(Vec::new());

/// A forked child has closed it already, and can neither use it nor close it again.
pub struct OwnSocket {
    stream: Option<TcpStream>,
    process: Process,
}

impl OwnSocket {
    pub fn connect(address: SocketAddr, limit: Duration) -> io::Result<Self> {
        let socket = without_fork(|| {
            let stream = Socket::new(Domain::for_address(address), Type::STREAM, None)?.into();
            #[cfg(unix)]
            let stream = register(stream)?;
            io::Result::Ok(Self {
                stream: Some(stream),
                process: Process::current(),
            })
        })?;
        SockRef::from(socket.stream()?).connect_timeout(&address.into(), limit)?;
        socket.stream()?.set_nodelay(true)?;
        Ok(socket)
    }

    /// For its options. Data goes through `send`, since a vectored write could raise SIGPIPE.
    pub fn stream(&self) -> io::Result<&TcpStream> {
        let stream = self.stream.as_ref().filter(|_| self.process.is_current());
        stream.ok_or_else(|| ErrorKind::NotConnected.into())
    }

    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        self.stream()?.write_all(bytes)
    }

    pub fn receive(&self, room: &mut [u8]) -> io::Result<usize> {
        self.stream()?.read(room)
    }

    pub fn reset_on_close(&self) -> io::Result<()> {
        SockRef::from(self.stream()?).set_linger(Some(Duration::ZERO))
    }
}

impl Drop for OwnSocket {
    fn drop(&mut self) {
        let Some(stream) = self.stream.take() else {
            return;
        };
        if !self.process.is_current() {
            // Its number may belong to another file by now.
            return std::mem::forget(stream);
        }
        without_fork(|| {
            #[cfg(unix)]
            lock(&OPEN).retain(|open| *open != stream.as_raw_fd());
            drop(stream);
        });
    }
}

#[cfg(unix)]
fn register(mut stream: TcpStream) -> io::Result<TcpStream> {
    // A program that has closed a standard stream would print into the connection. A clone's
    // number is above theirs.
    if stream.as_raw_fd() <= libc::STDERR_FILENO {
        stream = stream.try_clone()?;
    }
    lock(&OPEN).push(stream.as_raw_fd());
    Ok(stream)
}

#[cfg(unix)]
pub(super) fn forget_all(close: impl Fn(RawFd)) {
    lock(&OPEN).drain(..).for_each(close);
}
