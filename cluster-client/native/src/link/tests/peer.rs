//! A server on loopback that does as a test tells it.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use prost::Message;

use crate::link::{Fault, ServerLink, connect};
use crate::settings::{Address, Credentials};
use crate::wire::framing;
use crate::wire::messages::{Body, Done, Failure, Frame, Welcome};

const HANG: Duration = Duration::from_secs(30);
pub const NEVER_MILLIS: u32 = 600_000;

pub fn done() -> Body {
    Body::Done(Done {})
}

pub fn failure(code: u32) -> Body {
    Body::Failure(Failure {
        code,
        message: "no".into(),
    })
}

pub fn welcome(heartbeat_millis: u32, silence_millis: u32) -> Body {
    Body::Welcome(Welcome {
        heartbeat_millis,
        silence_millis,
        ..Welcome::default()
    })
}

pub fn linked() -> (Arc<ServerLink>, Peer) {
    let (link, peer) = dial(&Credentials::default(), Peer::welcomed);
    (link.unwrap(), peer)
}

/// Connects to a server that does this.
pub fn dial<T: Send>(
    credentials: &Credentials,
    server: impl FnOnce(Peer) -> T + Send,
) -> (Result<Arc<ServerLink>, Fault>, T) {
    let listener = Listener::new();
    thread::scope(|scope| {
        let serving = scope.spawn(|| server(listener.accept()));
        (
            connect(&listener.address, credentials, None),
            serving.join().unwrap(),
        )
    })
}

pub struct Listener {
    pub address: Address,
    socket: TcpListener,
}

impl Listener {
    pub fn new() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let (host, port) = ("127.0.0.1".into(), socket.local_addr().unwrap().port());
        Self {
            address: Address { host, port },
            socket,
        }
    }

    pub fn accept(&self) -> Peer {
        let stream = self.socket.accept().unwrap().0;
        stream.set_read_timeout(Some(HANG)).unwrap();
        Peer(stream)
    }
}

pub struct Peer<S = TcpStream>(pub S);

impl<S: Read + Write> Peer<S> {
    pub fn welcomed(mut self) -> Self {
        self.answer(welcome(NEVER_MILLIS, NEVER_MILLIS));
        self
    }

    pub fn hear(&mut self) -> io::Result<Frame> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length)?;
        let mut body = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut body)?;
        Ok(Frame::decode(&*body)?)
    }

    pub fn say(&mut self, request_id: u64, body: Body) {
        let mut bytes = Vec::new();
        framing::encode(
            &Frame {
                request_id,
                body: Some(body),
            },
            &mut bytes,
        );
        self.0.write_all(&bytes).unwrap();
    }

    /// Returns the request that it has answered.
    pub fn answer(&mut self, body: Body) -> Body {
        let request = self.hear().unwrap();
        self.say(request.request_id, body);
        request.body.unwrap()
    }
}
