//! A quick, seeded run of the fuzzer's entry point.

use crate::wire;

#[path = "../../../fuzz/fuzz_targets/decode.rs"]
mod decode;

/// Each with the number of frames and bundles that it holds.
const SEEDS: [(&[u8], usize); 3] = [
    (include_bytes!("../../../fuzz/seeds/bundle.bin"), 1),
    (include_bytes!("../../../fuzz/seeds/plain.bin"), 4),
    (include_bytes!("../../../fuzz/seeds/deflated.bin"), 4),
];

#[test]
fn damaged_bytes_are_read_or_refused_without_a_panic() {
    let mut dice = fastrand::Rng::with_seed(1);
    for (seed, sound) in SEEDS {
        assert_eq!(decode::decode(seed), sound);
        for _ in 0..2000 {
            let mut bytes = seed.to_vec();
            for _ in 0..dice.usize(1..4) {
                let at = dice.usize(..bytes.len());
                match dice.u8(..5) {
                    0 => bytes[at] ^= 1 << dice.u8(..8),
                    1 => bytes[at] = dice.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap(),
                    2 => bytes.insert(at, dice.u8(..)),
                    3 => bytes.extend_from_within(at..),
                    _ => bytes.truncate(at + 1),
                }
            }
            decode::decode(&bytes);
        }
    }
}
