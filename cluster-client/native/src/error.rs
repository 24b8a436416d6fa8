//! The failures that a caller can expect.

use std::fmt::{self, Display};
use std::path::Path;

/// The error codes of docs/protocol.md that this client returns or acts on.
pub mod code {
    pub const OUT_OF_MEMORY: i32 = 1;
    pub const FILE: i32 = 2;
    pub const INVALID: i32 = 3;
    pub const INTERNAL: i32 = 5;
    pub const NO_TOKEN: i32 = 129;
    pub const QUEUE_TIMEOUT: i32 = 130;
    pub const QUEUE_FULL: i32 = 131;
    pub const UNREACHABLE: i32 = 132;
    pub const CONNECTION_LOST: i32 = 133;
    pub const PROTOCOL: i32 = 134;
    pub const SHUTTING_DOWN: i32 = 135;
    pub const TOO_MANY_CONNECTIONS: i32 = 136;
    pub const CANCELLED: i32 = 137;
    pub const SESSION_ENDED: i32 = 138;
    pub const FILTERED: i32 = 140;
    pub const LOGIN_FAILED: i32 = 141;
    pub const TLS: i32 = 143;
    pub const BAD_TICKET: i32 = 144;
    pub const CONFIGURATION: i32 = 150;
    pub const UNSUPPORTED: i32 = 151;
    pub const LIMIT_EXCEEDED: i32 = 152;
    pub const NOT_FOUND: i32 = 153;
    pub const ENGINE_UNAVAILABLE: i32 = 154;
    pub const ENGINE_CRASHED: i32 = 160;
}

/// A refused or failed request. The code is stable, and the message is for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A code that a C caller would take for success, or could not hold, becomes `INTERNAL`.
    #[cold]
    pub fn new(code: impl TryInto<i32>, message: impl Into<String>) -> Self {
        let code = code.try_into().ok().filter(|code| *code > 0);
        Self {
            code: code.unwrap_or(code::INTERNAL),
            message: message.into(),
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(code::INVALID, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(code::UNSUPPORTED, message)
    }

    pub fn file(verb: &str, file: &Path, cause: impl Display) -> Self {
        let file = file.display();
        Self::new(code::FILE, format!("cannot {verb} {file}: {cause}"))
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} (code {})", self.message, self.code)
    }
}

impl std::error::Error for Error {}
