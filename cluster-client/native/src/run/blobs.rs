//! What a server session holds for a model, and how it gets there.

use std::sync::Arc;

use crate::link::{Fault, ServerLink, StopSignal};
use crate::wire::bundle::Bundle;
use crate::wire::messages::{self, Body};
use crate::wire::uploads::{self, Payload};

/// A model's blobs in one server session. An id is 0 where there is none.
#[derive(Default)]
pub struct Held {
    pub session_id: String,
    pub model_id: u64,
    pub model: Option<Arc<Bundle>>,
    pub solution_id: u64,
}

impl Held {
    pub fn base(&self) -> Option<(u64, &Bundle)> {
        self.model.as_deref().map(|model| (self.model_id, model))
    }

    pub fn blob_ids(&self) -> Vec<u64> {
        let ids = [self.model_id, self.solution_id];
        ids.into_iter().filter(|id| *id != 0).collect()
    }
}

/// What one run of a model leaves for the next to build on.
#[derive(Default)]
pub struct Footprint {
    pub held: Held,
    pub last_solution: Option<Arc<Bundle>>,
}

/// False if it was stopped before the end.
pub fn send_blob(
    link: &ServerLink,
    blob_id: u64,
    blob: &Payload,
    base: Option<(u64, &Bundle)>,
    stop: &StopSignal,
) -> Result<bool, Fault> {
    for (number, frame) in uploads::frames(blob_id, blob, base).enumerate() {
        if number > 0 {
            while !stop.is_raised() && !link.has_room()? {}
            if stop.is_raised() {
                return Ok(false);
            }
        }
        link.enqueue(frame?);
    }
    Ok(true)
}

/// The server hears of it with the next frame. `finished_key` is that of a job that has ended, or 0.
pub fn drop_blobs(link: &ServerLink, blob_ids: Vec<u64>, finished_key: u64) {
    if !blob_ids.is_empty() || finished_key != 0 {
        link.enqueue(Body::Drop(messages::Drop {
            blob_ids,
            finished_key,
            abandoned: Vec::new(),
        }));
    }
}
