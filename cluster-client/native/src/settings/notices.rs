//! Lines for a person, in the manual's `[ Info]` style.

use std::fmt::{Display, Write};
use std::sync::Arc;

use crate::error::Error;
use crate::host::stderr;

/// Unicode's format characters, and its separators of lines and paragraphs.
const STEERING: [(u32, u32); 21] = [
    (0xad, 0xad),
    (0x600, 0x605),
    (0x61c, 0x61c),
    (0x6dd, 0x6dd),
    (0x70f, 0x70f),
    (0x890, 0x891),
    (0x8e2, 0x8e2),
    (0x180e, 0x180e),
    (0x200b, 0x200f),
    (0x2028, 0x202e),
    (0x2060, 0x2064),
    (0x2066, 0x206f),
    (0xfeff, 0xfeff),
    (0xfff9, 0xfffb),
    (0x110bd, 0x110bd),
    (0x110cd, 0x110cd),
    (0x13430, 0x1343f),
    (0x1bca0, 0x1bca3),
    (0x1d173, 0x1d17a),
    (0xe0001, 0xe0001),
    (0xe0020, 0xe007f),
];

/// Escapes whatever could start a new line, steer a terminal or turn the text around.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if steers(letter) {
            let _ = write!(shown, "\\u{:04x}", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown
}

fn steers(letter: char) -> bool {
    let is_in = |(first, last): &(u32, u32)| (*first..=*last).contains(&letter.into());
    (letter.is_control() && letter != '\t') || (!letter.is_ascii() && STEERING.iter().any(is_in))
}

/// When quiet, it passes on only warnings.
#[derive(Clone)]
pub struct Notices {
    quiet: bool,
    print: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Notices {
    /// Prints on standard error.
    pub fn new(quiet: bool) -> Self {
        Self::to(quiet, |line| stderr::write(&format!("{line}\n")))
    }

    /// `print` gets each line without its end, on any thread.
    pub fn to(quiet: bool, print: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let print = Arc::new(print);
        Self { quiet, print }
    }

    pub fn info(&self, text: impl Display) {
        if !self.quiet {
            (self.print)(&printable(&format!("[ Info] {text}")));
        }
    }

    pub fn warning(&self, text: impl Display) {
        (self.print)(&printable(&format!("[ Warn] {text}")));
    }

    /// A warning for each line of its message.
    pub fn failure(&self, failure: &Error) {
        failure
            .to_string()
            .lines()
            .for_each(|line| self.warning(line));
    }
}
