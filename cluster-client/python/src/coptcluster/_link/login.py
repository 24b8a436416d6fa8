"""The client's side of a login: SCRAM-SHA-256 over the transcript in docs/security.md."""

import functools
import getpass
import hashlib
import hmac
import os
import secrets
import socket
import sys

from coptcluster._errors import Code, refusal
from coptcluster._settings.address import Address
from coptcluster._settings.credentials import Credentials
from coptcluster._settings.notices import Notices
from coptcluster._wire import framing, messages

_NONCE_BYTES = 32
_SALT_BYTES = 16
_MIN_ITERATIONS = {messages.SECRET_PASSWORD: 16_384, messages.SECRET_PERSONAL_KEY: 1}
_MAX_ITERATIONS = 1_000_000


class ClientLogin:
    """It proves the client's secrets, and has the server prove them in turn."""

    def __init__(self, credentials: Credentials) -> None:
        given = {
            messages.SECRET_PASSWORD: credentials.password,
            messages.SECRET_PERSONAL_KEY: credentials.key_secret,
        }
        self._secrets = {kind: secret for kind, secret in given.items() if secret}
        self._signatures: dict[int, bytes] = {}
        self._signer = credentials.client_secret if credentials.proves_secret else None
        offered = [*self._secrets, *([messages.SECRET_CLIENT] if self._signer else [])]
        self.hello = messages.Hello(
            oldest_version=framing.VERSION,
            newest_version=framing.VERSION,
            role=messages.ROLE_CLIENT,
            capabilities=[framing.CALLBACKS, framing.DEFLATE],
            user=credentials.key_user or _account(),
            machine=socket.gethostname(),
            secrets=offered,
            nonce=secrets.token_bytes(_NONCE_BYTES) if offered else b"",
            client_key=credentials.client_secret.public_key,
        )

    def answer(self, challenge: messages.Challenge) -> messages.Login:
        login = messages.Login()
        for demand in challenge.demands:
            kind = demand.secret
            if kind == messages.SECRET_CLIENT and self._signer:
                login.proofs.append(self._signer.sign(self._transcript(challenge, kind)))
                continue
            # An impostor would ask for less stretching, to guess the password from the proof.
            if (
                kind not in self._secrets
                or kind in self._signatures
                or len(demand.salt) < _SALT_BYTES
                or not _MIN_ITERATIONS[kind] <= demand.iterations <= _MAX_ITERATIONS
            ):
                raise OSError("the server's login challenge is not sound")
            salted = _stretch(self._secrets[kind], demand.salt, demand.iterations)
            transcript = self._transcript(challenge, kind)
            client_key = _hmac(salted, b"Client Key")
            mask = _hmac(hashlib.sha256(client_key).digest(), transcript)
            login.proofs.append(bytes(a ^ b for a, b in zip(client_key, mask, strict=True)))
            self._signatures[kind] = _hmac(_hmac(salted, b"Server Key"), transcript)
        return login

    def check(self, welcome: messages.Welcome, address: Address, notices: Notices | None) -> None:
        """Refuses a server that has not proved what it asked for, and any personal key."""
        key = messages.SECRET_PERSONAL_KEY
        expected = b"".join(self._signatures.values())
        if not hmac.compare_digest(expected, b"".join(welcome.signatures)) or (
            key in self._secrets and key not in self._signatures
        ):
            raise refusal(
                Code.LOGIN_FAILED,
                f"{address} did not prove that it knows the password or key,"
                " so it may be an impostor; check the address",
            )
        if notices and self._secrets and not self._signatures:
            notices.warning(
                f"{address} asks for no password, so it has not proved that it knows yours"
            )

    def _transcript(self, challenge: messages.Challenge, kind: int) -> bytes:
        fields = (
            f"copt-cluster login {self.hello.role} {kind}".encode(),
            self.hello.user.encode(),
            self.hello.machine.encode(),
            self.hello.nonce,
            challenge.nonce,
        )
        return b"".join(len(field).to_bytes(4, "big") + field for field in fields)


@functools.lru_cache(maxsize=256)
def _stretch(secret: str, salt: bytes, iterations: int) -> bytes:
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), salt, iterations)


def _hmac(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


def _account() -> str:
    """The account's name as Java gives it: by user id where there is one, not from $USER."""
    try:
        return getpass.getuser() if sys.platform == "win32" else _name_of_user_id()
    except (KeyError, OSError):
        return "unknown"


def _name_of_user_id() -> str:
    import pwd

    return pwd.getpwuid(os.getuid()).pw_name
