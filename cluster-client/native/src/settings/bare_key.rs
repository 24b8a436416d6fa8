//! Completes an elliptic-curve key that was saved without its public half, as Java saves them. ring
//! reads a key only with that half, and checks that the two belong together.

use rustls::pki_types::{PrivateKeyDer, PrivateSec1KeyDer};

/// The identifiers of P-256 and P-384 in DER, each with the size of its private keys.
const CURVES: [(&[u8], u8); 2] = [
    (b"\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07", 32),
    (b"\x06\x05\x2b\x81\x04\x00\x22", 48),
];
const VERSION_1: [u8; 3] = [2, 1, 1];
const BIT_STRING: u8 = 3;
const OCTET_STRING: u8 = 4;
const SEQUENCE: u8 = 0x30;
const PUBLIC_KEY_FIELD: u8 = 0xa1;
const LONG_LENGTH: u8 = 0x81;

/// The key in the form of RFC 5915, with the public half from the certificate. None unless both are
/// on the same one of these curves.
pub fn completed(key: &PrivateKeyDer, certificate: &[u8]) -> Option<PrivateKeyDer<'static>> {
    CURVES.iter().find_map(|&(curve, size)| {
        let private = after(
            key.secret_der(),
            &[&VERSION_1[..], &[OCTET_STRING, size]].concat(),
            size,
        )?;
        // Two bytes give the point's form, and then come its coordinates.
        let public_size = 2 + 2 * size;
        let public = after(
            certificate,
            &[curve, &[BIT_STRING, public_size]].concat(),
            public_size,
        )?;
        let fields = [
            VERSION_1.to_vec(),
            field(OCTET_STRING, private),
            field(PUBLIC_KEY_FIELD, &field(BIT_STRING, public)),
        ];
        Some(PrivateSec1KeyDer::from(field(SEQUENCE, &fields.concat())).into())
    })
}

fn after<'a>(bytes: &'a [u8], mark: &[u8], size: u8) -> Option<&'a [u8]> {
    let start = bytes.windows(mark.len()).position(|part| part == mark)? + mark.len();
    bytes[start..].get(..size.into())
}

/// For less than 256 bytes.
fn field(tag: u8, content: &[u8]) -> Vec<u8> {
    match content.len() as u8 {
        size @ ..0x80 => [&[tag, size], content].concat(),
        size => [&[tag, LONG_LENGTH, size], content].concat(),
    }
}
