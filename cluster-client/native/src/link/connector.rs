//! Opens a socket and takes it through TLS and the handshake.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection};

use super::channel::Channel;
use super::login::ClientLogin;
use super::{Fault, Loss, ServerLink, socket_link, tls_fault};
use crate::error::{Error, code};
use crate::host::{lookup, socket::OwnSocket};
use crate::settings::{Address, Credentials, Notices};
use crate::wire::framing::{self, Decoder};
use crate::wire::messages::{Body, Frame, Welcome};

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// For each step: TLS, `Hello` and `Login`.
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
const HANDSHAKE_READ_BYTES: usize = 4096;

/// Connects and logs in. Warnings about the login go to the notices, if there are any.
pub fn connect(
    address: &Address,
    credentials: &Credentials,
    notices: Option<&Notices>,
) -> Result<Arc<ServerLink>, Fault> {
    let mut login = ClientLogin::new(credentials)?;
    let socket = open(address)?;
    let tls = credentials
        .tls
        .as_ref()
        .map(|tls| begin_tls(tls, address))
        .transpose()?;
    let mut handshake = Handshake {
        address,
        channel: Channel::new(socket, tls),
        decoder: Decoder::default(),
    };
    let welcome = handshake.greet(&mut login)?;
    login.check(&welcome, address, notices)?;
    Ok(socket_link::start(handshake.channel, handshake.decoder, welcome).map_err(Loss::from)?)
}

/// Tries each of the host's addresses.
fn open(address: &Address) -> Result<OwnSocket, Loss> {
    let mut first_loss = None;
    for each in lookup::addresses(&address.host, address.port) {
        match OwnSocket::connect(each, CONNECT_LIMIT) {
            Ok(socket) => return Ok(socket),
            // The later ones are often of a family that this machine does not have.
            Err(error) => _ = first_loss.get_or_insert(error.into()),
        }
    }
    Err(first_loss.unwrap_or_else(|| Loss::broken("unknown host name")))
}

fn begin_tls(
    configuration: &Arc<ClientConfig>,
    address: &Address,
) -> Result<ClientConnection, Error> {
    let failed = |cause: &dyn std::error::Error| {
        Error::new(code::TLS, format!("TLS with {address} failed: {cause}"))
    };
    let without_zone = address.host.split('%').next().unwrap_or_default();
    let name = ServerName::try_from(without_zone.to_owned()).map_err(|cause| failed(&cause))?;
    ClientConnection::new(Arc::clone(configuration), name).map_err(|cause| failed(&cause))
}

struct Handshake<'a> {
    address: &'a Address,
    channel: Channel,
    decoder: Decoder,
}

impl Handshake<'_> {
    fn greet(&mut self, login: &mut ClientLogin) -> Result<Welcome, Fault> {
        let address = self.address;
        let explain = |error| tls_fault::explain(error, address);
        self.secure().map_err(explain)?;
        let mut answer = self
            .ask(Body::Hello(login.hello.clone()))
            .map_err(explain)?;
        if let Some(Body::Challenge(challenge)) = &answer {
            answer = self
                .ask(Body::Login(login.answer(challenge)?))
                .map_err(explain)?;
        }
        match answer {
            Some(Body::Welcome(welcome)) => Ok(welcome),
            Some(Body::Failure(failure)) => Err(match Error::from(failure) {
                error if error.code == code::CONNECTION_LOST => Loss::Broken(error.message).into(),
                error => error.into(),
            }),
            _ => Err(Loss::broken(framing::FOREIGN).into()),
        }
    }

    fn secure(&mut self) -> io::Result<()> {
        let deadline = Instant::now() + HANDSHAKE_LIMIT;
        self.channel
            .socket
            .stream()?
            .set_write_timeout(Some(HANDSHAKE_LIMIT))?;
        while self.channel.is_in_tls_handshake() {
            self.send(&[]);
            // The alert tells the server's log why this side has left.
            self.receive(deadline).inspect_err(|_| self.send(&[]))?;
        }
        Ok(())
    }

    fn ask(&mut self, request: Body) -> io::Result<Option<Body>> {
        let deadline = Instant::now() + HANDSHAKE_LIMIT;
        let mut bytes = Vec::new();
        framing::encode(
            &Frame {
                request_id: 0,
                body: Some(request),
            },
            &mut bytes,
        );
        self.send(&bytes);
        let mut received = Ok(());
        loop {
            // An answer may have come together with the end of the connection.
            if let Some(answer) = self.decoder.take()? {
                return Ok(answer.body);
            }
            received?;
            received = self.receive(deadline);
        }
    }

    /// A server that has hung up already may have left its reason to be read.
    fn send(&self, bytes: &[u8]) {
        let _ = self.channel.send(bytes);
    }

    /// With a deadline, since each of the program's signals would start a timeout anew.
    fn receive(&mut self, deadline: Instant) -> io::Result<()> {
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.channel.socket.stream()?.set_read_timeout(Some(left))?;
        self.channel
            .receive(&mut [0; HANDSHAKE_READ_BYTES], &mut self.decoder)
    }
}
