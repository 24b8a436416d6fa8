//! TLS with certificates as `openssl` makes them for users.

use std::fs;
use std::io::Write;
use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tempfile::TempDir;

use super::peer::*;
use crate::error::Error;
use crate::link::Fault;
use crate::settings::{Credentials, tests::read_in};
use crate::wire::messages::{Body, Data};

const NEW_KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
const LOOPBACK: &str = "subjectAltName=IP:127.0.0.1";

struct Files(TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn openssl(&self, words: &str) {
        let ended = Command::new("openssl")
            .args(words.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        assert!(ended.status.success(), "{ended:?}");
    }

    fn self_signed(&self, name: &str) {
        self.openssl(&format!("req -x509 {NEW_KEY} -keyout {name}.key -out {name}.crt -subj /CN={name} -addext {LOOPBACK}"));
    }

    /// With no extension, OpenSSL before 3.2 writes X.509 version 1.
    fn issue(&self, name: &str, issuer: &str, days: i32, extension: Option<&str>) {
        self.openssl(&format!(
            "req {NEW_KEY} -keyout {name}.key -out request -subj /CN={name}"
        ));
        let signer = if issuer == name {
            format!("-signkey {name}.key")
        } else {
            format!("-CA {issuer}.crt -CAkey {issuer}.key -set_serial 1")
        };
        let extensions = extension.map_or("", |text| {
            fs::write(self.0.path().join("extensions"), text).unwrap();
            " -extfile extensions"
        });
        self.openssl(&format!(
            "x509 -req -in request {signer} -days {days} -out {name}.crt{extensions}"
        ));
    }

    fn credentials(&self, lines: &str) -> Result<Credentials, Error> {
        fs::write(self.0.path().join("client.ini"), lines).unwrap();
        read_in(self.0.path()).map(|settings| settings.credentials)
    }

    fn server(&self, name: &str) -> ServerConnection {
        let file = |extension| self.0.path().join(name).with_extension(extension);
        let key = PrivateKeyDer::from_pem_file(file("key")).unwrap();
        let signer = rustls::crypto::ring::sign::any_supported_type(&key).unwrap();
        let shown = CertifiedKey::new(
            vec![CertificateDer::from_pem_file(file("crt")).unwrap()],
            signer,
        );
        #[allow(deprecated, reason = "as in settings/tls.rs")]
        let builder = ServerConfig::builder().with_no_client_auth();
        ServerConnection::new(Arc::new(
            builder.with_cert_resolver(Arc::new(SingleCertAndKey::from(shown))),
        ))
        .unwrap()
    }

    /// What the client says of the server's certificate, if it refuses that.
    fn refusal(&self, server: &str, trusted: &str) -> Option<String> {
        let credentials = self
            .credentials(&format!("CaFile = {trusted}.crt"))
            .unwrap();
        let (link, _peer) = dial(&credentials, |peer| {
            let mut peer = Peer(StreamOwned::new(self.server(server), peer.0));
            if peer.hear().is_ok() {
                peer.say(0, welcome(NEVER_MILLIS, NEVER_MILLIS));
            }
            peer
        });
        link.err().map(|fault| match fault {
            Fault::Refused(Error { code: 143, message }) => message,
            other => panic!("{other:?}"),
        })
    }
}

#[test]
fn any_certificate_in_the_file_is_trusted_while_its_dates_and_name_hold() {
    let files = Files::new();
    files.self_signed("ours");
    files.self_signed("theirs");
    let authority = format!("basicConstraints=CA:TRUE\n{LOOPBACK}");
    files.issue("middle", "ours", 9, Some(&authority));
    files.issue("node", "middle", 9, Some(LOOPBACK));
    files.issue("other", "ours", 9, Some("subjectAltName=DNS:other"));
    files.issue("bare", "ours", 9, None);
    files.issue("old", "ours", -1, Some(LOOPBACK));
    files.issue("old-root", "old-root", -1, Some(&authority));
    for (server, trusted) in [("ours", "ours"), ("node", "middle"), ("node", "node")] {
        assert_eq!(files.refusal(server, trusted), None, "{server} {trusted}");
    }
    for (server, trusted, cause) in [
        ("ours", "theirs", "is not trusted"),
        ("node", "theirs", "is not trusted"),
        ("other", "ours", "is not made out to that server"),
        ("other", "other", "is not made out to that server"),
        ("bare", "ours", "subjectAltName"),
        ("old", "ours", "has expired"),
        ("old", "old", "has expired"),
        ("old-root", "old-root", "has expired"),
    ] {
        let refusal = files.refusal(server, trusted).expect(server);
        assert!(refusal.contains(cause), "{server} {trusted}: {refusal}");
    }
}

#[test]
fn large_frames_pass_both_ways_and_a_last_answer_arrives_with_the_end() {
    let files = Files::new();
    files.self_signed("node");
    let secure = |peer: Peer| Peer(StreamOwned::new(files.server("node"), peer.0)).welcomed();
    let (link, mut peer) = dial(&files.credentials("CaFile = node.crt").unwrap(), secure);
    let large = || {
        Body::Data(Data {
            data: (0..900_000).map(|at| at as u8).collect(),
        })
    };
    let exchange = link.unwrap().ask(large()).unwrap();
    assert!(peer.answer(large()) == large());
    peer.0.conn.send_close_notify();
    peer.0.flush().unwrap();
    peer.0.sock.shutdown(std::net::Shutdown::Both).unwrap();
    assert!(exchange.next() == Ok(large()));
    assert!(matches!(exchange.next(), Err(Fault::Lost(_))));
}

#[test]
fn there_is_no_falling_back_to_plain_text() {
    let files = Files::new();
    files.self_signed("node");
    let (link, _peer) = dial(
        &files.credentials("CaFile = node.crt").unwrap(),
        |mut peer| {
            peer.say(0, failure(143));
            peer
        },
    );
    assert!(link.err().unwrap().to_string().contains("does not use TLS"));
}

#[test]
fn files_are_read_as_people_save_them_or_refused_with_the_cause() {
    let files = Files::new();
    files.self_signed("ours");
    files.issue("me", "ours", 9, None);
    files.openssl("ec -in me.key -out older.key");
    files.openssl("pkey -in me.key -out locked.key -aes128 -passout pass:word");
    let text = fs::read_to_string(files.0.path().join("ours.crt")).unwrap();
    let write = |name, text: String| fs::write(files.0.path().join(name), text).unwrap();
    write(
        "pasted.crt",
        format!("\u{feff}{}", text.replace('\n', " \r\n  ")),
    );
    write("cut.crt", text.replace(text.lines().nth(2).unwrap(), ""));
    for key in ["me.key", "older.key"] {
        let lines = format!("CaFile = pasted.crt\nCertFile = me.crt\nCertKeyFile = {key}");
        assert!(
            files
                .credentials(&lines)
                .unwrap()
                .tls
                .unwrap()
                .client_auth_cert_resolver
                .has_certs()
        );
    }
    for (lines, cause) in [
        ("CaFile = me.key", "holds no PEM certificate"),
        ("CaFile = cut.crt", "a certificate in it is damaged"),
        (
            "CertFile = me.crt\nCertkeyFile = ours.key",
            "not the key of the first certificate",
        ),
        (
            "CertFile = me.crt\nCertkeyFile = locked.key",
            "is encrypted",
        ),
        (
            "CertFile = me.crt\nCertkeyFile = me.crt",
            "holds no PEM key",
        ),
    ] {
        let error = files.credentials(lines).err().expect(cause);
        assert!(
            error.code == 150 && error.message.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_key_without_its_public_half_serves_for_its_own_certificate() {
    let files = Files::new();
    for curve in ["P-256", "P-384"] {
        for name in ["me", "other"] {
            let new_key = NEW_KEY.replace("P-256", curve);
            files.openssl(&format!(
                "req -x509 {new_key} -keyout whole.key -out {name}.crt -subj /CN=me"
            ));
            files.openssl("ec -in whole.key -no_public -out older.key");
            files.openssl(&format!(
                "pkcs8 -topk8 -nocrypt -in older.key -out {name}.key"
            ));
        }
        let refusal = |key| {
            files
                .credentials(&format!(
                    "CaFile = me.crt\nCertFile = me.crt\nCertkeyFile = {key}"
                ))
                .err()
        };
        assert_eq!(refusal("me.key"), None);
        assert!(
            refusal("other.key")
                .unwrap()
                .message
                .contains("not the key of the first")
        );
    }
}
