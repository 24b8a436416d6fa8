"""The secret that a client's jobs belong to, in the file that the Java client shares."""

import os
import re
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from coptcluster._errors import Code, describe, refusal

_KEY_BYTES = 32
_MAX_FILE_BYTES = 1_024
_DIGITS = re.compile(r"[0-9a-fA-F]{128}")


@dataclass(frozen=True)
class ClientSecret:
    """An Ed25519 private key followed by its public key, or else the `fault` that left none."""

    key_pair: bytes = field(default=b"", repr=False)
    fault: str = ""
    damaged: bool = False

    @classmethod
    def of_this_account(cls) -> "ClientSecret":
        """Makes the secret if there is none. A client that cannot keep one works without it."""
        folder = _configuration_folder()
        if folder is None:
            return cls(fault="there is no home folder")
        file = folder / "coptcluster" / "secret"
        try:
            if not file.exists():
                _create(file)
            with file.open(encoding="utf-8-sig", errors="replace") as text:
                digits = "".join(text.read(_MAX_FILE_BYTES).split())
        except OSError as error:
            return cls(fault=f"cannot use {file}: {describe(error)}")
        if not _DIGITS.fullmatch(digits):
            advice = "delete it to get a new secret, which your earlier jobs do not belong to"
            form = "it must hold 128 hexadecimal digits, saved as ASCII or UTF-8"
            return cls(fault=f"{file} is damaged: {form}; restore it, or {advice}", damaged=True)
        return cls(bytes.fromhex(digits))

    @property
    def public_key(self) -> bytes:
        return self.key_pair[_KEY_BYTES:]

    def sign(self, message: bytes) -> bytes:
        # Imported here, since a program that only solves would wait for it in vain.
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        return Ed25519PrivateKey.from_private_bytes(self.key_pair[:_KEY_BYTES]).sign(message)

    def require_undamaged(self) -> None:
        """To go on without a damaged secret would make jobs that their user cannot list."""
        if self.damaged:
            raise refusal(Code.CONFIGURATION, self.fault)


def _configuration_folder() -> Path | None:
    folder = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    if not folder.is_absolute():
        if sys.platform == "win32":
            folder = Path(os.environ.get("APPDATA", ""))
        else:
            usual = "Library/Application Support" if sys.platform == "darwin" else ".config"
            with suppress(RuntimeError):
                folder = Path.home() / usual
    return folder if folder.is_absolute() else None


def _create(file: Path) -> None:
    """Of clients that start together one wins, and none sees half a file."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    file.parent.mkdir(parents=True, exist_ok=True)
    key = Ed25519PrivateKey.generate()
    # Only its owner can read a temporary file.
    with tempfile.NamedTemporaryFile("w", prefix="secret", dir=file.parent) as draft:
        draft.write((key.private_bytes_raw() + key.public_key().public_bytes_raw()).hex() + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, file)
