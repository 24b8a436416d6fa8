//! Reads the tables of cases that all clients share.

use std::collections::BTreeMap;

pub const COMPRESSION: &str = include_str!("../../../../src/test/resources/compression-cases.txt");

/// The rows of one table, each by its columns' names.
pub fn table<'a>(text: &'a str, name: &str) -> Vec<BTreeMap<&'a str, &'a str>> {
    let heading = format!("[{name}]");
    let lines = text.lines().skip_while(|line| *line != heading).skip(1);
    let lines = lines.take_while(|line| !line.starts_with('['));
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let cells = |line: &'a str| line.split('|').map(str::trim);
    let columns = lines.next().expect("the table is there");
    let rows: Vec<_> = lines
        .map(|line| cells(columns).zip(cells(line)).collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

/// With `x*3` as x three times.
pub fn words(cell: &str) -> Vec<&str> {
    let repeated = cell
        .split_whitespace()
        .map(|word| word.split_once('*').unwrap_or((word, "1")));
    repeated
        .flat_map(|(word, times)| vec![word; times.parse().unwrap()])
        .collect()
}

pub fn from_hex(digits: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}
