//! A socket's bytes, with or without TLS. One thread may send while another receives.

use std::io::{self, BufRead, ErrorKind, Write};
use std::sync::Mutex;

use rustls::ClientConnection;

use crate::host::{lock, socket::OwnSocket};
use crate::wire::framing::Decoder;

pub const CLOSED_BY_PEER: &str = "the other side closed the connection";

pub struct Channel {
    pub socket: OwnSocket,
    /// It never touches the socket itself, so nobody waits for the network with this lock.
    tls: Option<Mutex<ClientConnection>>,
}

impl Channel {
    pub fn new(socket: OwnSocket, mut tls: Option<ClientConnection>) -> Self {
        if let Some(tls) = &mut tls {
            // Each `send` empties it.
            tls.set_buffer_limit(None);
        }
        Self {
            socket,
            tls: tls.map(Mutex::new),
        }
    }

    pub fn is_in_tls_handshake(&self) -> bool {
        self.tls
            .as_ref()
            .is_some_and(|tls| lock(tls).is_handshaking())
    }

    /// Sends these bytes, after anything that TLS itself has to say.
    pub fn send(&self, plain: &[u8]) -> io::Result<()> {
        let Some(tls) = &self.tls else {
            return self.socket.send(plain);
        };
        let mut sealed = Vec::new();
        let mut tls = lock(tls);
        tls.writer().write_all(plain)?;
        while tls.wants_write() {
            tls.write_tls(&mut sealed)?;
        }
        drop(tls);
        self.socket.send(&sealed)
    }

    /// Waits for some bytes, by way of `room`. A signal may end the wait with none.
    pub fn receive(&self, room: &mut [u8], decoder: &mut Decoder) -> io::Result<()> {
        let mut arrived = match self.socket.receive(room) {
            Ok(0) => return Err(io::Error::other(CLOSED_BY_PEER)),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            size => &room[..size?],
        };
        let Some(tls) = &self.tls else {
            decoder.push(arrived);
            return Ok(());
        };
        let mut tls = lock(tls);
        while !arrived.is_empty() {
            if tls.read_tls(&mut arrived)? == 0 {
                return Err(io::Error::other(CLOSED_BY_PEER));
            }
            tls.process_new_packets().map_err(io::Error::other)?;
            let mut reader = tls.reader();
            while let Ok(plain @ [_, ..]) = reader.fill_buf() {
                decoder.push(plain);
                let size = plain.len();
                reader.consume(size);
            }
        }
        Ok(())
    }
}
