//! client.ini as people save and type it.

mod secret;

use std::ffi::OsString;
use std::fs;
use std::sync::{Arc, Mutex};

use super::client::find_with;
use super::*;
use crate::error::Result;

const CLEAN: &str = "Cluster = one; [::1]:7\nPort = 9\nWaitTime = 30\nPasswd = a#b; 密码\n";

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn variables(set: Pairs) -> impl Fn(&str) -> Option<OsString> {
    move |wanted| {
        set.iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, value)| value.into())
    }
}

/// The settings, and the notices with the folder left out.
fn read_with(file: &[u8], given: Pairs, set: Pairs) -> (Result<ClientSettings>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("client.ini"), file).unwrap();
    fs::create_dir(folder.path().join("later")).unwrap();
    fs::write(folder.path().join("later/client.ini"), "Port = 1").unwrap();
    let printed = Arc::new(Mutex::new(String::new()));
    let lines = printed.clone();
    let notices = Notices::to(true, move |line| lines.lock().unwrap().push_str(line));
    let folders = ["absent", "", "later"].map(|name| folder.path().join(name));
    let given: Vec<_> = given
        .iter()
        .map(|(key, value)| (key.to_string(), value.to_string()))
        .collect();
    // With no home there is no secret.
    let set = [set, &[("HOME", "")]].concat();
    let settings = find_with(&variables(&set), &folders, &given, &notices);
    let printed = printed
        .lock()
        .unwrap()
        .replace(folder.path().to_str().unwrap(), "");
    (settings, printed)
}

fn read(file: impl AsRef<[u8]>) -> Result<ClientSettings> {
    read_with(file.as_ref(), &[], &[]).0
}

/// The settings of the client.ini in this folder, untouched by the user's environment.
pub fn read_in(folder: &std::path::Path) -> Result<ClientSettings> {
    find_with(
        &variables(&[("HOME", "")]),
        &[folder.into()],
        &[],
        &Notices::new(true),
    )
}

fn servers(settings: &ClientSettings) -> Vec<String> {
    settings.servers.iter().map(Address::to_string).collect()
}

#[test]
fn every_spelling_gives_the_same_settings() {
    for text in [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', " \r"),
        CLEAN.replace('\n', "\n\u{feff}"),
        format!("[Client]\n\n; note\n{}", CLEAN.replace('\n', "\n\t\u{a0}")),
        CLEAN
            .replace("WaitTime = 30", "QUEUETIME:3e1 # half a minute")
            .replace("= 9", "=\"9\";"),
        format!("{CLEAN}port = 9\nPriority =\n"),
    ] {
        let (settings, warnings) = read_with(text.as_bytes(), &[], &[]);
        let settings = settings.unwrap();
        assert_eq!(servers(&settings), ["one:9", "[::1]:7"], "{text:?}");
        assert_eq!(
            (settings.wait_seconds, &*settings.credentials.password),
            (30.0, "a#b; 密码")
        );
        assert_eq!(warnings, "");
    }
}

#[test]
fn an_empty_file_gives_the_documented_defaults() {
    let settings = read("").unwrap();
    assert_eq!(servers(&settings), ["localhost:7878"]);
    assert_eq!(
        (
            settings.wait_seconds,
            settings.failovers,
            settings.reconnect_seconds
        ),
        (0.0, 2, 300.0)
    );
    assert_eq!(settings.requirements, Default::default());
    assert!(settings.credentials.tls.is_none());
}

#[test]
fn a_password_is_exactly_what_was_typed() {
    for password in [r"a\", r"\n\\", "\"a b\"", "'", "=a:b", "#", "[a]"] {
        let settings = read(format!("Passwd = {password}\nPort = 9")).unwrap();
        assert_eq!(
            (&*settings.credentials.password, settings.servers[0].port),
            (password, 9)
        );
    }
}

#[test]
fn another_encoding_may_stand_in_comments() {
    let settings =
        read(b"# \xf6\nCluster = one; two#\xf6\nPort = 9 ; \xdf\nWaitTime = 30 # \x80\n").unwrap();
    assert_eq!(
        (servers(&settings).join(" "), settings.wait_seconds),
        ("one:9 two:9".into(), 30.0)
    );
}

#[test]
fn a_doubtful_file_is_refused_with_its_cause() {
    let many = format!(
        "Use = {}",
        (0..33)
            .map(|number| format!("r{number};"))
            .collect::<String>()
    );
    let cases: [(&[u8], &str); 25] = [
        (b"\xff\xfeP\0o\0r\0t\0=\x009\0", "line 1 is not UTF-8"),
        (b"\r\n\rPasswd = a#\xc3", "line 3 is not UTF-8"),
        (b"\nUnknown = \xe9", "line 2 is not UTF-8"),
        (b"Cluster = one; \xe9", "line 1 is not UTF-8"),
        (b"Port = 1;\xe9", "line 1 is not UTF-8"),
        (b"CaFile = \"a #\xe9\"", "line 1 is not UTF-8"),
        (b"Passwd secret\nPort = 1", "line 1 is not 'Key = value'"),
        (b"= secret", "line 1 is not 'Key = value'"),
        (b"[Client] Port = 1", "line 1 is not 'Key = value'"),
        (b"Key secret:1", "Key must be followed by a plain '='"),
        (
            b"Port = 1\nport = 2",
            "Port is given twice with different values (again as port)",
        ),
        (b"WaitTime = 1,5", "with a point for decimals"),
        (b"WaitTime = inf", "a number from 0 to 2147483647"),
        (b"WaitTime = nan", "a number from 0 to 2147483647"),
        (
            b"Priority = 100",
            "Priority = 100: it must be a whole number from 0 to 99",
        ),
        (b"KeepRunning = maybe", "true or false"),
        (b"Cluster = one two", "separate servers with ';'"),
        (b"CaFile = ca.pem # ours", "may end in a comment"),
        (b"CaFile = ca.pem", "ca.pem: No such file"),
        (b"CertFile = me.pem", "go together"),
        (b"Use = gpu; GPU=2", "GPU is named twice"),
        (b"Use = gpu 2", "write name=N"),
        (many.as_bytes(), "32 resources at most"),
        (b"Key = secret", "not a personal key"),
        (&[b'#'; (1 << 20) + 1], "is over 1 MB"),
    ];
    for (file, cause) in cases {
        let error = read(file).err().expect(cause);
        assert!(
            error.code == 150 && error.message.contains(cause),
            "{error}"
        );
        assert!(!error.message.contains("secret"), "{error}");
    }
}

#[test]
fn a_misspelt_key_is_pointed_out() {
    let warnings = read_with(b"WaitTme = 5", &[("Colour\u{1b}", "red")], &[]).1;
    let expected = "[ Warn] /client.ini: unknown key WaitTme is ignored; did you mean WaitTime?\
                    [ Warn] setting: unknown key Colour\\u001b is ignored";
    assert_eq!(warnings, expected);
}

#[test]
fn a_request_carries_every_wish_and_an_inherited_allocation() {
    let file = "Cluster = one\nUse = GPU : 2, seat\nHoldTime = 1.5\nPriority = 3\nEngine = copt:8\n\
                Group = far\nThreads = 4\nMemoryMB = 5\nKeepRunning = Yes";
    let set = [
        ("COPT_ALLOCATION", "word"),
        ("COPT_ALLOCATION_CLUSTER", "other:5"),
        ("LSB_JOBID", "47"),
    ];
    let settings = read_with(file.as_bytes(), &[("priority", " 8")], &set)
        .0
        .unwrap();
    assert_eq!(servers(&settings), ["other:5"]);
    let resource = |name: &str, count| crate::wire::messages::ResourceCount {
        name: name.into(),
        count,
    };
    let expected = crate::wire::messages::OpenSession {
        priority: 8,
        engine: "copt:8".into(),
        group: "far".into(),
        threads: 4,
        memory_megabytes: 5,
        keep_running: true,
        resources: vec![resource("gpu", 2), resource("seat", 1)],
        hold_millis: 1500,
        allocation_secret: "word".into(),
        lsf_job: "47".into(),
        ..Default::default()
    };
    assert_eq!(settings.requirements, expected);
    let chosen = read_with(file.as_bytes(), &[("CLUSTER", "mine")], &set)
        .0
        .unwrap();
    assert_eq!(servers(&chosen), ["mine:7878"]);
}

#[test]
fn an_address_has_one_of_four_forms() {
    let shown = |text| Address::parse(text, 9).map(|address| address.to_string());
    for (text, address) in [
        (" my_pc-1.lan ", "my_pc-1.lan:9"),
        ("10.0.0.1 : 80", "10.0.0.1:80"),
        ("fe80::1%eth0", "[fe80::1%eth0]:9"),
        ("[::1]:65535", "[::1]:65535"),
    ] {
        assert_eq!(shown(text).as_deref(), Some(address));
    }
    for text in [
        "", ":80", "a:", "a:0", "a:+1", "a:65536", "http://a", "a:b:x", "[::1", "[]", "[::1]80",
    ] {
        assert_eq!(shown(text), None, "{text}");
    }
}

#[test]
fn text_cannot_steer_a_terminal() {
    assert_eq!(
        printable("a\n\u{1b}[2J\t\u{202e}密"),
        "a\\u000a\\u001b[2J\t\\u202e密"
    );
}
