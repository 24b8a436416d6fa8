//! The client's side of a login: SCRAM-SHA-256 over the transcript in docs/security.md.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::sync::Mutex;

use ring::rand::{SecureRandom, SystemRandom};
use ring::{digest, hmac, pbkdf2};

use super::Loss;
use crate::error::{Error, Result, code};
use crate::host::{fork::without_fork, lock, lookup};
use crate::settings::{Address, Credentials, Notices};
use crate::wire::framing;
use crate::wire::messages::{Challenge, Demand, Hello, Login, Role, Secret, Welcome};

const NONCE_BYTES: usize = 32;
const MIN_SALT_BYTES: usize = 16;
const MIN_PASSWORD_ITERATIONS: u32 = 16_384;
const MAX_ITERATIONS: u32 = 1_000_000;
const MAX_REMEMBERED: usize = 256;

type Key = [u8; digest::SHA256_OUTPUT_LEN];

/// It proves the client's secrets, and has the server prove them in turn.
pub struct ClientLogin<'a> {
    pub hello: Hello,
    secrets: Vec<(Secret, &'a str)>,
    /// What the server must sign for each secret that it has asked for: a key and a transcript.
    owed: Vec<(Secret, hmac::Key, Vec<u8>)>,
}

impl<'a> ClientLogin<'a> {
    pub fn new(credentials: &'a Credentials) -> Result<Self> {
        let mut secrets = vec![
            (Secret::Password, credentials.password.as_str()),
            (Secret::PersonalKey, credentials.key_secret.as_str()),
        ];
        secrets.retain(|(_, secret)| !secret.is_empty());
        let mut nonce = Vec::new();
        if !secrets.is_empty() {
            nonce.resize(NONCE_BYTES, 0);
            let fault = |_| Error::new(code::INTERNAL, "the system gives no random numbers");
            SystemRandom::new().fill(&mut nonce).map_err(fault)?;
        }
        let user = match credentials.key_user.as_str() {
            "" => lookup::account().map(|account| account.name),
            named => Some(named.to_owned()),
        };
        let hello = Hello {
            oldest_version: framing::VERSION,
            newest_version: framing::VERSION,
            role: Role::Client.into(),
            capabilities: vec![framing::CALLBACKS.into(), framing::DEFLATE.into()],
            user: user.unwrap_or_else(|| "unknown".into()),
            machine: lookup::machine_name().unwrap_or_else(|| "unknown".into()),
            secrets: secrets.iter().map(|(kind, _)| (*kind).into()).collect(),
            nonce,
            client_key: credentials.client_key.clone(),
        };
        Ok(Self {
            hello,
            secrets,
            owed: Vec::new(),
        })
    }

    pub fn answer(&mut self, challenge: &Challenge) -> Result<Login, Loss> {
        let prove = |demand| self.prove(demand, &challenge.nonce);
        let proofs = challenge.demands.iter().map(prove).collect::<Option<_>>();
        let proofs =
            proofs.ok_or_else(|| Loss::broken("the server's login challenge is not sound"))?;
        Ok(Login { proofs })
    }

    /// Refuses a server that has not proved what it asked for, and any personal key.
    pub fn check(
        &self,
        welcome: &Welcome,
        address: &Address,
        notices: Option<&Notices>,
    ) -> Result<()> {
        let mut signed = self.owed.iter().zip(&welcome.signatures);
        let has_proved = welcome.signatures.len() == self.owed.len()
            && signed.all(|((_, key, transcript), signature)| {
                hmac::verify(key, transcript, signature).is_ok()
            });
        let skipped_key =
            self.secret(Secret::PersonalKey).is_some() && !self.was_asked(Secret::PersonalKey);
        if !has_proved || skipped_key {
            let doubt = "so it may be an impostor; check the address";
            let fault =
                format!("{address} did not prove that it knows the password or key, {doubt}");
            return Err(Error::new(code::LOGIN_FAILED, fault));
        }
        if let Some(notices) = notices.filter(|_| !self.secrets.is_empty() && self.owed.is_empty())
        {
            notices.warning(format!(
                "{address} asks for no password, so it has not proved that it knows yours"
            ));
        }
        Ok(())
    }

    /// None for a demand that no honest server makes.
    fn prove(&mut self, demand: &Demand, server_nonce: &[u8]) -> Option<Vec<u8>> {
        let kind = demand.secret();
        // An impostor would ask for less stretching, to guess the password from the proof.
        let least = if kind == Secret::Password {
            MIN_PASSWORD_ITERATIONS
        } else {
            1
        };
        let is_sound = demand.salt.len() >= MIN_SALT_BYTES
            && (least..=MAX_ITERATIONS).contains(&demand.iterations);
        let secret = self
            .secret(kind)
            .filter(|_| is_sound && !self.was_asked(kind))?;
        let salted = stretch(secret, &demand.salt, demand.iterations.try_into().ok()?);
        let transcript = self.transcript(kind, server_nonce);
        let client_key = sign(&salted, b"Client Key");
        let mask = sign(
            digest::digest(&digest::SHA256, client_key.as_ref()).as_ref(),
            &transcript,
        );
        let server_key = hmac::Key::new(hmac::HMAC_SHA256, sign(&salted, b"Server Key").as_ref());
        self.owed.push((kind, server_key, transcript));
        Some(
            client_key
                .as_ref()
                .iter()
                .zip(mask.as_ref())
                .map(|(key, mask)| key ^ mask)
                .collect(),
        )
    }

    fn secret(&self, wanted: Secret) -> Option<&'a str> {
        self.secrets
            .iter()
            .find(|(kind, _)| *kind == wanted)
            .map(|(_, secret)| *secret)
    }

    fn was_asked(&self, wanted: Secret) -> bool {
        self.owed.iter().any(|(kind, ..)| *kind == wanted)
    }

    fn transcript(&self, kind: Secret, server_nonce: &[u8]) -> Vec<u8> {
        let Hello {
            role,
            user,
            machine,
            nonce,
            ..
        } = &self.hello;
        let purpose = format!("copt-cluster login {role} {}", i32::from(kind));
        joined(&[
            purpose.as_bytes(),
            user.as_bytes(),
            machine.as_bytes(),
            nonce,
            server_nonce,
        ])
    }
}

/// Stretching is slow on purpose, so a process does it once for each server, and its children inherit
/// the result.
fn stretch(secret: &str, salt: &[u8], iterations: NonZeroU32) -> Key {
    /// Locked only within `without_fork`.
    static REMEMBERED: Mutex<VecDeque<(Key, Key)>> = Mutex::new(VecDeque::new());

    let question = joined(&[secret.as_bytes(), salt, &iterations.get().to_be_bytes()]);
    let mut name = Key::default();
    name.copy_from_slice(digest::digest(&digest::SHA256, &question).as_ref());
    let known = without_fork(|| {
        lock(&REMEMBERED)
            .iter()
            .find(|(each, _)| *each == name)
            .copied()
    });
    if let Some((_, salted)) = known {
        return salted;
    }
    let mut salted = Key::default();
    pbkdf2::derive(
        pbkdf2::PBKDF2_HMAC_SHA256,
        iterations,
        salt,
        secret.as_bytes(),
        &mut salted,
    );
    without_fork(|| {
        let mut remembered = lock(&REMEMBERED);
        remembered.push_front((name, salted));
        remembered.truncate(MAX_REMEMBERED);
    });
    salted
}

fn sign(key: &[u8], message: &[u8]) -> hmac::Tag {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), message)
}

/// Each field after its length.
fn joined(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for field in fields {
        bytes.extend((field.len() as u32).to_be_bytes());
        bytes.extend_from_slice(field);
    }
    bytes
}
