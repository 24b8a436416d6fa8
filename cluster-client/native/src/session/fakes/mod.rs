//! A cluster with no socket, thread or real time. It moves only while its client waits.

mod client;
mod clock;
mod job;
mod script;
mod server;

use std::sync::{Arc, Mutex, MutexGuard};

pub use client::{COSTS, Client, model, outcome};
pub use clock::FakeClock;
pub use job::{CHUNK_BYTES, Job};
pub use script::*;
pub use server::{Reach, World, refusal};

use super::ClusterSession;
use super::lending_sessions::LendingSessions;
use crate::host::lock;
use crate::link::{Carrier, ClientContext, Clock, Fault, ServerLink, StopSignal, Switchboard};
use crate::settings::{Address, Notices, find_settings};
use crate::wire::messages::Frame;

pub const A: usize = 0;
pub const B: usize = 1;
pub const FOR_EVER: f64 = f64::INFINITY;

/// The nodes a and b. Each job that starts, on either, plays the next of the scripts.
#[derive(Clone)]
pub struct FakeCluster {
    pub clock: Arc<FakeClock>,
    /// Those of the process that `session` makes sessions in.
    pub lenders: Arc<LendingSessions>,
    world: Arc<Mutex<World>>,
    notices: Arc<Mutex<Vec<String>>>,
}

impl FakeCluster {
    pub fn new(scripts: impl IntoIterator<Item = Script>) -> Self {
        let clock = Arc::<FakeClock>::default();
        let world = World::new(Arc::clone(&clock), scripts.into_iter().collect());
        Self {
            clock,
            lenders: Arc::default(),
            world: Arc::new(Mutex::new(world)),
            notices: Arc::default(),
        }
    }

    /// The same cluster, as another process sees it.
    pub fn for_other_process(&self) -> Self {
        Self {
            lenders: Arc::default(),
            ..self.clone()
        }
    }

    /// The keys are those of client.ini, as in "Cluster=a Failovers=0".
    pub fn session(&self, keys: &str) -> Arc<ClusterSession> {
        let pairs = keys.split_whitespace().filter_map(|it| it.split_once('='));
        let mut given = Vec::from_iter(pairs.map(|(key, value)| (key.into(), value.into())));
        if !keys.contains("Cluster=") {
            given.push(("Cluster".into(), "a;b".into()));
        }
        let (lines, cluster) = (Arc::clone(&self.notices), self.clone());
        let notices = Notices::to(false, move |line| lock(&lines).push(line.into()));
        let context = ClientContext {
            settings: Arc::new(find_settings(&[], &given, &notices).unwrap()),
            notices,
            dialler: Arc::new(move |address, _, _| cluster.dial(address)),
            clock: self.clock.clone(),
        };
        ClusterSession::among(Arc::clone(&self.lenders), context)
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        lock(&self.world)
    }

    pub fn now(&self) -> f64 {
        self.clock.now()
    }

    pub fn pause(&self, seconds: f64) {
        self.clock.pause(seconds, &StopSignal::new());
    }

    pub fn after(&self, seconds: f64, event: impl FnOnce(&Self) + Send + 'static) {
        let mut due = Some((event, self.clone()));
        let step = move || {
            let (event, cluster) = due.take()?;
            event(&cluster);
            None
        };
        self.clock.repeat("event", seconds, Box::new(step));
    }

    /// Resets each link of the node, which is then out of reach for that long.
    pub fn fail(&self, node: usize, reach: Reach, seconds: f64) {
        self.world().fail(node, reach);
        if seconds.is_finite() {
            self.after(seconds, move |it| it.world().nodes[node].reach = Reach::Up);
        }
    }

    /// Like `fail`, and the node forgets its sessions.
    pub fn restart(&self, node: usize, seconds: f64) {
        self.world().nodes[node].sessions.clear();
        self.fail(node, Reach::Closed, seconds);
    }

    /// The frames with these numbers, counted from now and in both directions, die with their links.
    pub fn cut_at(&self, frames: impl IntoIterator<Item = usize>) {
        let mut world = self.world();
        (world.frames, world.cuts) = (0, frames.into_iter().collect());
    }

    pub fn jobs(&self) -> Vec<Job> {
        self.world().jobs.clone()
    }

    pub fn sessions_at(&self, node: usize) -> Vec<String> {
        self.world().nodes[node].sessions.keys().cloned().collect()
    }

    pub fn blobs_at(&self, node: usize) -> Vec<u64> {
        let world = self.world();
        let sessions = world.nodes[node].sessions.values();
        sessions.flat_map(|it| it.blobs.keys().copied()).collect()
    }

    pub fn dials_of(&self, node: usize) -> Vec<f64> {
        self.world().nodes[node].dialled_at.clone()
    }

    pub fn notices(&self) -> Vec<String> {
        lock(&self.notices).clone()
    }

    pub fn warnings(&self) -> Vec<String> {
        let lines = self.notices();
        let warnings = lines.iter().filter_map(|it| it.strip_prefix("[ Warn] "));
        warnings.map(String::from).collect()
    }

    fn dial(&self, address: &Address) -> Result<Arc<ServerLink>, Fault> {
        // As a real connection would, it lets other threads get ahead.
        std::thread::yield_now();
        let board = Arc::<Switchboard>::default();
        let (link, capabilities) = self.world().accept(&address.host, &board)?;
        let carrier = FakeCarrier {
            cluster: self.clone(),
            board: Arc::clone(&board),
            link,
        };
        Ok(ServerLink::new(capabilities, board, Arc::new(carrier)))
    }
}

/// The server hears a frame at once, and the client when it waits.
struct FakeCarrier {
    cluster: FakeCluster,
    board: Arc<Switchboard>,
    link: usize,
}

impl Carrier for FakeCarrier {
    fn enqueue(&self, frame: Frame) {
        self.cluster.world().hear(self.link, frame);
    }

    fn wake(&self) {
        if self.board.loss().is_some() {
            self.board.end();
        }
    }

    fn has_room(&self) -> bool {
        true
    }

    fn before_wait(&self, _: f64) -> f64 {
        let quiet_seconds = self.cluster.world().quiet_seconds(self.link);
        if quiet_seconds > 0.0 {
            self.cluster.pause(quiet_seconds);
        }
        self.cluster.world().send_next(self.link);
        0.0
    }
}
