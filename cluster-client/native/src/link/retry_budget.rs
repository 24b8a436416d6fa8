//! When to try another link for one request, so that a bad path cannot loop.

const MAX_LINKS_WITHOUT_NEWS: i32 = 20;
const MAX_LINKS_AFTER_STOP: i32 = 2;
const FIRST_PAUSE_SECONDS: f64 = 0.2;
const LONGEST_PAUSE_SECONDS: f64 = 2.0;

#[derive(Debug, Default)]
pub struct RetryBudget {
    without_news: i32,
    after_stop: i32,
}

impl RetryBudget {
    /// The seconds to pause before the next link, or None to give up.
    pub fn after_loss(&mut self, news: bool, stopped: bool) -> Option<f64> {
        if stopped {
            self.after_stop += 1;
            return (self.after_stop <= MAX_LINKS_AFTER_STOP).then_some(0.0);
        }
        self.without_news = if news { 0 } else { self.without_news + 1 };
        match self.without_news {
            ..=1 => Some(0.0),
            links @ ..=MAX_LINKS_WITHOUT_NEWS => {
                Some(LONGEST_PAUSE_SECONDS.min(FIRST_PAUSE_SECONDS * 2f64.powi(links - 2)))
            }
            _ => None,
        }
    }
}
