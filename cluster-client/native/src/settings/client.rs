//! How a client reaches the cluster, and what its session asks for.

use std::env;
use std::path::{Path, PathBuf};

use super::ini::read_entries;
use super::keys::{Keys, MAX_NUMBER};
use super::{Address, Credentials, DEFAULT_PORT, Notices, printable, secret};
use crate::error::Result;
use crate::wire::messages::{OpenSession, ResourceCount};

const FILE_NAME: &str = "client.ini";
const MAX_RESOURCE_KINDS: usize = 32;
const MAX_RESOURCE_COUNT: u32 = 1_000_000;
const MAX_RESOURCE_LETTERS: usize = 39;

/// Gives an environment variable, or nothing if it is not set.
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<std::ffi::OsString>;

#[derive(Clone)]
pub struct ClientSettings {
    pub servers: Vec<Address>,
    /// How long to retry an unreachable server and to queue, together.
    pub wait_seconds: f64,
    pub credentials: Credentials,
    /// The part of a request for a token that stays the same from one try to the next.
    pub requirements: OpenSession,
    pub failovers: u32,
    pub reconnect_seconds: f64,
}

/// Where client.ini is looked for, in the manual's order. The working folder is the empty path.
pub fn usual_folders() -> Vec<PathBuf> {
    let named = env::var_os("COPT_LICENSE_DIR").map(|folder| match folder.to_str() {
        Some(text) => text.trim().into(),
        None => PathBuf::from(folder),
    });
    let beside_program = env::current_exe()
        .ok()
        .and_then(|file| Some(file.parent()?.to_owned()));
    let others = [named, beside_program].into_iter().flatten();
    let others = others.filter(|folder| !folder.as_os_str().is_empty());
    [PathBuf::new()].into_iter().chain(others).collect()
}

/// Reads the first client.ini in these folders, if there is one. The `given` keys win.
pub fn find_settings(
    folders: &[PathBuf],
    given: &[(String, String)],
    notices: &Notices,
) -> Result<ClientSettings> {
    find_with(&|name| env::var_os(name), folders, given, notices)
}

pub(super) fn find_with(
    variables: Variables,
    folders: &[PathBuf],
    given: &[(String, String)],
    notices: &Notices,
) -> Result<ClientSettings> {
    let mut given = given.to_vec();
    // `copt_cmd alloc` leads its clients to the allocation's cluster, whatever their file says.
    if !given
        .iter()
        .any(|(key, _)| key.trim().eq_ignore_ascii_case("Cluster"))
    {
        given.push((
            "Cluster".to_owned(),
            text(variables, "COPT_ALLOCATION_CLUSTER"),
        ));
    }
    let found = folders
        .iter()
        .find(|folder| folder.join(FILE_NAME).exists());
    let entries = if let Some(folder) = found {
        let file = folder.join(FILE_NAME);
        let start = if folder.as_os_str().is_empty() {
            "./"
        } else {
            ""
        };
        notices.info(format!(
            "initialize cluster client with {start}{}",
            file.display()
        ));
        read_entries(&file)?
    } else {
        if !folders.is_empty() {
            notices.info("initialize cluster client with defaults: no client.ini found");
        }
        Vec::new()
    };
    let mut keys = Keys::new(entries, &given);
    let settings = read(
        &mut keys,
        found.map_or(Path::new(""), PathBuf::as_path),
        variables,
    )?;
    keys.unknown().for_each(|warning| notices.warning(warning));
    Ok(settings)
}

fn read(keys: &mut Keys, folder: &Path, variables: Variables) -> Result<ClientSettings> {
    // It only counts among the given keys, where the caller has seen to it.
    keys.flag("NoBanner")?;
    Ok(ClientSettings {
        servers: servers(keys)?,
        wait_seconds: keys.seconds("WaitTime|QueueTime", 0.0)?,
        credentials: Credentials {
            client_key: secret::public_key(variables).unwrap_or_default(),
            ..Credentials::read(keys, folder)?
        },
        requirements: OpenSession {
            priority: keys.integer("Priority", 0, 0..=99)?,
            engine: keys.word("Engine")?,
            group: keys.word("Group")?,
            threads: keys.integer("Threads", 0, 0..=1 << 16)?,
            memory_megabytes: keys.integer("MemoryMB", 0, 0..=MAX_NUMBER)?.into(),
            resources: resources(keys)?,
            hold_millis: (1000.0 * keys.seconds("HoldTime", 0.0)?).round() as u64,
            allocation_secret: text(variables, "COPT_ALLOCATION"),
            lsf_job: text(variables, "LSB_JOBID"),
            keep_running: keys.flag("KeepRunning")?,
            ..OpenSession::default()
        },
        failovers: keys.integer("Failovers", 2, 0..=10)?,
        reconnect_seconds: keys.seconds("ReconnectTime", 300.0)?,
    })
}

fn servers(keys: &mut Keys) -> Result<Vec<Address>> {
    let port = keys.integer("Port", DEFAULT_PORT.into(), 1..=u16::MAX.into())? as u16;
    let mut names = keys.words("Cluster")?;
    if names.is_empty() {
        names.push("localhost".to_owned());
    }
    let rule = "is not host, host:port or [IPv6]:port; separate servers with ';'";
    let parse = |name: &String| {
        Address::parse(name, port)
            .ok_or_else(|| keys.invalid("Cluster", &format!("'{}' {rule}", printable(name))))
    };
    names.iter().map(parse).collect()
}

fn resources(keys: &mut Keys) -> Result<Vec<ResourceCount>> {
    let mut counts = Vec::<ResourceCount>::new();
    for item in keys.words("Use")? {
        let rule = match resource(&item) {
            None => format!(
                "write name=N with N from 1 to {MAX_RESOURCE_COUNT}, and ';' between several"
            ),
            Some((name, _))
                if counts
                    .iter()
                    .any(|each| each.name.eq_ignore_ascii_case(name)) =>
            {
                format!("{name} is named twice")
            }
            Some(_) if counts.len() == MAX_RESOURCE_KINDS => {
                format!("it may name {MAX_RESOURCE_KINDS} resources at most")
            }
            Some((name, count)) => {
                counts.push(ResourceCount {
                    name: name.to_ascii_lowercase(),
                    count,
                });
                continue;
            }
        };
        return Err(keys.invalid("Use", &rule));
    }
    Ok(counts)
}

/// Reads `name`, `name=N` or `name:N`.
fn resource(item: &str) -> Option<(&str, u32)> {
    let (name, digits) = item.split_once(['=', ':']).unwrap_or((item, "1"));
    let (name, digits) = (name.trim_end(), digits.trim_start());
    let is_sound = (1..=MAX_RESOURCE_LETTERS).contains(&name.len())
        && name
            .bytes()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
        && !name.starts_with(|letter: char| letter.is_ascii_digit())
        && !digits.starts_with('+');
    let count = digits.parse().ok()?;
    (is_sound && (1..=MAX_RESOURCE_COUNT).contains(&count)).then_some((name, count))
}

fn text(variables: Variables, name: &str) -> String {
    variables(name)
        .unwrap_or_default()
        .to_string_lossy()
        .trim()
        .to_owned()
}
