//! What a failure of TLS means for the user.

use std::io;

use rustls::{AlertDescription as Alert, CertificateError as Certificate, InvalidMessage};

use super::{Fault, Loss};
use crate::error::{Error, code};
use crate::settings::Address;

/// A failure that lies in the settings is a refusal, and one that lies in the network is a loss.
pub fn explain(error: io::Error, address: &Address) -> Fault {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    match cause.and_then(|cause| fault_in_settings(cause, address)) {
        Some(fault) => Error::new(code::TLS, fault).into(),
        None => Loss::from(error).into(),
    }
}

fn fault_in_settings(error: &rustls::Error, address: &Address) -> Option<String> {
    Some(match error {
        rustls::Error::InvalidCertificate(fault) => {
            format!("the certificate of {address} {}", certificate_fault(fault))
        }
        rustls::Error::InvalidMessage(
            InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion,
        ) => format!(
            "{address} does not use TLS, and this side never falls back to plain text\n\
             set [SSL] on the server, or clear CaFile and CertFile here"
        ),
        rustls::Error::AlertReceived(
            alert @ (Alert::BadCertificate
            | Alert::UnsupportedCertificate
            | Alert::CertificateRevoked
            | Alert::CertificateExpired
            | Alert::CertificateUnknown
            | Alert::CertificateRequired
            | Alert::UnknownCA),
        ) => format!(
            "{address} refused the certificate in CertFile ({alert:?})\nit must be valid now, \
             allow client use, and be signed by an authority in the server's CaFile"
        ),
        rustls::Error::AlertReceived(_) | rustls::Error::PeerIncompatible(_) => {
            format!("TLS with {address} failed: {error}")
        }
        _ => return None,
    })
}

fn certificate_fault(fault: &Certificate) -> &'static str {
    match fault {
        Certificate::NotValidYet | Certificate::NotValidYetContext { .. } => {
            "is not valid yet; check this machine's clock"
        }
        Certificate::Expired | Certificate::ExpiredContext { .. } => {
            "has expired; its administrator must renew it"
        }
        Certificate::NotValidForName | Certificate::NotValidForNameContext { .. } => {
            "is not made out to that server\nconnect by a name that it lists in its subjectAltName"
        }
        Certificate::Other(other)
            if other.0.downcast_ref() == Some(&webpki::Error::UnsupportedCertVersion) =>
        {
            "is of X.509 version 1, and so lists no name\n\
             its administrator must issue one with a subjectAltName"
        }
        _ => "is not trusted; set CaFile to the authority that signed it",
    }
}
