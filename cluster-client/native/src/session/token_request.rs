//! One request for a token: tries the servers in order, queues, and follows a redirect.

use std::sync::Arc;

use super::borrowing::{Borrowing, Offer};
use super::lending_sessions::LendingSessions;
use super::node_session::{NodeSession, leave, no_session};
use super::wait_clock::WaitClock;
use crate::error::{Error, Result, code};
use crate::link::{ClientContext, Fault, Loss, STOP_CHECK_SECONDS, ServerLink, StopSignal};
use crate::settings::{Address, DEFAULT_PORT};
use crate::wire::messages::{Body, OpenSession, Queued, Redirect};

const TIMEOUT: &str = "timeout at waiting for server approval";
const RETRY_SECONDS: f64 = 0.5;
/// How often a request that waits looks for a session of this process that has become idle.
const BORROWING_SECONDS: f64 = 0.1;
/// However short `WaitTime` is, a request waits so long for tokens that the program's other processes
/// may hold. A node frees that of a process which has ended without a word after 3 s.
const RELATIVES_SECONDS: f64 = 5.0;
const MAX_AVOIDED_NODES: usize = 8;
const MAX_LATE_TICKETS: u32 = 5;
/// A try at a node that stays out of reach idles one of its tokens, so tries grow rarer.
const FIRST_AVOIDANCE_SECONDS: f64 = 5.0;
const LONGEST_AVOIDANCE_SECONDS: f64 = 600.0;

pub fn cancelled() -> Error {
    Error::new(code::CANCELLED, "cancelled while waiting for the server")
}

/// How a wait in the queue has ended well.
enum Admission {
    Answer(Box<Body>),
    Borrowed(NodeSession),
}

pub struct TokenRequest<'a> {
    context: &'a ClientContext,
    lenders: &'a LendingSessions,
    borrowing: Borrowing<'a>,
    engine: String,
    clock: WaitClock<'a>,
    stop: StopSignal,
    faults: Vec<(Address, String)>,
    avoided: Vec<String>,
    avoidance_seconds: f64,
    redirect_fault: String,
    late_tickets: u32,
    queued_since: Option<f64>,
    /// When, by the clock, a server last had this request in its queue.
    last_queued: f64,
}

impl<'a> TokenRequest<'a> {
    pub fn new(
        context: &'a ClientContext,
        lenders: &'a LendingSessions,
        engine: String,
        wait_seconds: f64,
        stop: StopSignal,
    ) -> Self {
        Self {
            context,
            lenders,
            borrowing: Borrowing::new(context, lenders),
            engine,
            clock: WaitClock::new(context, wait_seconds),
            stop,
            faults: Vec::new(),
            avoided: Vec::new(),
            avoidance_seconds: FIRST_AVOIDANCE_SECONDS,
            redirect_fault: String::new(),
            late_tickets: 0,
            queued_since: None,
            last_queued: 0.0,
        }
    }

    /// Goes round the servers until one admits or refuses the session, or the time is up.
    pub fn obtain(&mut self) -> Result<NodeSession> {
        loop {
            if let Some(granted) = self.try_each_server()? {
                return Ok(granted);
            }
            if self.clock.remaining() == 0.0 {
                let advice =
                    "check that copt_cluster runs there, and Cluster and Port in client.ini";
                let mut message = format!("{}; {advice}", self.faults());
                if self.may_wait() {
                    message = format!("{TIMEOUT}\n{message}");
                }
                return Err(Error::new(code::UNREACHABLE, message));
            }
            let pause = RETRY_SECONDS.min(self.clock.remaining());
            self.context.clock.pause(pause, &self.stop);
            self.clock.tick();
        }
    }

    /// None if no server could be reached.
    pub fn try_each_server(&mut self) -> Result<Option<NodeSession>> {
        for server in &self.context.settings.servers {
            if self.stop.is_raised() {
                return Err(cancelled());
            }
            let known = self.faults.iter().position(|(each, _)| each == server);
            if known.is_none() {
                let notices = &self.context.notices;
                notices.info(format!("connecting to cluster server {server}"));
            }
            let fault = match self.enter_or_borrow(server) {
                Ok(granted) => {
                    let (node, engine) = (&granted.opened.node, granted.engine());
                    let notices = &self.context.notices;
                    notices.info(format!("session opened on {node} with engine {engine}"));
                    return Ok(Some(granted));
                }
                Err(Fault::Refused(error)) if !is_passing(&error) => {
                    return Err(self.explained(error));
                }
                Err(fault) => fault.to_string(),
            };
            match known {
                Some(place) => self.faults[place].1 = fault,
                None => self.faults.push((server.clone(), fault)),
            }
        }
        Ok(None)
    }

    /// Empty if there were none.
    pub fn faults(&self) -> String {
        let described = |(server, fault): &(Address, String)| format!("{server} ({fault})");
        match Vec::from_iter(self.faults.iter().map(described)).join(", ") {
            listed if listed.is_empty() => listed,
            listed => format!("cannot reach cluster server {listed}"),
        }
    }

    pub fn elapsed(&self) -> f64 {
        self.clock.elapsed()
    }

    /// Or since its start, if it has been in no queue.
    pub fn seconds_since_queue(&self) -> f64 {
        self.clock.elapsed() - self.last_queued
    }

    fn may_wait(&self) -> bool {
        self.context.settings.wait_seconds > 0.0
    }

    fn explained(&self, mut error: Error) -> Error {
        if error.code == code::QUEUE_TIMEOUT {
            error.message = format!("{TIMEOUT}\n{}", error.message);
        } else if error.code == code::NO_TOKEN {
            let first = error.message.lines().next().unwrap_or_default();
            let warning = format!("server error: \"{first}\", code = {}", error.code);
            self.context.notices.warning(warning);
        }
        error
    }

    fn enter_or_borrow(&mut self, server: &Address) -> Result<NodeSession, Fault> {
        self.borrowing.forget_declined();
        loop {
            match self.enter_at(server) {
                Err(Fault::Refused(error)) if is_full(&error) => match self.offer() {
                    Offer::Won(granted) => return Ok(granted),
                    Offer::Declined => {}
                    Offer::NothingNew => return self.await_relatives(server, error),
                },
                entered => return entered,
            }
        }
    }

    /// The refusal stands if that brings no token.
    fn await_relatives(&mut self, server: &Address, refusal: Error) -> Result<NodeSession, Fault> {
        if !self.lenders.may_relatives_hold_tokens() || !self.clock.extend_to(RELATIVES_SECONDS) {
            return Err(refusal.into());
        }
        self.enter_at(server).map_err(|fault| match fault {
            Fault::Refused(error) if is_full(&error) || error.code == code::QUEUE_FULL => {
                refusal.into()
            }
            other => other,
        })
    }

    fn offer(&mut self) -> Offer {
        let request = self.request();
        self.borrowing.offer(request, &self.stop)
    }

    fn enter_at(&mut self, server: &Address) -> Result<NodeSession, Fault> {
        let link = self.context.dial(server, Some(&self.context.notices))?;
        loop {
            let answer = match self.queue(&link)? {
                Admission::Answer(answer) => *answer,
                Admission::Borrowed(granted) => {
                    leave(&link);
                    return Ok(granted);
                }
            };
            match answer {
                Body::SessionOpened(opened) => {
                    return Ok(NodeSession {
                        address: server.clone(),
                        link,
                        opened,
                    });
                }
                Body::Redirect(redirect) => {
                    if let Some(granted) = self.follow(redirect)? {
                        return Ok(granted);
                    }
                }
                _ => return Err(no_session().into()),
            }
        }
    }

    fn queue(&mut self, link: &Arc<ServerLink>) -> Result<Admission, Fault> {
        let mut request = self.request();
        // Nodes that failed are left out only for a while: they may mend, and be the only ones.
        if self.avoided.is_empty() || self.clock.remaining() <= self.avoidance_seconds {
            return self.await_answer(link, request);
        }
        request.wait_millis = millis(self.avoidance_seconds);
        match self.await_answer(link, request) {
            // No other node could ever serve it.
            Err(Fault::Refused(error)) if error.code == code::FILTERED => {
                self.context.clock.pause(self.avoidance_seconds, &self.stop);
                self.pardon();
                Err(Loss::broken(&self.redirect_fault).into())
            }
            Err(Fault::Refused(error)) if error.code == code::QUEUE_TIMEOUT => {
                self.pardon();
                self.await_answer(link, self.request())
            }
            ended => ended,
        }
    }

    fn pardon(&mut self) {
        self.avoided.clear();
        self.avoidance_seconds = LONGEST_AVOIDANCE_SECONDS.min(2.0 * self.avoidance_seconds);
    }

    fn await_answer(
        &mut self,
        link: &Arc<ServerLink>,
        request: OpenSession,
    ) -> Result<Admission, Fault> {
        let exchange = link.ask(Body::OpenSession(request))?;
        // Never, until the request is in the queue.
        let mut next_offer = f64::INFINITY;
        while !self.stop.is_raised() {
            self.clock.tick();
            let queued = match exchange.poll(STOP_CHECK_SECONDS)? {
                Some(Body::Queued(queued)) => Some(queued),
                Some(answer) => return Ok(Admission::Answer(Box::new(answer))),
                None => None,
            };
            if queued.is_some() {
                // Now that the queue has moved, a node may take what it has declined.
                self.borrowing.forget_declined();
                next_offer = 0.0;
            }
            if next_offer.is_finite() {
                self.last_queued = self.clock.elapsed();
            }
            if self.clock.elapsed() >= next_offer {
                if let Offer::Won(granted) = self.offer() {
                    return Ok(Admission::Borrowed(granted));
                }
                self.lenders.call_relatives();
                next_offer = self.clock.elapsed() + BORROWING_SECONDS;
            }
            if let Some(queued) = queued {
                self.announce(&queued);
            }
        }
        leave(link);
        Err(cancelled().into())
    }

    fn announce(&mut self, queued: &Queued) {
        let notices = &self.context.notices;
        if self.queued_since.is_none() {
            self.queued_since = Some(self.last_queued);
            notices.warning(format!("wait in queue of size {}", queued.queue_size));
        }
        let Queued { place, reason, .. } = queued;
        notices.info(format!("place {place} in the queue: {reason}"));
    }

    /// None if this client cannot use that node, and should ask for another.
    fn follow(&mut self, redirect: Redirect) -> Result<Option<NodeSession>, Loss> {
        let Redirect {
            address, ticket, ..
        } = redirect;
        let node = Address::parse(&address, DEFAULT_PORT)
            .ok_or_else(|| Loss::broken(format!("sent on to '{address}', which is no address")))?;
        let notices = &self.context.notices;
        notices.info(format!("connecting to cluster server {node}"));
        let request = OpenSession {
            ticket,
            ..self.request()
        };
        let fault = match NodeSession::take(self.context, &node, Body::OpenSession(request)) {
            Ok(granted) => return Ok(Some(granted)),
            Err(fault) => fault,
        };
        let is_late = matches!(&fault, Fault::Refused(error) if error.code == code::BAD_TICKET);
        if is_late && self.late_tickets < MAX_LATE_TICKETS {
            // The node is not to blame.
            self.late_tickets += 1;
            return Ok(None);
        }
        notices.warning(format!("cannot use node {node}: {fault}"));
        self.redirect_fault = format!("it sent this client on to {node}: {fault}");
        if self.avoided.contains(&address) || self.avoided.len() >= MAX_AVOIDED_NODES {
            return Err(Loss::broken(&self.redirect_fault));
        }
        self.avoided.push(address);
        Ok(None)
    }

    fn request(&self) -> OpenSession {
        let requirements = &self.context.settings.requirements;
        let waited = self.queued_since.map(|since| self.clock.elapsed() - since);
        OpenSession {
            engine: self.engine.clone(),
            named_no_engine: requirements.engine.is_empty(),
            avoid: self.avoided.clone(),
            // A request that may wait never asks for "now or never", which has its own refusal.
            wait_millis: millis(self.clock.remaining()).max(self.may_wait().into()),
            waited_millis: waited.map_or(0, millis),
            ..requirements.clone()
        }
    }
}

/// Whether a refusal says only that this server cannot be used just now.
fn is_passing(refusal: &Error) -> bool {
    [code::SHUTTING_DOWN, code::TOO_MANY_CONNECTIONS].contains(&refusal.code)
}

fn is_full(refusal: &Error) -> bool {
    [code::NO_TOKEN, code::QUEUE_TIMEOUT].contains(&refusal.code)
}

/// A server's numbers are signed, so infinity becomes the largest of those.
fn millis(seconds: f64) -> u64 {
    ((1000.0 * seconds) as i64).unsigned_abs()
}
