//! The two ways in which a request fails: its link is lost, or it is refused.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

use crate::error::{Error, Result, code};
use crate::host::describe;
use crate::wire::messages::Failure;

/// Why a link has ended, or could not be made.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    /// The machine answered that nothing listens on the port.
    PortClosed,
    Broken(String),
    /// The server ended the whole connection, and said why.
    Dismissed(Error),
}

impl Loss {
    pub fn broken(cause: impl Into<String>) -> Self {
        Self::Broken(cause.into())
    }

    pub fn dismissal(&self) -> Option<&Error> {
        match self {
            Self::Dismissed(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn ends_session(&self) -> bool {
        self.dismissal()
            .is_some_and(|reason| reason.code == code::SESSION_ENDED)
    }

    /// A server that dismissed us for breaking the protocol would only do so again.
    pub fn require_no_fault(&self) -> Result<()> {
        match self.dismissal() {
            Some(reason) if reason.code == code::PROTOCOL => Err(reason.clone()),
            _ => Ok(()),
        }
    }
}

impl Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::PortClosed => "Connection refused",
            Self::Broken(cause) => cause,
            Self::Dismissed(reason) => &reason.message,
        })
    }
}

impl From<io::Error> for Loss {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::ConnectionRefused => Self::PortClosed,
            ErrorKind::TimedOut | ErrorKind::WouldBlock => Self::broken("no answer"),
            _ => Self::Broken(describe(&error)),
        }
    }
}

/// It displays as its message, without a code.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Lost(Loss),
    Refused(Error),
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lost(loss) => loss.fmt(out),
            Self::Refused(error) => out.write_str(&error.message),
        }
    }
}

impl From<Loss> for Fault {
    fn from(loss: Loss) -> Self {
        Self::Lost(loss)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, failure.message)
    }
}
