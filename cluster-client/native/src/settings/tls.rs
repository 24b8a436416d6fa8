//! `CaFile`, `CertFile` and `CertkeyFile`, loaded.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::ClientConfig;
use rustls::client::Resumption;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};

use super::bare_key;
use super::ini::{bad, lines, read_text};
use super::trust::Trust;
use crate::error::{Error, Result};
use crate::host::describe;

const MAX_BYTES: u64 = 4 << 20;
const OTHER_KIND: &str =
    "it is not an RSA key of 2,048 to 4,096 bits, nor a P-256, P-384 or Ed25519 key";

/// None if no file is named. `identity` is a certificate with its key.
pub fn configuration(
    authorities: Option<PathBuf>,
    identity: Option<(PathBuf, PathBuf)>,
) -> Result<Option<Arc<ClientConfig>>> {
    let trusted = match &authorities {
        Some(file) => PemFile {
            key: "CaFile",
            file,
        }
        .certificates()?,
        None if identity.is_some() => rustls_native_certs::load_native_certs().certs,
        None => return Ok(None),
    };
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, nor has a Java 17 server"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let trust = Trust::new(trusted, provider.signature_verification_algorithms);
    if let Some(file) = authorities.as_ref().filter(|_| !trust.is_whole()) {
        return Err(PemFile {
            key: "CaFile",
            file,
        }
        .damaged());
    }
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| bad(format!("cannot set TLS up: {error}")))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust));
    let mut configuration = match identity {
        Some((certificate, key)) => {
            let shown = SingleCertAndKey::from(own_certificate(&certificate, &key)?);
            builder.with_client_cert_resolver(Arc::new(shown))
        }
        None => builder.with_no_client_auth(),
    };
    // Its store has a lock, which a forked child could find taken.
    configuration.resumption = Resumption::disabled();
    Ok(Some(Arc::new(configuration)))
}

fn own_certificate(certificate: &Path, key: &Path) -> Result<CertifiedKey> {
    let chain = PemFile {
        key: "CertFile",
        file: certificate,
    }
    .certificates()?;
    let key_file = PemFile {
        key: "CertkeyFile",
        file: key,
    };
    let mismatch = || key_file.unusable("it is not the key of the first certificate in CertFile");
    let key = key_file.private_key()?;
    let signer = match (
        any_supported_type(&key),
        bare_key::completed(&key, &chain[0]),
    ) {
        (Ok(signer), _) => signer,
        (_, Some(whole)) => any_supported_type(&whole).map_err(|_| mismatch())?,
        _ => return Err(key_file.unusable(OTHER_KIND)),
    };
    // rustls would compare them only for X.509 version 3, and `openssl x509 -req` long wrote 1.
    let is_in_certificate =
        |public: &[u8]| chain[0].windows(public.len()).any(|part| part == public);
    if signer
        .public_key()
        .is_some_and(|public| !is_in_certificate(&public))
    {
        return Err(mismatch());
    }
    Ok(CertifiedKey::new(chain, signer))
}

struct PemFile<'a> {
    /// The key of client.ini that names it.
    key: &'a str,
    file: &'a Path,
}

impl PemFile<'_> {
    /// At least one.
    fn certificates(&self) -> Result<Vec<CertificateDer<'static>>> {
        let found: Result<Vec<_>, pem::Error> =
            CertificateDer::pem_slice_iter(self.text()?.as_bytes()).collect();
        match found {
            Err(_) => Err(self.damaged()),
            Ok(found) if found.is_empty() => {
                Err(self.unusable("it holds no PEM certificate (-----BEGIN CERTIFICATE-----)"))
            }
            Ok(found) => Ok(found),
        }
    }

    fn private_key(&self) -> Result<PrivateKeyDer<'static>> {
        let text = self.text()?;
        PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(|_| {
            if text.contains("ENCRYPTED") {
                bad("CertkeyFile is encrypted; save it without a passphrase")
            } else {
                self.unusable(
                    "it holds no PEM key\nconvert one with: openssl pkey -in OLD -out NEW",
                )
            }
        })
    }

    /// Without the indentation and the marks that editors add.
    fn text(&self) -> Result<String> {
        let text = read_text(self.file, MAX_BYTES)
            .map_err(|error| self.unusable(describe(&error)))?
            .ok_or_else(|| self.unusable("it is over 4 MB"))?;
        Ok(lines(&text).flat_map(|line| [line, "\n"]).collect())
    }

    fn damaged(&self) -> Error {
        self.unusable("a certificate in it is damaged")
    }

    fn unusable(&self, cause: impl Display) -> Error {
        bad(format!(
            "cannot use {} {}: {cause}",
            self.key,
            self.file.display()
        ))
    }
}
