//! The exported functions, and the only unsafe code.

#![allow(unsafe_code, non_snake_case)]

#[cfg(unix)]
mod fork;
