//! One process's part of a session: its token, and the link to the node that holds it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::abandoned_session::AbandonedSession;
use super::lending_sessions::LendingSessions;
use super::long_lock::{Hold, LongLock};
use super::node_session::{NodeSession, start_leaving, token_returned};
use super::parameters::Parameters;
use super::reconnect_policy::Node;
use super::reconnection::Reconnection;
use super::stray_job::StrayJob;
use super::token_request::{TokenRequest, cancelled};
use super::turns::Turns;
use crate::error::{Error, Result, code};
use crate::host::{Process, fork::without_fork, lock};
use crate::link::{ClientContext, Fault, Loss, ServerLink, StopSignal};
use crate::wire::messages::{self, Body};

/// So many may be named in one Drop.
const MAX_ABANDONED: usize = 16;
/// Soon enough to keep the token, and late enough that a path which cuts each link cannot spin.
const IDLE_RESUME_SECONDS: f64 = 0.2;
const CALLBACK_RESUME_SECONDS: f64 = 1.0;

/// What also holds for a child that is forked later. Reading it takes no lock.
#[derive(Default)]
pub struct Heritage {
    pub closing: StopSignal,
    engine: OnceLock<String>,
    revocation: OnceLock<String>,
}

/// A child never touches the one that it has inherited, except to ask `is_inherited`.
pub struct ProcessSession {
    pub context: ClientContext,
    pub turns: Turns,
    pub(super) parameters: Parameters,
    heritage: Arc<Heritage>,
    lenders: Arc<LendingSessions>,
    process: Process,
    last_id: AtomicU64,
    /// Held by whoever replaces, lends or leaves the session on its node.
    replacing: LongLock,
    /// Never locked while a link is used or dropped.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// None before the first token.
    place: Option<NodeSession>,
    /// Whether this client has left that session.
    has_left: bool,
    abandoned: Vec<AbandonedSession>,
    /// A job that a callback has started comes before the job of that callback.
    strays: VecDeque<StrayJob>,
}

impl ProcessSession {
    pub(super) fn new(
        context: &ClientContext,
        heritage: &Arc<Heritage>,
        lenders: Arc<LendingSessions>,
    ) -> Arc<Self> {
        Arc::new(Self {
            context: context.clone(),
            turns: Turns::new(Arc::clone(&context.clock)),
            parameters: Parameters::default(),
            heritage: Arc::clone(heritage),
            lenders,
            process: Process::current(),
            last_id: AtomicU64::new(0),
            replacing: LongLock::default(),
            state: Mutex::default(),
        })
    }

    pub fn is_inherited(&self) -> bool {
        !self.process.is_current()
    }

    /// A number that is new to the session, for a blob or a retry key.
    pub fn new_id(&self) -> u64 {
        self.last_id.fetch_add(1, Relaxed) + 1
    }

    /// Says which administrator has ended the session for good.
    pub fn revocation(&self) -> Option<Error> {
        let message = self.heritage.revocation.get()?;
        Some(Error::new(code::SESSION_ENDED, message))
    }

    pub fn closing(&self) -> &StopSignal {
        &self.heritage.closing
    }

    pub fn require_open(&self) -> Result<()> {
        if self.closing().is_raised() {
            let fault = "the environment is closed; results can only be read";
            return Err(Error::new(code::SESSION_ENDED, fault));
        }
        Ok(())
    }

    /// The session with a live link, which may take opening, reconnecting or, if allowed, moving.
    pub fn connected(self: &Arc<Self>, may_move: bool, stop: &StopSignal) -> Result<NodeSession> {
        let cancel = stop.or(self.closing());
        let replacing = self.replacing.take_unless(&cancel);
        self.require_open()?;
        let _replacing = replacing.ok_or_else(cancelled)?;
        let found = match (self.place(), self.revocation()) {
            (Some(place), _) if place.link.loss().is_none() => return Ok(place),
            (Some(lost), _) => self.reconnect(&lost, may_move, &cancel),
            (None, Some(revocation)) if !may_move => Err(revocation),
            (None, _) => self.open(cancel),
        };
        found.inspect(|found| self.adopt(found))
    }

    /// Returns early on the signal, or when the session is closed.
    pub fn pause(&self, seconds: f64, stop: &StopSignal) {
        self.context.clock.pause(seconds, &stop.or(self.closing()));
    }

    /// Leaves the session on that node for good. The next solve asks for a new token.
    pub fn give_way(&self, session_id: &str) {
        let _replacing = self.replacing.take();
        if self.place().is_some_and(|place| place.id() == session_id) {
            self.leave();
        }
    }

    pub fn return_token(&self) {
        let _replacing = self.replacing.take();
        self.leave();
    }

    /// It does not block. If it `may_wait`, the server hears of it with the next frame.
    pub fn drop_blobs(&self, session_id: &str, blob_ids: Vec<u64>, may_wait: bool) {
        let body = Body::Drop(messages::Drop {
            blob_ids,
            ..Default::default()
        });
        match self.place().filter(|place| place.id() == session_id) {
            Some(place) if may_wait => place.link.enqueue(body),
            Some(place) => place.link.post(body),
            None => {}
        }
    }

    pub fn add_stray(&self, stray: StrayJob) {
        lock(&self.state).strays.push_back(stray);
    }

    /// For the job that has the turn.
    pub fn stop_strays(&self, place: &NodeSession) -> Result<(), Loss> {
        loop {
            let Some(mut stray) = lock(&self.state).strays.pop_front() else {
                return Ok(());
            };
            if stray.session_id != place.id() {
                continue;
            }
            let ended_session = stray.stop(&place.link);
            if ended_session.is_err() {
                lock(&self.state).strays.push_front(stray);
            }
            if ended_session? {
                self.give_way(place.id());
                return Err(Loss::Dismissed(token_returned()));
            }
        }
    }

    /// While a job runs, only its own thread may decide that the session moves.
    pub(super) fn is_free_to_move(&self) -> bool {
        self.revocation().is_none() && self.turns.let_session_move(!self.may_hold_token())
    }

    pub(super) fn may_hold_token(&self) -> bool {
        let has_given_way = |ending: Error| ending.code == code::SESSION_ENDED;
        self.place().is_some() && !self.ending().is_some_and(has_given_way)
    }

    /// The session on its node, if it may be lent. No job begins on it while it is held.
    pub(super) fn hold_if_idle(&self) -> Option<(Hold<'_>, NodeSession)> {
        // The program may be using its counted resources.
        if !self.context.settings.requirements.resources.is_empty() || self.turns.is_taken() {
            return None;
        }
        let hold = self.replacing.try_take()?;
        let place = self.place()?;
        // A job takes its turn, and then this lock.
        let in_use = self.turns.is_taken() || self.closing().is_raised() || self.keeps_result();
        let is_gone = self.revocation().is_some() || place.link.loss().is_some();
        (!in_use && !is_gone).then_some((hold, place))
    }

    /// For a session that is `closing`.
    pub(super) fn close(self: &Arc<Self>) {
        let _replacing = self.replacing.take();
        if self.keeps_result() {
            self.place().inspect(|place| place.link.close());
        } else {
            // If that fails, the session is abandoned.
            let _ = self.resume_if_cut();
            self.leave();
        }
    }

    /// Gives the token back without waiting, and returns the link that ends once it is free. An
    /// idle session stays open, since the program's own exit handlers may yet use it.
    pub(super) fn start_exit(&self) -> Option<Arc<ServerLink>> {
        if self.turns.is_taken() {
            self.closing().raise();
        }
        let link = self.place().filter(|_| !self.keeps_result())?.link;
        start_leaving(&link);
        Some(link)
    }

    fn place(&self) -> Option<NodeSession> {
        lock(&self.state).place.clone()
    }

    /// To end the session would delete that result. Its node frees the token by itself.
    fn keeps_result(&self) -> bool {
        let state = lock(&self.state);
        let id = state.place.as_ref().map(NodeSession::id);
        let mut offered = state.strays.iter().filter(|each| each.may_be_attached);
        offered.any(|each| Some(&*each.session_id) == id)
    }

    /// Why the link was ended on purpose, if it was.
    fn ending(&self) -> Option<Error> {
        if lock(&self.state).has_left {
            return Some(token_returned());
        }
        self.place()?.link.dismissal()
    }

    fn open(&self, cancel: StopSignal) -> Result<NodeSession> {
        let ClientContext {
            settings, notices, ..
        } = &self.context;
        let seconds = settings.wait_seconds;
        notices.info(format!("wait for server in 0 / {} secs", seconds as u64));
        let engine = (self.heritage.engine.get()).unwrap_or(&settings.requirements.engine);
        TokenRequest::new(&self.context, &self.lenders, engine.into(), seconds, cancel).obtain()
    }

    fn reconnect(
        &self,
        lost: &NodeSession,
        may_move: bool,
        cancel: &StopSignal,
    ) -> Result<NodeSession> {
        let mut reconnection =
            Reconnection::new(&self.context, &self.lenders, lost, self.ending(), cancel);
        let found = reconnection.replace(may_move)?;
        if found.id() != lost.id() && reconnection.lost_may_live() {
            self.abandon(lost.clone());
        }
        Ok(found)
    }

    /// For the holder of `replacing`.
    pub(super) fn leave(&self) {
        let Some(place) = self.place().filter(|_| !lock(&self.state).has_left) else {
            return;
        };
        let is_closed = place.close();
        lock(&self.state).has_left = true;
        if !is_closed {
            self.abandon(place);
        }
    }

    fn abandon(&self, left: NodeSession) {
        let abandoned = AbandonedSession::new(&self.context, left);
        let mut state = lock(&self.state);
        state.abandoned.retain(|each| each.proof().is_some());
        if state.abandoned.len() == MAX_ABANDONED {
            state.abandoned.remove(0);
        }
        state.abandoned.push(abandoned);
    }

    fn adopt(self: &Arc<Self>, place: &NodeSession) {
        let mut state = lock(&self.state);
        let _earlier = state.place.replace(place.clone());
        state.has_left = false;
        let abandoned = Vec::from_iter(state.abandoned.iter().filter_map(AbandonedSession::proof));
        drop(state);
        without_fork(|| self.heritage.engine.get_or_init(|| place.engine()));
        self.lenders.add(self);
        self.listen_to(&place.link);
        // A Drop is not answered and may be lost with its link, so each new link repeats it.
        if !abandoned.is_empty() {
            place.link.post(Body::Drop(messages::Drop {
                abandoned,
                ..Default::default()
            }));
        }
    }

    fn listen_to(self: &Arc<Self>, link: &ServerLink) {
        let session = Arc::downgrade(self);
        link.when_revoked(move |message| {
            session.upgrade().inspect(|it| it.note_revocation(message));
        });
        let session = Arc::downgrade(self);
        link.when_lost(move || {
            session.upgrade().inspect(Self::resume_in_background);
        });
        // Either may have happened already.
        self.note_revocation(&link.revocation());
        self.resume_in_background();
    }

    fn note_revocation(&self, message: &str) {
        let revocation = &self.heritage.revocation;
        if !message.is_empty() && without_fork(|| revocation.set(message.to_owned()).is_ok()) {
            self.context.notices.warning(message);
        }
    }

    /// While the session is idle, or its job's caller is inside a callback, there is nobody to
    /// notice a cut link, and the session would soon lose its token.
    fn is_cut_unnoticed(&self) -> bool {
        let is_unwatched = !self.turns.is_taken() || self.turns.is_in_callback();
        is_unwatched && !self.closing().is_raised() && self.cut().is_some()
    }

    fn resume_in_background(self: &Arc<Self>) {
        if self.is_cut_unnoticed() {
            let session = Arc::downgrade(self);
            let step = Box::new(move || session.upgrade()?.try_to_resume());
            let clock = &self.context.clock;
            clock.repeat("resume", IDLE_RESUME_SECONDS, step);
        }
    }

    /// The seconds until the next try. The next call that needs the node tries harder.
    fn try_to_resume(self: &Arc<Self>) -> Option<f64> {
        if !self.is_cut_unnoticed() {
            return None;
        }
        let Some(_replacing) = self.replacing.try_take() else {
            return Some(IDLE_RESUME_SECONDS);
        };
        let node = Node::after(&self.resume_if_cut().err()?);
        (node == Node::Silent && self.turns.is_in_callback()).then_some(CALLBACK_RESUME_SECONDS)
    }

    /// The session, if its link was lost by accident.
    fn cut(&self) -> Option<NodeSession> {
        let lost = self.place().filter(|place| place.link.loss().is_some());
        lost.filter(|_| self.ending().is_none())
    }

    fn resume_if_cut(self: &Arc<Self>) -> Result<(), Fault> {
        if let Some(lost) = self.cut() {
            self.adopt(&lost.resume(&self.context)?);
        }
        Ok(())
    }
}
