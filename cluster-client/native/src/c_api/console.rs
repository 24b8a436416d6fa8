//! The log's way to standard output.

use std::ffi::CString;

/// Through the C library's buffer, so that the log keeps its place among the program's own lines.
pub fn print(lines: &str) {
    if let Ok(lines) = CString::new(lines) {
        // SAFETY: the text ends in a zero, and the stream is the C library's own.
        unsafe {
            libc::puts(lines.as_ptr());
            // To flush all streams would wait for any thread that is reading one.
            libc::fflush(standard_output());
        }
    }
}

#[cfg(unix)]
unsafe fn standard_output() -> *mut libc::FILE {
    unsafe extern "C" {
        #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
        static mut stdout: *mut libc::FILE;
    }
    stdout
}

#[cfg(windows)]
unsafe fn standard_output() -> *mut libc::FILE {
    unsafe extern "C" {
        fn __acrt_iob_func(number: u32) -> *mut libc::FILE;
    }
    __acrt_iob_func(1)
}
