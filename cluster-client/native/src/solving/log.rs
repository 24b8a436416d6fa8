//! Where a model's log goes: the console, a file and the program's callback.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::settings::{Notices, printable};

/// Takes one line or several, with no line end after the last.
pub type LineTaker = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Log {
    pub console: Option<LineTaker>,
    pub file: Option<Arc<LogFile>>,
    pub callback: Option<LineTaker>,
}

impl Log {
    pub fn is_heard(&self) -> bool {
        self.console.is_some() || self.file.is_some() || self.callback.is_some()
    }

    pub fn write(&self, lines: &[String]) {
        if lines.is_empty() || !self.is_heard() {
            return;
        }
        let lines = Vec::from_iter(lines.iter().map(|line| printable(line)));
        if let Some(console) = &self.console {
            console(&lines.join("\n"));
        }
        if let Some(file) = &self.file {
            file.append(&(lines.join("\n") + "\n"));
        }
        if let Some(callback) = &self.callback {
            callback(&lines.join("\n"));
        }
    }

    pub fn warn(&self, warnings: &[String]) {
        let lines = warnings.iter().map(|warning| format!("[ Warn] {warning}"));
        self.write(&Vec::from_iter(lines));
    }
}

pub struct LogFile {
    path: PathBuf,
    file: File,
    has_failed: AtomicBool,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        Ok(Self {
            path: path.into(),
            file: file.map_err(|cause| Error::file("write", path, cause))?,
            has_failed: AtomicBool::new(false),
        })
    }

    /// A full disk costs the log, never the solve.
    fn append(&self, text: &str) {
        if !self.has_failed.load(Ordering::Relaxed)
            && let Err(cause) = (&self.file).write_all(text.as_bytes())
        {
            self.has_failed.store(true, Ordering::Relaxed);
            let path = self.path.display();
            Notices::new(false).warning(format!("the log in {path} ends here: {cause}"));
        }
    }
}
