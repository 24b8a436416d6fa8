use std::time::Duration;

use crate::link::compression_policy::CompressionPolicy;
use crate::link::compressor::Compressor;
use crate::wire::framing::{DEFLATE, Decoder};
use crate::wire::messages::{Body, Frame, Piece, ResumeSession, Upload, Welcome};
use crate::wire::tests::cases::{COMPRESSION, table, words};

#[test]
fn the_policy_follows_the_shared_cases() {
    for case in table(COMPRESSION, "policy") {
        let (mut policy, mut answers) = (CompressionPolicy::default(), Vec::new());
        for step in words(case["steps"]) {
            let parts: Vec<_> = step.split(':').collect();
            let millis = |text: &str| Duration::from_millis(text.parse().unwrap());
            match parts[..] {
                ["ask"] => answers.push(if policy.tries_next() { "yes" } else { "no" }),
                ["sent", size, waited] => {
                    policy.sent(size.parse::<usize>().unwrap() * 1000, millis(waited))
                }
                [outcome, took] => policy.tried(millis(took), outcome == "shrank"),
                _ => panic!("{step}"),
            }
        }
        assert_eq!(answers, words(case["answers"]), "{case:?}");
    }
}

/// Whether the frame is compressed on a link whose last frame took so long. It must arrive anyway.
fn is_compressed(capability: &str, far: &str, millis: u64, body: Body) -> bool {
    let welcome = Welcome {
        capabilities: vec![capability.into()],
        ..Welcome::default()
    };
    let mut compressor = Compressor::new(&welcome, [10, 0, 0, 1].into(), far.parse().unwrap());
    compressor.note_send(1 << 17, Duration::from_millis(millis));
    let frame = Frame {
        request_id: 0,
        body: Some(body),
    };
    let (mut bytes, mut decoder) = (Vec::new(), Decoder::default());
    compressor.pack(&frame, &mut bytes);
    decoder.allow_deflated();
    decoder.push(&bytes);
    assert!(decoder.take().unwrap() == Some(frame));
    bytes[0] >= 0x80
}

#[test]
fn only_bulk_that_shrinks_is_compressed_and_only_on_a_slow_link_to_another_machine() {
    let upload = |data| {
        Body::Upload(Upload {
            pieces: vec![Piece {
                data,
                ..Piece::default()
            }],
            ..Upload::default()
        })
    };
    let zeros = || upload(vec![0; 100_000]);
    assert!(is_compressed(DEFLATE, "10.0.0.2", 20, zeros()));
    assert!(!is_compressed(DEFLATE, "10.0.0.2", 1, zeros()));
    assert!(!is_compressed("other", "10.0.0.2", 20, zeros()));
    for local in ["10.0.0.1", "127.0.0.2", "::ffff:127.0.0.1", "::1"] {
        assert!(!is_compressed(DEFLATE, local, 20, zeros()));
    }
    let mut noise = vec![0; 100_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let secret = ResumeSession {
        resume_secret: vec![0; 100_000],
        ..ResumeSession::default()
    };
    for plain in [
        upload(vec![0; 4000]),
        upload(noise),
        Body::ResumeSession(secret),
    ] {
        assert!(!is_compressed(DEFLATE, "10.0.0.2", 20, plain));
    }
}
