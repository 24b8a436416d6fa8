//! The time that one request may wait, and the manual's lines that count it off.

use crate::link::ClientContext;

pub struct WaitClock<'a> {
    context: &'a ClientContext,
    start: f64,
    limit_seconds: f64,
    next_line_second: u64,
}

impl<'a> WaitClock<'a> {
    pub fn new(context: &'a ClientContext, limit_seconds: f64) -> Self {
        Self {
            context,
            start: context.clock.now(),
            limit_seconds,
            next_line_second: 2,
        }
    }

    pub fn elapsed(&self) -> f64 {
        self.context.clock.now() - self.start
    }

    pub fn remaining(&self) -> f64 {
        (self.limit_seconds - self.elapsed()).max(0.0)
    }

    /// False if the limit is that long already.
    pub fn extend_to(&mut self, limit_seconds: f64) -> bool {
        let is_longer = limit_seconds > self.limit_seconds;
        self.limit_seconds = self.limit_seconds.max(limit_seconds);
        is_longer
    }

    /// Prints a line if one is due.
    pub fn tick(&mut self) {
        let seconds = self.elapsed() as u64;
        if seconds >= self.next_line_second && self.remaining() > 0.0 {
            let total = match self.limit_seconds {
                f64::INFINITY => String::new(),
                limit => format!(" / {}", limit as u64),
            };
            let line = format!("wait for license in {seconds:2}{total} secs");
            self.context.notices.info(line);
        }
        while self.next_line_second <= seconds {
            self.next_line_second += match self.next_line_second {
                ..10 => 2,
                10..120 => 10,
                _ => 60,
            };
        }
    }
}
