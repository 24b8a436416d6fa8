use std::fs;
use std::sync::Arc;

use crate::wire::bundle::Bundle;
use crate::wire::framing::{CHUNK_BYTES, MAX_FRAME_BYTES};
use crate::wire::messages::Body;
use crate::wire::uploads::{FileBlob, Payload, frames};

/// The blob as a server would put it together, and the bytes that it took.
fn receive(payload: &Payload, base: Option<&Bundle>) -> (Vec<u8>, usize) {
    let held = base
        .map(|base| base.to_bytes().unwrap())
        .unwrap_or_default();
    let (mut blob, mut sent) = (Vec::new(), 0);
    for frame in frames(9, payload, base.map(|base| (4, base))).map(Result::unwrap) {
        assert!(frame.encoded_len() < MAX_FRAME_BYTES / 2);
        sent += frame.encoded_len();
        let Body::Upload(upload) = frame else {
            panic!("{frame:?}")
        };
        assert_eq!((upload.blob_id, upload.size), (9, payload.size()));
        for piece in upload.pieces {
            assert!(piece.copy_length == 0 || upload.base_id == 4);
            blob.extend(&held[piece.copy_offset as usize..][..piece.copy_length as usize]);
            blob.extend(piece.data);
        }
    }
    (blob, sent)
}

fn bytes_to_send(later: Bundle, earlier: Option<&Bundle>) -> usize {
    let expected = later.to_bytes().unwrap();
    let (blob, sent) = receive(&Payload::Bundle(Arc::new(later)), earlier);
    assert!(blob == expected);
    sent
}

#[test]
fn any_edit_arrives_as_the_edited_bundle() {
    for seed in 0..200 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (mut earlier, mut later) = (Bundle::default(), Bundle::default());
        for tag in 1..5 {
            let size = dice
                .choice([0, 1, 63, 64, 65, 5000, CHUNK_BYTES, 2 * CHUNK_BYTES + 3])
                .unwrap();
            let mut bytes = vec![0; size];
            dice.fill(&mut bytes);
            earlier.put(tag, bytes.clone());
            for _ in 0..dice.usize(..4) {
                let at = dice.usize(..=bytes.len());
                match dice.u8(..4) {
                    0 => bytes.truncate(at),
                    1 => bytes.insert(at, 1),
                    2 => bytes.extend(vec![2; at]),
                    _ => bytes[at..]
                        .iter_mut()
                        .step_by(dice.usize(100..9000))
                        .for_each(|byte| *byte ^= 1),
                }
            }
            later.put(tag + dice.choice([0, 0, 0, 10]).unwrap(), bytes);
        }
        bytes_to_send(later, Some(&earlier));
    }
}

#[test]
fn a_small_edit_of_a_large_model_sends_little() {
    let mut costs: Vec<f64> = (0..100_000).map(f64::from).collect();
    let mut earlier = Bundle::default();
    earlier.put(2, costs.clone());
    earlier.put(3, costs.clone());
    let mut later = earlier.clone();
    costs[500] = -1.0;
    costs.push(3.0);
    later.put(2, costs);
    assert!(bytes_to_send(later.clone(), None) > 1_600_000);
    assert!(bytes_to_send(later, Some(&earlier)) < 200);
}

#[test]
fn an_empty_blob_has_a_frame() {
    assert_eq!(frames(1, &Payload::Bytes(Vec::new()), None).count(), 1);
}

#[test]
fn a_file_can_be_sent_again_until_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plan.lp");
    let content: Vec<u8> = (0..2 * CHUNK_BYTES + 5)
        .map(|at| (at % 251) as u8)
        .collect();
    for changed_size in [3, content.len() + 1] {
        fs::write(&file, &content).unwrap();
        let payload = Payload::File(FileBlob::open(&file).unwrap());
        assert!(receive(&payload, None).0 == content && receive(&payload, None).0 == content);
        fs::write(&file, vec![0; changed_size]).unwrap();
        let error = frames(1, &payload, None).last().unwrap().unwrap_err();
        assert!(
            error
                .message
                .ends_with("plan.lp: it changed while it was being sent")
        );
    }
    assert_eq!(FileBlob::open(folder.path()).unwrap_err().code, 2);
}
