//! The fake nodes' side of their links.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::clock::FakeClock;
use super::job::{Following, Job};
use super::script::Script;
use crate::error::code;
use crate::link::{Clock, Loss, Switchboard};
use crate::wire::bundle::Bundle;
use crate::wire::framing::CALLBACKS;
use crate::wire::messages::*;

const MAX_FRAMES: usize = 20_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reach {
    #[default]
    Up,
    Silent,
    Closed,
}

#[derive(Default)]
pub struct Node {
    pub reach: Reach,
    /// Of release 0.1.0, which resumes no data and knows no callbacks or lenders.
    pub is_old: bool,
    /// The code with which it refuses new sessions, if it does.
    pub refusal: Option<i32>,
    /// Where it sends a request that does not avoid that address.
    pub redirect: Option<&'static str>,
    /// None for any number.
    pub tokens: Option<usize>,
    pub sessions: BTreeMap<String, Session>,
    pub dialled_at: Vec<f64>,
}

#[derive(Default)]
pub struct Session {
    /// Each with its announced size.
    pub blobs: BTreeMap<u64, (u64, Vec<u8>)>,
    /// If so, it only hands out the results that it has.
    pub has_ended: bool,
    /// The latest job, and the latest that a callback has started.
    jobs: [Option<usize>; 2],
}

#[derive(Default)]
struct Link {
    node: usize,
    board: Arc<Switchboard>,
    answers: VecDeque<Frame>,
    data_bytes: usize,
    session: String,
    /// The id of a request in the queue, and when its time is up.
    queued: Option<(u64, f64)>,
    following: [Option<Following>; 2],
}

#[derive(Default)]
pub struct World {
    pub nodes: [Node; 2],
    pub jobs: Vec<Job>,
    /// Each frame that has reached a node, with that node.
    pub heard: Vec<(usize, Body)>,
    pub frames: usize,
    pub cuts: BTreeSet<usize>,
    /// A link is cut when it has brought more data than this.
    pub gateway_bytes: Option<usize>,
    /// If so, each Data frame has a byte too many.
    pub garbles_data: bool,
    clock: Arc<FakeClock>,
    scripts: VecDeque<Script>,
    links: Vec<Link>,
    sessions_opened: usize,
}

impl World {
    pub fn new(clock: Arc<FakeClock>, scripts: VecDeque<Script>) -> Self {
        Self {
            clock,
            scripts,
            ..Self::default()
        }
    }

    /// The new link's number, and the node's capabilities.
    pub fn accept(
        &mut self,
        host: &str,
        board: &Arc<Switchboard>,
    ) -> Result<(usize, Vec<String>), Loss> {
        let node = usize::from(host != "a");
        self.nodes[node].dialled_at.push(self.clock.now());
        match self.nodes[node].reach {
            Reach::Silent => return Err(Loss::broken("no answer")),
            Reach::Closed => return Err(Loss::PortClosed),
            Reach::Up => {}
        }
        self.links.push(Link {
            node,
            board: Arc::clone(board),
            ..Link::default()
        });
        let capabilities = (!self.nodes[node].is_old).then(|| CALLBACKS.into());
        Ok((self.links.len() - 1, Vec::from_iter(capabilities)))
    }

    pub fn fail(&mut self, node: usize, reach: Reach) {
        self.nodes[node].reach = reach;
        let own = self.links.iter().filter(|link| link.node == node);
        own.for_each(Link::cut);
    }

    pub fn live_links(&self) -> usize {
        let live = self.links.iter().filter(|it| it.board.loss().is_none());
        live.count()
    }

    /// Sends a frame that concerns the whole connection, at once.
    pub fn tell(&mut self, session: &str, body: Body) {
        for link in self.links.iter().filter(|link| link.session == session) {
            link.deliver(frame(0, body.clone()));
        }
    }

    /// How long the link's client has to wait before it asks for `send_next`.
    pub fn quiet_seconds(&mut self, link: usize) -> f64 {
        self.prepare(link);
        match &self.links[link] {
            link if !link.answers.is_empty() => 0.0,
            link if link.queued.is_some() => 0.125,
            _ => 1.0,
        }
    }

    pub fn send_next(&mut self, number: usize) {
        self.prepare(number);
        let link = &mut self.links[number];
        let heartbeat = frame(0, Body::Heartbeat(Heartbeat {}));
        let mut next = link.answers.pop_front().unwrap_or(heartbeat);
        if let (true, Some(Body::Data(part))) = (self.garbles_data, &mut next.body) {
            part.data.push(0);
        }
        link.data_bytes += match &next.body {
            Some(Body::Data(part)) => part.data.len(),
            Some(Body::JobEvent(event)) => event.data.len(),
            _ => 0,
        };
        if self.gateway_bytes.is_some_and(|it| link.data_bytes > it) {
            link.cut();
        }
        if self.passes(number) {
            self.links[number].deliver(next);
        }
    }

    pub fn hear(&mut self, link: usize, heard: Frame) {
        if !self.passes(link) {
            return;
        }
        let (id, body, now) = (heard.request_id, heard.body.unwrap(), self.clock.now());
        let node = self.links[link].node;
        self.heard.push((node, body.clone()));
        let answer = match body {
            Body::OpenSession(request) => Some(self.open(link, id, &request)),
            Body::ResumeSession(proof) => Some(self.enter(link, proof.session_id)),
            Body::CloseSession(_) => Some(self.close(link)),
            Body::DescribeParameter(asked) => Some(describe(&asked.name)),
            Body::Solve(solve) => self.solve(link, id, solve),
            Body::Upload(upload) => self.session(link).map(|it| it.take(upload)).and(None),
            Body::Drop(drop) => {
                let blobs = self.session(link).map(|session| &mut session.blobs);
                blobs
                    .map(|it| it.retain(|id, _| !drop.blob_ids.contains(id)))
                    .and(None)
            }
            Body::Interrupt(stop) => {
                let job = self.job_with(link, stop.retry_key);
                job.map(|job| self.jobs[job].interrupt(now)).and(None)
            }
            Body::CallbackAnswer(answer) => self.take_answer(link, &answer).and(None),
            other => panic!("a client sent {other:?}"),
        };
        let answers = &mut self.links[link].answers;
        answers.extend(answer.map(|body| frame(id, body)));
    }

    fn passes(&mut self, link: usize) -> bool {
        let link = &self.links[link];
        if link.board.loss().is_none() {
            self.frames += 1;
            assert!(self.frames < MAX_FRAMES, "the client tries for ever");
            if self.cuts.contains(&self.frames) {
                link.cut();
            }
        }
        link.board.loss().is_none()
    }

    fn prepare(&mut self, number: usize) {
        let (now, link) = (self.clock.now(), &mut self.links[number]);
        let node = &self.nodes[link.node];
        if !link.answers.is_empty() {
            return;
        }
        for following in link.following.iter_mut().flatten() {
            let (id, job) = (following.request_id, &self.jobs[following.job]);
            let bodies = job.next(following, now, !node.is_old).into_iter();
            link.answers.extend(bodies.map(|body| frame(id, body)));
        }
        let is_over = |(_, deadline): &mut (u64, f64)| node.has_token() || now >= *deadline;
        if let Some((id, _)) = link.queued.take_if(is_over) {
            let answer = self.admit(number, code::QUEUE_TIMEOUT);
            self.links[number].answers.push_back(frame(id, answer));
        }
    }

    fn open(&mut self, link: usize, id: u64, request: &OpenSession) -> Body {
        let number = self.links[link].node;
        let node = &mut self.nodes[number];
        if let Some(code) = node.refusal {
            return refusal(code);
        }
        let is_usable = |address: &&str| !request.avoid.iter().any(|each| each == address);
        if let Some(address) = node.redirect.filter(is_usable) {
            return Body::Redirect(Redirect {
                address: address.into(),
                ticket: "ticket".into(),
                parts: Vec::new(),
            });
        }
        for lender in request.lenders.iter().map(|proof| &proof.session_id) {
            let node = &mut self.nodes[number];
            if !node.is_old && !node.has_token() && node.sessions.remove(lender).is_some() {
                self.tell(lender, refusal(code::SESSION_ENDED));
            }
        }
        if self.nodes[number].has_token() || request.wait_millis == 0 {
            return self.admit(link, code::NO_TOKEN);
        }
        let deadline = self.clock.now() + request.wait_millis as f64 / 1000.0;
        self.links[link].queued = Some((id, deadline));
        Body::Queued(Queued {
            place: 1,
            queue_size: 1,
            reason: "no token is free".into(),
        })
    }

    fn admit(&mut self, link: usize, code_if_full: i32) -> Body {
        let node = &mut self.nodes[self.links[link].node];
        if !node.has_token() {
            return refusal(code_if_full);
        }
        self.sessions_opened += 1;
        let id = format!("s{}", self.sessions_opened);
        node.sessions.insert(id.clone(), Session::default());
        self.enter(link, id)
    }

    fn enter(&mut self, link: usize, session_id: String) -> Body {
        self.links[link].session.clone_from(&session_id);
        if self.session(link).is_none() {
            return refusal(code::SESSION_ENDED);
        }
        Body::SessionOpened(SessionOpened {
            session_id,
            resume_secret: Vec::new(),
            node: ["a", "b"][self.links[link].node].into(),
            engine: "highs".into(),
            engine_version: "1".into(),
            ..Default::default()
        })
    }

    fn close(&mut self, link: usize) -> Body {
        let link = &mut self.links[link];
        (link.following, link.queued) = Default::default();
        link.answers.clear();
        self.nodes[link.node].sessions.remove(&link.session);
        Body::Done(Done {})
    }

    fn solve(&mut self, link: usize, request_id: u64, solve: Solve) -> Option<Body> {
        let slot = usize::from(solve.within_key != 0);
        let known = self.job_with(link, solve.retry_key);
        if known.is_none() && self.session(link)?.has_ended {
            self.links[link].deliver(frame(0, refusal(code::SESSION_ENDED)));
            return None;
        }
        let Some(job) = known.or_else(|| self.start(link, slot, &solve)) else {
            return Some(refusal(code::NOT_FOUND));
        };
        self.links[link].following[slot] = Some(Following {
            request_id,
            solve,
            job,
            asked: 0,
        });
        Some(Body::JobStarted(JobStarted {
            job_id: format!("j{}", job + 1),
            session: None,
        }))
    }

    /// None if a blob is missing.
    fn start(&mut self, link: usize, slot: usize, solve: &Solve) -> Option<usize> {
        let (now, number) = (self.clock.now(), self.jobs.len());
        for other in self.session(link)?.jobs.into_iter().flatten() {
            let other = &self.jobs[other];
            let lends = other.solve.retry_key == solve.within_key;
            let waits = lends && other.open_question(now).is_some();
            assert!(waits || other.has_ended(now), "one job at a time");
        }
        let session = self.session(link)?;
        let model = session.whole(solve.model_id)?;
        let start = match solve.start_id {
            0 => None,
            id => Some(Bundle::parse(&session.whole(id)?).unwrap_or_default()),
        };
        session.jobs[slot] = Some(number);
        session.blobs.insert(solve.keep_id, Default::default());
        self.jobs.push(Job {
            solve: solve.clone(),
            model,
            start,
            answers: Vec::new(),
            began: now,
            script: self.scripts.pop_front().expect("a job too many"),
        });
        Some(number)
    }

    fn take_answer(&mut self, link: usize, answer: &CallbackAnswer) -> Option<()> {
        let (now, session) = (self.clock.now(), self.session(link)?);
        let (inner, blob) = (session.jobs[1], session.blobs.remove(&answer.blob_id));
        assert_eq!(blob.is_some(), answer.blob_id != 0);
        let is_alone = inner.is_none_or(|inner| self.jobs[inner].has_ended(now));
        let job = self.job_with(link, answer.retry_key)?;
        let job = &mut self.jobs[job];
        if job.open_question(now).is_some() && answer.number == job.answers.len() as u64 + 1 {
            assert!(is_alone, "one job at a time");
            if answer.interrupt {
                job.interrupt(now);
            }
            let arrays = blob.map(|(_, bytes)| Bundle::parse(&bytes).unwrap());
            job.answers.push(arrays.unwrap_or_default());
        }
        Some(())
    }

    fn session(&mut self, link: usize) -> Option<&mut Session> {
        let link = &self.links[link];
        self.nodes[link.node].sessions.get_mut(&link.session)
    }

    fn job_with(&mut self, link: usize, retry_key: u64) -> Option<usize> {
        let mut own = self.session(link)?.jobs.into_iter().flatten();
        own.find(|job| self.jobs[*job].solve.retry_key == retry_key)
    }
}

impl Node {
    fn has_token(&self) -> bool {
        self.tokens.is_none_or(|all| self.sessions.len() < all)
    }
}

impl Session {
    fn take(&mut self, upload: Upload) {
        let base = self.whole(upload.base_id).unwrap_or_default();
        let (size, blob) = self.blobs.entry(upload.blob_id).or_default();
        *size = upload.size;
        for piece in upload.pieces {
            let copied = &base[piece.copy_offset as usize..][..piece.copy_length as usize];
            blob.extend_from_slice(copied);
            blob.extend_from_slice(&piece.data);
        }
    }

    fn whole(&self, blob_id: u64) -> Option<Vec<u8>> {
        let (size, blob) = self.blobs.get(&blob_id)?;
        (blob.len() as u64 == *size).then(|| blob.clone())
    }
}

impl Link {
    fn cut(&self) {
        self.board.lose(Loss::broken("Connection reset by peer"));
        self.board.end();
    }

    fn deliver(&self, frame: Frame) {
        self.board.sort(frame);
        if self.board.loss().is_some() {
            self.board.end();
        }
    }
}

fn frame(request_id: u64, body: Body) -> Frame {
    let body = Some(body);
    Frame { request_id, body }
}

pub fn refusal(code: i32) -> Body {
    Body::Failure(Failure {
        code: code.unsigned_abs(),
        message: format!("refused with {code}"),
    })
}

/// The engine has only `Threads`.
fn describe(name: &str) -> Body {
    let known = Some("Threads").filter(|known| known.eq_ignore_ascii_case(name));
    Body::ParameterDescription(ParameterDescription {
        name: known.unwrap_or_default().into(),
        ..ParameterDescription::default()
    })
}
