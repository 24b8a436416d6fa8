//! Generates the protocol's messages from the schema that all clients share.

use std::error::Error;

const SCHEMA_FOLDER: &str = "../src/main/protobuf";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SCHEMA_FOLDER}");
    prost_build::compile_fds(protox::compile(
        ["coptcluster/cluster.proto"],
        [SCHEMA_FOLDER],
    )?)?;
    let system = std::env::var("CARGO_CFG_TARGET_OS")?;
    if system == "linux" {
        // Its threads may outlive a dlclose.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcopt.so");
    } else if system == "macos" {
        // Or a program would look for the library in the folder where it was built.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libcopt.dylib");
    }
    Ok(())
}
