//! Bytes that arrive in parts, over any number of links.

use crate::error::{Error, Result, code};

/// It grows by what arrives, never by the size that was announced.
#[derive(Debug, Default)]
pub struct IncomingBytes {
    data: Vec<u8>,
    size: u64,
    /// A server may begin again at 0. What it then repeats is no news.
    most: usize,
}

impl IncomingBytes {
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    pub fn is_whole(&self) -> bool {
        self.data.len() as u64 == self.size
    }

    /// Takes the server's word on where the next part belongs, and on the size of the whole.
    pub fn go_on_at(&mut self, offset: u64, size: u64) -> Result<()> {
        if offset == 0 {
            self.data.clear();
        } else if (offset, size) != (self.data.len() as u64, self.size) {
            let fault = "the server left out data that has not arrived";
            return Err(Error::new(code::PROTOCOL, fault));
        }
        self.size = size;
        Ok(())
    }

    /// Whether more has now arrived than ever before.
    pub fn add(&mut self, part: &[u8]) -> Result<bool> {
        if (self.data.len() + part.len()) as u64 > self.size {
            let fault = "the server sent more data than it announced";
            return Err(Error::new(code::PROTOCOL, fault));
        }
        if self.data.try_reserve(part.len()).is_err() {
            let fault = format!("no memory for the server's answer of {} bytes", self.size);
            return Err(Error::new(code::OUT_OF_MEMORY, fault));
        }
        self.data.extend_from_slice(part);
        let is_news = self.data.len() > self.most;
        self.most = self.most.max(self.data.len());
        Ok(is_news)
    }
}
