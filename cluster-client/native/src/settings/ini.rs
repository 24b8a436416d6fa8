//! The lines of a client.ini.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ::ini::{Ini, ParseOption};

use crate::error::{Error, Result, code};
use crate::host::describe;

const MAX_BYTES: u64 = 1 << 20;
pub const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Entry {
    /// A file, or whatever else gave it.
    pub source: String,
    pub key: String,
    pub value: String,
    pub line: Option<usize>,
}

impl Entry {
    /// Refuses a part of a file's line that is no comment, unless it is UTF-8.
    pub fn require_decoded(&self, part: &str) -> Result<()> {
        match self.line {
            Some(line) if part.contains(char::REPLACEMENT_CHARACTER) => {
                Err(not_text(&self.source, line))
            }
            _ => Ok(()),
        }
    }
}

pub fn read_entries(file: &Path) -> Result<Vec<Entry>> {
    let source = file.display().to_string();
    let text = read_text(file, MAX_BYTES)
        .map_err(|error| bad(format!("cannot read {source}: {}", describe(&error))))?
        .ok_or_else(|| bad(format!("{source} is over 1 MB, so it is no settings file")))?;
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(lines(&text)) {
        if line.contains('\0') {
            return Err(not_text(&source, number));
        }
        let is_header = line.len() > 2 && line.starts_with('[') && line.ends_with(']');
        if line.is_empty() || line.starts_with(['#', ';']) || is_header {
            continue;
        }
        let Some((key, value)) = key_and_value(line) else {
            let rule = "is not 'Key = value', '[Section]' or a # comment";
            return Err(bad(format!("{source}: line {number} {rule}")));
        };
        let entry = Entry {
            source: source.clone(),
            key,
            value,
            line: Some(number),
        };
        entry.require_decoded(&entry.key)?;
        // Whether the rest is a comment depends on the value's type, so Keys checks that.
        entry.require_decoded(entry.value.split(['#', ';']).next().unwrap_or_default())?;
        entries.push(entry);
    }
    Ok(entries)
}

/// None for a file over the limit. What is not UTF-8 becomes the replacement character.
pub fn read_text(file: &Path, max_bytes: u64) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let size = File::open(file)?
        .take(max_bytes + 1)
        .read_to_end(&mut bytes)?;
    Ok((size as u64 <= max_bytes).then(|| String::from_utf8_lossy(&bytes).into_owned()))
}

/// Trimmed, whichever system has ended them. Files that were joined may each have a byte-order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| line.trim().trim_start_matches(BYTE_ORDER_MARK).trim_start())
}

pub fn bad(message: impl Into<String>) -> Error {
    Error::new(code::CONFIGURATION, message)
}

/// The parser gets one line at a time. Given more, it would join a line that has no `=`, or that
/// ends in a backslash, to the next one, and so misread a file in silence.
fn key_and_value(line: &str) -> Option<(String, String)> {
    // Windows paths are full of backslashes, and a password may have quotes.
    let options = ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        ..ParseOption::default()
    };
    let parsed = Ini::load_from_str_opt(line, options).ok()?;
    let (key, value) = parsed.section(None::<&str>)?.iter().next()?;
    Some((key.to_owned(), value.to_owned()))
}

fn not_text(source: &str, line: usize) -> Error {
    bad(format!(
        "{source}: line {line} is not UTF-8 text; save the file as UTF-8"
    ))
}
