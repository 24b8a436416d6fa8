use std::sync::mpsc;

use crate::link::login::ClientLogin;
use crate::settings::{Address, Credentials, Notices};
use crate::wire::messages::{Challenge, Demand, Secret, Welcome};
use crate::wire::tests::cases::from_hex;

/// What the function in docs/security.md gives for the password, and for the key.
const PROOFS: [&str; 2] = [
    "5073f84777d42505494004b2af63ec56daa573cb63ff86fbc67ed13c34808403",
    "ce20fced2707107b3b3a363c1855628463502d5f9406a947d2a18fb6bd1c7982",
];
const SIGNATURES: [&str; 2] = [
    "45a358fecb400df9ed21fb08b2b42e31271bf883ddd2c821c9c9a0f9a37141c2",
    "2aa5198788792aa8d2c3a7d7767c1dc650aec535780389df1ec6b8b169687939",
];

fn credentials() -> Credentials {
    Credentials {
        password: "pen#cil; 密码".into(),
        key_user: "ann".into(),
        key_secret: "ab".repeat(24),
        ..Credentials::default()
    }
}

fn challenge(demands: &[(Secret, usize, u32)]) -> Challenge {
    let demand = |&(kind, salt_bytes, iterations): &(Secret, usize, u32)| Demand {
        secret: kind.into(),
        salt: vec![3; salt_bytes],
        iterations,
    };
    Challenge {
        nonce: vec![2; 32],
        demands: demands.iter().map(demand).collect(),
    }
}

fn check(login: &ClientLogin, signatures: &[&str], notices: Option<&Notices>) -> Result<(), i32> {
    let signatures = signatures.iter().map(|digits| from_hex(digits)).collect();
    let welcome = Welcome {
        signatures,
        ..Welcome::default()
    };
    login
        .check(&welcome, &Address::parse("one", 9).unwrap(), notices)
        .map_err(|error| error.code)
}

#[test]
fn the_arithmetic_is_the_documented_one_and_the_server_must_prove_each_secret() {
    let credentials = credentials();
    // The second login uses what the first has stretched.
    for _ in 0..2 {
        let mut login = ClientLogin::new(&credentials).unwrap();
        (login.hello.machine, login.hello.nonce) = ("pc7".into(), vec![1; 32]);
        let both = challenge(&[(Secret::Password, 16, 16_384), (Secret::PersonalKey, 16, 1)]);
        assert_eq!(login.answer(&both).unwrap().proofs, PROOFS.map(from_hex));
        assert_eq!(check(&login, &SIGNATURES, None), Ok(()));
        for wrong in [
            &[][..],
            &SIGNATURES[..1],
            &[SIGNATURES[0], ""],
            &[SIGNATURES[0]; 2],
        ] {
            assert_eq!(check(&login, wrong, None), Err(141));
        }
    }
}

#[test]
fn a_challenge_that_would_weaken_a_secret_is_not_answered() {
    for demands in [
        &[(Secret::Password, 16, 16_383)][..],
        &[(Secret::Password, 16, 1_000_001)],
        &[(Secret::PersonalKey, 15, 1)],
        &[(Secret::PersonalKey, 16, 0)],
        &[(Secret::PersonalKey, 16, 1); 2],
        &[(Secret::AdminPassword, 16, 16_384)],
    ] {
        let answer = ClientLogin::new(&credentials())
            .unwrap()
            .answer(&challenge(demands));
        assert!(answer.is_err(), "{demands:?}");
    }
}

#[test]
fn a_server_may_skip_the_password_with_a_warning_but_never_the_key() {
    let mut credentials = credentials();
    assert_eq!(
        check(&ClientLogin::new(&credentials).unwrap(), &[], None),
        Err(141)
    );
    credentials.key_secret.clear();
    let (print, printed) = mpsc::channel();
    let notices = Notices::to(true, move |line| print.send(line.to_owned()).unwrap());
    assert_eq!(
        check(
            &ClientLogin::new(&credentials).unwrap(),
            &[],
            Some(&notices)
        ),
        Ok(())
    );
    assert!(
        printed
            .try_recv()
            .unwrap()
            .contains("one:9 asks for no password")
    );
}

#[test]
fn each_login_has_a_new_nonce() {
    let nonce = || ClientLogin::new(&credentials()).unwrap().hello.nonce;
    assert_ne!(nonce(), nonce());
}
