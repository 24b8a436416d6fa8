//! Where a server listens.

use std::fmt::{self, Display};

pub const DEFAULT_PORT: u16 = 7878;

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl Address {
    /// Reads `host`, `host:port`, an IPv6 address, or `[IPv6]:port`.
    pub fn parse(text: &str, default_port: u16) -> Option<Self> {
        let text = text.trim();
        let (host, rest) = if let Some(bracketed) = text.strip_prefix('[') {
            bracketed
                .split_once(']')
                .filter(|(host, _)| is_ipv6(host))?
        } else if text.matches(':').count() > 1 {
            is_ipv6(text).then_some((text, ""))?
        } else {
            let end = text.find(|letter| !is_word(letter) && !".-".contains(letter));
            text.split_at(end.unwrap_or(text.len()))
        };
        let port = match rest {
            "" => default_port,
            _ => port(rest.trim_start().strip_prefix(':')?.trim_start())?,
        };
        let host = host.to_owned();
        (!host.is_empty() && port > 0).then_some(Self { host, port })
    }
}

impl Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') {
            write!(out, "[{host}]:{port}")
        } else {
            write!(out, "{host}:{port}")
        }
    }
}

fn port(digits: &str) -> Option<u16> {
    let is_plain = digits.len() <= 5 && digits.bytes().all(|digit| digit.is_ascii_digit());
    digits.parse().ok().filter(|_| is_plain)
}

/// Only by its letters. A zone may follow, as in `fe80::1%eth0`.
fn is_ipv6(text: &str) -> bool {
    let (number, zone) = text.split_once('%').unwrap_or((text, "0"));
    let is_digit = |letter: char| letter.is_ascii_hexdigit() || ":.".contains(letter);
    !number.is_empty()
        && number.chars().all(is_digit)
        && !zone.is_empty()
        && zone.chars().all(is_word)
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
