//! Typed values from a client.ini, by the rules that all clients share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::ini::{Entry, bad};
use super::printable;
use crate::error::{Error, Result};

pub const MAX_NUMBER: u32 = i32::MAX as u32;

/// A key that may have several spellings, as in `WaitTime|QueueTime`.
type Key = &'static str;

/// Keys ignore case, and a blank value counts as absent.
pub struct Keys {
    entries: Vec<Entry>,
    /// They win over the file's.
    given: Vec<Entry>,
    asked: Vec<&'static str>,
}

impl Keys {
    pub fn new(entries: Vec<Entry>, given: &[(String, String)]) -> Self {
        let entry = |(key, value): &(String, String)| Entry {
            source: "setting".to_owned(),
            key: key.trim().to_owned(),
            value: value.trim().to_owned(),
            line: None,
        };
        Self {
            entries,
            given: given.iter().map(entry).collect(),
            asked: Vec::new(),
        }
    }

    /// Exactly what was typed, `#`, `;` and quotes too.
    pub fn secret(&mut self, key: Key) -> Result<String> {
        self.read(key, |value| value)
    }

    /// A value that can hold neither `#` nor `;`, so that a comment may follow it.
    pub fn word(&mut self, key: Key) -> Result<String> {
        let value = self.read(key, |value| {
            let end = comment_lookalike(value)
                .into_iter()
                .chain(value.find('#'))
                .min();
            value[..end.unwrap_or(value.len())].trim_end()
        })?;
        let value = value.strip_suffix(';').unwrap_or(&value);
        Ok(unquoted(value).to_owned())
    }

    /// Words that `;` or `,` separate. A `#` comment may follow.
    pub fn words(&mut self, key: Key) -> Result<Vec<String>> {
        let value = self.read(key, |value| {
            value.split('#').next().unwrap_or_default().trim()
        })?;
        let items = unquoted(&value).split([';', ',']).map(str::trim);
        Ok(items
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect())
    }

    pub fn path(&mut self, key: Key, base: &Path) -> Result<Option<PathBuf>> {
        let is_doubtful =
            |value: &str| unquoted(value) == value && comment_lookalike(value).is_some();
        if self
            .find(key)?
            .is_some_and(|entry| is_doubtful(&entry.value))
        {
            let advice = "move the comment to its own line, or put the value in double quotes";
            return Err(self.invalid(key, &format!("it may end in a comment: {advice}")));
        }
        let text = self.read(key, unquoted)?;
        Ok((!text.is_empty()).then(|| base.join(text)))
    }

    pub fn integer(&mut self, key: Key, fallback: u32, range: RangeInclusive<u32>) -> Result<u32> {
        let (least, most) = (range.start(), range.end());
        let rule = format!("it must be a whole number from {least} to {most}");
        self.typed(key, fallback, &rule, |word| {
            let number = word.parse::<i64>().ok()?.try_into().ok();
            number.filter(|number| range.contains(number))
        })
    }

    pub fn seconds(&mut self, key: Key, fallback: f64) -> Result<f64> {
        let rule = format!("it must be a number from 0 to {MAX_NUMBER}, with a point for decimals");
        self.typed(key, fallback, &rule, |word| {
            let number = word.parse::<f64>().ok();
            number
                .filter(|number| (0.0..=MAX_NUMBER.into()).contains(number))
                .map(f64::abs)
        })
    }

    pub fn flag(&mut self, key: Key) -> Result<bool> {
        self.typed(key, false, "it must be true or false", |word| {
            match word.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(true),
                "false" | "no" | "off" | "0" => Some(false),
                _ => None,
            }
        })
    }

    /// A refusal that quotes the key's value, so not for a secret.
    pub fn invalid(&mut self, key: Key, rule: &str) -> Error {
        match self.find(key) {
            Ok(Some(Entry {
                source, key, value, ..
            })) => bad(format!("{source}: {key} = {}: {rule}", printable(value))),
            _ => bad(format!("{key}: {rule}")),
        }
    }

    /// A warning for each key that nothing has asked for.
    pub fn unknown(&self) -> impl Iterator<Item = String> {
        let is_unknown = |entry: &&Entry| {
            !self
                .asked
                .iter()
                .any(|known| known.eq_ignore_ascii_case(&entry.key))
        };
        let unknown = self.entries.iter().chain(&self.given).filter(is_unknown);
        unknown.map(|Entry { source, key, .. }| {
            let hint = self
                .nearest(key)
                .map(|near| format!("; did you mean {near}?"));
            format!(
                "{source}: unknown key {key} is ignored{}",
                hint.unwrap_or_default()
            )
        })
    }

    fn nearest(&self, misspelt: &str) -> Option<&str> {
        let misspelt = misspelt.to_lowercase();
        let edits = |known: &str| strsim::levenshtein(&misspelt, &known.to_lowercase());
        let nearest = self.asked.iter().copied().min_by_key(|known| edits(known));
        nearest.filter(|known| edits(known) <= (misspelt.chars().count() / 2).clamp(2, 6))
    }

    fn typed<T>(
        &mut self,
        key: Key,
        fallback: T,
        rule: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        match self.word(key)?.as_str() {
            "" => Ok(fallback),
            word => parse(word).ok_or_else(|| self.invalid(key, rule)),
        }
    }

    fn read(&mut self, key: Key, without_comment: impl Fn(&str) -> &str) -> Result<String> {
        let Some(entry) = self.find(key)? else {
            return Ok(String::new());
        };
        let value = without_comment(&entry.value);
        entry.require_decoded(value)?;
        Ok(value.to_owned())
    }

    fn find(&mut self, key: Key) -> Result<Option<&Entry>> {
        self.asked.extend(key.split('|'));
        let is_key = |word: &str| {
            key.split('|')
                .any(|spelling| spelling.eq_ignore_ascii_case(word))
        };
        for Entry { source, key, .. } in &self.entries {
            // "Passwd a:b" reads as the key "Passwd a", whose warning would show half a password.
            let ends_key =
                |letter: char| letter.is_whitespace() || "\u{ff1d}\u{ff1a}".contains(letter);
            if let Some((first, _)) = key.split_once(ends_key).filter(|(first, _)| is_key(first)) {
                return Err(bad(format!(
                    "{source}: {first} must be followed by a plain '='"
                )));
            }
        }
        for among in [&self.given, &self.entries] {
            let mut found = among
                .iter()
                .filter(|entry| is_key(&entry.key) && !entry.value.is_empty());
            let Some(first) = found.next() else { continue };
            return match found.find(|other| other.value != first.value) {
                None => Ok(Some(first)),
                Some(Entry {
                    source, key: again, ..
                }) => Err(bad(format!(
                    "{source}: {} is given twice with different values (again as {again}); keep one",
                    first.key
                ))),
            };
        }
        Ok(None)
    }
}

/// Where a `#` or `;` starts the value or follows a space.
fn comment_lookalike(value: &str) -> Option<usize> {
    let mut marks = value.match_indices(['#', ';']).map(|(place, _)| place);
    marks.find(|place| {
        value[..*place]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
    })
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| {
        value
            .strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|text| !text.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}
