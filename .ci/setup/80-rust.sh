# shellcheck shell=bash
# For the C client library: Rust with its linters, a C compiler, nm and valgrind.
debian binutils gcc libc6-dev valgrind

# Whether the cargo on the PATH has both linters and is as new as the crate demands.
has_usable_rust() {
  local needed present
  needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' cluster-client/native/Cargo.toml)
  present=$(cargo --version 2>/dev/null | cut -d ' ' -f 2)
  printf '%s\n' "$needed" "$present" | sort --version-sort --check=quiet &&
    cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

if ! has_usable_rust; then
  [[ -x $TOOLS/rust/bin/cargo ]] ||
    micromamba create --quiet --yes --prefix "$TOOLS/rust" --channel conda-forge rust=1.95.0
  export PATH=$TOOLS/rust/bin:$PATH
  # Cargo would prefer any linters in its own folder, which belong to another Rust.
  export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
fi

# Lints change with each release of Rust, so only this script turns them on.
COPTCLUSTER_TEST_RUST_LINTERS=$(command -v cargo)
export COPTCLUSTER_TEST_RUST_LINTERS
