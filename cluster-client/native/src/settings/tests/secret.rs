use std::fs;

use ring::signature::Ed25519KeyPair;

use super::variables;
use crate::settings::secret::public_key;
use crate::wire::tests::cases::from_hex;

#[test]
fn clients_that_start_together_share_one_secret_in_the_common_form() {
    let home = tempfile::tempdir().unwrap();
    let set = [("XDG_CONFIG_HOME", home.path().to_str().unwrap())];
    let key = || public_key(&variables(&set));
    let keys = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(key))
            .map(|each| each.join().unwrap())
    });
    let file = home.path().join("coptcluster/secret");
    let text = fs::read_to_string(&file).unwrap();
    let pair = from_hex(text.strip_suffix('\n').unwrap());
    Ed25519KeyPair::from_seed_and_public_key(&pair[..32], &pair[32..]).unwrap();
    assert_eq!(keys, [(); 4].map(|()| Some(pair[32..].to_vec())));
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777,
        0o600
    );

    fs::write(
        &file,
        format!("\u{feff} {}\r\n\r\n", text.trim().to_uppercase()),
    )
    .unwrap();
    assert_eq!(key(), keys[0]);
    fs::write(&file, "abc").unwrap();
    assert_eq!(
        (key(), fs::read_to_string(&file).unwrap()),
        (None, "abc".into())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_secret_is_under_home_and_a_client_that_cannot_keep_one_has_none() {
    let home = tempfile::tempdir().unwrap();
    let set = [
        ("XDG_CONFIG_HOME", "relative"),
        ("HOME", home.path().to_str().unwrap()),
    ];
    assert!(public_key(&variables(&set)).is_some());
    let file = home.path().join(".config/coptcluster/secret");
    assert!(file.is_file());
    assert_eq!(
        public_key(&variables(&[("HOME", file.to_str().unwrap())])),
        None
    );
}
