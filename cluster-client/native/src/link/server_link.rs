//! One live connection, as those who send requests see it.

use std::mem;
use std::sync::Arc;

use super::switchboard::{Request, State};
use super::{Exchange, Fault, Loss, Switchboard};
use crate::error::{Error, code};
use crate::host::Process;
use crate::wire::framing::MAX_FRAME_BYTES;
use crate::wire::messages::{Body, Frame};

const CLOSED: &str = "the connection was closed";
const INHERITED: &str = "the connection belongs to the parent process";
/// The most that a request's id adds to a frame.
const ID_BYTES: usize = 11;

/// Carries a link's frames, and hands what arrives to its `Switchboard`.
pub trait Carrier: Send + Sync {
    /// Queues a frame without blocking. It may stay there until `wake`.
    fn enqueue(&self, frame: Frame);

    /// Sends what is queued or, if the switchboard has a loss, stops and calls its `end`.
    fn wake(&self);

    /// Whether more of a blob may be queued. It waits a moment if not.
    fn has_room(&self) -> bool;

    /// Called when a caller is about to wait so long for the switchboard. It returns how long to
    /// wait in truth: a carrier on a simulated clock does its work here, and returns 0.
    fn before_wait(&self, seconds: f64) -> f64 {
        seconds
    }

    /// Waits for its threads, once a link that this side has closed has ended.
    fn join(&self) {}
}

/// Dropping it closes the connection, unless `close_after` is about to.
///
/// In a forked child it counts as lost, and no call touches a lock or a socket of the parent's.
pub struct ServerLink {
    capabilities: Vec<String>,
    process: Process,
    board: Arc<Switchboard>,
    carrier: Arc<dyn Carrier>,
}

impl ServerLink {
    /// The capabilities are the server's.
    pub fn new(
        capabilities: Vec<String>,
        board: Arc<Switchboard>,
        carrier: Arc<dyn Carrier>,
    ) -> Arc<Self> {
        let process = Process::current();
        Arc::new(Self {
            capabilities,
            process,
            board,
            carrier,
        })
    }

    pub fn has_capability(&self, name: &str) -> bool {
        self.capabilities.iter().any(|each| each == name)
    }

    pub fn loss(&self) -> Option<Loss> {
        self.with(|state| state.loss.clone()).unwrap_or_else(Some)
    }

    pub fn dismissal(&self) -> Option<Error> {
        self.loss()?.dismissal().cloned()
    }

    /// Says which administrator has ended the link's session, or is empty.
    pub fn revocation(&self) -> String {
        self.with(|state| state.revocation.clone())
            .unwrap_or_default()
    }

    /// The listener is called on the link's own thread, and may block. It is not called for a link
    /// that has ended already, nor for one that this side closes.
    pub fn when_lost(&self, listener: impl FnOnce() + Send + 'static) {
        let _ = self.with(|state| state.when_lost.replace(Box::new(listener)));
    }

    /// The listener gets a later `revocation` on the link's own thread, and must not block.
    pub fn when_revoked(&self, listener: impl Fn(&str) + Send + Sync + 'static) {
        let _ = self.with(|state| state.when_revoked.replace(Arc::new(listener)));
    }

    /// Sends a request. Answers that come after the exchange is dropped are left out.
    pub fn ask(self: &Arc<Self>, request: Body) -> Result<Exchange, Fault> {
        if request.encoded_len() + ID_BYTES > MAX_FRAME_BYTES {
            let fault = "the request is larger than a frame's 1 MB";
            return Err(Error::new(code::LIMIT_EXCEEDED, fault).into());
        }
        let id = self.with(|state| {
            if let Some(loss) = &state.loss {
                return Err(loss.clone());
            }
            let id = state.new_id();
            state.requests.insert(id, Request::default());
            Ok(id)
        })??;
        self.send(id, request);
        Ok(Exchange::new(Arc::clone(self), id))
    }

    /// Sends a frame that has no answer, without blocking or failing.
    pub fn post(&self, body: Body) {
        self.send(0, body);
    }

    /// Like `post`, but the frame may wait for the next, so that both share a packet.
    pub fn enqueue(&self, body: Body) {
        if self.loss().is_none() {
            self.carrier.enqueue(Frame {
                request_id: 0,
                body: Some(body),
            });
        }
    }

    /// Whether more of a blob may be queued. It waits a moment if not.
    pub fn has_room(&self) -> Result<bool, Loss> {
        self.loss().map_or_else(|| Ok(self.carrier.has_room()), Err)
    }

    /// Sends a last request, without blocking. Its answer closes the link, with this cause.
    pub fn close_after(&self, request: Body, cause: Option<Loss>) {
        let registered = self.with(|state| {
            let id = state.new_id();
            state
                .last_requests
                .insert(id, cause.unwrap_or_else(|| Loss::broken(CLOSED)));
            id
        });
        if let Ok(id) = registered {
            self.send(id, request);
        }
    }

    /// Waits until the link has ended, or for so many seconds.
    pub fn await_end(&self, seconds: Option<f64>) {
        let has_ended = |state: &State| state.has_ended;
        match seconds {
            Some(seconds) => self.wait_until(seconds, has_ended),
            None => {
                while self.with(|state| state.has_ended) == Ok(false) {
                    self.wait_until(1.0, has_ended);
                }
            }
        }
        if self.with(|state| state.has_ended && state.was_closed) == Ok(true) {
            self.carrier.join();
        }
    }

    /// Hangs up at once. Frames that are still queued are not sent.
    pub fn close(&self) {
        if self.with(|state| state.close(Loss::broken(CLOSED))).is_ok() {
            self.carrier.wake();
        }
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> Result<T, Loss> {
        if self.process.is_current() {
            Ok(self.board.with(work))
        } else {
            Err(Loss::broken(INHERITED))
        }
    }

    pub(super) fn wait_until(&self, seconds: f64, is_ready: impl Fn(&State) -> bool) {
        if self.with(|state| is_ready(state)) == Ok(false) {
            self.board
                .wait_until(self.carrier.before_wait(seconds), is_ready);
        }
    }

    fn send(&self, request_id: u64, body: Body) {
        if self.loss().is_none() {
            self.carrier.enqueue(Frame {
                request_id,
                body: Some(body),
            });
            self.carrier.wake();
        }
    }
}

impl Drop for ServerLink {
    fn drop(&mut self) {
        match self.with(|state| state.loss.is_none() && state.last_requests.is_empty()) {
            Ok(true) => self.close(),
            Ok(false) => {}
            // The parent's threads may have left these half changed.
            Err(_) => mem::forget((Arc::clone(&self.board), Arc::clone(&self.carrier))),
        }
    }
}
