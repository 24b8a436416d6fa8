//! What a client proves itself with, and how it checks the server.

use std::path::Path;
use std::sync::Arc;

use rustls::ClientConfig;

use super::ini::bad;
use super::keys::Keys;
use super::tls;
use crate::error::Result;

const MAX_USER_LETTERS: usize = 64;
const KEY_DIGITS: usize = 48;

/// Each is empty where there is none. It has no `Debug`, which would show the secrets.
#[derive(Clone, Default)]
pub struct Credentials {
    pub password: String,
    pub key_user: String,
    pub key_secret: String,
    /// Without it, the connection is plain text.
    pub tls: Option<Arc<ClientConfig>>,
    /// The public half of the client's secret, which marks its jobs as its own.
    pub client_key: Vec<u8>,
}

impl Credentials {
    /// All but the client's key, which is not in client.ini.
    pub(super) fn read(keys: &mut Keys, folder: &Path) -> Result<Self> {
        let key = keys.word("Key")?;
        let (user, secret) = personal_key(&key).ok_or_else(|| {
            bad(
                "Key is not a personal key: copy all that 'copt_clstool adduser' printed \
                 after 'Key =', name included",
            )
        })?;
        let password = keys.secret("Passwd|PassWord")?;
        let authorities = keys.path("CaFile", folder)?;
        let identity = match (
            keys.path("CertFile", folder)?,
            keys.path("CertkeyFile", folder)?,
        ) {
            (Some(certificate), Some(key)) => Some((certificate, key)),
            (None, None) => None,
            _ => {
                return Err(bad(
                    "CertFile and CertkeyFile go together: set both or neither",
                ));
            }
        };
        Ok(Self {
            password,
            key_user: user.to_owned(),
            key_secret: secret.to_owned(),
            tls: tls::configuration(authorities, identity)?,
            client_key: Vec::new(),
        })
    }
}

/// The user and the secret, both empty for no key. None for what is not a key.
fn personal_key(key: &str) -> Option<(&str, &str)> {
    if key.is_empty() {
        return Some(("", ""));
    }
    key.split_once(':').filter(|(user, secret)| {
        (1..=MAX_USER_LETTERS).contains(&user.chars().count())
            && secret.len() == KEY_DIGITS
            && secret
                .bytes()
                .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
    })
}
