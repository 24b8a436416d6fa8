//! A link over a socket. One thread reads and one writes, and callers only queue frames, so none of
//! them waits for the network with a lock, and heartbeats go out whatever the program is doing.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::channel::Channel;
use super::compressor::Compressor;
use super::{Carrier, ServerLink, Switchboard};
use crate::host::threads::{lock, spawn_joinable};
use crate::wire::framing::{CHUNK_BYTES, Decoder};
use crate::wire::messages::{Body, Frame, Heartbeat, Welcome};

const MAX_WAITING_FRAMES: usize = 16;
const READ_BYTES: usize = 1 << 16;
const ROOM_WAIT: Duration = Duration::from_millis(20);
/// Keeps a server's word from making a thread spin.
const MIN_PERIOD_MILLIS: u32 = 10;

/// `decoder` has whatever followed the welcome.
pub fn start(
    channel: Channel,
    mut decoder: Decoder,
    welcome: Welcome,
) -> io::Result<Arc<ServerLink>> {
    let period = |millis: u32| Duration::from_millis(millis.max(MIN_PERIOD_MILLIS).into());
    let stream = channel.socket.stream()?;
    stream.set_read_timeout(Some(period(welcome.silence_millis)))?;
    stream.set_write_timeout(None)?;
    let compressor = Compressor::new(
        &welcome,
        stream.local_addr()?.ip(),
        stream.peer_addr()?.ip(),
    );
    let heartbeat = period(welcome.heartbeat_millis);
    decoder.allow_deflated();

    let channel = Arc::new(channel);
    let carrier = Arc::new(SocketCarrier {
        channel: Arc::downgrade(&channel),
        ..SocketCarrier::default()
    });
    // If a thread cannot start, dropping the link ends the other.
    let link = ServerLink::new(welcome.capabilities, carrier.board.clone(), carrier.clone());
    let (writer, written) = (carrier.clone(), channel.clone());
    let reader = carrier.clone();
    let writing = spawn_joinable("write", move || {
        let _hang_up = Finally(|| writer.stop());
        // The reader reports a failure, after whatever the server has said of it.
        let _ = writer.write(&written, compressor, heartbeat);
    })?;
    let reading = spawn_joinable("read", move || {
        let _end = Finally(|| {
            reader.stop();
            reader.board.end();
        });
        reader.read(channel, decoder);
    })?;
    *lock(&carrier.threads) = vec![writing, reading];
    Ok(link)
}

#[derive(Default)]
struct SocketCarrier {
    board: Arc<Switchboard>,
    /// Only the two threads keep the socket open.
    channel: Weak<Channel>,
    outbox: Mutex<Outbox>,
    has_work: Condvar,
    has_shrunk: Condvar,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Outbox {
    frames: VecDeque<Frame>,
    /// Whether the writer is to send the frames, or is sending some.
    is_due: bool,
    is_closed: bool,
}

impl Carrier for SocketCarrier {
    fn enqueue(&self, frame: Frame) {
        let mut outbox = lock(&self.outbox);
        if !outbox.is_closed {
            outbox.frames.push_back(frame);
        }
    }

    fn wake(&self) {
        if self.board.loss().is_some() {
            return self.stop();
        }
        lock(&self.outbox).is_due = true;
        self.has_work.notify_one();
    }

    fn has_room(&self) -> bool {
        if lock(&self.outbox).frames.len() > 1 {
            self.wake();
        }
        let is_full =
            |outbox: &mut Outbox| outbox.is_closed || outbox.frames.len() >= MAX_WAITING_FRAMES;
        !is_full(&mut self.wait_while(&self.has_shrunk, ROOM_WAIT, is_full))
    }

    fn join(&self) {
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl SocketCarrier {
    fn read(&self, channel: Arc<Channel>, mut decoder: Decoder) {
        let Err(error) = self.sort_frames(&channel, &mut decoder) else {
            return;
        };
        if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) {
            // A server waits longer for a client whose link was reset than for one that hung up.
            // A writer that is stuck must be woken, but then the hang-up is stuck behind its data.
            let _ = channel.socket.reset_on_close();
            self.close_outbox(|outbox| outbox.is_due);
        }
        self.board.lose(error.into());
    }

    /// Returns once the link is lost.
    fn sort_frames(&self, channel: &Channel, decoder: &mut Decoder) -> io::Result<()> {
        let mut room = vec![0; READ_BYTES];
        let mut received = Ok(());
        while self.board.loss().is_none() {
            match decoder.take()? {
                Some(frame) => self.board.sort(frame),
                None => {
                    // Only now, since frames may have come together with the end.
                    received?;
                    received = channel.receive(&mut room, decoder);
                }
            }
        }
        Ok(())
    }

    fn write(
        &self,
        channel: &Channel,
        mut compressor: Compressor,
        heartbeat: Duration,
    ) -> io::Result<()> {
        let mut batch = Vec::new();
        let mut next_beat = Instant::now() + heartbeat;
        loop {
            let left = next_beat.saturating_duration_since(Instant::now());
            let mut outbox = self.wait_while(&self.has_work, left, |outbox| {
                outbox.is_due &= !outbox.frames.is_empty();
                !outbox.is_due && !outbox.is_closed
            });
            if outbox.is_closed {
                return Ok(());
            }
            if Instant::now() >= next_beat {
                next_beat = Instant::now() + heartbeat;
                let body = Some(Body::Heartbeat(Heartbeat {}));
                outbox.frames.push_back(Frame {
                    request_id: 0,
                    body,
                });
                outbox.is_due = true;
            }
            drop(outbox);
            batch.clear();
            while batch.len() < CHUNK_BYTES {
                let Some(frame) = lock(&self.outbox).frames.pop_front() else {
                    break;
                };
                compressor.pack(&frame, &mut batch);
            }
            self.has_shrunk.notify_all();
            let began = Instant::now();
            channel.send(&batch)?;
            compressor.note_send(batch.len(), began.elapsed());
        }
    }

    /// Hangs up, which wakes both threads.
    fn stop(&self) {
        self.close_outbox(|_| true);
    }

    /// Only the first call counts.
    fn close_outbox(&self, hangs_up: impl FnOnce(&Outbox) -> bool) {
        let mut outbox = lock(&self.outbox);
        let hangs_up = !outbox.is_closed && hangs_up(&outbox);
        *outbox = Outbox {
            is_closed: true,
            ..Outbox::default()
        };
        drop(outbox);
        if let Some(channel) = self.channel.upgrade().filter(|_| hangs_up) {
            let _ = channel
                .socket
                .stream()
                .and_then(|stream| stream.shutdown(Shutdown::Both));
        }
        self.has_work.notify_one();
    }

    fn wait_while(
        &self,
        news: &Condvar,
        limit: Duration,
        waits: impl FnMut(&mut Outbox) -> bool,
    ) -> MutexGuard<'_, Outbox> {
        let waited = news.wait_timeout_while(lock(&self.outbox), limit, waits);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// Runs even after a panic, so that no caller waits for good.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}
