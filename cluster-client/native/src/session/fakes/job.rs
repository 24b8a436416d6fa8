//! A fake job, which plays its script.

use super::script::{Line, NONE, Says, Script, result};
use crate::run::status;
use crate::wire::bundle::Bundle;
use crate::wire::messages::job_event::Kind;
use crate::wire::messages::{Body, Data, JobEvent, JobOrder, Solve};

/// So small that each solution takes several frames.
pub const CHUNK_BYTES: usize = 64;

#[derive(Clone)]
pub struct Job {
    pub solve: Solve,
    pub model: Vec<u8>,
    pub start: Option<Bundle>,
    pub answers: Vec<Bundle>,
    pub began: f64,
    pub script: Script,
}

/// A Solve that is being answered.
pub struct Following {
    pub request_id: u64,
    pub solve: Solve,
    /// The job's place among all.
    pub job: usize,
    /// The number of the last question that was sent for it.
    pub asked: usize,
}

impl Job {
    pub fn order(&self) -> &JobOrder {
        self.solve.order.as_ref().unwrap()
    }

    pub fn has_ended(&self, now: f64) -> bool {
        self.events(now).iter().any(|line| line.is_end())
    }

    pub fn open_question(&self, now: f64) -> Option<&Line> {
        let reached = self.reached(now).into_iter();
        reached.filter(|it| is_question(it)).nth(self.answers.len())
    }

    pub fn interrupt(&mut self, now: f64) {
        if !self.has_ended(now) {
            self.script = self.events(now).into_iter().cloned().collect();
            let best = self.script.iter().rev().find_map(|line| match line.says {
                Says::Event(Kind::Incumbent(figures)) => Some(figures.objective),
                _ => None,
            });
            let end = result(0, status::INTERRUPTED, best.unwrap_or(NONE));
            self.script.push(end);
        }
    }

    /// The frames of its next event or question, if there is one.
    pub fn next(&self, following: &mut Following, now: f64, resumes_data: bool) -> Vec<Body> {
        let solve = &mut following.solve;
        let event = self.events(now).get(solve.after_sequence as usize).copied();
        let question = self.open_question(now);
        let Some(line) = event.or(question.filter(|_| following.asked <= self.answers.len()))
        else {
            return Vec::new();
        };
        let bytes = match line.arrays.arrays().len() {
            0 => Vec::new(),
            _ => line.arrays.to_bytes().unwrap(),
        };
        solve.after_sequence += u64::from(event.is_some());
        let resumes = resumes_data && solve.partial_sequence == solve.after_sequence;
        let data_offset = event.filter(|_| resumes).map_or(0, |_| solve.partial_bytes);
        let parts = bytes[data_offset as usize..].chunks(CHUNK_BYTES);
        let mut parts = parts.map(<[u8]>::to_vec);
        let (data, data_size) = (parts.next().unwrap_or_default(), bytes.len() as u64);
        let first = match line.says.clone() {
            Says::Event(kind) => Body::JobEvent(JobEvent {
                sequence: solve.after_sequence,
                kind: Some(kind),
                engine: String::new(),
                data_size,
                data_offset,
                data,
            }),
            Says::Question(mut question) => {
                following.asked = self.answers.len() + 1;
                question.number = following.asked as u64;
                (question.data_size, question.data) = (data_size, data);
                Body::CallbackQuestion(question)
            }
        };
        let rest = parts.map(|data| Body::Data(Data { data }));
        [first].into_iter().chain(rest).collect()
    }

    fn events(&self, now: f64) -> Vec<&Line> {
        let reached = self.reached(now).into_iter();
        reached.filter(|it| !is_question(it)).collect()
    }

    fn reached(&self, now: f64) -> Vec<&Line> {
        let mut asked = 0;
        let before_wait = self.script.iter().take_while(|line| {
            let goes_on = asked <= self.answers.len();
            asked += usize::from(is_question(line));
            goes_on
        });
        Vec::from_iter(before_wait.filter(|line| self.began + line.second <= now))
    }
}

fn is_question(line: &Line) -> bool {
    matches!(line.says, Says::Question(_))
}
