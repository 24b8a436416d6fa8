//! The fuzzer's entry point. The crate's own tests run it too, on seeded mutations.

use super::wire::bundle::Bundle;
use super::wire::framing::{self, Decoder};
use super::wire::messages::{Body, Frame};

/// Reads the bytes as a server's stream and as a bundle, and panics if a promise is broken. It
/// returns how many frames and bundles were sound.
pub fn decode(bytes: &[u8]) -> usize {
    let (frames, is_sound) = frames(bytes, bytes.len().max(1));
    let (piecemeal, is_also_sound) = self::frames(bytes, 7);
    assert_eq!(
        (encoded(&frames), is_sound),
        (encoded(&piecemeal), is_also_sound)
    );
    let carried = frames
        .iter()
        .filter_map(|frame| match frame.body.as_ref()? {
            Body::JobEvent(event) => Some(&event.data[..]),
            Body::CallbackQuestion(question) => Some(&question.data[..]),
            Body::Data(part) => Some(&part.data[..]),
            _ => None,
        });
    frames.len()
        + carried
            .chain([bytes])
            .filter(|data| is_bundle(data))
            .count()
}

fn frames(bytes: &[u8], part_bytes: usize) -> (Vec<Frame>, bool) {
    let (mut decoder, mut frames) = (Decoder::default(), Vec::new());
    decoder.allow_deflated();
    for part in bytes.chunks(part_bytes) {
        decoder.push(part);
        while let Some(next) = decoder.take().transpose() {
            match next {
                Ok(frame) => frames.push(frame),
                Err(_) => return (frames, false),
            }
        }
    }
    (frames, true)
}

/// Frames are compared as bytes, since NaN does not equal itself.
fn encoded(frames: &[Frame]) -> Vec<u8> {
    let mut bytes = Vec::new();
    frames
        .iter()
        .for_each(|frame| framing::encode(frame, &mut bytes));
    bytes
}

fn is_bundle(data: &[u8]) -> bool {
    let Ok(bundle) = Bundle::parse(data) else {
        return false;
    };
    let again = bundle.to_bytes().unwrap();
    assert!(again.len() == bundle.size() && again.len() <= data.len());
    assert_eq!(Bundle::parse(&again).unwrap().to_bytes().unwrap(), again);
    bundle
        .arrays()
        .for_each(|(tag, _)| bundle.texts(tag).for_each(drop));
    true
}
