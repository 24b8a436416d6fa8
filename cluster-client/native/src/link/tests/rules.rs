use crate::link::backlog::{Backlog, MAX_BYTES};
use crate::link::{Clock, IncomingBytes, StopSignal, SystemClock};
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{Body, CallbackQuestion, Data, JobEvent};

#[test]
fn a_backlog_sheds_the_oldest_events_but_not_the_best_solution_or_a_question() {
    let event = |sequence, kind| {
        Body::JobEvent(JobEvent {
            sequence,
            kind: Some(kind),
            ..JobEvent::default()
        })
    };
    let data = |mark| {
        Body::Data(Data {
            data: vec![mark; MAX_BYTES / 32],
        })
    };
    let mut backlog = Backlog::default();
    backlog.put(data(0));
    backlog.put(Body::CallbackQuestion(CallbackQuestion::default()));
    for number in 1..=100 {
        let kind = if number <= 2 {
            Kind::Incumbent(Default::default())
        } else {
            Kind::Log(Default::default())
        };
        backlog.put(event(number, kind));
        backlog.put(data(number as u8));
    }
    let shown = |answer| match answer {
        Body::JobEvent(event) => format!("e{}", event.sequence),
        Body::Data(part) => format!("d{}", part.data[0]),
        _ => "question".to_owned(),
    };
    let kept: Vec<_> = std::iter::from_fn(|| backlog.take()).map(shown).collect();
    assert_eq!(kept[..4], ["d0", "question", "e2", "d2"]);
    let newest = (kept.len() - 4) / 2;
    assert!((13..=32).contains(&newest));
    let expected =
        (101 - newest..=100).flat_map(|number| [format!("e{number}"), format!("d{number}")]);
    assert_eq!(kept[4..], Vec::from_iter(expected));
}

#[test]
fn bytes_go_on_where_they_stopped_and_a_repeat_is_no_news() {
    let mut incoming = IncomingBytes::default();
    incoming.go_on_at(0, 4).unwrap();
    assert_eq!(incoming.add(b"ab"), Ok(true));
    incoming.go_on_at(0, 4).unwrap();
    assert_eq!(incoming.add(b"ab"), Ok(false));
    assert!(incoming.go_on_at(3, 4).is_err() && incoming.go_on_at(2, 5).is_err());
    incoming.go_on_at(2, 4).unwrap();
    assert!(incoming.add(b"cde").is_err() && !incoming.is_whole());
    assert_eq!(incoming.add(b"cd"), Ok(true));
    assert!(incoming.is_whole() && incoming.data() == b"abcd");
}

#[test]
fn a_joined_signal_follows_its_sources_and_does_not_raise_them() {
    let (first, second) = (StopSignal::new(), StopSignal::new());
    let either = first.or(&second);
    second.raise();
    SystemClock::default().pause(f64::INFINITY, &either);
    second.lower();
    assert!(!either.is_raised());
    either.raise();
    assert!(either.is_raised() && !first.is_raised() && !second.is_raised());
}
