//! The program's own files, as bytes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result, code};
use crate::host::describe;
use crate::wire::file_blob::FileBlob;
use crate::wire::uploads::Payload;

const MAX_FILE_BYTES: u64 = (1 << 31) - 9;
/// A larger file is read as it is sent.
const MAX_HELD_BYTES: u64 = 1 << 20;

/// A pipe, which can be read only once, has no size and so counts as small.
pub fn payload_of(path: &Path) -> Result<Payload> {
    if size_of(path)? > MAX_HELD_BYTES {
        return Ok(Payload::File(FileBlob::open(path)?));
    }
    content_of(path).map(Payload::Bytes)
}

pub fn content_of(path: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::with_capacity(size_of(path)? as usize);
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut content));
    let size = read.map_err(|cause| Error::file("read", path, describe(&cause)))?;
    within_limit(path, size as u64).map(|_| content)
}

fn size_of(path: &Path) -> Result<u64> {
    let status = path.metadata();
    let status = status.map_err(|cause| Error::file("read", path, describe(&cause)))?;
    within_limit(path, status.len())
}

fn within_limit(path: &Path, size: u64) -> Result<u64> {
    if size > MAX_FILE_BYTES {
        let message = format!("{} is over 2 GB; compress it with gzip", path.display());
        return Err(Error::new(code::LIMIT_EXCEEDED, message));
    }
    Ok(size)
}

/// A write that fails half-way must not cost the older file.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let written = match target.metadata() {
        Ok(old) if old.is_file() => through_draft(&target, Some(old.permissions()), content),
        // A pipe, a device or a link to a file yet to be made is written to, not replaced.
        _ if path.symlink_metadata().is_ok() => fs::write(path, content),
        _ => through_draft(&target, None, content),
    };
    written.map_err(|cause| Error::file("write", path, describe(&cause)))
}

fn through_draft(target: &Path, rights: Option<fs::Permissions>, content: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let (draft, mut file) = loop {
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = target.with_file_name(format!(".{}-{number}.part", std::process::id()));
        match File::create_new(&draft) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
            file => break (draft, file?),
        }
    };
    // Before the content, so that a private model is at no time readable.
    let written = rights
        .map_or(Ok(()), |rights| file.set_permissions(rights))
        .and_then(|()| file.write_all(content))
        .and_then(|()| fs::rename(&draft, target));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written
}
