//! Writing over the program's files.

use std::fs;

use super::model_on;
use crate::error::code;
use crate::session::fakes::{A, FakeCluster, failure};
use crate::solving::files;
use crate::solving::storage::{self, Input, Output};

#[test]
fn a_write_that_is_refused_leaves_the_older_file() {
    let folder = tempfile::tempdir().unwrap();
    let model = model_on(&FakeCluster::new([vec![failure(0, code::INVALID)]]), b'C');
    for (output, name) in [
        (Output::Solution, "a.sol"),
        (Output::Problem("mps"), "a.mps.xz"),
        (Output::Problem("lp"), "a.lp"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, "older").unwrap();
        assert!(storage::write(&model, output, &path).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "older");
    }
}

#[test]
fn a_missing_file_takes_no_token() {
    let (folder, cluster) = (tempfile::tempdir().unwrap(), FakeCluster::new([]));
    let model = model_on(&cluster, b'C');
    let failure = storage::read(&model, Input::Problem("mps"), &folder.path().join("a.mps"));
    assert_eq!(failure.unwrap_err().code, code::FILE);
    assert!(cluster.dials_of(A).is_empty());
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_private_file_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink(&target, &link).unwrap();
    files::replace(&link, b"first").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    files::replace(&link, b"second").unwrap();

    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"second");
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
