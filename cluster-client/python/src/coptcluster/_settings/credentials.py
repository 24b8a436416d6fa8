"""What a client proves itself with, and how it checks the server."""

import re
import ssl
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from coptcluster._errors import Code, describe, refusal
from coptcluster._settings.ini import Keys
from coptcluster._settings.secret import ClientSecret

_PERSONAL_KEY = re.compile(r"([^:]{1,64}):([0-9a-f]{48})")


@dataclass(frozen=True)
class Credentials:
    """Each text is empty where there is none. With no `tls`, the connection is plain text."""

    password: str = field(repr=False)
    key_user: str
    key_secret: str = field(repr=False)
    tls: ssl.SSLContext | None
    client_secret: ClientSecret
    # Whether a login proves the client's secret, and does not only name it.
    proves_secret: bool = False

    @classmethod
    def read(cls, keys: Keys, folder: Path) -> "Credentials":
        key = keys.word("Key")
        parts = _PERSONAL_KEY.fullmatch(key)
        if key and parts is None:
            raise refusal(
                Code.CONFIGURATION,
                "Key is not a personal key: copy all that 'copt_clstool adduser' printed"
                " after 'Key =', name included",
            )
        user, secret = parts.groups() if parts else ("", "")
        files = (keys.path(name, folder) for name in ("CaFile", "CertFile", "CertkeyFile"))
        password = keys.secret("Passwd|PassWord")
        return cls(password, user, secret, _tls(*files), ClientSecret.of_this_account())

    def proving_secret(self) -> "Credentials":
        """For a connection that submits or changes jobs. Others are spared the signature."""
        self.client_secret.require_undamaged()
        return replace(self, proves_secret=bool(self.client_secret.key_pair))


def _tls(
    authorities: Path | None, certificate: Path | None, key: Path | None
) -> ssl.SSLContext | None:
    if (certificate is None) != (key is None):
        raise refusal(
            Code.CONFIGURATION, "CertFile and CertkeyFile go together: set both or neither"
        )
    if authorities is None and certificate is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # As in Java, any certificate in CaFile is trusted, whether or not it is a root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    loading = f"CaFile {authorities}"
    try:
        if authorities is None:
            context.load_default_certs()
        else:
            context.load_verify_locations(authorities)
        if certificate is not None:
            loading = f"CertFile {certificate} with CertkeyFile {key}"
            context.load_cert_chain(certificate, key, _refuse_passphrase)
    except OSError as error:
        raise refusal(Code.CONFIGURATION, f"cannot use {loading}: {describe(error)}") from None
    return context


def _refuse_passphrase() -> NoReturn:
    """Without this, OpenSSL would ask at the terminal."""
    raise refusal(Code.CONFIGURATION, "CertkeyFile is encrypted; save it without a passphrase")
