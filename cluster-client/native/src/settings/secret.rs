//! The secret that a client's jobs belong to, in the file that all clients share: an Ed25519 private
//! key and its public key, in hexadecimal.
//!
//! This client only names the public key. Proving the secret is for listing and changing jobs.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use ring::rand::{SecureRandom, SystemRandom};
use ring::signature::{Ed25519KeyPair, KeyPair};

use super::client::Variables;
use super::ini::{lines, read_text};
use crate::host::lookup;

const KEY_BYTES: usize = 32;
const MAX_FILE_BYTES: u64 = 1024;

/// Makes the secret if there is none. A client that cannot keep one, or finds it damaged, solves
/// without it.
pub fn public_key(variables: Variables) -> Option<Vec<u8>> {
    let file = configuration_folder(variables)?
        .join("coptcluster")
        .join("secret");
    if !file.exists() {
        create(&file);
    }
    let text = read_text(&file, MAX_FILE_BYTES).ok()??;
    let letters = lines(&text)
        .flat_map(str::chars)
        .filter(|letter| !letter.is_whitespace());
    let digits: Vec<u32> = letters
        .map(|letter| letter.to_digit(16))
        .collect::<Option<_>>()?;
    let bytes = digits
        .chunks_exact(2)
        .map(|pair| (pair[0] * 16 + pair[1]) as u8);
    (digits.len() == 4 * KEY_BYTES).then(|| bytes.skip(KEY_BYTES).collect())
}

fn configuration_folder(variables: Variables) -> Option<PathBuf> {
    let named = |name| variables(name).map(PathBuf::from);
    let usual = || {
        if cfg!(windows) {
            return named("APPDATA");
        }
        let home = named("HOME").or_else(|| Some(lookup::account()?.home))?;
        let is_mac = cfg!(target_os = "macos");
        Some(home.join(if is_mac {
            "Library/Application Support"
        } else {
            ".config"
        }))
    };
    let chosen = named("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
    chosen.or_else(usual).filter(|folder| folder.is_absolute())
}

/// Of clients that start together one wins, and none sees half a file.
fn create(file: &Path) -> Option<()> {
    let (mut private, mut suffix) = ([0; KEY_BYTES], [0; 8]);
    SystemRandom::new().fill(&mut private).ok()?;
    SystemRandom::new().fill(&mut suffix).ok()?;
    let pair = Ed25519KeyPair::from_seed_unchecked(&private).ok()?;
    let text = format!("{}{}\n", hex(&private), hex(pair.public_key().as_ref()));

    fs::create_dir_all(file.parent()?).ok()?;
    let draft = file.with_extension(hex(&suffix));
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut stream = options.write(true).create_new(true).open(&draft).ok()?;
    let written = stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.sync_all());
    let linked = written.and_then(|()| fs::hard_link(&draft, file));
    drop(stream);
    fs::remove_file(&draft).and(linked).ok()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
