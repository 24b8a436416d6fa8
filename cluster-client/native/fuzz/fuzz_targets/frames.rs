//! Fuzzes what the client reads from a server: plain and deflated frames, and bundles.

#![no_main]

use copt::wire;

mod decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    decode::decode(bytes);
});
