use super::cases::{COMPRESSION, from_hex, table};
use crate::wire::bundle::Bundle;
use crate::wire::deflated::{deflate, inflate};
use crate::wire::framing::{self, Decoder, FOREIGN, MAX_FRAME_BYTES};
use crate::wire::messages::{Body, Data, Frame};

#[test]
fn inflating_follows_the_shared_cases() {
    for case in table(COMPRESSION, "inflate") {
        let result = inflate(&from_hex(case["bytes"]), MAX_FRAME_BYTES).map_or_else(
            |error| error.to_string(),
            |text| String::from_utf8(text).unwrap(),
        );
        assert!(result.contains(case["result"]), "{case:?}: {result}");
    }
}

#[test]
fn the_most_repetitive_frame_inflates() {
    let zeros = vec![0; MAX_FRAME_BYTES];
    let mut packed =
        flate2::write::ZlibEncoder::new(vec![0, 16, 0, 0], flate2::Compression::best());
    std::io::Write::write_all(&mut packed, &zeros).unwrap();
    assert!(inflate(&packed.finish().unwrap(), MAX_FRAME_BYTES).unwrap() == zeros);
}

#[test]
fn frames_are_found_however_their_bytes_arrive() {
    let frames = [0, 5, 300].map(|size| Frame {
        request_id: size as u64,
        body: Some(Body::Data(Data {
            data: vec![7; size],
        })),
    });
    let mut bytes = Vec::new();
    frames
        .iter()
        .for_each(|frame| framing::encode(frame, &mut bytes));
    for part_bytes in [1, 3, 11, bytes.len()] {
        let (mut decoder, mut found) = (Decoder::default(), Vec::new());
        for part in bytes.chunks(part_bytes) {
            decoder.push(part);
            found.extend(std::iter::from_fn(|| decoder.take().unwrap()));
        }
        assert_eq!(found, frames);
    }
}

#[test]
fn another_protocol_and_deflating_before_the_login_are_refused() {
    let mut deflated = Vec::new();
    framing::encode_deflated(&deflate(&[8; 4096]).unwrap(), &mut deflated);
    for bytes in [
        b"HTTP/1.1 400",
        &[0, 16, 0, 1][..],
        &[0, 0, 0, 1, 0xff],
        &deflated,
    ] {
        let mut decoder = Decoder::default();
        decoder.push(bytes);
        assert_eq!(decoder.take().unwrap_err().to_string(), FOREIGN);
    }
}

#[test]
fn a_bundle_has_the_documented_layout_and_no_other_is_read() {
    let mut bundle = Bundle::default();
    bundle.put(5, b"CIB".to_vec());
    bundle.put(2, vec![1.0]);
    bundle.put(266, vec![-2]);
    let bytes = from_hex(concat!(
        "4343423103000000",
        "0200080001000000",
        "0500010003000000",
        "0a01040001000000",
        "000000000000f03f",
        "4349420000000000",
        "feffffff00000000",
    ));
    assert_eq!(
        (bundle.to_bytes().unwrap(), bundle.size()),
        (bytes.clone(), bytes.len())
    );
    assert_eq!(Bundle::parse(&bytes), Ok(bundle));

    let with = |at: usize, byte| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    let cut = (0..bytes.len()).map(|size| bytes[..size].to_vec());
    let wrong = [
        with(3, b'2'),
        with(7, 0xff),
        with(10, 2),
        with(15, 0xff),
        [&bytes[..], &[0; 8]].concat(),
    ];
    for damaged in cut.chain(wrong) {
        assert_eq!(Bundle::parse(&damaged).unwrap_err().code, 134);
    }
}
