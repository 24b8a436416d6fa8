use std::io::{ErrorKind, Write};
use std::net::Shutdown;
use std::sync::mpsc;

use prost::Message;

use super::peer::*;
use crate::error::Error;
use crate::link::{Fault, Loss, connect};
use crate::settings::{Address, Credentials};
use crate::wire::messages::{Body, Data, Frame, Heartbeat, SessionRevoked};
use crate::wire::{deflated, framing};

fn data(size: usize) -> Body {
    Body::Data(Data {
        data: vec![1; size],
    })
}

fn lost(cause: &str) -> Result<Body, Fault> {
    Err(Loss::broken(cause).into())
}

#[test]
fn each_request_gets_its_own_answers_and_then_the_loss() {
    let (link, mut peer) = linked();
    link.enqueue(data(1));
    let [first, second, third] = [(); 3].map(|()| link.ask(done()).unwrap());
    assert_eq!(
        [(); 4].map(|()| peer.hear().unwrap().request_id),
        [0, 1, 2, 3]
    );
    drop(third);
    peer.say(3, data(3));
    peer.say(2, failure(129));
    peer.say(1, data(300_000));
    peer.0.shutdown(Shutdown::Both).unwrap();
    link.await_end(None);
    assert_eq!(second.next(), Err(Error::new(129, "no").into()));
    assert_eq!(first.next_data().unwrap().len(), 300_000);
    assert_eq!(first.next(), lost("the other side closed the connection"));
    assert!(matches!(link.ask(done()), Err(Fault::Lost(_))));
}

#[test]
fn a_revocation_and_a_dismissal_are_told() {
    let (link, mut peer) = linked();
    let (revoked, told) = mpsc::channel();
    let ended = revoked.clone();
    link.when_revoked(move |message| revoked.send(message.to_owned()).unwrap());
    link.when_lost(move || ended.send("lost".into()).unwrap());
    peer.say(
        0,
        Body::SessionRevoked(SessionRevoked {
            message: "by ann".into(),
        }),
    );
    peer.say(0, failure(138));
    assert_eq!(Vec::from_iter(told), ["by ann", "lost"]);
    assert!(link.revocation() == "by ann" && link.loss().unwrap().ends_session());
}

#[test]
fn a_last_request_closes_the_link_with_its_cause_and_is_no_loss() {
    let (link, mut peer) = linked();
    let (ended, told) = mpsc::channel();
    link.when_lost(move || ended.send(()).unwrap());
    link.close_after(done(), Some(Loss::broken("over")));
    peer.answer(done());
    link.await_end(None);
    assert_eq!(
        (link.loss(), told.recv().ok()),
        (Some(Loss::broken("over")), None)
    );
}

#[test]
fn dropping_a_link_hangs_up_but_not_before_a_last_request() {
    let (link, mut peer) = linked();
    drop(link);
    assert_eq!(peer.hear().unwrap_err().kind(), ErrorKind::UnexpectedEof);

    let (link, mut peer) = linked();
    link.close_after(done(), None);
    drop(link);
    peer.answer(done());
    assert_eq!(peer.hear().unwrap_err().kind(), ErrorKind::UnexpectedEof);
}

#[test]
fn heartbeats_go_out_and_take_queued_frames_along() {
    let (link, mut peer) = dial(&Credentials::default(), |mut peer| {
        peer.answer(welcome(1, NEVER_MILLIS));
        peer
    });
    link.as_ref().unwrap().enqueue(done());
    let beat = Body::Heartbeat(Heartbeat {});
    let mut heard = std::iter::repeat_with(|| peer.hear().unwrap().body.unwrap());
    assert_eq!(heard.find(|body| *body != beat), Some(done()));
    assert_eq!(heard.next(), Some(beat));
}

#[test]
fn a_silent_link_is_reset() {
    let (link, mut peer) = dial(&Credentials::default(), |mut peer| {
        peer.answer(welcome(NEVER_MILLIS, 1));
        peer
    });
    let link = link.unwrap();
    link.await_end(None);
    assert_eq!(link.loss(), Some(Loss::broken("no answer")));
    assert_eq!(peer.hear().unwrap_err().kind(), ErrorKind::ConnectionReset);
}

#[test]
fn a_server_that_does_not_read_holds_an_upload_back_and_can_still_be_left() {
    let (link, _peer) = linked();
    let has_room = || link.has_room().unwrap();
    let queued = (0..1000)
        .take_while(|_| has_room())
        .map(|_| link.enqueue(data(1 << 17)))
        .count();
    assert!(queued < 1000);
    link.close();
    link.await_end(None);
    assert!(link.has_room().is_err());
}

#[test]
fn a_deflated_answer_is_inflated_and_a_damaged_one_ends_the_link() {
    let (link, mut peer) = linked();
    let exchange = link.ask(done()).unwrap();
    let frame = Frame {
        request_id: 1,
        body: Some(data(9000)),
    };
    let mut bytes = Vec::new();
    framing::encode_deflated(
        &deflated::deflate(&frame.encode_to_vec()).unwrap(),
        &mut bytes,
    );
    framing::encode_deflated(&[0; 9], &mut bytes);
    peer.0.write_all(&bytes).unwrap();
    assert_eq!(exchange.next(), Ok(data(9000)));
    assert_eq!(exchange.next(), lost("a compressed frame is damaged"));
}

#[test]
fn a_request_over_the_limit_is_refused_and_the_link_stays() {
    let (link, _peer) = linked();
    assert!(matches!(
        link.ask(data(1 << 20)),
        Err(Fault::Refused(Error { code: 152, .. }))
    ));
    assert_eq!(link.loss(), None);
}

#[test]
fn only_a_heartbeat_after_the_first_answer_counts_once_there_is_one() {
    let (link, mut peer) = linked();
    let exchange = link.ask(done()).unwrap();
    for expected in [false, true] {
        peer.say(0, Body::Heartbeat(Heartbeat {}));
        peer.say(1, done());
        exchange.next().unwrap();
        assert_eq!(exchange.heard_heartbeat(), expected);
    }
}

#[test]
fn a_failed_handshake_is_a_refusal_or_a_loss() {
    for (answer, fault) in [
        (failure(140), Fault::Refused(Error::new(140, "no"))),
        (failure(133), Loss::broken("no").into()),
        (done(), Loss::broken(framing::FOREIGN).into()),
    ] {
        let (link, _) = dial(&Credentials::default(), |mut peer| peer.answer(answer));
        assert_eq!(link.err(), Some(fault));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_port_is_told_from_other_losses() {
    // It is bound, so that no other test gets the port, and does not listen.
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    socket
        .bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into())
        .unwrap();
    let port = socket.local_addr().unwrap().as_socket().unwrap().port();
    let address = Address::parse("127.0.0.1", port).unwrap();
    assert_eq!(
        connect(&address, &Credentials::default(), None).err(),
        Some(Loss::PortClosed.into())
    );
}
