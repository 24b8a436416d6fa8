//! A file that is read as it is sent, so that a large one is never in memory.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::{Error, Result};
use crate::host::describe;

const CHANGED: &str = "it changed while it was being sent";

/// It may be sent more than once.
#[derive(Clone, Debug)]
pub struct FileBlob {
    path: PathBuf,
    file: Arc<File>,
    stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl FileBlob {
    /// Only for a regular file, since a pipe has no size and cannot be read twice.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            // Asked first, since opening a pipe waits for its writer.
            if !path.metadata()?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            let file = Arc::new(File::open(path)?);
            let (path, stamp) = (path.to_owned(), Stamp::of(&file)?);
            Ok(Self { path, file, stamp })
        };
        open().map_err(|error| Error::file("read", path, describe(&error)))
    }

    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    /// Refuses a file that has changed, so that no model is made of two versions.
    pub(super) fn read(&self, offset: u64, size: usize) -> Result<Vec<u8>> {
        let mut chunk = vec![0; size];
        let stamp = read_at(&self.file, &mut chunk, offset).and_then(|()| Stamp::of(&self.file));
        let fault = match stamp {
            Ok(stamp) if stamp == self.stamp => return Ok(chunk),
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => describe(&error),
            _ => CHANGED.to_owned(),
        };
        Err(Error::file("read", &self.path, fault))
    }
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        let status = file.metadata()?;
        let (size, modified) = (status.len(), status.modified().ok());
        Ok(Self { size, modified })
    }
}

/// It leaves the file's position alone, which a forked child would share.
#[cfg(unix)]
fn read_at(file: &File, chunk: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, chunk, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, chunk: &mut [u8], offset: u64) -> io::Result<()> {
    use std::io::{Read, Seek, SeekFrom};

    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(chunk)
}
